// A behaviour as plain data. Every reader and the builder produce it; the compiler and the tools consume it.
// Names and code are kept as written and are not checked here.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <formic/value.hpp>

#include "base/collection.hpp"
#include "base/source.hpp"
#include "base/tree_kinds.hpp"
#include "base/types.hpp"

namespace formic::fuzzy {
struct System;
}
namespace formic::neural {
struct Network;
}

namespace formic::model {

/// Pieces of text, each with one or more statements. They run in order and share their `let` names.
using Statements = std::vector<Text>;

/// An entry of `enums`.
struct Enum {
    Text name;
    std::vector<Text> values;
};

struct TypeName {
    Type type = Type::Float;
    std::optional<Text> behavior;     ///< The `guard` of `agent<guard>`.
    std::optional<Text> enum_name{};  ///< The type is then `Symbol`.
    /// What `enum_name` stands for. The loader sets it in all that the compiler gets or finds.
    SharedEnumeration enumeration{};
    std::vector<TypeName> parts{};  ///< A list's item; or a map's key and item. They are no lists or maps.
    /// Of a list or a map: from 1 to `max_capacity`. A function's param may have 0, which takes any.
    std::uint32_t capacity = 0;

    [[nodiscard]] CollectionShape shape(WhenFull when_full = WhenFull::Fault) const {
        return {type == Type::Map ? std::optional(parts.front().type) : std::nullopt, parts.back().type,
                capacity, when_full};
    }
};

/// A key or an item of the default of a list or a map.
struct Literal {
    Value value;
    Text text;  ///< As written, and so the text of a symbol.
};

struct Variable {
    Text name;
    Role role = Role::Var;
    TypeName type;
    /// The default, of type `type`. If an enum has none written, the loader makes it the first value.
    Value initial;
    std::string symbol;  ///< The text of `initial`, if that is a symbol.
    std::optional<double> min;
    std::optional<double> max;
    std::vector<Text> renamed_from;      ///< Its names in earlier versions of the behaviour.
    std::optional<Text> initial_code{};  ///< What is written under `initial`.

    // Of a list or a map.
    std::vector<Literal> default_keys{};  ///< In step with `default_items`, for a map.
    std::vector<Literal> default_items{};
    WhenFull when_full = WhenFull::Fault;

    /// Declared by one word, as in `temper: mood`. A symbol is then an enum if its text names one.
    bool short_form = false;
    /// An entry of `resources`. It is an int param: how many can hold the resource at once.
    bool is_resource = false;
    /// The loader has made it for one use of a subtree that has `vars`. Its name has dots.
    bool is_of_subtree = false;
};

struct Curve;

/// An entry of `functions` or `curves`. Unless it is abstract, it has either `value` or `actions`.
struct Function {
    struct Parameter {
        Text name;
        TypeName type;
    };

    Text name;
    std::vector<Parameter> params;
    std::optional<TypeName> result;  ///< `returns`, which may be left out.
    std::optional<Text> value;
    Statements actions;  ///< `do`
    bool abstract = false;
    std::shared_ptr<const Curve> curve{};  ///< If it is one. All the rest but its name is made from that.
};

struct HostFunction {
    enum class Kind : std::uint8_t { Query, Action, Task };

    Text name;
    Kind kind = Kind::Action;
    std::vector<TypeName> arguments;
    std::optional<TypeName> result;  ///< A query has one.
};

/// An entry of `fuzzy`.
struct Fuzzy {
    struct Default {
        Text output;
        float value = 0;
    };

    Text name;
    std::optional<Text> file;
    /// The compiler gets it with its file read. It is null if that has failed, which has been reported.
    std::shared_ptr<const fuzzy::System> system;
    std::vector<Default> defaults;  ///< Beside `file`, in place of the file's own.
};

/// An entry of `networks`.
struct Network {
    /// A name for the next one, two or three outputs.
    struct Result {
        Text name;
        Type type = Type::Float;  ///< A float, a vec2, a vec3, or an int for an `argmax`.
    };

    Text name;
    std::optional<Text> file;
    std::shared_ptr<const neural::Network> network;  ///< As `Fuzzy::system`.
    std::vector<Result> results;
};

struct Event {
    Text name;                     ///< It may have dots. `*` stands for every name that is not declared.
    std::vector<Variable> fields;  ///< Their role means nothing.
    std::vector<Text> renamed_from{};
};

/// A target of `random` with its weight, or of `best` with its score.
struct Option {
    Text target;
    Text value;
};

struct Transition {
    Location where;
    std::optional<Text> id;

    std::vector<Text> on;  ///< Each is `name`, `name.*` or `*`.
    std::optional<Text> when;
    std::optional<Text> after;
    std::optional<Text> every;
    bool immediate = false;

    Statements actions;  ///< `do`
    bool once = false;
    std::optional<Text> cooldown;
    bool force = false;
    bool internal = false;
    bool recursive = false;
    bool passes_on = false;  ///< `continue`

    // At most one kind of target. With none, only the actions run.
    std::vector<Text> to;
    std::optional<Text> push;
    bool pop = false;
    bool back = false;
    std::vector<Option> random;
    std::vector<Option> best;
    std::optional<Text> inertia;
};

using formic::Ending;
using formic::History;

/// What a state gives for a param of the file that it uses, or a tree for one of a subtree.
struct Argument {
    Text name;
    Text value;  ///< An expression.
    /// Set when the file is brought in. Code from the file of `parameter->name` reads `value` by this name.
    /// If it is a var of a subtree, `value` is the name of the variable that this use has for it.
    std::optional<Variable> parameter;
};

struct TreeNode {
    using Kind = TreeKind;

    Kind kind = Kind::Sequence;
    Location where;
    std::vector<TreeNode> children;
    /// What a leaf's key holds; or else the `times`, `after`, `for`, `inertia` or `of` beside the node's key.
    std::optional<Text> value;
    Statements actions;                  ///< Of `Do`, or the `do` of `WaitFor`.
    std::optional<Text> weight;          ///< Its `weight` under `Random`, or its `score` under `Best`.
    std::optional<std::uint32_t> needs;  ///< Of `Parallel`. Empty means all.
    std::optional<Text> file;            ///< The `from` of `Subtree`.
    std::vector<Argument> arguments;     ///< Its `with`.
    std::optional<Text> id;
    Statements finally{};
    bool first_decides = false;      ///< The `needs: first` of `Parallel`.
    bool fall_through = false;       ///< Of `Random` and `Best`.
    bool memory = false;             ///< Of `Sequence` and `Selector`.
    std::optional<Text> when{};      ///< Of `WaitFor`.
    std::optional<Text> priority{};  ///< Of `Claim`.
    std::optional<Text> patience{};  ///< Of `Claim`.
};

/// An entry of `trees`.
struct Subtree {
    Text name;
    std::vector<Variable> params;
    TreeNode tree;
    bool abstract = false;  ///< Then `tree` means nothing.
    std::vector<Variable> vars{};
};

struct State {
    Text name;                       ///< Empty for the root.
    std::vector<Text> renamed_from;  ///< Its names, or its paths, in earlier versions of the behaviour.
    Statements enter;
    Statements update;
    Statements exit;
    Statements suspend;
    Statements resume;
    std::vector<Transition> transitions;  ///< With the rows of `on`, in written order.
    std::vector<Text> initial;            ///< States inside this one. Empty means the first child.
    Statements initial_actions;           ///< They run after `enter`, when `initial` is followed.
    std::vector<State> children;
    std::optional<TreeNode> tree;

    bool parallel = false;
    History history = History::None;
    /// Makes this a name for its parent's history. Its `initial` then names states inside the parent.
    History restores = History::None;
    Ending ending = Ending::None;  ///< `final`
    bool interruptible = true;
    bool recursive = false;

    /// The compiler gets the state with the bodies of these files already in it. Names of states in those are
    /// looked for inside this state first.
    std::vector<Text> use;
    std::vector<Argument> arguments;  ///< `with`
    std::vector<Text> defer{};        ///< Each is `name`, `name.*` or `*`.
};

struct Behavior {
    Text name;
    std::vector<Text> renamed_from;  ///< Its names in earlier versions.
    /// The behaviours that its root uses, all the way up, each once. The loader sets them.
    std::vector<Text> kinds;
    std::vector<Enum> enums;
    std::vector<Function> functions;
    std::vector<Variable> variables;  ///< Params, resources, inputs, vars and globals, in written order.
    std::vector<HostFunction> host;
    std::vector<Fuzzy> fuzzy;
    std::vector<Network> networks;
    /// A file of values from `formic tune`. The compiler gets the behaviour with those in their places.
    std::optional<Text> tuned;
    std::vector<Event> events;
    std::vector<Subtree> trees;
    std::optional<Text> members;               ///< A behaviour's name.
    std::optional<Text> leader;                ///< A behaviour's name.
    std::optional<Text> position;              ///< A variable's name.
    std::optional<std::uint32_t> stack_limit;  ///< From 1 to `deepest_stack`.
    bool exact_mail = false;  ///< Its agents' messages to themselves do not wait for the next tick.
    bool scripted = false;    ///< Whether any of its code is a `ScriptFunction`.
    State root;
    /// `extend`. The name of each is the path of a state. The compiler gets them joined to those states.
    std::vector<State> extensions;

    /// Whether its agents are of this kind.
    [[nodiscard]] bool is_a(std::string_view kind) const {
        return name.value == kind || std::any_of(kinds.begin(), kinds.end(),
                                                 [&](const Text& other) { return other.value == kind; });
    }
};

inline constexpr std::uint32_t deepest_stack = 1'000'000;

}  // namespace formic::model
