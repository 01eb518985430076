// Behaviours that have been flattened together.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "tools/analysis/combinations.hpp"
#include "tools/equivalence/budget.hpp"
#include "tools/equivalence/instrument.hpp"
#include "tools/equivalence/meanings.hpp"

namespace formic::equivalence {

using automata::Index;

/// A message, or the rest of a tick once its messages have been handled, under a combination of conditions.
struct Letter {
    static constexpr Index tick = automata::none;

    Index event = tick;
    Index combination = 0;
};

struct Alphabet {
    std::vector<std::string> events;
    std::vector<std::string> conditions;
    std::vector<analysis::Combination> combinations;

    [[nodiscard]] std::size_t size() const { return (events.size() + 1) * combinations.size(); }
    /// The ticks come last.
    [[nodiscard]] Letter at(std::size_t index) const {
        const auto event = static_cast<Index>(index / combinations.size());
        return {event < events.size() ? event : Letter::tick,
                static_cast<Index>(index % combinations.size())};
    }
    [[nodiscard]] std::size_t index_of(Letter letter) const {
        return std::min<std::size_t>(letter.event, events.size()) * combinations.size() + letter.combination;
    }
    /// Such as `hit [dist < 5, armed]`, with the conditions that hold.
    [[nodiscard]] std::string name_of(Letter letter) const;
    [[nodiscard]] std::string with_conditions(std::string word, Index combination) const;
};

struct FlatMove {
    Index to = 0;
    Index output = 0;  ///< Into `Flat::outputs`.
    friend auto operator<=>(const FlatMove&, const FlatMove&) = default;
};

/// One behaviour. Its states are the configurations that an agent can be in after a letter.
struct FlatMachine {
    Instrumented source;
    std::vector<Index> conditions;  ///< For each of the source's, its place in the alphabet.
    std::vector<Meaning> actions;   ///< For each of the source's.
    Actions first_values;           ///< They stand for the vars that start otherwise than in the others.

    std::vector<std::string> names;                ///< Of each state. They differ.
    std::vector<std::vector<std::string>> leaves;  ///< Of each state: the paths of those that are active.
    std::set<std::string> paths;                   ///< Of all the behaviour's own states.
    std::vector<FlatMove> starts;                  ///< For each combination at spawning.
    std::vector<FlatMove> moves;                   ///< By state, then by letter.
    std::optional<Diagnostic> fault;               ///< The first that was met.

    [[nodiscard]] bool start_varies() const;
};

struct Flat {
    Alphabet alphabet;
    ActionTable actions;
    std::vector<Actions> outputs{{}};  ///< Each once, the empty one first.
    std::vector<FlatMachine> machines;
    std::set<std::string> fixed_params;  ///< Those that the behaviours do not declare alike.
    std::vector<std::string> notes;      ///< On declarations that differ.

    [[nodiscard]] FlatMove move(const FlatMachine& machine, Index state, Letter letter) const {
        return machine.moves[state * alphabet.size() + alphabet.index_of(letter)];
    }
};

/// Counts work against a budget.
class BudgetMeter {
public:
    explicit BudgetMeter(automata::Budget budget) : budget_(budget) {}

    /// Fails once either part is used up. `doing` is such as "flattening this behaviour".
    Status spend(std::uint64_t steps, std::size_t states, std::string_view doing, const Location& where);

private:
    automata::Budget budget_;
    std::uint64_t spent_ = 0;
};

Result<Flat> flatten_drafts(std::vector<formats::Draft> drafts, const FlatBudget& budget);
/// Fills in the states and moves of all the machines, by running their skeletons.
Status explore(Flat& flat, const automata::Budget& budget);
/// A behaviour without nested states, for the minimal machine of the only one in `flat`.
Result<model::Behavior> minimal_behavior(const Flat& flat, const automata::Budget& budget);
/// Its first states are those of the machine.
automata::Automaton to_automaton(const Flat& flat, const FlatMachine& machine);

/// With the two machines in those states: an active leaf of each that the other behaviour has too, and is not
/// in.
std::optional<std::array<std::string, 2>> leaves_apart(const Flat& flat, std::array<Index, 2> states);

/// Adds a number to the name if it is taken.
std::string unique_name(const std::string& name, std::set<std::string>& taken);
const runtime::Variable* find_variable(const FlatMachine& machine, std::string_view name);

}  // namespace formic::equivalence
