// A program made ready for one population: its code as kernel calls on that population's columns.
// It is made again when a param or `dt` stops being the same for every agent.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "program/program_data.hpp"
#include "runtime/agents/events.hpp"
#include "runtime/agents/storage.hpp"
#include "runtime/link/kernels/kernels.hpp"
#include "runtime/link/lookahead.hpp"
#include "runtime/link/row_plans.hpp"
#include "runtime/link/uniforms.hpp"

namespace formic::runtime {

using Instructions = std::span<const Instruction>;

/// A run of instructions that stores values or ends in a test, in a form for lists and one for sweeps.
struct Routine {
    Instructions listed;
    Instructions swept;
    /// Sweeping pays when more than this many rows in 256 are selected.
    std::uint32_t sweep_from = 0;
    bool tests_deadline = false;
};

/// Tests that must all pass. Each sees only the rows that passed the one before.
using Tests = std::span<const Routine* const>;

struct LinkedBranch;
struct LinkedCall;
struct LinkedPost;
struct LinkedAccess;
struct LinkedLoop;
using LinkedStep = std::variant<const Routine*, const LinkedBranch*, const LinkedCall*, const LinkedPost*,
                                const LinkedAccess*, const LinkedLoop*>;
using LinkedCode = std::span<const LinkedStep>;

struct LinkedBranch {
    Tests condition;
    LinkedCode then;
    LinkedCode otherwise;
};

/// Values computed into arrays that are in step with a list of rows.
struct Packed {
    std::span<const Type> types;
    Instructions instructions;
};

struct LinkedCall {
    CallHost::Callee callee;
    std::uint32_t function;
    Packed arguments;
    Slot result;                        ///< Or the local collection.
    std::span<const Symbol> allowed{};  ///< The values of its result, if that is of an enum.
};

struct LinkedPost {
    std::uint32_t effect;
    Packed arguments;
    std::uint32_t words;  ///< With those of the collections.
    std::span<const std::uint32_t> collections;
};

struct LinkedAccess {
    const Access* source;
    Packed arguments;  ///< The owner comes last, if its place or its source has one.
    Slot result;
};

struct LinkedLoop {
    const Loop* source;
    Packed arguments;  ///< Of the set; or its owner.
    Slot element;
    LinkedCode body;
    Packed values;
    Slot result;
    // A loop with no body can also work out its values for pairs of a row and an element. The words of the
    // elements are then in the arrays of the arguments.
    Instructions paired{};
    std::span<const Slot> paired_values{};
    bool reads_generations = false;  ///< Of the elements, other than to read their variables.

    [[nodiscard]] bool runs_on_pairs() const { return !paired_values.empty(); }
};

/// One word for each row, with the steps that must come before it.
struct LinkedValue {
    LinkedCode prelude;
    Packed value;
};

struct LinkedTimer {
    Slot deadline = 0;
    std::optional<std::uint32_t>
        shared;  ///< An index into `Uniforms::duration`, if all agents have the same.
    LinkedValue seconds;
};

struct LinkedTreeNode {
    const TreeNode* source = nullptr;
    TreeKind kind = TreeKind::Sequence;
    bool can_run = false;
    bool has_own_cell = false;
    bool has_finally = false;
    bool has_claimed_machine = false;  ///< It is a machine below a claim, or has one below it.
    Slot cell = 0;
    std::span<const LinkedTreeNode> children;
    LinkedCode code;  ///< All of a `Do`, and what comes before a test or a call.
    Tests tests;      ///< Of a `Check`.
    const LinkedValue* value = nullptr;
    const LinkedTimer* timer = nullptr;
    const LinkedCall* call = nullptr;
    /// The reactive nodes that halt a later child before this `Do` runs.
    std::span<const TreeNode* const> overtakes;
    LinkedCode finally;
    LinkedCode priority;    ///< Of a `Claim`.
    LinkedCode assignment;  ///< Of a `Task`.
};

struct LinkedTransition;

struct LinkedRoute {
    const LinkedTransition* transition = nullptr;
    std::span<const StateIndex> targets;
    Route::Kind kind = Route::Kind::Stay;
    StateIndex domain = no_state;
    bool keeps_stack = false;
    bool recursive = false;
    bool may_wait = false;     ///< It could exit an uninterruptible state that its source is not in.
    bool defers = false;       ///< It is no transition, but its state's choice to keep the event.
    std::uint32_t number = 0;  ///< Routes are counted in the order of the program's transitions.
};

struct LinkedTransition {
    const Transition* source = nullptr;
    StateIndex state = no_state;
    Transition::Trigger trigger = Transition::Trigger::When;
    bool force = false;
    Tests gates;  ///< The tests that have no effects, but for a condition's first.
    LinkedCode prelude;
    Tests guard;  ///< What follows the prelude.
    const LinkedValue* choice = nullptr;
    std::span<const LinkedRoute> routes;
    const LinkedTimer* timer = nullptr;
    const LinkedTimer* cooldown = nullptr;
    LinkedCode actions;
    /// Shows the parts of a guard that has no effects. Any other shows them in its prelude.
    LinkedCode narration;

    [[nodiscard]] bool has_target() const { return routes[0].kind != Route::Kind::Stay; }
};

struct Handler {
    EventKey key;
    bool force;
    /// If it passes the event on, its number among all that do so for this key. The last ones share 31.
    std::uint8_t passing;
    const LinkedTransition* transition;
};

/// What the interpreter needs of a state, close together.
struct alignas(cache_line) LinkedState {
    StateIndex parent = no_state;
    StateIndex end = no_state;
    std::uint16_t region = 0;
    bool leaf = false;
    bool parallel = false;
    bool ends_region = false;  ///< It is one or the other, so its region has no state inside it.
    /// It has no stack, memory, ending or the like, and neither has its parent.
    bool plain = false;
    bool awaits_ending = false;  ///< It handles `done` or `failed`.
    std::uint8_t depth = 0;      ///< 1 for the root.
    StateGroupIndex state_group = no_state_group;
    std::optional<Slot> entered;
    LinkedCode enter;
    LinkedCode exit;
    std::span<const LinkedTimer* const> timers;
    std::span<const StateIndex> initial;
    std::span<const LinkedTransition* const> conditions;
    LinkedCode initial_actions;
    const LinkedTreeNode* tree = nullptr;
    LinkedCode suspend;
    LinkedCode resume;
    std::span<const Handler> handlers;      ///< By key, then in written order.
    const LinkedRoute* deferral = nullptr;  ///< If it has `defer`.

    [[nodiscard]] std::span<const Handler> handlers_of(EventKey key) const;
};

struct LinkedStateGroup {
    StateIndex example = no_state;
    StateGroupIndex end = no_state_group;
    std::uint16_t region = 0;
    std::uint8_t depth = 0;
    bool shared = false;
    bool ends_region = false;
    bool has_immediates = false;
    /// For each condition, its first test or null. Most rows fail it, and then nothing else is read.
    std::span<const Routine* const> first_tests;
    LinkedCode update;
    const LinkedTreeNode* tree = nullptr;
    StateGroupIndex parent_in_region = no_state_group;
};

/// Where things start in a `Frame`'s table, after the columns.
struct ScratchSlots {
    Slot locals = 0;
    Slot arguments = 0;
    Slot uniforms = 0;
    Slot temporaries = 0;
    Slot end = 0;
    bool holds_pairs = false;  ///< Then a chunk may be full however few the rows are.
};

struct LinkedProgram {
    /// With `narrated`, guards show their parts to observers. With `shares_dt`, a column of that is not read.
    LinkedProgram(const ProgramData& program, const Storage& storage, const KernelSet& kernels, bool narrated,
                  bool shares_dt = false);

    /// As `Uniforms::refresh`.
    void refresh(std::span<const Value> shared, float dt) {
        uniforms.refresh(shared, dt);
        if (plans) plans->refresh(uniforms.table().data());
    }

    /// Holds all that the states point to, in the order in which a tick goes through it.
    std::pmr::monotonic_buffer_resource memory;
    ScratchSlots scratch;
    Uniforms uniforms;
    std::vector<LinkedState> states;
    std::vector<LinkedStateGroup> state_groups;
    std::vector<LinkedCode> initializers;
    SweptColumns swept_columns;
    std::optional<RowPlans> plans;

    /// Whether code can see which states are active in the middle of a transition.
    bool watches_states = false;
    /// Whether it has events, immediate transitions or final states. If not, an agent is always settled.
    bool reacts = false;
    bool has_immediates = false;
    bool has_forced_handlers = false;
    bool can_finish = false;
    bool awaits_endings = false;
    bool defers = false;
    bool has_claimed_machines = false;
    /// Each `every` that has no target, in written order.
    std::vector<const LinkedTransition*> staying_beats;
};

}  // namespace formic::runtime
