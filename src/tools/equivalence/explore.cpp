// Finds a behaviour's configurations by running its skeleton in a real world, with an agent for each letter.
#include <deque>
#include <map>
#include <memory>
#include <unordered_map>

#include <fmt/format.h>
#include <formic/world.hpp>

#include "base/diagnostics.hpp"
#include "runtime/agents/column_cursor.hpp"
#include "runtime/world/internals.hpp"
#include "runtime/world/tool_access.hpp"
#include "tools/equivalence/flat.hpp"
#include "tools/equivalence/names.hpp"

namespace formic::equivalence {
namespace {

using runtime::ProgramData;
using runtime::StateIndex;

/// All that decides what a skeleton's agent does next. Unlike a world's hash, it cannot collide.
using Key = std::u32string;

// An agent can keep far more events than there could be states for.
constexpr std::size_t most_kept_in_a_state = 256;

struct KeyWriter : runtime::MemoryVisitor {
    void region(StateIndex tip) { key.push_back(tip); }
    void field(StateIndex /*state*/, const runtime::MemoryField& field, const runtime::AgentView& view) {
        // The only cooldowns are those of `once`, which never end.
        if (field.kind == runtime::MemoryField::Kind::Cooldown) key += view.get(field) > 0 ? U'1' : U'0';
        if (field.kind == runtime::MemoryField::Kind::Number) key += static_cast<char32_t>(view.get(field));
    }
    void history(StateIndex owner, const runtime::AgentView& view) {
        const runtime::State& state = view.program().states[owner];
        for (std::uint32_t i = 0; i < saved_regions(state); ++i)
            key.push_back(view.memory(*state.memory + i));
    }
    void previous(runtime::Word children) { key.push_back(children); }
    void stack(runtime::Word depth) { key.push_back(depth); }
    void frame(StateIndex /*owner*/, const runtime::AgentView& /*view*/) { key += U'+'; }

    Key key;
};

Key configuration_of(const runtime::AgentTable& table, std::uint32_t row) {
    KeyWriter writer{.key = {table.holds(row)}};
    Key& key = writer.key;
    if ((table.holds(row) & runtime::hold::faulted) != 0) return key;
    if ((table.holds(row) & runtime::hold::finished) != 0) return key + char32_t{table.innermost(0, row)};
    visit_memory(table, row, writer);
    std::size_t kept = 0;
    table.for_each_kept_event(row, [&](const runtime::QueuedEvent& event, const runtime::Word* payload) {
        if (++kept > most_kept_in_a_state) return;
        const bool is_message =
            event.event_type > runtime::EventTypes::failed && static_cast<std::int32_t>(*payload) > 0;
        key += {event.event_type, event.reach.bits(), is_message ? U'1' : U'0'};
    });
    return key;
}

class Explorer {
public:
    Explorer(Flat& flat, FlatMachine& machine, std::map<Actions, Index>& outputs,
             const automata::Budget& budget)
        : flat_(flat),
          alphabet_(flat.alphabet),
          machine_(machine),
          program_(ProgramData::of(machine.source.original)),
          outputs_(outputs),
          meter_(budget),
          most_steps_(budget.steps),
          population_(*world_.add(machine.source.skeleton)),
          ticking_(*population_.column<bool>(skeleton::ticking)) {}

    Status run() {
        if (Status affordable = spend(alphabet_.size() * steps_for_an_agent); !affordable) return affordable;
        if (Status ready = prepare(); !ready) return ready;
        if (Status found = expand({}); !found) return found;
        for (; !frontier_.empty(); frontier_.pop_front()) {
            if (Status found = expand(frontier_.front()); !found) return found;
        }
        return {};
    }

private:
    static constexpr std::uint64_t steps_for_an_agent = 200;
    static constexpr std::uint64_t steps_for_a_move = 30;
    static constexpr std::uint64_t steps_for_an_action = 4;

    /// How to bring every agent to a configuration.
    struct Way {
        std::shared_ptr<const Snapshot> from;  ///< Null for the agents as they are before they start.
        Letter letter;
        std::int32_t length = 0;  ///< Counting the start.
    };

    Status spend(std::uint64_t steps) {
        const runtime::Storage& storage = runtime::table_of(population_).storage();
        const bool keeps = storage.has(storage.slots().kept);
        return meter_.spend(steps, machine_.names.size(),
                            keeps
                                ? "flattening this behaviour, with each queue of events that can wait for an "
                                  "uninterruptible state,"
                                : "flattening this behaviour",
                            program_.where);
    }

    Status prepare() {
        Result<std::vector<Agent>> agents = population_.create(alphabet_.size());
        if (!agents) return agents.error();
        agents_ = std::move(*agents);
        done_.resize(agents_.size());
        for (StateIndex state = runtime::root_state + 1; state < program_.states_end(); ++state)
            machine_.paths.insert(program_.path(state));
        for (std::size_t i = 0; i < machine_.conditions.size(); ++i)
            conditions_.push_back(*population_.column<bool>(skeleton::condition(i)));
        for (const std::string& name : alphabet_.events) {
            events_.push_back(program_.match_event(name) ? *population_.event(name) : EventId());
        }
        *population_.bind(skeleton::act, [this](Agent agent, std::int32_t index) { note(agent, index, {}); });
        *population_.bind(
            skeleton::act_on, [this](Agent agent, std::int32_t index, Symbol event, std::int32_t origin) {
                if (origin > 0 && origin != serial_) {
                    refuse(refusals_, machine_.source.actions[index].where,
                           "an action reads an event that has waited for an uninterruptible state");
                }
                note(agent, index, {{event.id, std::min(origin, 1)}});
            });
        return {};
    }

    using Event = std::optional<std::pair<std::uint32_t, std::int32_t>>;  ///< A name and an origin.

    void note(Agent agent, std::int32_t index, const Event& event) {
        // One tick can be past the budget, and cannot be stopped.
        action_steps_ += steps_for_an_action;
        if (action_steps_ > most_steps_ || machine_.actions[index].key.empty()) return;
        const auto [known, is_new] = actions_.try_emplace({index, event});
        if (is_new) known->second = flat_.actions.add(action_for(index, event));
        flat_.actions.append(done_[agent.row], known->second);
    }

    // Code that reads the event is another action for each event.
    [[nodiscard]] Action action_for(std::int32_t index, const Event& event) const {
        const Text& code = machine_.source.actions[index];
        Action action{machine_.actions[index], code, code.value};
        if (!event) return action;
        const auto [symbol, origin] = *event;
        action.meaning.key += fmt::format(" on {} {}", symbol, origin);
        action.event = origin > 0 ? Action::Event::Message : Action::Event::NoMessage;
        for (const std::string& name : alphabet_.events) {
            const auto declared = Symbol(name).id == symbol ? program_.match_event(name) : std::nullopt;
            if (!declared || origin == 0) continue;
            action.meaning.key += key_of(program_.events[*declared]);
            action.name += fmt::format(" (on {}{})", origin > 0 ? "" : "raised ", name);
        }
        return action;
    }

    /// Starts the agents, or else gives each a letter.
    template <class LetterFor>
    void feed(std::int32_t serial, const LetterFor& letter_for) {
        serial_ = serial;
        for (const Agent agent : agents_) {
            const Letter letter = letter_for(agent.row);
            done_[agent.row].clear();
            ticking_[agent] = letter.event == Letter::tick;
            for (std::size_t i = 0; i < conditions_.size(); ++i)
                conditions_[i][agent] =
                    alphabet_.combinations[letter.combination].holds[machine_.conditions[i]];
            if (serial > 0 && letter.event != Letter::tick && events_[letter.event] != EventId())
                *population_.send(agent, events_[letter.event], {{skeleton::origin, serial}});
        }
        static_cast<void>(serial > 0 ? world_.tick(1.0 / 64) : world_.start());  // Faults are read below.
        if (serial == 0) runtime::show_reports(world_);
        if (!machine_.fault && !world_.faults().empty()) machine_.fault = world_.faults()[0].diagnostic;
    }

    Status expand(const Way& way) {
        if (way.from) {
            if (Status restored = world_.restore(*way.from); !restored) return restored;
            feed(way.length - 1, [&](std::size_t) { return way.letter; });
        }
        const auto here = std::make_shared<Snapshot>();
        if (Status taken = world_.snapshot(*here); !taken) return taken;
        const AgentStatus before = population_.status(agents_[0]);
        const std::uint64_t transitions = world_.transitions();
        feed(way.length, [&](std::size_t row) { return alphabet_.at(row); });
        if (refusals_.failed()) return refusals_.to_error();

        std::uint64_t steps = here->size() / 4 + world_.transitions() - transitions;
        for (const Agent agent :
             std::span(agents_).first(way.from ? agents_.size() : alphabet_.combinations.size())) {
            const Letter letter = alphabet_.at(agent.row);
            // An event that it does not declare never reaches it, so it does not even settle.
            if (way.from && letter.event != Letter::tick && events_[letter.event] == EventId()) {
                machine_.moves.push_back({static_cast<Index>(machine_.moves.size() / agents_.size())});
                continue;
            }
            Actions& done = done_[agent.row];
            const AgentStatus status = population_.status(agent);
            if (status != before)
                done.push_back(status == AgentStatus::Faulted ? ActionTable::fault : ActionTable::finish);
            if (!way.from)
                done.insert(done.begin(), machine_.first_values.begin(), machine_.first_values.end());
            const auto [output, is_new_output] = outputs_.try_emplace(done, flat_.outputs.size());
            if (is_new_output) flat_.outputs.push_back(done);

            Key key = configuration_of(runtime::table_of(population_), agent.row);
            steps += steps_for_a_move + key.size() + conditions_.size();
            const auto [state, is_new] = states_.try_emplace(std::move(key), machine_.names.size());
            if (is_new) {
                add_state_of(agent);
                frontier_.push_back({here, letter, way.length + 1});
            }
            (way.from ? machine_.moves : machine_.starts).push_back({state->second, output->second});
        }
        return spend(steps + std::exchange(action_steps_, 0));
    }

    void add_state_of(Agent agent) {
        const bool faulted = population_.status(agent) == AgentStatus::Faulted;
        std::vector<std::string>& leaves = machine_.leaves.emplace_back();
        if (!faulted) {
            for (const StateId leaf : population_.active_states(agent))
                leaves.emplace_back(population_.path(leaf));
        }
        std::string name = fmt::format("{}", fmt::join(leaves, "+"));
        std::ranges::replace(name, '.', '_');
        if (name.empty()) name = faulted ? "faulted" : "root";
        machine_.names.push_back(unique_name(name, names_));
    }

    Flat& flat_;
    const Alphabet& alphabet_;
    FlatMachine& machine_;
    const ProgramData& program_;
    std::map<Actions, Index>& outputs_;
    BudgetMeter meter_;
    std::uint64_t most_steps_;
    std::uint64_t action_steps_ = 0;  ///< Not yet on the meter.
    Diagnostics refusals_;

    World world_;
    Population& population_;
    Column<bool> ticking_;
    std::vector<Agent> agents_;
    std::vector<Column<bool>> conditions_;
    std::vector<EventId> events_;
    std::int32_t serial_ = 0;    ///< The origin of the messages that have just been sent.
    std::vector<Actions> done_;  ///< By each agent, for its latest letter.

    std::map<std::pair<std::int32_t, Event>, ActionId> actions_;
    std::unordered_map<Key, Index> states_;
    std::set<std::string> names_;
    std::deque<Way> frontier_;
};

}  // namespace

Status explore(Flat& flat, const automata::Budget& budget) {
    std::map<Actions, Index> outputs{{{}, 0}};
    for (FlatMachine& machine : flat.machines) {
        if (Status explored = Explorer(flat, machine, outputs, budget).run(); !explored) return explored;
    }
    return {};
}

}  // namespace formic::equivalence
