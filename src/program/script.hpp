// Code in a scripting language. The interpreter calls it for lists of rows, as it does a host function.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/source.hpp"
#include "runtime/memory/rows.hpp"

namespace formic::runtime {

class Crowd;
class Evaluator;

/// A place where a behaviour calls a function of a script.
struct Hook {
    std::uint32_t script = 0;
    std::uint32_t function = 0;
    std::uint16_t state = 0;
    std::optional<Type> result;
    Location where;
};

/// The arrays are in step with `rows`.
struct HookCall {
    const Hook& hook;
    Evaluator& evaluator;
    Rows rows;
    const float* dt;
    const float* time_in_state;
    void* results;  ///< Zeros, laid out as those of a query.
};

/// A script as one population runs it, on the thread that calls the world.
class ScriptInstance {
public:
    virtual ~ScriptInstance() = default;
    virtual void run(const HookCall& call) = 0;
};

class Script {
public:
    virtual ~Script() = default;
    /// It runs nothing yet.
    [[nodiscard]] virtual std::unique_ptr<ScriptInstance> instantiate(Crowd& crowd) const = 0;
    /// Whether it can be made again from its program's `Origin`.
    [[nodiscard]] virtual bool has_source() const = 0;
};

/// What a program that calls scripts has ready for them.
struct Scripting {
    /// A script asks for a transition by raising one of these hidden events. There is none for what cannot
    /// be.
    struct Requests {
        std::optional<std::uint32_t> to;
        std::optional<std::uint32_t> push;
        std::optional<std::uint32_t> pop;  ///< For a hook of this state.
    };

    std::vector<std::shared_ptr<const Script>> scripts;
    std::vector<Hook> hooks;
    std::vector<Requests> requests;     ///< By state.
    std::uint32_t declared_events = 0;  ///< The hidden ones follow.
    // Effects.
    std::uint32_t send = 0;
    std::uint32_t log = 0;
    std::uint32_t despawn = 0;
    std::uint32_t first_emit = 0;  ///< There is one for each declared event.
};

}  // namespace formic::runtime
