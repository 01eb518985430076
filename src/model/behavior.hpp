// A behaviour as plain data. Every reader and the builder produce it; the compiler and the tools consume it.
// Names and code are kept as written and are not checked here.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <formic/value.hpp>

#include "base/source.hpp"
#include "base/types.hpp"

namespace formic::model {

/// Pieces of text, each with one or more statements. They run in order and share their `let` names.
using Statements = std::vector<Text>;

struct TypeName {
    Type type = Type::Float;
    std::optional<Text> behavior;  ///< The `guard` of `agent<guard>`.
};

struct Variable {
    Text name;
    Role role = Role::Var;
    TypeName type;
    Value initial;       ///< Of type `type`.
    std::string symbol;  ///< The text of `initial`, if that is a symbol.
    std::optional<double> min;
    std::optional<double> max;
};

struct HostFunction {
    enum class Kind : std::uint8_t { Query, Action };

    Text name;
    Kind kind = Kind::Action;
    std::vector<TypeName> arguments;
    std::optional<TypeName> result;  ///< A query has one.
};

struct Transition {
    Location where;
    std::optional<Text> when;
    std::optional<Text> after;
    Statements actions;    ///< `do`
    std::vector<Text> to;  ///< Empty if only the actions run.
};

struct State {
    Text name;  ///< Empty for the root.
    Statements enter;
    Statements update;
    Statements exit;
    std::vector<Transition> transitions;
    std::vector<Text> initial;  ///< A state inside this one. Empty means the first child.
    std::vector<State> children;
};

struct Behavior {
    Text name;
    std::vector<Variable> variables;  ///< Params, inputs, vars and globals, in written order.
    std::vector<HostFunction> host;
    State root;
};

}  // namespace formic::model
