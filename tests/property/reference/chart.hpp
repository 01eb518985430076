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
inline constexpr StateIndex root = 0;

struct Transition {
    StateIndex source = root;
    std::optional<expr::Expression> when;
    std::optional<expr::Expression> after;
    expr::Block actions;
    std::vector<StateIndex> targets;
};

struct State {
    std::string name;
    std::string path;
    StateIndex parent = root;
    std::vector<StateIndex> children;
    std::vector<StateIndex> initial;
    expr::Block enter;
    expr::Block update;
    expr::Block exit;
    std::vector<Transition> transitions;
};

/// The model must be one that the compiler accepts.
class Chart {
public:
    explicit Chart(const model::Behavior& behavior);

    /// Whether `state` lies strictly inside `ancestor`.
    [[nodiscard]] bool is_descendant(StateIndex state, StateIndex ancestor) const;
    /// The state that `name` means when it is written in the state `from`.
    [[nodiscard]] StateIndex find_state(const std::string& name, StateIndex from) const;
    [[nodiscard]] const model::HostFunction* find_host_function(const std::string& name) const;

    model::Behavior model;
    std::vector<State> states;
    std::unordered_map<std::string, std::size_t> variable_index;

private:
    void number_states(const model::State& written, StateIndex parent);
    void fill_state(const model::State& written, StateIndex index);
    [[nodiscard]] std::vector<StateIndex> find_states(const std::vector<Text>& names, StateIndex from) const;
};

}  // namespace formic::reference
