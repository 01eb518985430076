// What a program declares, as plain data. `Program::reflection` gives it.
//
// Items refer to each other by their indexes in the lists of `Reflection`. Each string_view lasts as long as
// the program. A later release may add fields to these structs and values to these enums.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <formic/program.hpp>
#include <formic/value.hpp>

namespace formic {

enum class HistoryDepth : std::uint8_t { Shallow, Deep };

/// Where something is written.
struct SourcePlace {
    std::string_view file;     ///< Empty if it is in no file.
    std::uint32_t line = 0;    ///< From 1; 0 if unknown.
    std::uint32_t column = 0;  ///< From 1, in characters; 0 if unknown.
};

struct ReflectedType {
    std::string name;  ///< The whole type as a file spells it, such as `agent<guard>` or `list<vec2, 16>`.
    Type base = Type::Float;
    std::string_view behavior;           ///< The `guard` of `agent<guard>`, or empty.
    std::string_view enumeration{};      ///< The name of one of `Reflection::enums`, or empty.
    std::vector<ReflectedType> parts{};  ///< A list's item; or a map's key and item.
    std::uint32_t capacity = 0;          ///< Of a list or a map.
    friend bool operator==(const ReflectedType&, const ReflectedType&) = default;
};

struct ReflectedEnum {
    std::string_view name;
    std::vector<std::string_view> values;  ///< The first is its zero.
};

/// A key or an item of the default of a list or a map.
struct ReflectedValue {
    Value value;
    std::string_view symbol;  ///< The text of `value` if that is a symbol, or empty.
};

/// A param, an input, a var, a global, or a field of an event.
struct ReflectedVariable {
    enum class Kind : std::uint8_t { Param, Input, Var, Global, Field };

    std::string_view name;
    Kind kind = Kind::Var;
    ReflectedType type;
    Value default_value;              ///< Of a list or a map, it has only the type.
    std::string_view default_symbol;  ///< The text of `default_value` if that is a symbol, or empty.
    std::optional<double> min;
    std::optional<double> max;
    std::vector<std::string_view> renamed_from;
    SourcePlace place;
    std::string_view initial{};  ///< Its `initial` as written, or empty.

    // Of a list or a map.
    std::vector<ReflectedValue> default_keys{};  ///< In step with `default_items`. A list has none.
    std::vector<ReflectedValue> default_items{};
    WhenFull when_full = WhenFull::Fault;

    bool resource = false;  ///< It is declared under `resources`. It is then an int param: the capacity.
};

struct ReflectedEvent {
    std::string_view name;  ///< `*` stands for every name that is not declared.
    std::vector<ReflectedVariable> fields;
    bool emitted = false;  ///< The code has an `emit` of it. A Lua function can emit any event.
    SourcePlace place;
};

/// A function that the host provides.
struct ReflectedFunction {
    enum class Kind : std::uint8_t { Query, Action, Task };

    std::string_view name;
    Kind kind = Kind::Action;
    std::vector<ReflectedType> arguments;
    std::optional<ReflectedType> result;
    bool called = false;  ///< The code calls it, so it must be bound.
    SourcePlace place;
};

struct ReflectedState {
    std::string_view name;                ///< Empty for the root. `Program::state_path` gives the path.
    std::optional<std::uint32_t> parent;  ///< Only the root has none.
    std::vector<std::uint32_t> children;
    std::vector<std::uint32_t> initial;  ///< The states that entering it goes on to.
    std::vector<std::uint32_t> transitions;
    std::optional<std::uint32_t> tree;  ///< The top node of its tree.
    bool parallel = false;
    bool interruptible = true;
    bool final = false;
    bool failure = false;  ///< It has `final: failure`.
    std::optional<HistoryDepth> history;
    std::optional<HistoryDepth>
        restores;  ///< If set, it stands for its parent's history and is never active.
    std::vector<std::string_view> renamed_from;
    SourcePlace place;
    std::vector<std::string_view> defer{};  ///< The names and patterns of events, as written.
};

/// One way in which a transition can go.
struct ReflectedRoute {
    enum class Kind : std::uint8_t { To, Push, Pop, Back };

    Kind kind = Kind::To;
    std::vector<std::uint32_t> targets;  ///< States. `Pop` and `Back` find theirs at run time, and have none.
    std::uint32_t domain = 0;            ///< The innermost state that it neither exits nor enters.
    std::string_view weight;             ///< The weight or the score as written, or empty.
};

struct ReflectedTransition {
    enum class Kind : std::uint8_t { When, After, Every, On, Immediate };

    std::uint32_t source = 0;  ///< The state that has it.
    Kind kind = Kind::When;
    std::string_view cause;             ///< As a trace has it, such as `on hit when hp > 0`.
    std::vector<std::uint32_t> events;  ///< Those that its `on` matches.
    std::vector<ReflectedRoute>
        routes;  ///< One for each option of `random` or `best`; none without a target.
    bool force = false;
    SourcePlace place;
    bool continues = false;  ///< It has `continue: true`.
};

/// A node of a behaviour tree. Each use of a subtree has its own copy of that subtree's nodes.
struct ReflectedNode {
    std::string_view kind;     ///< Its key, such as `sequence`.
    std::string_view code;     ///< Its condition, statements, time, count, call, resource or event, or empty.
    std::string_view setting;  ///< The key that takes `code`, such as `times`. Empty if that is `kind`.
    std::vector<std::uint32_t> children;
    std::optional<std::uint32_t> needs;    ///< How many children of a `parallel` must succeed.
    std::optional<std::uint32_t> machine;  ///< The state that it runs.
    SourcePlace place;

    // What stands beside its key, as written, or empty.
    std::string_view id{};
    std::string_view finally{};
    std::string_view when{};      ///< Of a `wait_for`.
    std::string_view actions{};   ///< The `do` of a `wait_for`.
    std::string_view priority{};  ///< Of a `claim`.
    std::string_view patience{};  ///< Of a `claim`.
    bool fall_through = false;
    bool memory = false;
    bool first_decides = false;  ///< It is a `parallel` with `needs: first`, and so has no `needs` here.
};

struct Reflection {
    std::string_view name;
    std::string_view members;             ///< Their kind if its agents lead squads, or empty.
    std::string_view file;                ///< The path that it was loaded by. Empty if it has none.
    std::vector<std::string_view> files;  ///< The paths of all the files that were read to load it.
    std::vector<ReflectedVariable> variables;
    std::vector<ReflectedEvent> events;
    std::vector<ReflectedFunction> host_functions;
    std::vector<ReflectedState> states;  ///< In written order, so the root is first.
    std::vector<ReflectedTransition> transitions;
    std::vector<ReflectedNode> nodes;  ///< Those of all its trees, each after its children.
    SourcePlace place;
    std::vector<std::string_view> kinds{};  ///< The behaviours that its root uses, all the way up.
    std::vector<ReflectedEnum> enums{};     ///< With those of the files that it uses.
};

}  // namespace formic
