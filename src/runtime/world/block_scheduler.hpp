#pragma once

#include <atomic>
#include <exception>
#include <memory>

#include "runtime/world/population_runner.hpp"

namespace formic::runtime {

/// Shares the blocks of a tick among a world's threads.
class BlockScheduler {
public:
    /// Without an executor, it starts threads of its own.
    BlockScheduler(std::uint32_t threads, Executor* executor, Allocator& allocator);

    /// Publishes every population, and then ticks every block once. When it is left, by an exception too, no
    /// other thread is at work any more.
    void tick(const PopulationRunners& runners, const Observers& observers, bool clearing_denormals);
    [[nodiscard]] std::uint32_t threads() const { return threads_; }
    /// Whether `tick` is under way, however many threads it uses.
    [[nodiscard]] bool is_running() const { return is_running_; }

private:
    struct Job {
        PopulationRunner* runner;
        std::uint32_t block;  ///< Or a part of what it publishes.
    };
    enum class Stage : std::uint8_t { Publish, Place, Tick };

    void run_all(const PopulationRunners& runners, const Observers& observers);
    void publish_all(const PopulationRunners& runners);
    void do_jobs(Stage stage, bool shared);
    void share_jobs();
    void work_for_executor(std::uint32_t worker) noexcept;
    void work(std::uint32_t worker);
    void run(const Job& job, std::uint32_t worker, std::uint32_t following) const;
    [[nodiscard]] bool must_keep_order(const Observers& observers) const;

    std::uint32_t threads_;
    std::unique_ptr<Executor> pool_;
    Executor* executor_;
    Buffer<Job> jobs_;
    Stage stage_ = Stage::Tick;
    std::atomic<std::size_t> next_job_{0};
    bool clearing_denormals_ = false;
    bool is_running_ = false;
    // Formic's own, such as from an exhausted heap. The first job that meets one keeps it.
    std::atomic<bool> has_exception_{false};
    std::exception_ptr exception_;
};

}  // namespace formic::runtime
