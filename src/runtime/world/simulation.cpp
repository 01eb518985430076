#include "runtime/world/simulation.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "record/recorder.hpp"
#include "runtime/world/connections.hpp"
#include "runtime/world/thread_pool.hpp"
#include "runtime/world/tool_access.hpp"

namespace formic::runtime {
namespace {

constexpr std::size_t max_populations = (1U << (32 - population_shift)) - 1;
// Below this, waking other threads costs more than they save.
constexpr std::size_t fewest_shared_rows = 4096;

}  // namespace

Simulation::Simulation(const WorldOptions& options)
    : allocator_(options.allocator != nullptr ? *options.allocator : heap_),
      seed_(options.seed),
      threads_(std::clamp(options.threads, 1U, most_threads)),
      pool_(options.executor == nullptr && threads_ > 1 ? std::make_unique<ThreadPool>(threads_) : nullptr),
      executor_(pool_ ? pool_.get() : options.executor),
      kernels_(&kernels_for(vector_targets().front())),
      jobs_(allocator_) {
    // `event.name` can give these, although no behaviour declares them.
    for (const EventTypeId ending : {EventTypes::done, EventTypes::failed})
        symbols_.add(event_types_[ending].name);
    context_.witness = &witness_;
    change_layout();
}

Simulation::~Simulation() {
    if (recorder_) stop_recording();
}

Error Simulation::refuse_while_busy(std::string_view action) {
    return Error(fmt::format("a host function cannot {}", action));
}

Result<Crowd&> Simulation::add(const Program& program) {
    if (busy_) return refuse_while_busy("add a population");
    const ProgramData& data = ProgramData::of(program);
    if (find(data.name) != nullptr) {
        return error_at(data.where, fmt::format("the world already has a behaviour called '{}'", data.name));
    }
    if (cast_.crowds.size() == max_populations)
        return Error(fmt::format("a world holds at most {} populations", max_populations));

    Front& front = fronts_.emplace_back(static_cast<std::uint32_t>(fronts_.size()));
    auto crowd = admit(cast_, front, program);
    if (!crowd) {
        fronts_.pop_back();
        return crowd;
    }
    front.attach(*crowd);
    context_.rosters.push_back(&crowd->storage().roster());
    change_layout();
    record_outcome();
    return crowd;
}

Result<Crowd&> Simulation::admit(Cast& cast, Front& front, const Program& program) {
    const ProgramData& data = ProgramData::of(program);
    auto added =
        std::make_unique<Crowd>(*this, front, program, static_cast<std::uint32_t>(cast.crowds.size()));
    Diagnostics diagnostics;
    cast.globals.check(data, diagnostics);
    for (const std::string& text : data.symbols) {
        if (const Status fine = symbols_.check(text); !fine) diagnostics.add(fine.error());
    }
    check_references(*added, *added, diagnostics);
    for (const auto& other : cast.crowds) {
        check_references(*added, *other, diagnostics);
        check_references(*other, *added, diagnostics);
    }
    if (diagnostics.failed()) return diagnostics.to_error();

    Crowd& crowd = *cast.crowds.emplace_back(std::move(added));
    cast.globals.add(data, crowd.variables());
    for (const std::string& text : data.symbols) symbols_.add(text);
    for (const auto& other : cast.crowds) {
        connect(crowd, *other);
        connect(*other, crowd);
        other->learn_event_types();
    }
    return crowd;
}

void Simulation::swap_cast(Cast& cast, std::uint64_t next_serial) {
    std::swap(cast_, cast);
    for (const auto& crowd : cast_.crowds) context_.rosters[crowd->index()] = &crowd->storage().roster();
    for (const auto& crowd : cast.crowds) {
        if (&crowd->program() == &find(crowd->program().name)->program()) continue;
        for (Reports* const reports : {&pending_, &shown_}) reports->programs.push_back(crowd->handle());
    }
    post_office_.start_anew(next_serial);
    squads_.clear();
    change_layout();
}

void Simulation::start_anew(std::uint64_t seed, Flicks now, std::uint64_t ticks) {
    seed_ = seed;
    context_.now = now;
    ticks_ = ticks;
    completions_ = std::make_shared<Completions>();
    pending_.clear();
    witness_.take();
}

void Simulation::copy(SnapshotStream& stream) {
    stream(context_.now, ticks_, cast_.globals, post_office_, squads_, pending_);
    for (const auto& crowd : cast_.crowds) stream(*crowd);
    if (!stream.restores()) return;
    completions_->drain([](const Completions::Completion&) {});
    std::erase_if(pending_.faults, [&](const Fault& fault) {
        const Crowd* const crowd = crowd_of_living(fault.agent);
        return crowd == nullptr || (crowd->holds(fault.agent.row) & hold::faulted) == 0;
    });
    witness_.take();
}

Status Simulation::record(const std::string& path, const RecordOptions& options) {
    if (recorder_ && recorder_->gives_way) stop_recording();
    if (recorder_) return Error("the world is being recorded already");
    take_completions();
    auto recorder = std::make_unique<Recorder>(*this, path, options);
    if (Status opened = recorder->open(); !opened) return opened;
    recorder_ = std::move(recorder);
    context_.recorder = recorder_.get();
    return {};
}

Status Simulation::stop_recording() {
    if (!recorder_) return Error("the world is not being recorded");
    Status closed = recorder_->close();
    recorder_.reset();
    context_.recorder = nullptr;
    return closed;
}

void Simulation::record_outcome() {
    if (recorder_) recorder_->jump();
}

void Simulation::explain(Agent agent) {
    const Agent earlier = std::exchange(witness_.agent, agent);
    if (population_of(earlier) == population_of(agent)) return;
    for (const Agent concerned : {earlier, agent}) {
        if (Crowd* const crowd = crowd_of(concerned)) crowd->relink_soon();
    }
}

Result<Symbol> Simulation::name_symbol(std::string_view text) {
    if (const Status fine = symbols_.check(text); !fine) return fine.error();
    symbols_.add(text);
    if (recorder_) recorder_->note(act::NameSymbol{std::string(text)});
    return Symbol(text);
}

EventTypeId Simulation::add_event_type(std::string_view name, const std::vector<Field>& fields) {
    const EventTypeId event_type = event_types_.add(name, fields);
    for (const auto& crowd : cast_.crowds) crowd->learn_event_types();
    return event_type;
}

Crowd* Simulation::find(std::string_view behavior) const {
    for (const auto& crowd : cast_.crowds) {
        if (crowd->program().name == behavior) return crowd.get();
    }
    return nullptr;
}

Status Simulation::start() {
    if (busy_) return refuse_while_busy("start agents");
    bool waiting = false;
    for (const auto& crowd : cast_.crowds) {
        if (!crowd->fully_bound() && crowd->storage().living() > 0) return crowd->check_bound();
        waiting = waiting || !crowd->waiting.empty();
    }
    if (!waiting) return {};
    const Recorder::Scene scene(recorder(), act::Start{});
    const Busy busy(*this);
    start_together(&Crowd::waiting);
    // A level's worth of agents comes once, and its list is not worth keeping.
    for (const auto& crowd : cast_.crowds) {
        if (crowd->waiting.capacity() > block_rows) crowd->waiting = Buffer<Agent>(allocator_);
    }
    commit();
    return {};
}

Result<const HostCall&> Simulation::host_call() const {
    if (const HostCall* call = HostCall::in(context_)) return *call;
    return Error(
        "while a world is busy, it can be called only from a host function, on that function's own thread");
}

Status Simulation::submit(const HostRequest& request, std::span<const Word> payload) {
    const bool allowed = !busy_ || HostCall::in(context_) != nullptr;
    if (recorder_ && allowed) recorder_->note(act::Request::of(request, event_types_, payload));
    if (!busy_) {
        committer_.carry_out(request, payload.data());
        return {};
    }
    const auto call = host_call();
    if (!call) return call.error();
    call->requests.add(request, payload);
    return {};
}

void Simulation::take_completions() {
    completions_->drain([&](const Completions::Completion& completion) {
        const detail::TaskRun& run = completion.run;
        const Crowd* const crowd = crowd_of_living(run.agent);
        if (crowd == nullptr) return;
        const WordPool& tasks = crowd->block_of(run.agent.row).tasks;
        if (!tasks.reaches(std::size_t{run.record} + TaskRecord::header_words)) return;
        TaskRecord& record = TaskRecord::at(tasks, run.record);
        if (record.serial != run.serial || record.result != detail::TaskResult::None) return;
        record.result = completion.result;
        if (recorder_) recorder_->note_completion(run, completion.result);
    });
}

void Simulation::start_together(Buffer<Agent> Crowd::*list) {
    ++context_.epoch;
    for (const auto& crowd : cast_.crowds) crowd->freeze_for_others(((*crowd).*list).span(), true);
    for (const auto& crowd : cast_.crowds) crowd->start(((*crowd).*list).span());
    for (const auto& crowd : cast_.crowds) {
        crowd->freeze_for_others(((*crowd).*list).span(), false);
        ((*crowd).*list).clear();
    }
}

void Simulation::despawn_leaving() {
    squads_.forget_buried();
    ++context_.epoch;
    for (const auto& crowd : cast_.crowds) {
        Buffer<Agent>& agents = crowd->leaving;
        std::sort(agents.begin(), agents.end(), [](Agent a, Agent b) { return a.row < b.row; });
        agents.resize(static_cast<std::size_t>(std::unique(agents.begin(), agents.end()) - agents.begin()));
        if (!context_.ticking) crowd->freeze_for_others(agents.span(), true);
    }
    for (const auto& crowd : cast_.crowds) crowd->stop(crowd->leaving.span());
    for (const auto& crowd : cast_.crowds) {
        crowd->freeze_for_others(crowd->leaving.span(), false);
        for (const Agent agent : crowd->leaving) crowd->release(agent);
        crowd->leaving.clear();
    }
}

Status Simulation::tick(double dt) {
    if (busy_) return refuse_while_busy("tick its world");
    if (dt != dt_given_) {
        if (!(dt >= 0) || std::isinf(dt))
            return Error(
                fmt::format("dt must be a finite number of seconds that is not negative, not {}", dt));
        dt_given_ = dt;
        dt_flicks_ = to_flicks(dt);
        dt_seconds_ = static_cast<float>(to_seconds(dt_flicks_));
    }
    if (dt_flicks_ >= longest_time - context_.now) return Error("a world's clock stops at about 200 years");
    if (Status started = start(); !started) return started;

    take_completions();
    if (recorder_) recorder_->begin(act::Tick{dt});
    advance();
    if (recorder_) recorder_->end_tick();
    return show_reports();
}

void Simulation::advance() {
    const Busy busy(*this);
    context_.now += dt_flicks_;
    context_.ticking = true;
    context_.dt = dt_seconds_;
    ++ticks_;
    for (const auto& crowd : cast_.crowds) {
        crowd->pacing().begin_tick(dt_flicks_);
        crowd->prepare(dt_seconds_);
        crowd->publish();
    }
    post_office_.deliver();
    run_blocks();
    commit();
    context_.ticking = false;
    context_.dt = 0;
}

Status Simulation::show_reports() {
    if (witness_.has_news()) pending_.explanation = witness_.take();
    if (pending_.empty() && shown_.empty()) return {};
    std::swap(pending_, shown_);
    pending_.clear();
    shown_.finish();
    return shown_.faults.empty() ? Status() : shown_.error();
}

void Simulation::run_blocks() {
    jobs_.clear();
    std::size_t shared_rows = 0;
    for (const auto& crowd : cast_.crowds) {
        // Also on one thread, so that what host functions see of other populations does not depend on that.
        const bool shared = crowd->thread_safe() && (threads_ > 1 || cast_.crowds.size() > 1);
        if (shared) shared_rows += crowd->storage().rows();
        for (std::uint32_t block = 0, count = static_cast<std::uint32_t>(crowd->blocks().size());
             block < count; ++block) {
            shared ? jobs_.push_back({crowd.get(), block}) : crowd->tick_block(block, 0, block + 1);
        }
    }
    if (jobs_.empty()) return;

    next_job_ = 0;
    const auto work = [](void* context, std::uint32_t worker) {
        auto& self = *static_cast<Simulation*>(context);
        const std::size_t count = self.jobs_.size();
        for (std::size_t next = self.next_job_++; next < count;) {
            const Job& job = self.jobs_[next];
            // A worker that has claimed its next block can fetch it early. The last ones go to whoever is
            // free.
            const bool claims_early = next + 2 * std::size_t{self.threads_} < count;
            const std::size_t following = claims_early ? self.next_job_++ : next + self.threads_;
            job.crowd->tick_block(job.block, worker,
                                  job.block + static_cast<std::uint32_t>(following - next));
            next = claims_early ? following : self.next_job_++;
        }
    };
    const auto calls_host = [](const Job& job) { return !job.crowd->program().host.empty(); };
    if (threads_ == 1 || jobs_.size() == 1 || shared_rows < fewest_shared_rows ||
        (recorder_ && std::any_of(jobs_.begin(), jobs_.end(), calls_host)))
        return work(this, 0);
    executor_->run(static_cast<std::uint32_t>(std::min<std::size_t>(threads_, jobs_.size())), work, this);
    for (const Job& job : jobs_) {
        if (job.block == 0) job.crowd->level_scratch();
    }
}

}  // namespace formic::runtime
