#pragma once

#include "compiler/declarations.hpp"
#include "compiler/event_table.hpp"
#include "compiler/node_graph.hpp"
#include "compiler/state_table.hpp"

namespace formic::compiler {

/// What all the code of one behaviour shares while it is compiled.
struct Unit {
    Unit(const model::Behavior& source, const FindBehavior& find, Diagnostics& errors)
        : behavior(source),
          diagnostics(errors),
          declarations(source, find, program, errors),
          events(source, declarations, program, errors),
          states(source.root, program, errors) {}

    /// A clock for the state that is being compiled.
    runtime::ClockIndex take_clock() { return taken.clocks++; }

    const model::Behavior& behavior;
    Diagnostics& diagnostics;
    runtime::ProgramData program;
    Declarations declarations;
    EventTable events;
    StateTable states;
    NodeGraph nodes;
    /// By the state that is being compiled, and by the earlier ones that can be active with it.
    runtime::Workspace taken{.regions = 1};
    std::size_t argument_bytes = 0;  ///< Of the `with` values that have been read so far.
};

/// Where a piece of code stands.
struct Site {
    StateIndex state;
    /// The events that it may be handling. Null if it cannot read `event`.
    const std::vector<std::uint32_t>* events = nullptr;
};

}  // namespace formic::compiler
