#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <thread>

#include <formic/host_services.hpp>

#include "base/platform/float_mode.hpp"

namespace formic::runtime {

/// The executor of a world that was given threads but no executor. The caller of `run` takes jobs too,
/// and the other threads take on its floating-point mode. A job must not throw.
class ThreadPool final : public Executor {
public:
    /// `threads` counts the caller. If the system refuses some, the rest do their work.
    explicit ThreadPool(std::uint32_t threads);
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ~ThreadPool() override;

    void run(std::uint32_t count, Job job, void* context) override;

private:
    struct Worker {
        std::atomic<std::uint32_t> calls{0};
        std::thread thread;
    };

    void serve(Worker& worker);
    void take_jobs();

    std::deque<Worker> workers_;
    Job job_ = nullptr;  ///< Null tells a worker to end.
    void* context_ = nullptr;
    platform::FloatMode float_mode_ = 0;
    std::uint32_t count_ = 0;
    std::atomic<std::uint32_t> next_job_{0};
    std::atomic<std::uint32_t> working_{0};
};

}  // namespace formic::runtime
