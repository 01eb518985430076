#pragma once

#include <algorithm>

#include "compiler/declarations.hpp"
#include "compiler/node_graph.hpp"
#include "compiler/state_table.hpp"

namespace formic::compiler {

/// What all the code of one behaviour shares while it is compiled.
struct Unit {
    Unit(const model::Behavior& source, const FindBehavior& find, Diagnostics& errors)
        : behavior(source),
          diagnostics(errors),
          declarations(source, find, program, errors),
          states(source.root, program, errors) {}

    /// A clock for the state that is being compiled.
    runtime::ClockIndex take_clock() {
        program.clocks = std::max(program.clocks, clocks_taken + 1);
        return clocks_taken++;
    }

    const model::Behavior& behavior;
    Diagnostics& diagnostics;
    runtime::ProgramData program;
    Declarations declarations;
    StateTable states;
    NodeGraph nodes;
    runtime::ClockIndex clocks_taken = 0;  ///< By the state that is being compiled and those around it.
};

}  // namespace formic::compiler
