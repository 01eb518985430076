#pragma once

#include <array>
#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

#include "runtime/agents/block.hpp"
#include "runtime/agents/pacing.hpp"
#include "runtime/agents/variables.hpp"

namespace formic::runtime {

/// All the data of one population's agents. It runs no code.
class AgentTable {
public:
    /// It adds the events that the program raises and sends to `event_types`.
    AgentTable(Program program, std::uint32_t index, std::uint32_t block_rows, const TickContext& context,
               EventTypes& event_types, Allocator& allocator);
    AgentTable(const AgentTable&) = delete;
    AgentTable& operator=(const AgentTable&) = delete;
    ~AgentTable() = default;

    [[nodiscard]] bool try_reserve(std::uint32_t rows) {
        return blocks_.try_reserve(rows, program_) && storage_.try_reserve(rows);
    }
    /// An agent with default values that is in no state yet. There must be room for it.
    Agent create() { return create(storage_.promise()); }
    /// The same for a handle from `Storage::promise`.
    Agent create(Agent promised);
    void forget_history(std::uint32_t row) const {
        for (Slot slot = storage_.slots().memories; slot < storage_.slots().kept; ++slot)
            storage_.values<StateIndex>(slot)[row] = no_state;
    }
    /// Frees the row of an agent that is in no state and no squad.
    void release(Agent agent);
    /// Has other agents read these as they are now, even outside a tick; or ends that.
    void freeze_for_others(std::span<const Agent> agents, bool frozen);
    [[nodiscard]] std::uint64_t user_value(std::uint32_t row) const {
        const Slot slot = storage_.slots().user_value;
        return storage_.has(slot) ? storage_.values<std::uint64_t>(slot)[row] : 0;
    }
    /// The first that is not 0 adds the column.
    Status set_user_value(std::uint32_t row, std::uint64_t value);
    /// Gives its agents the columns that members of a squad need.
    Status make_members();
    void copy(SnapshotStream& stream);

    /// Catches up with the event types that the world has met.
    void learn_event_types();
    [[nodiscard]] EventKey key_of(EventTypeId type) const { return keys_[type]; }
    [[nodiscard]] EventTypeId event_type_of(std::uint32_t effect) const { return effect_types_[effect]; }
    /// The world's number for the name of one of `ProgramData::event_fields`.
    [[nodiscard]] FieldName name_of_field(std::uint32_t field) const { return field_names_[field]; }
    [[nodiscard]] const EventTypes& event_types() const { return event_types_; }
    /// Whether the behaviour declares or handles this very event.
    [[nodiscard]] bool names(SquadEvent event) const {
        return squad_events_[static_cast<std::size_t>(event)];
    }
    [[nodiscard]] bool cancels(Symbol label) const {
        return cancels_by_key_ || cancelled_.contains(label.id);
    }
    [[nodiscard]] bool sends() const { return outgoing_.has_value(); }
    /// How many of the agent's messages are on their way. The behaviour must be one that sends.
    [[nodiscard]] std::uint16_t& outgoing(std::uint32_t row) const {
        return storage_.values<std::uint16_t>(outgoing_.value_or(0))[row];
    }
    /// Whether a kept event is one that this state defers.
    [[nodiscard]] bool waits_for(const QueuedEvent& event, StateIndex state) const {
        return event.reach.is_deferred && program_.contains(std::max(event.reach.state, root_state), state) &&
               program_.states[state].defers(key_of(event.event_type) - first_event_key);
    }
    /// Calls `visit(event, payload)` for each event that waits for one of the agent's states to be left.
    template <class Visit>
    void for_each_kept_event(std::uint32_t row, const Visit& visit) const {
        if (!storage_.has(storage_.slots().kept)) return;
        const WordPool& pool = block_of(row).pool;
        for (EventQueue kept = storage_.values<EventQueue>(storage_.slots().kept)[row]; kept.size > 0;) {
            const WordPool::Id id = kept.pop(pool);
            visit(QueuedEvent::at(pool, id), QueuedEvent::payload(pool, id));
        }
    }

    [[nodiscard]] StateIndex innermost(std::uint32_t region, std::uint32_t row) const {
        return storage_.values<StateIndex>(storage_.slots().regions + region)[row];
    }
    [[nodiscard]] Holds holds(std::uint32_t row) const { return blocks_.holds(row); }
    void set_hold(std::uint32_t row, Holds reason, bool held) const { blocks_.set_hold(row, reason, held); }
    [[nodiscard]] std::uint32_t block_rows() const { return blocks_.rows_each(); }
    [[nodiscard]] Block& block_of(std::uint32_t row) const { return blocks_.of(row); }
    [[nodiscard]] std::span<const std::unique_ptr<Block>> blocks() const { return blocks_.in_use(); }
    /// From a table that has the same rows.
    void take_tasks_from(const AgentTable& earlier) const { blocks_.take_tasks_from(earlier.blocks_); }

    [[nodiscard]] const Program& handle() const { return handle_; }
    [[nodiscard]] const ProgramData& program() const { return program_; }
    [[nodiscard]] std::uint32_t index() const { return index_; }
    [[nodiscard]] Storage& storage() { return storage_; }
    [[nodiscard]] const Storage& storage() const { return storage_; }
    [[nodiscard]] Variables& variables() { return variables_; }
    [[nodiscard]] const Variables& variables() const { return variables_; }
    [[nodiscard]] Pacing& pacing() { return pacing_; }
    [[nodiscard]] const Pacing& pacing() const { return pacing_; }

    Buffer<Agent> waiting;  ///< Created by the host, and not yet started.

private:
    Program handle_;
    const ProgramData& program_;
    std::uint32_t index_;
    const TickContext& context_;
    const EventTypes& event_types_;
    Storage storage_;
    Variables variables_{program_, storage_};
    Blocks blocks_;
    Pacing pacing_{storage_, blocks_, context_, program_.exact_mail};

    std::vector<EventKey> keys_;                   ///< By event type.
    std::vector<EventTypeId> effect_types_;        ///< By effect.
    std::unordered_set<std::uint32_t> cancelled_;  ///< The labels that its code cancels.
    bool cancels_by_key_ = false;                  ///< Then any label may be among them.
    std::vector<FieldName> field_names_;
    std::optional<Slot> outgoing_;
    std::array<bool, squad_event_names.size()> squad_events_{};
};

}  // namespace formic::runtime
