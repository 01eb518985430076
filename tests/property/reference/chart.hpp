// A behaviour with its code parsed and its states numbered in written order.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "expr/syntax.hpp"
#include "model/behavior.hpp"

namespace formic::reference {

/// A state comes after its ancestors and its elder siblings, so rising order is the order of entry.
using StateIndex = std::size_t;
using States = std::vector<StateIndex>;
inline constexpr StateIndex root = 0;

struct Option {
    std::optional<StateIndex> target;  ///< Empty for `back`.
    expr::Expression value;
};

struct Transition {
    const model::Transition* written = nullptr;
    StateIndex source = root;
    std::optional<expr::Expression> when;
    std::optional<expr::Expression> timer;  ///< `after` or `every`
    std::optional<expr::Expression> cooldown;
    std::optional<expr::Expression> inertia;
    expr::Block actions;
    States targets;               ///< `to` or `push`
    std::vector<Option> options;  ///< `random` or `best`

    [[nodiscard]] bool is_condition() const { return written->on.empty() && !written->immediate; }
    [[nodiscard]] bool has_target() const {
        return !targets.empty() || !options.empty() || written->pop || written->back;
    }
};

struct Argument {
    Type type = Type::Float;
    expr::Expression value;
};

struct State {
    const model::State* written = nullptr;
    std::string path;
    StateIndex parent = root;
    States children;      ///< Without those that only name a history.
    States initial;       ///< As written, so it may be empty.
    bool pushed = false;  ///< Some `push` names it.
    expr::Block enter;
    expr::Block update;
    expr::Block exit;
    expr::Block suspend;
    expr::Block resume;
    expr::Block initial_actions;
    std::vector<Transition> transitions;
    std::unordered_map<std::string, Argument> arguments;  ///< For the file that it uses.
};

/// The model must be one that the compiler accepts, and must outlive the chart.
class Chart {
public:
    explicit Chart(const model::Behavior& behavior);

    /// Whether `state` lies strictly inside `ancestor`.
    [[nodiscard]] bool is_descendant(StateIndex state, StateIndex ancestor) const;
    [[nodiscard]] bool is_within(StateIndex state, StateIndex outer) const;
    [[nodiscard]] bool are_within(const States& inner, StateIndex outer) const;
    /// The child of `ancestor` that is or holds `state`.
    [[nodiscard]] StateIndex child_towards(StateIndex state, StateIndex ancestor) const;
    /// The state that `name` means when it is written in the state `from`.
    [[nodiscard]] StateIndex find_state(const std::string& name, StateIndex from) const;
    [[nodiscard]] const model::HostFunction* find_host_function(const std::string& name) const;

    const model::Behavior& model;
    std::vector<State> states;
    std::unordered_map<std::string, std::size_t> variable_index;

private:
    void number_states(const model::State& written, StateIndex parent);
    void fill_state(StateIndex index);
    [[nodiscard]] Transition read_transition(const model::Transition& written, StateIndex source) const;
    [[nodiscard]] States find_states(const std::vector<Text>& names, StateIndex from) const;
};

}  // namespace formic::reference
