#pragma once

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <unordered_set>

#include "compiler/argument_index.hpp"
#include "compiler/declarations.hpp"
#include "compiler/event_table.hpp"
#include "compiler/large_numbers.hpp"
#include "compiler/lasting_table.hpp"
#include "compiler/node_graph.hpp"
#include "compiler/state_table.hpp"

namespace formic::compiler {

using runtime::MemoryField;

struct Onlooker;

/// How far the compiler has got with putting functions in the places of their calls.
struct Inlining {
    std::vector<const model::Function*> open;  ///< The outermost first.
    std::unordered_set<const model::Function*> called;
    std::unordered_map<const model::Function*, bool> has_effects;
    std::size_t bytes = 0;
    std::size_t depth =
        0;  ///< How many expressions and blocks lie around the present one, through calls too.
    bool is_trial = false;  ///< Functions are compiled with no caller, only to be checked.

    /// The code of a curve means the built-in functions, whatever the behaviour declares.
    [[nodiscard]] bool is_in_curve() const { return !open.empty() && open.back()->curve; }
};

/// What all the code of one behaviour shares while it is compiled.
struct Unit {
    Unit(const model::Behavior& source, const FindBehavior& find, Diagnostics& errors)
        : behavior(source),
          diagnostics(errors),
          declarations(source, find, program, errors),
          events(source, declarations, program, errors),
          states(source.root, program, errors) {
        program.memory.states.resize(program.states.size());
        for (StateIndex state = runtime::root_state; states.complete() && state < program.states_end();
             ++state)
            arguments.add(state, states.source(state));
    }

    /// A clock for the state that is being compiled.
    runtime::ClockIndex take_clock() {
        state_clocks = std::max(state_clocks, taken.clocks + 1);
        return taken.clocks++;
    }
    /// One that no node of its tree has either.
    runtime::ClockIndex take_unshared_clock() {
        taken.clocks = std::max(taken.clocks, state_clocks);
        return take_clock();
    }

    /// Whatever is listed here is hashed, saved, migrated and shown.
    runtime::StateMemory& memory_of(StateIndex state) { return program.memory.states[state]; }
    [[nodiscard]] MemoryField describe(MemoryField::Kind kind, std::string name, std::string text,
                                       const runtime::Timer& timer) const {
        MemoryField field{kind, std::move(name), std::move(text)};
        if (!diagnostics.failed() && nodes[timer.seconds.value].op == Op::Constant)
            field.length = to_flicks(std::bit_cast<float>(nodes[timer.seconds.value].index));
        field.column = timer.deadline;
        return field;
    }

    /// Takes the columns that either `taken` or `other` has taken.
    void take_too(const runtime::Workspace& other) {
        taken = {std::max(taken.regions, other.regions), std::max(taken.clocks, other.clocks),
                 std::max(taken.cells, other.cells)};
    }

    NodeId cell(std::uint32_t index) { return nodes.add({.op = Op::Cell, .index = index}); }
    NodeId constant(std::uint32_t bits) { return nodes.add({.op = Op::Constant, .index = bits}); }
    NodeId compute(Op op, NodeId a, NodeId b) { return nodes.add({.op = op, .operands = {a, b}}); }
    runtime::Step set_cell(std::uint32_t index, NodeId value) {
        return {runtime::Assign{{{cell(index), value}}}};
    }

    std::uint32_t add_site(StateIndex state, Location where, std::string subject) {
        program.sites.push_back({state, std::move(where), std::move(subject)});
        return static_cast<std::uint32_t>(program.sites.size() - 1);
    }

    const model::Behavior& behavior;
    Diagnostics& diagnostics;
    runtime::ProgramData program;
    Declarations declarations;
    EventTable events;
    StateTable states;
    LastingTable lasting{states, program};
    ArgumentIndex arguments;
    NodeGraph nodes;
    /// By the state that is being compiled, and by the earlier ones that can be active with it.
    runtime::Workspace taken{.regions = 1};
    std::uint32_t state_clocks = 0;  ///< The most that `taken` has had for the state that is being compiled.
    std::size_t argument_bytes = 0;  ///< Of the `with` values that have been read so far.
    std::size_t local_collection_bytes = 0;
    std::size_t event_reads = 0;  ///< How often code has read the event so far.
    Inlining inlining;
    LargeNumbers* large_numbers = nullptr;  ///< Null unless they are asked for.
    Onlooker* onlooker = nullptr;           ///< Null for the code of agents.
};

/// Where a piece of code stands.
struct Site {
    StateIndex state;
    /// The events that it may be handling. Null if it cannot read `event`.
    const std::vector<std::uint32_t>* events = nullptr;
    const SubtreeUse* subtree = nullptr;
    bool narrated = false;    ///< It shows its parts, for explanations.
    bool is_initial = false;  ///< It is a variable's `initial`.
};

}  // namespace formic::compiler
