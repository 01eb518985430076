// Making a behaviour in C++. It has the parts of a behaviour file, and code is given as strings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <formic/load.hpp>
#include <formic/program.hpp>
#include <formic/reflection.hpp>
#include <formic/result.hpp>
#include <formic/value.hpp>

namespace formic {

namespace builder {
struct BuiltBehavior;
struct BuiltNode;
struct BuiltState;
}  // namespace builder

/// A name or a piece of code, and the place in the C++ source that errors in it point to. Any string
/// converts to one. The builder copies it.
struct Snippet {
    template <class String>
    requires std::is_convertible_v<const String&, std::string_view> Snippet(
        const String& string, const char* in_file = __builtin_FILE(),
        std::uint32_t on_line = __builtin_LINE())
        : text(string), file(in_file), line(on_line) {}

    std::string text;
    const char* file;
    std::uint32_t line;
};

/// The long form of a declaration. As in a file, a number is a float unless `type` is "int".
struct Declaration {
    /// An item or a key. A symbol, or a value of an enum, is given as its text.
    using Item = std::variant<Value, std::string>;

    std::string type{};                    ///< Such as "list<vec2, 16>". If empty, that of the default.
    std::optional<Value> default_value{};  ///< `default` in a file. If empty, zero.
    std::string symbol{};                  ///< For a symbol or an enum, in place of `default_value`.
    std::optional<double> min{};
    std::optional<double> max{};
    std::vector<std::string> renamed_from{};  ///< Its earlier names. Not for a param of a subtree.
    std::string initial{};      ///< For an input or a var: an expression, in place of a default.
    std::vector<Item> items{};  ///< The default of a list.
    std::vector<std::pair<Item, Item>> entries{};  ///< The default of a map: each key with its item.
    WhenFull when_full = WhenFull::Fault;
};

/// A param of a function.
struct FunctionParam {
    Snippet name;
    Snippet type;
};

/// A field of an event, or a param or a var of a subtree.
struct FieldDeclaration {
    Snippet name;
    Declaration declaration;
};

/// The nodes of a behaviour tree, by their keys in a file, with `run` for `do`. An empty string leaves
/// an optional setting out.
namespace tree {

/// A node with all below it. It never changes, and can be used in many places.
class Node {
    friend struct builder::BuiltNode;
    explicit Node(std::shared_ptr<const builder::BuiltNode> built) : built_(std::move(built)) {}

    std::shared_ptr<const builder::BuiltNode> built_;
};

/// Items in braces or in a vector, and the place that errors about their node point to.
template <class Item>
struct List {
    List(std::initializer_list<Item> all, const char* file = __builtin_FILE(),
         std::uint32_t line = __builtin_LINE())
        : items(all), place("", file, line) {}
    List(std::vector<Item> all, const char* file = __builtin_FILE(), std::uint32_t line = __builtin_LINE())
        : items(std::move(all)), place("", file, line) {}

    std::vector<Item> items;
    Snippet place;
};

/// A child of `random` with its weight, or of `best` with its score.
struct Option {
    Node node;
    Snippet value;
};

/// An entry of `with`.
struct Argument {
    Snippet param;
    Snippet expression;
};

Node check(const Snippet& condition);
Node run(const Snippet& statements);
Node wait(const Snippet& duration);
Node wait_for(const Snippet& event, const Snippet& when = "", const Snippet& statements = "");
Node task(const Snippet& call);
Node machine(const Snippet& state);
/// `from` is one of the `files` that `build` is given.
Node subtree(const Snippet& name, const std::vector<Argument>& with = {}, const Snippet& from = "");

Node sequence(const List<Node>& children);
Node selector(const List<Node>& children);
Node reactive_sequence(const List<Node>& children);
Node reactive_selector(const List<Node>& children);
Node round_robin(const List<Node>& children);
/// By default it needs all.
Node parallel(const List<Node>& children, std::optional<std::uint32_t> needs = std::nullopt);
/// `needs: first`
Node parallel_needs_first(const List<Node>& children);
Node random(const List<Option>& options);
Node best(const List<Option>& options, const Snippet& inertia = "");

/// A body of several nodes is a sequence. `succeed({})` and `fail({})` are leaves.
Node invert(const List<Node>& body);
Node succeed(const List<Node>& body);
Node fail(const List<Node>& body);
Node repeat(const List<Node>& body, const Snippet& times = "");
Node retry(const List<Node>& body, const Snippet& times = "");
Node timeout(const List<Node>& body, const Snippet& duration);
Node cooldown(const List<Node>& body, const Snippet& duration);
Node claim(const List<Node>& body, const Snippet& of, const Snippet& priority = "",
           const Snippet& patience = "");

/// A node by the key that a file gives it. `value` is a leaf's text, or the setting beside the key, such as
/// the `after` of a `timeout`.
Node node(const Snippet& key, const List<Node>& children, const Snippet& value = "");

/// The same node with an `id`, by which a reload or a load knows it again.
Node with_id(const Snippet& id, const Node& node);
/// The same node with these statements added to its `finally`.
Node with_finally(const Snippet& statements, const Node& node);
/// The same `sequence` or `selector` with `memory: true`.
Node with_memory(const Node& node);
/// The same `best` or `random` with `fall_through: true`.
Node with_fall_through(const Node& node);

}  // namespace tree

/// A handle to a transition. It is valid for as long as its `Builder` lives.
class TransitionBuilder {
public:
    /// Sets the condition, which beside another trigger is a guard.
    TransitionBuilder when(const Snippet& condition);
    /// Adds one more event that triggers it.
    TransitionBuilder or_on(const Snippet& event);
    /// Adds statements to the transition's `do`.
    TransitionBuilder run(const Snippet& statements);

    /// Each call adds a target.
    TransitionBuilder to(const Snippet& target);
    TransitionBuilder random(const Snippet& target, const Snippet& weight);
    TransitionBuilder best(const Snippet& target, const Snippet& score);

    /// These set the key of the same name.
    TransitionBuilder id(const Snippet& name);
    TransitionBuilder push(const Snippet& target);
    TransitionBuilder pop();
    TransitionBuilder back();
    TransitionBuilder inertia(const Snippet& bonus);
    TransitionBuilder cooldown(const Snippet& duration);
    TransitionBuilder once();
    TransitionBuilder force();
    TransitionBuilder internal();
    TransitionBuilder recursive();
    /// `continue: true`
    TransitionBuilder pass_on();

private:
    friend class StateBuilder;
    TransitionBuilder(builder::BuiltState& state, std::size_t index) : state_(&state), index_(index) {}

    builder::BuiltState* state_;
    std::size_t index_;
};

/// A handle to a state. It is valid for as long as its `Builder` lives.
class StateBuilder {
public:
    /// Adds a state inside this one, and gives the new one.
    StateBuilder state(const Snippet& name);
    /// Each call adds a state to `initial`.
    StateBuilder initial(const Snippet& name);
    /// Each call adds a name or a path that this state had in an earlier version.
    StateBuilder renamed_from(const Snippet& name);
    /// Each call adds an event to `defer`.
    StateBuilder defer(const Snippet& event);

    /// These set the key of the same name.
    StateBuilder parallel();
    StateBuilder history(HistoryDepth depth);
    StateBuilder restores(HistoryDepth depth);
    StateBuilder recursive();
    StateBuilder tree(const tree::Node& root);
    StateBuilder final();
    /// `final: failure`
    StateBuilder final_failure();
    /// `interruptible: false`
    StateBuilder uninterruptible();

    /// Each call takes the body of one of the `files` that `build` is given.
    StateBuilder use(const Snippet& file);
    /// Gives a param of such a file an expression to stand for.
    StateBuilder with(const Snippet& param, const Snippet& expression);

    /// Each call adds statements after those that are there.
    StateBuilder enter(const Snippet& statements);
    StateBuilder update(const Snippet& statements);
    StateBuilder exit(const Snippet& statements);
    StateBuilder suspend(const Snippet& statements);
    StateBuilder resume(const Snippet& statements);
    /// The `do` of `initial`.
    StateBuilder run_initial(const Snippet& statements);

    /// Each call adds a transition.
    TransitionBuilder when(const Snippet& condition);
    TransitionBuilder after(const Snippet& duration);
    TransitionBuilder every(const Snippet& duration);
    TransitionBuilder on(const Snippet& event);
    /// With `immediate: true`. For one that is always taken, give "true".
    TransitionBuilder immediate(const Snippet& condition);

private:
    friend class Builder;
    explicit StateBuilder(builder::BuiltState& state) : state_(&state) {}

    builder::BuiltState* state_;
};

/// Gathers a behaviour. Mistakes are kept until `build`, which reports all of them.
class Builder {
public:
    explicit Builder(const Snippet& name);
    /// Handles stay valid when their builder moves.
    Builder(Builder&& other) noexcept;
    Builder& operator=(Builder&& other) noexcept;
    ~Builder();

    Builder& param(const Snippet& name, const Declaration& declaration);
    Builder& input(const Snippet& name, const Declaration& declaration);
    Builder& var(const Snippet& name, const Declaration& declaration);
    Builder& global(const Snippet& name, const Declaration& declaration);
    Builder& param(const Snippet& name, Value value) {
        return param(name, Declaration{.default_value = value});
    }
    Builder& input(const Snippet& name, Value value) {
        return input(name, Declaration{.default_value = value});
    }
    Builder& var(const Snippet& name, Value value) { return var(name, Declaration{.default_value = value}); }
    Builder& global(const Snippet& name, Value value) {
        return global(name, Declaration{.default_value = value});
    }

    /// Adds an entry to `resources`.
    Builder& resource(const Snippet& name, std::int32_t capacity,
                      const std::vector<Snippet>& renamed_from = {});

    /// Adds an entry to `enums`.
    Builder& enumeration(const Snippet& name, const std::vector<Snippet>& values);

    /// These add to `functions` one with `value`, one with `do`, and one with `abstract: true`.
    Builder& function(const Snippet& name, const std::vector<FunctionParam>& params, const Snippet& value,
                      const Snippet& returns = "");
    Builder& procedure(const Snippet& name, const std::vector<FunctionParam>& params,
                       const Snippet& statements);
    Builder& abstract_function(const Snippet& name, const std::vector<FunctionParam>& params = {},
                               const Snippet& returns = "");

    /// Declares a host function. Types are given by name.
    Builder& query(const Snippet& name, const std::vector<Snippet>& arguments, const Snippet& result);
    Builder& action(const Snippet& name, const std::vector<Snippet>& arguments = {});
    Builder& task(const Snippet& name, const std::vector<Snippet>& arguments = {});
    Builder& task(const Snippet& name, const std::vector<Snippet>& arguments, const Snippet& result);

    /// `declaration` is what a file has under the name: that of another file, or the YAML of the whole.
    Builder& fuzzy(const Snippet& name, const Snippet& declaration);
    Builder& network(const Snippet& name, const Snippet& declaration);
    /// As in `curve("urge", "{power: [0, 100], exponent: 2}")`.
    Builder& curve(const Snippet& name, const Snippet& declaration);

    /// These add an entry to `trees`.
    Builder& subtree(const Snippet& name, const tree::Node& root,
                     const std::vector<FieldDeclaration>& params = {},
                     const std::vector<FieldDeclaration>& vars = {});
    Builder& abstract_subtree(const Snippet& name, const std::vector<FieldDeclaration>& params = {});
    /// These set the key of the same name.
    Builder& members(const Snippet& behavior);
    Builder& leader(const Snippet& behavior);
    Builder& position(const Snippet& variable);
    Builder& tuned(const Snippet& file);

    /// As in `event("hit", {{"damage", {.type = "float"}}})`.
    Builder& event(const Snippet& name, const std::vector<FieldDeclaration>& fields = {},
                   const std::vector<Snippet>& renamed_from = {});
    Builder& stack_limit(std::uint32_t depth);
    Builder& exact_mail(bool exact = true);

    /// The state that all others are in.
    StateBuilder root();
    StateBuilder state(const Snippet& name) { return root().state(name); }
    /// What is added to this handle is joined to the state of a used file that has this path.
    StateBuilder extend(const Snippet& path);

    /// Checks and compiles what has been gathered so far. `agent<name>` is looked for among this behaviour,
    /// the other `builders` and the `files`.
    Result<Program> build(const std::vector<const Builder*>& builders = {},
                          std::span<const SourceText> files = {}, Formats formats = linked_formats()) const;

private:
    std::unique_ptr<builder::BuiltBehavior> built_;
};

}  // namespace formic
