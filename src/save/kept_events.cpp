#include "save/kept_events.hpp"

#include <algorithm>
#include <span>

#include "runtime/agents/column_cursor.hpp"

namespace formic::runtime {
namespace {

/// Inner ones come ahead of those around them in their region.
std::vector<StateIndex> active_and_suspended_states(const AgentTable& table, std::uint32_t row) {
    struct StateLister : MemoryVisitor {
        void state(StateIndex index, const AgentView& /*view*/) { states.push_back(index); }
        std::vector<StateIndex> states;
    };
    StateLister lister;
    visit_memory(table, row, lister);
    return std::move(lister.states);
}

/// The one of `states` whose exit would release the event, or `no_state`.
StateIndex deferring_state(const AgentTable& table, std::span<const StateIndex> states,
                           const QueuedEvent& event) {
    const ProgramData& program = table.program();
    const auto found = std::ranges::find_if(states, [&](StateIndex state) {
        return program.contains(std::max(event.reach.state, root_state), state) &&
               program.states[state].defers(table.key_of(event.event_type) - first_event_key);
    });
    return found != states.end() ? *found : no_state;
}

}  // namespace

void capture_kept_events(const AgentTable& table, SavedPopulation& saved) {
    const Storage& storage = table.storage();
    for (std::uint32_t own = 0; storage.has(storage.slots().kept) && own < saved.generations.size(); ++own) {
        const std::uint32_t row = saved.table_row(own);
        std::vector<StateIndex> states;
        table.for_each_kept_event(row, [&](const QueuedEvent& event, const Word* payload) {
            if (event.reach.is_deferred && states.empty()) states = active_and_suspended_states(table, row);
            saved.kept.push_back({row,
                                  event.event_type,
                                  event.reach.state,
                                  event.sender,
                                  event.label,
                                  {payload, payload + table.event_types()[event.event_type].words()},
                                  event.reach.is_region,
                                  event.reach.is_deferred
                                      ? std::max(deferring_state(table, states, event), root_state)
                                      : no_state});
        });
    }
}

void KeptEventReader::put_back(const SavedKeptEvent& event, EventTypeId type, bool is_held_up) {
    const Reach reach{matching_[event.only].now, event.is_for_region, event.deferred_by != no_state};
    if (event.only != no_state && reach.state == no_state)
        return matching_.count({.part = Change::Part::Mail,
                                .fate = Change::Fate::Dropped,
                                .name = table_.event_types()[type].name,
                                .detail = "was kept for '" + matching_.earlier().path(event.only) + "' alone",
                                .agents = 1});
    const QueuedEvent header{0, type, reach, event.sender, event.label};
    if (reach.is_deferred && std::exchange(row_, event.row) != event.row)
        states_ = active_and_suspended_states(table_, row_);
    if (reach.is_deferred ? deferring_state(table_, states_, header) == no_state : !is_held_up)
        return released_.push_back({table_.storage().agent_at(event.row), header, event.payload});
    const AgentView view(table_, event.row);
    WordPool& pool = view.block().pool;
    const WordPool::Id id = QueuedEvent::add(pool, header, static_cast<std::uint32_t>(event.payload.size()));
    std::copy(event.payload.begin(), event.payload.end(), QueuedEvent::payload(pool, id));
    view.column<EventQueue>(view.slots().kept).push(pool, id);
}

}  // namespace formic::runtime
