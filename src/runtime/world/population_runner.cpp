#include "runtime/world/population_runner.hpp"

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "base/random.hpp"
#include "runtime/world/simulation.hpp"

namespace formic::runtime {
namespace {

std::string signature(std::span<const Type> arguments, std::optional<Type> result) {
    std::string list;
    for (const Type type : arguments) list += fmt::format("{}{}", list.empty() ? "" : ", ", name_of(type));
    return fmt::format("takes ({}) and returns {}", list, result ? name_of(*result) : "nothing");
}

}  // namespace

Crowd::Crowd(Simulation& simulation, Front& front, Program program, std::uint32_t index)
    : waiting(simulation.allocator()),
      spawned(simulation.allocator()),
      leaving(simulation.allocator()),
      simulation_(simulation),
      front_(front),
      handle_(std::move(program)),
      program_(ProgramData::of(handle_)),
      index_(index),
      storage_(program_, index, simulation.allocator()),
      variables_(program_, storage_),
      host_(program_.host.size()),
      host_threading_(program_.host.size(), Threading::ThreadSafe),
      remote_sources_(program_.remotes.size()) {
    for (const HostDeclaration& function : program_.host) unbound_ += function.called ? 1 : 0;
    for (std::size_t i = 0; i < host_.size(); ++i) {
        const Binding* const binding = front.binding(program_.host[i].name);
        if (binding != nullptr && check_fit(i, binding->function)) install(i, *binding);
    }
    for (const Remote& remote : program_.remotes) remotes_.push_back({.initial = remote.initial});
    for (std::size_t i = 0; i < squad_events_.size(); ++i)
        squad_events_[i] = program_.event_indexes.contains(squad_event_names[i]);
    if (program_.script) {
        for (const auto& script : program_.script->scripts) scripts_.push_back(script->instantiate(*this));
    }
    connect_effects();
    link();
}

void Crowd::connect_effects() {
    using Kind = Effect::Kind;
    for (const Effect& effect : program_.effects) {
        if (effect.kind == Kind::Cancel) cancelled_.insert(effect.label.id);
    }
    for (const Effect& effect : program_.effects) {
        const bool is_event = effect.kind == Kind::Raise || (effect.is_message() && !effect.scripted);
        effect_event_types_.push_back(
            is_event ? simulation_.event_types().add(effect.event.name, effect.event.fields)
                     : EventTypes::none);
        connections_.push_back({.cancellable = effect.delayed && cancels(effect.label)});
        if (effect.kind == Kind::Send && !outgoing_)
            outgoing_ = storage_.try_new_column(sizeof(std::uint16_t));
    }
}

void Crowd::learn_event_types() {
    const EventTypes& event_types = simulation_.event_types();
    while (keys_.size() < first_event_key) keys_.push_back(static_cast<EventKey>(keys_.size()));
    for (auto event_type = static_cast<EventTypeId>(keys_.size()); event_type < event_types.size();
         ++event_type) {
        const auto event = program_.match_event(event_types[event_type].name);
        keys_.push_back(event ? static_cast<EventKey>(first_event_key + *event) : undeclared_key);
    }
}

Status Crowd::make_room(std::size_t count, bool spare) {
    const std::size_t fresh = count - std::min(count, storage_.free_rows().size());
    if (fresh <= storage_.capacity() - storage_.rows()) return {};
    if (fresh > Storage::max_rows - storage_.rows()) {
        return Error(fmt::format("a population holds at most {} agents", Storage::max_rows));
    }
    return make_room_for_row(static_cast<std::uint32_t>(storage_.rows() + fresh - 1), spare);
}

Status Crowd::make_room_for_row(std::uint32_t row, bool spare) {
    if (row < storage_.capacity()) return {};
    const std::uint32_t needed = row + 1;
    const std::uint32_t roomy = std::clamp(2 * storage_.capacity(), needed, Storage::max_rows);
    if ((spare && try_reserve(roomy)) || try_reserve(needed)) return {};
    return Error(fmt::format("there is no memory for {} agents of '{}'", needed, program_.name));
}

void Crowd::level_scratch() {
    Arena& first = interpreters_[0]->arena();
    for (const auto& interpreter : interpreters_) first.keep_up_with(interpreter->arena());
    for (const auto& interpreter : interpreters_) interpreter->arena().keep_up_with(first);
}

bool Crowd::try_reserve(std::uint32_t rows) {
    const std::uint32_t interpreter_rows = std::min(block_rows, round_up(rows, mask_bits));
    if (interpreter_rows > interpreter_rows_) {
        for (const auto& interpreter : interpreters_) {
            if (!interpreter->try_reserve(interpreter_rows)) return false;
        }
        interpreter_rows_ = interpreter_rows;
    }
    while (blocks_.size() * block_rows < rows) {
        auto block = std::make_unique<Block>(static_cast<std::uint32_t>(blocks_.size()) * block_rows,
                                             simulation_.allocator());
        const std::size_t states = program_.states.size();
        const std::size_t state_groups = program_.state_groups.size();
        if (!block->occupants.try_reserve(states) || !block->state_group_sizes.try_reserve(state_groups) ||
            !block->groups.try_reserve(state_groups))
            return false;
        std::fill_n(block->state_group_sizes.extend(state_groups), state_groups, 0);
        std::fill_n(block->occupants.extend(states), states, 0);
        blocks_.push_back(std::move(block));
    }
    return storage_.try_reserve(rows);
}

Agent Crowd::create(Agent agent) {
    storage_.claim(agent);
    variables_.reset(agent.row);
    const ColumnSlots& slots = storage_.slots();
    for (Slot slot = slots.cooldowns; slot < slots.regions; ++slot)
        storage_.values<Flicks>(slot)[agent.row] = 0;
    for (Slot slot = slots.memories; slot < slots.kept; ++slot)
        storage_.values<StateIndex>(slot)[agent.row] = no_state;
    if (program_.random) {
        const RandomStream stream = random_stream(simulation_.seed(), agent);
        storage_.values<Word>(program_.random->key)[agent.row] = stream.key;
        storage_.values<Word>(program_.random->counter)[agent.row] = stream.counter;
    }
    return agent;
}

Result<std::vector<Agent>> Crowd::create_waiting(std::size_t count) {
    if (const Status room = make_room(count, true); !room) return room.error();
    if (!waiting.try_make_room(count)) return Error("there is no memory for a list of the new agents");
    std::vector<Agent> agents(count);
    for (Agent& agent : agents) agent = create();
    std::copy(agents.begin(), agents.end(), waiting.extend(count));
    return agents;
}

void Crowd::freeze_for_others(std::span<const Agent> agents, bool frozen) {
    if (!variables_.is_read_by_others()) return;
    for (const Agent agent : agents) {
        if (storage_.roster().holds(agent)) variables_.mark_entering(agent.row, frozen);
    }
}

template <class Run>
void Crowd::in_blocks(std::span<const Agent> agents, bool started, const Run& run) {
    if (agents.empty()) return;
    const float dt = simulation_.context().dt;
    prepare(dt);
    std::array<Row, chunk_rows> rows;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (auto next = agents.begin(); next != agents.end();) {
        const std::uint32_t block = next->row / block_rows;
        std::size_t count = 0;
        for (; next != agents.end() && next->row / block_rows == block && count < rows.size(); ++next) {
            if (!storage_.roster().holds(*next) || (innermost(0, next->row) != no_state) != started) continue;
            pacing_.set_dt(next->row, dt);
            rows[count++] = static_cast<Row>(next->row % block_rows);
        }
        if (count > 0) run(*blocks_[block], Rows(rows.data(), count));
    }
}

void Crowd::start(std::span<const Agent> agents) {
    in_blocks(agents, false, [&](Block& block, Rows rows) { interpreters_[0]->start(block, rows); });
}

void Crowd::arrive(std::span<const Agent> agents, std::span<const Arrival> arrivals) {
    // Resuming brings a paused agent's clocks up to the present, from which its new ones count.
    std::vector<std::uint32_t> paused;
    for (const Agent agent : agents) {
        if ((holds(agent.row) & hold::paused) != 0) paused.push_back(agent.row);
    }
    for (const std::uint32_t row : paused) *pacing_.set_paused(row, false);
    in_blocks(agents, true,
              [&](Block& block, Rows rows) { interpreters_[0]->arrive(block, arrivals, rows); });
    for (const std::uint32_t row : paused) *pacing_.set_paused(row, true);
}

void Crowd::take_tasks_from(const Crowd& earlier) {
    for (std::size_t i = 0; i < std::min(blocks_.size(), earlier.blocks_.size()); ++i) {
        std::swap(blocks_[i]->tasks, earlier.blocks_[i]->tasks);
        blocks_[i]->tasks_started = earlier.blocks_[i]->tasks_started;
    }
}

void Crowd::copy(SnapshotStream& stream) {
    const std::size_t used = blocks().size();
    stream(storage_, variables_, waiting);
    for (const auto& block : blocks()) stream(*block);
    for (std::size_t block = blocks().size(); block < used; ++block) blocks_[block]->clear();
}

void Crowd::stop(std::span<const Agent> agents) {
    for (const Agent agent : agents) {
        if (storage_.roster().holds(agent) && innermost(0, agent.row) != no_state) pacing_.reset(agent.row);
    }
    in_blocks(agents, true, [&](Block& block, Rows rows) { interpreters_[0]->stop(block, rows); });
}

void Crowd::release(Agent agent) {
    simulation_.squads().bury(agent);
    pacing_.reset(agent.row);
    set_hold(agent.row, holds(agent.row), false);
    if (outgoing_) outgoing(agent.row) = 0;
    storage_.release(agent);
}

Status Crowd::bind(std::string_view name, detail::HostFunction function, Threading threading) {
    const auto& declared = program_.host;
    const auto found =
        std::find_if(declared.begin(), declared.end(), [&](const auto& host) { return host.name == name; });
    if (found == declared.end()) {
        front_.keep_binding(name, {std::move(function), threading});  // For a later version.
        NearestName nearest(name);
        for (const HostDeclaration& host : declared) nearest.consider(host.name);
        return error_at(program_.where, fmt::format("'{}' declares no host function '{}'{}", program_.name,
                                                    name, nearest.hint()));
    }
    const auto index = static_cast<std::size_t>(found - declared.begin());
    if (Status fits = check_fit(index, function); !fits) return fits;
    if (found->task && is_bound(index)) {
        if (storage_.living() > 0)
            return error_at(found->where,
                            fmt::format("the task '{}' cannot be bound again while there are agents", name));
        simulation_.change_layout();
    }
    const Binding binding{std::move(function), threading};
    install(index, binding);
    front_.keep_binding(name, binding);
    simulation_.record_outcome();
    return {};
}

Status Crowd::check_fit(std::size_t function, const detail::HostFunction& bound) const {
    const HostDeclaration& declared = program_.host[function];
    if (bound.task_bytes.has_value() != declared.task) {
        return error_at(declared.where,
                        fmt::format(fmt::runtime(declared.task ? "'{}' is a task; bind it with bind_task"
                                                               : "'{}' is not a task"),
                                    declared.name));
    }
    if (bound.arguments == declared.arguments && bound.result == declared.result) return {};
    return error_at(declared.where, fmt::format("'{}' {}, but the function bound to it {}", declared.name,
                                                signature(declared.arguments, declared.result),
                                                signature(bound.arguments, bound.result)));
}

void Crowd::install(std::size_t function, const Binding& binding) {
    if (program_.host[function].called && !is_bound(function)) --unbound_;
    host_[function] = binding.function;
    host_threading_[function] = binding.threading;
    thread_safe_ = std::count(host_threading_.begin(), host_threading_.end(), Threading::CallingThread) == 0;
}

Status Crowd::check_bound() const {
    if (fully_bound()) return {};
    Diagnostics diagnostics;
    for (std::size_t i = 0; i < host_.size(); ++i) {
        const HostDeclaration& declared = program_.host[i];
        if (!declared.called || is_bound(i)) continue;
        const Binding* const unfit = front_.binding(declared.name);
        unfit != nullptr
            ? diagnostics.add(check_fit(i, unfit->function).error())
            : diagnostics.error(declared.where,
                                fmt::format("the host function '{}' is not bound", declared.name));
    }
    return diagnostics.to_error();
}

void Crowd::connect_remote(std::uint32_t index, Crowd& owner, std::uint32_t variable) {
    remote_sources_[index] = {&owner, variable};
    if (program_.remotes[index].sensed)
        remote_sources_[index].index =
            &owner.indexes_.try_emplace(variable, simulation_.allocator()).first->second;
    variables_.set_changed(true);
}

Status Crowd::make_members() {
    const ColumnSlots& slots = storage_.slots();
    if (storage_.has(slots.leader)) return {};
    const bool added = storage_.try_add_column(slots.squad_slot, sizeof(std::uint32_t)) &&
                       storage_.try_add_column(slots.leader, sizeof(Agent));
    return added ? Status() : no_memory_for_column();
}

void Crowd::publish() {
    if (!variables_.is_read_by_others()) return;
    variables_.publish();
    for (auto& [variable, index] : indexes_) index.rebuild(variables_.remote_column(variable));
}

// Versions only go up, so their sum changes when any of them does.
std::uint32_t Crowd::columns_version() const {
    std::uint32_t version = 0;
    for (const RemoteSource& source : remote_sources_)
        version += source.owner != nullptr ? source.owner->storage_.version() : 0;
    return version;
}

void Crowd::refresh(float dt) {
    if (std::exchange(must_relink_, false) || linked_columns_ != variables_.per_agent_count()) link();
    linked_->uniforms.refresh(variables_.shared(), dt);
    for (std::size_t i = 0; i < remotes_.size(); ++i) {
        const auto [owner, variable, index] = remote_sources_[i];
        if (owner != nullptr) remotes_[i] = owner->variables_.remote_column(variable);
        remotes_[i].index = index;
    }
    remotes_version_ = columns_version();
    prepared_dt_ = dt;
    variables_.set_changed(false);
}

void Crowd::link() {
    interpreters_.clear();
    linked_ = std::make_unique<LinkedProgram>(program_, storage_, simulation_.kernels(),
                                              population_of(simulation_.witness().agent) == index_);
    linked_columns_ = variables_.per_agent_count();
    const Environment environment{program_,
                                  *linked_,
                                  simulation_.kernels(),
                                  storage_,
                                  host_,
                                  host_threading_,
                                  scripts_,
                                  remotes_,
                                  simulation_.context(),
                                  simulation_.event_types(),
                                  keys_,
                                  effect_event_types_,
                                  simulation_.squads().pool(),
                                  simulation_.completions(),
                                  simulation_.allocator()};
    while (interpreters_.size() < simulation_.threads()) {
        interpreters_.push_back(std::make_unique<Interpreter>(environment));
        if (interpreter_rows_ > 0 && !interpreters_.back()->try_reserve(interpreter_rows_)) out_of_memory();
    }
}

}  // namespace formic::runtime
