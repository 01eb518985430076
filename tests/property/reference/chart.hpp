// A behaviour with its code parsed and its states numbered in written order.
#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <optional>
#include <set>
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
/// Nodes too are numbered in written order.
using NodeIndex = std::size_t;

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
    bool timer_reads_event = false;
    std::optional<NodeIndex> listener;  ///< The `wait_for` that it stands for.

    [[nodiscard]] bool is_condition() const { return written->on.empty() && !written->immediate; }
    [[nodiscard]] bool has_target() const {
        return !targets.empty() || !options.empty() || written->pop || written->back;
    }
};

struct Argument {
    Type type = Type::Float;
    std::optional<expr::Expression> value;  ///< Empty if the param keeps its default.
    Value initial;
};

using Arguments = std::unordered_map<std::string, Argument>;

struct Node {
    const model::TreeNode* written = nullptr;
    StateIndex owner = root;
    std::optional<NodeIndex> subtree;  ///< The innermost one around it.
    std::optional<NodeIndex> claim;    ///< The same.
    std::vector<NodeIndex> children;
    std::optional<expr::Expression> value;
    std::optional<expr::Expression> target;  ///< What takes the result of a task.
    std::optional<expr::Expression> weight;
    std::optional<expr::Expression> priority;
    std::optional<expr::Expression> patience;
    expr::Block actions;
    expr::Block finally;
    std::optional<StateIndex> machine;
    Arguments arguments;
};

struct Function {
    const model::Function* written = nullptr;
    std::optional<expr::Expression> value;
    expr::Block actions;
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
    Arguments arguments;  ///< For the file that it uses.
    std::optional<NodeIndex> tree;
};

/// The model must be one that the compiler accepts, and must outlive the chart.
class Chart {
public:
    explicit Chart(const model::Behavior& behavior);

    /// Whether `state` lies strictly inside `ancestor`.
    [[nodiscard]] bool is_descendant(StateIndex state, StateIndex ancestor) const;
    [[nodiscard]] bool is_within(StateIndex state, StateIndex outer) const;
    [[nodiscard]] bool are_within(const States& inner, StateIndex outer) const;
    [[nodiscard]] bool is_machine(StateIndex state) const;
    /// The head of the innermost region that holds the state.
    [[nodiscard]] StateIndex region_of(StateIndex state) const;
    /// The child of `ancestor` that is or holds `state`.
    [[nodiscard]] StateIndex child_towards(StateIndex state, StateIndex ancestor) const;
    /// The state that `name` means when it is written in the state `from`.
    [[nodiscard]] StateIndex find_state(const std::string& name, StateIndex from) const;
    [[nodiscard]] const model::HostFunction* find_host_function(const std::string& name) const;
    [[nodiscard]] const model::Variable& variable(const std::string& name) const {
        return model.variables[variable_index.at(name)];
    }
    /// The name by which it handles a message, if it accepts it.
    [[nodiscard]] std::optional<std::string> handled_as(const std::string& event) const;

    const model::Behavior& model;
    std::vector<State> states;
    std::vector<Node> nodes;
    std::set<std::string> squad_events;   ///< Those that it names.
    std::optional<std::size_t> position;  ///< Among the variables.
    std::unordered_map<std::string, std::size_t> variable_index;
    std::map<std::size_t, expr::Expression> initials;  ///< By variable.
    std::unordered_map<std::string, Function> functions;

private:
    void number_states(const model::State& written, StateIndex parent);
    void fill_state(StateIndex index);
    NodeIndex add_node(const model::TreeNode& written, StateIndex owner, std::optional<NodeIndex> subtree,
                       std::optional<NodeIndex> claim);
    void add_listener(NodeIndex index);
    [[nodiscard]] Transition read_transition(const model::Transition& written, StateIndex source) const;
    [[nodiscard]] States find_states(const std::vector<Text>& names, StateIndex from) const;

    std::list<model::Transition> listeners_;
};

}  // namespace formic::reference
