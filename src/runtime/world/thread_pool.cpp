#include "runtime/world/thread_pool.hpp"

#include <algorithm>
#include <system_error>

namespace formic::runtime {
namespace {

// Sleeping and waking take tens of microseconds, so a short wait is better spent awake.
void wait_while(const std::atomic<std::uint32_t>& value, std::uint32_t old) {
    constexpr int spins = 200;
    for (int i = 0; i < spins && value == old; ++i) std::this_thread::yield();
    value.wait(old);
}

}  // namespace

ThreadPool::ThreadPool(std::uint32_t threads) {
    while (workers_.size() + 1 < threads) {
        Worker& worker = workers_.emplace_back();
        try {
            worker.thread = std::thread([this, &worker] { serve(worker); });
        } catch (const std::system_error&) {
            workers_.pop_back();
            break;
        }
    }
}

ThreadPool::~ThreadPool() {
    job_ = nullptr;
    for (Worker& worker : workers_) {
        ++worker.calls;
        worker.calls.notify_one();
        worker.thread.join();
    }
}

void ThreadPool::run(std::uint32_t count, Job job, void* context) {
    if (count == 0) return;
    job_ = job;
    context_ = context;
    float_mode_ = platform::float_mode();
    count_ = count;
    next_job_ = 0;
    const auto helpers = std::min(count - 1, static_cast<std::uint32_t>(workers_.size()));
    working_ = helpers;
    for (std::uint32_t i = 0; i < helpers; ++i) {
        ++workers_[i].calls;
        workers_[i].calls.notify_one();
    }
    take_jobs();
    while (const std::uint32_t working = working_) wait_while(working_, working);
}

void ThreadPool::serve(Worker& worker) {
    for (std::uint32_t served = 0;; ++served) {
        wait_while(worker.calls, served);
        if (job_ == nullptr) return;
        platform::set_float_mode(float_mode_);
        take_jobs();
        --working_;
        working_.notify_one();
    }
}

void ThreadPool::take_jobs() {
    for (std::uint32_t index = next_job_++; index < count_; index = next_job_++) job_(context_, index);
}

}  // namespace formic::runtime
