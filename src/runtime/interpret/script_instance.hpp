// Code in a scripting language. The interpreter calls it for lists of rows, as it does a host function.
#pragma once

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
};

}  // namespace formic::runtime
