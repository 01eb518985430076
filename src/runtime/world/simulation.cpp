#include "runtime/world/simulation.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/core.h>

#include "runtime/agents/denormals.hpp"
#include "runtime/link/kernels/targets.hpp"
#include "runtime/world/connections.hpp"

namespace formic::runtime {
namespace {

constexpr std::size_t max_populations = (1U << (32 - population_shift)) - 1;

}  // namespace

Simulation::Simulation(std::uint64_t seed, std::uint32_t threads, Executor* executor, Allocator* allocator)
    : games_allocator_(allocator),
      allocator_(allocator != nullptr ? static_cast<Allocator&>(games_allocator_) : heap_),
      kernels_(&kernels_for(vector_targets().front())),
      scheduler_(threads, executor, allocator_),
      context_{.seed = seed} {
    // `event.name` can give these, although no behaviour declares them.
    for (const EventTypeId ending : {EventTypes::done, EventTypes::failed})
        symbols_.add(event_types_[ending].name);
    change_layout();
}

Simulation::~Simulation() {
    for (const auto& observer : observers_) observer->world_ends();
}

Error Simulation::refuse_while_busy(std::string_view action) {
    return Error(fmt::format("a host function cannot {}", action));
}

// Populations.

Result<PopulationRunner&> Simulation::add(const Program& program) {
    if (busy_) return refuse_while_busy("add a population");
    const ProgramData& data = ProgramData::of(program);
    if (agents_.find(data.name) != nullptr)
        return error_at(data.where, fmt::format("the world already has a behaviour called '{}'", data.name));

    PopulationHandles& handles = new_handles();
    auto runner = admit(populations_, handles, program);
    if (!runner) {
        handles_.pop_back();
        return runner;
    }
    handles.attach(runner->table());
    list(runner->table());
    claims_.connect(agents_.tables());
    change_layout();
    for (const auto& observer : observers_) observer->world_replaced();
    return runner;
}

Result<PopulationRunner&> Simulation::admit(PopulationSet& set, PopulationHandles& handles,
                                            const Program& program) {
    if (set.runners.size() == max_populations)
        return Error(fmt::format("a world holds at most {} populations", max_populations));
    const ProgramData& data = ProgramData::of(program);
    const PopulationRunner::Shared shared{context_,     event_types_, *kernels_,  squads_.pool(),
                                          completions_, observers_,   allocator_, scheduler_.threads()};
    auto added = std::make_unique<PopulationRunner>(shared, handles, program,
                                                    static_cast<std::uint32_t>(set.runners.size()));
    for (std::size_t i = 0; data.script && i < data.script->scripts.size(); ++i) {
        const auto& script = static_cast<const RunnableScript&>(*data.script->scripts[i]);
        added->add_script(i, script.instantiate(*this, added->table()));
    }

    Diagnostics diagnostics;
    set.globals.check(data, diagnostics);
    for (const std::string& text : data.symbols) {
        if (const Status fine = symbols_.check(text); !fine) diagnostics.add(fine.error());
    }
    check_references(data, added->table(), diagnostics);
    for (std::size_t index = 0; index < set.runners.size(); ++index) {
        PopulationRunner& other = set.runners[index] ? *set.runners[index] : *runners()[index];
        check_references(data, other.table(), diagnostics);
        check_references(other.program(), added->table(), diagnostics);
    }
    if (diagnostics.failed()) return diagnostics.to_error();

    PopulationRunner& runner = *set.runners.emplace_back(std::move(added));
    set.globals.add(data, runner.table().variables());
    for (const std::string& text : data.symbols) symbols_.add(text);
    for (const auto& other : set.runners) {
        if (!other) continue;
        connect(runner, *other);
        if (other.get() != &runner) connect(*other, runner);
        other->table().learn_event_types();
    }
    return runner;
}

Status Simulation::keep(PopulationSet& set) {
    PopulationRunner& kept = *runners()[set.runners.size()];
    Diagnostics diagnostics;
    set.globals.check(kept.program(), diagnostics);
    for (const auto& other : set.runners) {
        if (!other) continue;
        check_references(kept.program(), other->table(), diagnostics);
        check_references(other->program(), kept.table(), diagnostics);
    }
    if (diagnostics.failed()) return diagnostics.to_error();
    set.globals.declare(kept.program());
    set.runners.emplace_back();
    return {};
}

// Each pair has been checked, so `check_references` only makes public again what is still read.
void Simulation::reconnect() {
    for (const auto& runner : runners()) {
        runner->disconnect();
        runner->table().variables().make_all_private();
    }
    Diagnostics none;
    for (const auto& user : runners()) {
        const ProgramData& program = user->program();
        if (program.remotes.empty() && program.kinds_asked.empty() && program.effects.empty()) continue;
        for (const auto& other : runners()) {
            check_references(program, other->table(), none);
            connect(*user, *other);
        }
    }
}

void Simulation::list(AgentTable& table) {
    agents_.put(table);
    context_.rosters.resize(agents_.tables().size());
    context_.rosters[table.index()] = &table.storage().roster();
}

void Simulation::change_layout() {
    layout_ = std::make_shared<char>();
    ++layout_changes_;
}

Status Simulation::bind(PopulationRunner& runner, std::string_view name, const Binding& binding) {
    const std::vector<HostDeclaration>& declared = runner.program().host;
    const auto found = std::ranges::find(declared, name, &HostDeclaration::name);
    const bool replaces_task =
        found != declared.end() && found->task && runner.host().is_bound(found - declared.begin());
    if (Status bound = runner.host().bind(name, binding, runner.table().storage().living() > 0); !bound)
        return bound;
    if (replaces_task) change_layout();
    for (const auto& observer : observers_) observer->world_replaced();
    return {};
}

// Snapshots, loads and reloads.

void Simulation::swap_populations(PopulationSet& set, std::uint64_t next_serial) {
    std::swap(populations_, set);
    bool keeps_any = false;
    for (std::size_t index = 0; index < runners().size(); ++index) {
        std::unique_ptr<PopulationRunner>& runner = populations_.runners[index];
        if (!runner) {
            runner = std::move(set.runners[index]);
            populations_.globals.add(runner->program(), runner->table().variables());
            keeps_any = true;
        }
        list(runner->table());
    }
    if (keeps_any) reconnect();
    claims_.connect(agents_.tables());
    for (const auto& earlier : set.runners) {
        if (!earlier) continue;
        const AgentTable* const later = agents_.find(earlier->program().name);
        if (later != nullptr && &earlier->program() == &later->program()) continue;
        for (Reports* const reports : {&pending_, &shown_})
            reports->programs.push_back(earlier->table().handle());
    }
    post_office_.start_anew(next_serial);
    if (!keeps_any) squads_.clear();
    context_.has_fresh_deaths = true;
    change_layout();
}

void Simulation::start_anew(std::uint64_t seed, Flicks now, std::uint64_t ticks) {
    context_.seed = seed;
    context_.now = now;
    context_.ticks = ticks;
    completions_ = std::make_shared<Completions>();
    pending_.clear();
    for (const auto& observer : observers_) observer->past_discarded();
}

void Simulation::copy(SnapshotStream& stream) {
    stream(context_.now, context_.ticks, populations_.globals, post_office_, squads_, pending_);
    for (AgentTable* const table : agents_.tables()) stream(*table);
    for (const auto& runner : runners()) {
        for (const auto& script : runner->scripts()) {
            std::string memory = stream.restores() ? std::string() : script->memory();
            memory.resize(stream.as_it_was(memory.size()));
            stream.copy_bytes(memory.data(), memory.size());
            if (stream.restores()) script->remember(memory);
        }
    }
    if (!stream.restores()) return;
    context_.has_fresh_deaths = true;
    completions_->drain([](const Completions::Completion&) {});
    std::erase_if(pending_.faults, [&](const Fault& fault) {
        const AgentTable* const table = agents_.table_of_living(fault.agent);
        return table == nullptr || (table->holds(fault.agent.row) & hold::faulted) == 0;
    });
    for (const auto& observer : observers_) {
        observer->past_discarded();
        observer->world_replaced();
    }
}

// The host's calls.

Result<Symbol> Simulation::name_symbol(std::string_view text) {
    if (const Status fine = symbols_.check(text); !fine) return fine.error();
    symbols_.add(text);
    for (const auto& observer : observers_) observer->symbol_named(text);
    return Symbol(text);
}

EventTypeId Simulation::add_event_type(std::string_view name, const std::vector<Field>& fields) {
    const EventTypeId type = event_types_.add(name, fields);
    for (AgentTable* const table : agents_.tables()) table->learn_event_types();
    return type;
}

Result<const HostCall&> Simulation::host_call() const {
    if (const HostCall* call = HostCall::in(context_)) return *call;
    return Error(
        "while a world is busy, it can be called only from a host function, on that function's own thread");
}

Status Simulation::submit(const HostRequest& request, std::span<const Word> payload) {
    const HostCall* const call = busy_ ? HostCall::in(context_) : nullptr;
    if (busy_ && call == nullptr) return host_call().error();
    for (const auto& observer : observers_) observer->request_made(request, payload);
    if (busy_) {
        call->requests.add(request, payload);
    } else {
        committer_.carry_out(request, payload.data());
    }
    return {};
}

void Simulation::take_completions() {
    completions_->drain([&](const Completions::Completion& completion) {
        const detail::TaskRun& run = completion.run;
        const AgentTable* const table = agents_.table_of_living(run.agent);
        if (table == nullptr) return;
        WordPool& tasks = table->block_of(run.agent.row).tasks;
        if (!tasks.reaches(std::size_t{run.record} + TaskRecord::header_words)) return;
        const TaskRecord& record = TaskRecord::at(tasks, run.record);
        if (record.serial != run.serial || record.result != detail::TaskResult::None) return;
        TaskRecord::finish(tasks, run.record, completion.result, completion.value);
        for (const auto& observer : observers_) observer->task_completed(run, completion.result);
    });
}

// The tick.

Status Simulation::start() {
    if (busy_) return refuse_while_busy("start agents");
    bool waiting = false;
    for (const auto& runner : runners()) {
        if (!runner->host().fully_bound() && runner->table().storage().living() > 0)
            return runner->host().check_bound();
        waiting = waiting || !runner->table().waiting.empty();
    }
    if (!waiting) return {};

    for (const auto& observer : observers_) observer->start_begins();
    {
        const Busy busy(*this);
        committer_.start_waiting();
        // A level's worth of agents comes once, and its list is not worth keeping.
        for (AgentTable* const table : agents_.tables()) {
            if (table->waiting.capacity() > most_block_rows) table->waiting = Buffer<Agent>(allocator_);
        }
        committer_.run();
    }
    for (const auto& observer : observers_) observer->start_ends();
    return {};
}

Status Simulation::tick(double dt) {
    if (busy_) return refuse_while_busy("tick its world");
    if (std::bit_cast<std::uint64_t>(dt) != std::bit_cast<std::uint64_t>(dt_given_)) {
        const platform::StandardFloats floats;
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
    for (const auto& observer : observers_) observer->tick_begins(dt);
    advance();
    for (const auto& observer : observers_) observer->tick_ends();
    return show_reports();
}

void Simulation::advance() {
    const Busy busy(*this);
    context_.now += dt_flicks_;
    context_.ticking = true;
    context_.dt = dt_seconds_;
    ++context_.ticks;
    if (std::exchange(context_.has_fresh_deaths, false)) {
        for (const AgentTable* const table : agents_.tables()) table->variables().forget_dead_keys(context_);
    }
    claims_.settle(context_);  // For what the host has changed since the last commit.
    for (const auto& runner : runners()) runner->begin_tick(dt_flicks_);
    post_office_.deliver();
    scheduler_.tick(runners(), observers_, clears_denormals(context_.now - dt_flicks_, context_.now));
    committer_.run();
    claims_.settle(context_);
    context_.ticking = false;
    context_.dt = 0;
}

Status Simulation::show_reports() {
    for (const auto& observer : observers_) observer->reports_shown();
    if (pending_.empty() && shown_.empty()) return {};
    std::swap(pending_, shown_);
    pending_.clear();
    shown_.finish();
    return shown_.faults.empty() ? Status() : shown_.error();
}

}  // namespace formic::runtime
