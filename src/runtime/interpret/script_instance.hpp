// Code in a scripting language. The interpreter calls it for lists of rows, as it does a host function.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "program/script.hpp"
#include "runtime/memory/rows.hpp"

namespace formic::runtime {

class Evaluator;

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
    /// What the script remembers between calls. It is empty while all is as its file left it.
    [[nodiscard]] virtual std::string memory() { return {}; }
    /// Puts back a `memory`, which may be damaged or of another version. Gives the names of what it lost.
    virtual std::vector<std::string> remember(std::string_view /*memory*/) { return {}; }
};

}  // namespace formic::runtime
