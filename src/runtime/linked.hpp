// A program made ready for one population: its code as kernel calls on that population's columns.
// It is made again when a param stops being the same for every agent.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "runtime/kernels/kernels.hpp"
#include "runtime/program_data.hpp"
#include "runtime/storage.hpp"
#include "runtime/uniforms.hpp"

namespace formic::runtime {

/// A run of instructions that stores values or ends in a test, in a form for lists and one for sweeps.
struct Routine {
    std::vector<Instruction> listed;
    std::vector<Instruction> swept;
    /// Sweeping pays when more than this many rows in 256 are selected.
    std::uint32_t sweep_from = 0;
};

/// Tests that must all pass. Each sees only the rows that passed the one before.
using Tests = std::vector<Routine>;

struct LinkedStep;
using LinkedCode = std::vector<LinkedStep>;

struct LinkedBranch {
    Tests condition;
    LinkedCode then;
    LinkedCode otherwise;
};

/// Values computed into arrays that are in step with a list of rows.
struct Packed {
    std::vector<Type> types;
    std::vector<Instruction> instructions;
};

struct LinkedCall {
    std::uint32_t function;
    Packed arguments;
    Slot result;
};

struct LinkedStep {
    std::variant<Routine, LinkedBranch, LinkedCall> action;
};

struct Condition {
    LinkedCode prelude;
    Tests tests;
};

struct Duration {
    LinkedCode prelude;
    std::optional<std::uint32_t>
        shared;  ///< An index into `Uniforms::duration`, if all agents have the same.
    Packed seconds;
};

struct LinkedTimer {
    Slot deadline = 0;
    Duration duration;
    Tests due;
};

struct LinkedTransition {
    const Transition* source = nullptr;
    std::optional<LinkedTimer> timer;
    Condition guard;
    LinkedCode actions;
};

/// What the interpreter needs of a state, close together.
struct LinkedState {
    StateIndex parent = no_state;
    StateIndex end = no_state;
    bool leaf = false;
    std::optional<Slot> entered;
    LinkedCode enter;
    LinkedCode update;
    LinkedCode exit;
    std::vector<const LinkedTimer*> timers;
    std::vector<const LinkedTransition*> conditions;
};

/// Where things start in a `Frame`'s table, after the columns.
struct ScratchSlots {
    Slot locals = 0;
    Slot arguments = 0;
    Slot uniforms = 0;
    Slot temporaries = 0;
    Slot end = 0;
};

struct LinkedProgram {
    LinkedProgram(const ProgramData& program, const Storage& storage, const KernelSet& kernels);

    ScratchSlots scratch;
    Uniforms uniforms;
    std::vector<LinkedState> states;
    std::vector<LinkedTransition> transitions;
    /// Whether code can see which states are active in the middle of a transition.
    bool watches_states = false;
};

}  // namespace formic::runtime
