#pragma once

#include <atomic>
#include <memory>

#include "runtime/world/population_runner.hpp"

namespace formic::runtime {

/// Shares the blocks of a tick among a world's threads.
class BlockScheduler {
public:
    /// Without an executor, it starts threads of its own.
    BlockScheduler(std::uint32_t threads, Executor* executor, Allocator& allocator);

    /// Ticks every block once.
    void tick(const PopulationRunners& runners, const Observers& observers);
    [[nodiscard]] std::uint32_t threads() const { return threads_; }

private:
    struct Job {
        PopulationRunner* runner;
        std::uint32_t block;
    };

    void work(std::uint32_t worker);
    [[nodiscard]] bool must_keep_order(const Observers& observers) const;

    std::uint32_t threads_;
    std::unique_ptr<Executor> pool_;
    Executor* executor_;
    Buffer<Job> jobs_;
    std::atomic<std::size_t> next_job_{0};
};

}  // namespace formic::runtime
