#include "save/kept_events.hpp"

#include <algorithm>
#include <span>

#include "runtime/agents/column_cursor.hpp"

namespace formic::runtime {
namespace {

std::vector<StateIndex> active_and_suspended_states(const AgentTable& table, std::uint32_t row) {
    struct StateLister : MemoryVisitor {
        void state(StateIndex index, const AgentView& /*view*/) { states.push_back(index); }
        std::vector<StateIndex> states;
    };
    StateLister lister;
    visit_memory(table, row, lister);
    return std::move(lister.states);
}

/// As `Handler::passing` numbers them.
Word bit_of_passer(std::size_t number) {
    return Word{1} << std::min<std::size_t>(number, 31);
}

}  // namespace

std::span<const SavedPasser> Passers::of(EventTypeId type) {
    const auto [entry, is_new] = lists_.try_emplace(type);
    const ProgramData& program = table_.program();
    const std::uint32_t event = table_.key_of(type) - first_event_key;
    for (StateIndex state = root_state; is_new && state < program.states_end(); ++state) {
        const auto count = static_cast<std::uint32_t>(
            std::ranges::count_if(program.states[state].transitions, [&](std::uint32_t index) {
                const Transition& transition = program.transitions[index];
                return transition.passes_on && std::ranges::binary_search(transition.events, event);
            }));
        for (std::uint32_t index = 0; index < count; ++index) entry->second.push_back({state, index, count});
    }
    return entry->second;
}

void capture_kept_events(const AgentTable& table, SavedPopulation& saved) {
    const Storage& storage = table.storage();
    Passers passers(table);
    for (std::uint32_t own = 0; storage.has(storage.slots().kept) && own < saved.generations.size(); ++own) {
        const std::uint32_t row = saved.table_row(own);
        table.for_each_kept_event(row, [&](const QueuedEvent& event, const Word* payload) {
            saved.kept.push_back({row,
                                  event.event_type,
                                  event.reach.state,
                                  event.sender,
                                  event.label,
                                  {payload, payload + table.event_types()[event.event_type].words()},
                                  event.reach.is_region,
                                  event.reach.is_deferred});
            if (!event.reach.is_deferred || event.label == Symbol()) return;
            for (std::size_t number = 0; const SavedPasser& passer : passers.of(event.event_type)) {
                if ((event.label.id & bit_of_passer(number++)) != 0)
                    saved.kept.back().passed_by.push_back(passer);
            }
        });
    }
}

// Where a state has gained or lost some, all of its own count, so that none takes the event twice.
Symbol KeptEventReader::marks_of_passers(const SavedKeptEvent& event, EventTypeId type) {
    Symbol marks;
    for (const SavedPasser& earlier : event.passed_by) {
        for (std::size_t number = 0; const SavedPasser& passer : passers_.of(type)) {
            if (passer.state == matching_[earlier.state].now &&
                (passer.index == earlier.index || passer.count != earlier.count))
                marks.id |= bit_of_passer(number);
            ++number;
        }
    }
    return marks;
}

void KeptEventReader::put_back(const SavedKeptEvent& event, EventTypeId type, bool is_held_up) {
    const Reach reach{matching_[event.only].now, event.is_for_region, event.is_deferred};
    if (event.only != no_state && reach.state == no_state)
        return matching_.count({.part = Change::Part::Mail,
                                .fate = Change::Fate::Dropped,
                                .name = table_.event_types()[type].name,
                                .detail = "was kept for '" + matching_.earlier().path(event.only) + "' alone",
                                .agents = 1});
    const QueuedEvent header{0, type, reach, event.sender,
                             reach.is_deferred ? marks_of_passers(event, type) : event.label};
    if (reach.is_deferred && std::exchange(row_, event.row) != event.row)
        states_ = active_and_suspended_states(table_, row_);
    const auto defers_it = [&](StateIndex state) { return table_.waits_for(header, state); };
    if (reach.is_deferred ? std::ranges::none_of(states_, defers_it) : !is_held_up)
        return released_.push_back({table_.storage().agent_at(event.row), header, event.payload});
    const AgentView view(table_, event.row);
    WordPool& pool = view.block().pool;
    const WordPool::Id id = QueuedEvent::add(pool, header, static_cast<std::uint32_t>(event.payload.size()));
    std::copy(event.payload.begin(), event.payload.end(), QueuedEvent::payload(pool, id));
    view.column<EventQueue>(view.slots().kept).push(pool, id);
}

}  // namespace formic::runtime
