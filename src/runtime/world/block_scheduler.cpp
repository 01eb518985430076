#include "runtime/world/block_scheduler.hpp"

#include <algorithm>
#include <utility>

#include "base/platform/float_mode.hpp"
#include "runtime/agents/denormals.hpp"
#include "runtime/world/thread_pool.hpp"

namespace formic::runtime {
namespace {

// Below this, waking other threads costs more than they save. The rows of small blocks count for more.
constexpr std::size_t fewest_shared_rows = 4096;

}  // namespace

BlockScheduler::BlockScheduler(std::uint32_t threads, Executor* executor, Allocator& allocator)
    : threads_(std::clamp(threads, 1U, most_threads)),
      pool_(executor == nullptr && threads_ > 1 ? std::make_unique<ThreadPool>(threads_) : nullptr),
      executor_(pool_ ? pool_.get() : executor),
      jobs_(allocator) {}

void BlockScheduler::tick(const PopulationRunners& runners, const Observers& observers,
                          bool clearing_denormals) {
    clearing_denormals_ = clearing_denormals;
    is_running_ = true;
    // The game's executor may throw.
    const struct Stop {
        bool& is_running;
        ~Stop() { is_running = false; }
    } stop{is_running_};
    publish_all(runners);
    run_all(runners, observers);
}

void BlockScheduler::publish_all(const PopulationRunners& runners) {
    jobs_.clear();
    std::size_t indexed_rows = 0;
    std::size_t largest_part = 0;
    for (const auto& runner : runners) {
        const std::uint32_t parts = runner->public_parts();
        for (std::uint32_t part = 0; part < parts; ++part) jobs_.push_back({runner.get(), part});
        if (runner->index() == nullptr) continue;
        indexed_rows += runner->index()->size();
        largest_part = std::max<std::size_t>(largest_part, runner->index()->size() / parts);
    }
    if (jobs_.empty()) return;
    do_jobs(Stage::Publish, indexed_rows - largest_part >= fewest_shared_rows / 2);
    const auto is_finished = [](const Job& job) { return job.runner->public_parts() == 1; };
    jobs_.resize(
        static_cast<std::size_t>(std::remove_if(jobs_.begin(), jobs_.end(), is_finished) - jobs_.begin()));
    for (const Job& job : jobs_) {
        if (job.block == 0) job.runner->index()->add_up_parts();
    }
    do_jobs(Stage::Place, true);
}

void BlockScheduler::do_jobs(Stage stage, bool shared) {
    stage_ = stage;
    if (shared && threads_ > 1 && jobs_.size() > 1) return share_jobs();
    for (const Job& job : jobs_) run(job, 0, job.block + 1);
}

void BlockScheduler::run_all(const PopulationRunners& runners, const Observers& observers) {
    jobs_.clear();
    stage_ = Stage::Tick;
    std::size_t shared_rows = 0;
    for (const auto& runner : runners) {
        // Also on one thread, so that what host functions see of other populations does not depend on that.
        const bool shared = runner->thread_safe() && (threads_ > 1 || runners.size() > 1);
        if (shared)
            shared_rows +=
                runner->table().storage().rows() * (most_block_rows / runner->table().block_rows());
        const auto count = static_cast<std::uint32_t>(runner->table().blocks().size());
        for (std::uint32_t block = 0; block < count; ++block) {
            if (shared) {
                jobs_.push_back({runner.get(), block});
            } else {
                for (const auto& observer : observers) observer->lone_turn_begins(runner->table(), block);
                run({runner.get(), block}, 0, block + 1);
            }
        }
    }
    for (const auto& observer : observers) observer->lone_turns_end();
    if (jobs_.empty()) return;
    do_jobs(Stage::Tick, threads_ > 1 && shared_rows >= fewest_shared_rows && !must_keep_order(observers));
    if (threads_ == 1) return;
    for (const Job& job : jobs_) {
        if (job.block == 0) job.runner->level_scratch();
    }
}

void BlockScheduler::share_jobs() {
    next_job_ = 0;
    const Executor::Job job = [](void* self, std::uint32_t worker) {
        static_cast<BlockScheduler*>(self)->work_for_executor(worker);
    };
    try {
        const platform::GameFloats floats;
        executor_->run(static_cast<std::uint32_t>(std::min<std::size_t>(threads_, jobs_.size())), job, this);
    } catch (...) {
        work_for_executor(0);  // One worker takes all the blocks that are left.
    }
    if (!has_exception_) return;
    has_exception_ = false;
    std::rethrow_exception(std::exchange(exception_, nullptr));
}

void BlockScheduler::work_for_executor(std::uint32_t worker) noexcept {
    const platform::StandardFloats floats;
    try {
        work(worker);
    } catch (...) {
        if (!has_exception_.exchange(true)) exception_ = std::current_exception();
    }
}

bool BlockScheduler::must_keep_order(const Observers& observers) const {
    const auto needs_order = [](const auto& observer) { return observer->needs_host_calls_in_order(); };
    const auto calls_host = [](const Job& job) { return !job.runner->program().host.empty(); };
    return std::ranges::any_of(observers, needs_order) && std::ranges::any_of(jobs_.span(), calls_host);
}

void BlockScheduler::work(std::uint32_t worker) {
    const std::size_t count = jobs_.size();
    for (std::size_t next = next_job_++; next < count;) {
        const Job& job = jobs_[next];
        // A worker that has claimed its next block can fetch it early. The last ones go to whoever is free.
        const bool claims_early = next + 2 * std::size_t{threads_} < count;
        const std::size_t following = claims_early ? next_job_++ : next + threads_;
        run(job, worker, job.block + static_cast<std::uint32_t>(following - next));
        next = claims_early ? following : next_job_++;
    }
}

void BlockScheduler::run(const Job& job, std::uint32_t worker, std::uint32_t following) const {
    if (stage_ == Stage::Publish) return job.runner->publish(job.block);
    if (stage_ == Stage::Place) return job.runner->index()->place_part(job.block);
    if (clearing_denormals_) [[unlikely]]
        clear_denormals(job.runner->table(), *job.runner->table().blocks()[job.block]);
    job.runner->tick_block(job.block, worker, following);
}

}  // namespace formic::runtime
