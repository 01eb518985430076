// What the compiler makes and the runtime runs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <formic/program.hpp>
#include <formic/result.hpp>
#include <formic/value.hpp>

#include "base/source.hpp"
#include "base/types.hpp"
#include "runtime/code.hpp"

namespace formic::runtime {

/// States are numbered in written order, parents first, so those inside one are a range.
using StateIndex = std::uint16_t;
inline constexpr StateIndex no_state = 0;
inline constexpr StateIndex root_state = 1;
inline constexpr std::size_t max_states = 60'000;

struct Variable {
    std::string name;
    Role role = Role::Var;
    Value initial;         ///< Gives the type too.
    std::string behavior;  ///< The `guard` of `agent<guard>`, or empty.
    std::optional<double> min;
    std::optional<double> max;
    Location where;

    [[nodiscard]] Type type() const { return initial.type(); }
};

/// A variable that code reads from other agents. It is looked up by name in the world.
struct Remote {
    std::string behavior;
    std::string variable;
    Value initial;  ///< What a dead agent reads as.
    Location where;
};

struct HostDeclaration {
    std::string name;
    std::vector<Type> arguments;
    std::optional<Type> result;
    bool called = false;  ///< Only a function that the code calls needs binding.
    Location where;
};

/// A clock is a column of times. States that are never active together share their clocks.
using ClockIndex = std::uint32_t;

struct Timer {
    ClockIndex deadline = 0;
    Computed seconds;  ///< A float, evaluated after the state's `enter`.
};

struct Transition {
    StateIndex source = no_state;
    std::optional<Timer> timer;
    std::optional<Computed> guard;
    Code actions;
    /// The innermost state that is neither exited nor entered. `no_state` if there is no target.
    StateIndex domain = no_state;
    /// The states from just inside `domain` down to the target, in ascending order.
    std::vector<StateIndex> entry;
    std::string cause;  ///< For traces: `when dist < sight`, `after 2s`, `after 2s when hp > 0`.
    Location where;
};

struct State {
    std::string name;
    StateIndex parent = no_state;
    StateIndex end = no_state;  ///< One past the last state inside this one.
    /// The states from a child down to the initial state, in ascending order. Empty for a leaf.
    std::vector<StateIndex> initial;
    Code enter;
    Code update;
    Code exit;
    std::optional<ClockIndex> entered;       ///< Set before `enter`, if the code uses `time_in_state`.
    std::vector<std::uint32_t> transitions;  ///< Indexes into `ProgramData::transitions`, in written order.
    Location where;
};

/// The two hidden ints that hold an agent's `RandomStream`. The runtime sets them at spawn.
struct RandomVariables {
    std::uint32_t key;
    std::uint32_t counter;
};

struct ProgramData {
    std::string name;
    Location where;
    std::vector<Variable> variables;
    std::vector<HostDeclaration> host;
    std::vector<Remote> remotes;
    std::vector<std::string> symbols;  ///< The text of every symbol in the code and the defaults.
    std::vector<State> states;         ///< `states[no_state]` is an empty placeholder.
    std::vector<Transition> transitions;
    std::vector<Node> nodes;
    std::optional<RandomVariables> random;
    std::uint32_t clocks = 0;
    std::uint32_t local_words = 0;  ///< Locals last for one `Code` or `Computed`, so each counts from 0.

    /// Whether `inner` is `outer` or lies inside it.
    [[nodiscard]] bool contains(StateIndex outer, StateIndex inner) const {
        return outer <= inner && inner < states[outer].end;
    }
    /// Dotted, and empty for the root.
    [[nodiscard]] std::string path(StateIndex state) const;

    /// By its path, or by an ending of its path that no other state has.
    [[nodiscard]] Result<StateIndex> find_state(std::string_view ending) const;

    static Program wrap(ProgramData data);
    static const ProgramData& of(const Program& program) { return *program.data_; }
};

}  // namespace formic::runtime
