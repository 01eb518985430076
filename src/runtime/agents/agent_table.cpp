#include "runtime/agents/agent_table.hpp"

#include "base/random.hpp"

namespace formic::runtime {

AgentTable::AgentTable(Program program, std::uint32_t index, std::uint32_t block_rows,
                       const TickContext& context, EventTypes& event_types, Allocator& allocator)
    : waiting(allocator),
      handle_(std::move(program)),
      program_(ProgramData::of(handle_)),
      index_(index),
      context_(context),
      event_types_(event_types),
      storage_(program_, index, allocator),
      blocks_(storage_, block_rows, allocator) {
    for (std::size_t i = 0; i < squad_events_.size(); ++i)
        squad_events_[i] = program_.event_indexes.contains(squad_event_names[i]);
    for (const Field& field : program_.event_fields)
        field_names_.push_back(event_types.number_of(field.name));
    for (const Effect& effect : program_.effects) {
        const bool is_event = effect.kind == EffectKind::Raise || (effect.is_message() && !effect.scripted);
        effect_types_.push_back(is_event ? event_types.add(effect.event.name, effect.event.fields)
                                         : EventTypes::none);
        if (effect.kind == EffectKind::Cancel) cancelled_.insert(effect.label.id);
        if (effect.kind == EffectKind::Cancel && effect.keyed) cancels_by_key_ = true;
        if (effect.is_message() && !outgoing_) outgoing_ = storage_.try_new_column(sizeof(std::uint16_t));
    }
}

Agent AgentTable::create(Agent promised) {
    storage_.claim(promised);
    variables_.reset(promised.row);
    pacing_.reset(promised.row);
    const ColumnSlots& slots = storage_.slots();
    for (Slot slot = slots.cooldowns; slot < slots.regions; ++slot)
        storage_.values<Flicks>(slot)[promised.row] = 0;
    forget_history(promised.row);
    if (storage_.has(slots.user_value)) storage_.values<std::uint64_t>(slots.user_value)[promised.row] = 0;
    if (program_.random) {
        const RandomStream stream = random_stream(context_.seed, promised);
        storage_.values<Word>(program_.random->key)[promised.row] = stream.key;
        storage_.values<Word>(program_.random->counter)[promised.row] = stream.counter;
    }
    return promised;
}

void AgentTable::release(Agent agent) {
    pacing_.reset(agent.row);
    set_hold(agent.row, holds(agent.row), false);
    if (outgoing_) outgoing(agent.row) = 0;
    storage_.release(agent);
}

void AgentTable::freeze_for_others(std::span<const Agent> agents, bool frozen) {
    if (!variables_.is_read_by_others()) return;
    for (const Agent agent : agents) {
        if (storage_.roster().holds(agent)) variables_.mark_entering(agent.row, frozen);
    }
}

Status AgentTable::set_user_value(std::uint32_t row, std::uint64_t value) {
    const Slot slot = storage_.slots().user_value;
    if (value == user_value(row)) return {};
    if (!storage_.has(slot) && !storage_.try_add_column(slot, sizeof value)) return no_memory_for_column();
    storage_.values<std::uint64_t>(slot)[row] = value;
    return {};
}

Status AgentTable::make_members() {
    const ColumnSlots& slots = storage_.slots();
    if (storage_.has(slots.leader)) return {};
    const bool added = storage_.try_add_column(slots.squad_slot, sizeof(std::uint32_t)) &&
                       storage_.try_add_column(slots.leader, sizeof(Agent));
    return added ? Status() : no_memory_for_column();
}

void AgentTable::copy(SnapshotStream& stream) {
    const std::span before = blocks();
    stream(storage_, variables_, waiting);
    for (const auto& block : blocks()) stream(*block);
    for (std::size_t block = blocks().size(); block < before.size(); ++block) before[block]->clear();
}

void AgentTable::learn_event_types() {
    while (keys_.size() < first_event_key) keys_.push_back(static_cast<EventKey>(keys_.size()));
    for (auto type = static_cast<EventTypeId>(keys_.size()); type < event_types_.size(); ++type) {
        const auto event = program_.match_event(event_types_[type].name);
        keys_.push_back(event ? static_cast<EventKey>(first_event_key + *event) : undeclared_key);
    }
}

}  // namespace formic::runtime
