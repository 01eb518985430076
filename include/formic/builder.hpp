// Making a behaviour in C++. It has the parts of a behaviour file, and code is given as strings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <formic/load.hpp>
#include <formic/program.hpp>
#include <formic/result.hpp>
#include <formic/value.hpp>

namespace formic {

namespace formats {
struct BuiltBehavior;
struct BuiltState;
}  // namespace formats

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
    std::string type{};              ///< Such as "agent<wolf>". If empty, that of the default.
    std::optional<Value> initial{};  ///< The default. If empty, zero.
    std::string symbol{};            ///< The default of a symbol, in place of `initial`.
    std::optional<double> min{};
    std::optional<double> max{};
};

/// A handle to a transition. It is valid for as long as its `Builder` lives.
class TransitionBuilder {
public:
    /// Sets the condition, which beside `after` is a guard.
    TransitionBuilder when(const Snippet& condition);
    /// Adds statements to the transition's `do`.
    TransitionBuilder run(const Snippet& statements);
    TransitionBuilder to(const Snippet& target);

private:
    friend class StateBuilder;
    TransitionBuilder(formats::BuiltState& state, std::size_t index) : state_(&state), index_(index) {}

    formats::BuiltState* state_;
    std::size_t index_;
};

/// A handle to a state. It is valid for as long as its `Builder` lives.
class StateBuilder {
public:
    /// Adds a state inside this one, and gives the new one.
    StateBuilder state(const Snippet& name);
    StateBuilder initial(const Snippet& name);

    /// Each call adds statements after those that are there.
    StateBuilder enter(const Snippet& statements);
    StateBuilder update(const Snippet& statements);
    StateBuilder exit(const Snippet& statements);

    /// Each call adds a transition.
    TransitionBuilder when(const Snippet& condition);
    TransitionBuilder after(const Snippet& duration);

private:
    friend class Builder;
    explicit StateBuilder(formats::BuiltState& state) : state_(&state) {}

    formats::BuiltState* state_;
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
    Builder& param(const Snippet& name, Value initial) {
        return param(name, Declaration{.initial = initial});
    }
    Builder& input(const Snippet& name, Value initial) {
        return input(name, Declaration{.initial = initial});
    }
    Builder& var(const Snippet& name, Value initial) { return var(name, Declaration{.initial = initial}); }
    Builder& global(const Snippet& name, Value initial) {
        return global(name, Declaration{.initial = initial});
    }

    /// Declares a host function. Types are given by name.
    Builder& query(const Snippet& name, const std::vector<Snippet>& arguments, const Snippet& result);
    Builder& action(const Snippet& name, const std::vector<Snippet>& arguments = {});

    /// The state that all others are in.
    StateBuilder root();
    StateBuilder state(const Snippet& name) { return root().state(name); }

    /// Checks and compiles what has been gathered so far. `agent<name>` is looked for among this behaviour,
    /// the other `builders` and the `files`.
    Result<Program> build(const std::vector<const Builder*>& builders = {},
                          std::span<const SourceText> files = {}) const;

private:
    std::unique_ptr<formats::BuiltBehavior> built_;
};

}  // namespace formic
