// The parts that `compile` is made of, in the order in which it runs them.
#pragma once

#include "compiler/unit.hpp"

namespace formic::compiler {

/// Checks `members`, `leader` and `position`.
void check_squad(Unit& unit);

/// Checks the kinds of the states and gives them their `initial`. Adds the transitions, with their routes and
/// no code yet. Notes which states need a `stack`, a `previous` or a `memory`, which get their places later.
void add_routes(Unit& unit);

/// Gives each variable that has `initial` its `runtime::Initializer`.
void compile_initializers(Unit& unit);

runtime::Code compile_statements(const model::Statements& statements, Site site, Unit& unit);

/// Gives a `task` node its `code` and its `assignment`.
void compile_task(const Text& text, Site site, runtime::TreeNode& node, Unit& unit);

void compile_deferrals(std::span<const Text> patterns, StateIndex index, Unit& unit);
/// The guard again, showing its parts to observers.
runtime::Computed narrate_guard(const Text& guard, Site site, Unit& unit);

/// Gives a transition, which has its routes already, its trigger and its code.
void compile_transition(const model::Transition& source, runtime::Transition& transition, Unit& unit);

/// The events that the patterns under `defer` or `wait_for` match, in order.
std::vector<std::uint32_t> match_events(std::span<const Text> patterns, std::string_view key, Unit& unit);

// These are for a node that has its cells.
/// Gives a `claim` its code and its clock.
void compile_claim(const model::TreeNode& source, Site site, runtime::TreeNode& node, Unit& unit);
/// Adds the transition that hears the event of a `wait_for`.
void compile_wait_for(const model::TreeNode& source, Site site, runtime::TreeNode& node, Unit& unit);
/// Once a whole tree has its cells, gives each of those nodes its `path`.
void add_paths(runtime::TreeIndex root, Unit& unit);

/// Adds the nodes of the state's tree to the program, and takes their clocks and cells.
runtime::TreeIndex compile_tree(const model::TreeNode& root, StateIndex state, Unit& unit);

/// Gives the root the two forms of the condition.
void compile_onlooker(const Onlooker& onlooker, Unit& unit);

/// Once all code is compiled, adds what the functions of scripts may turn out to need.
void provide_for_scripts(Unit& unit, runtime::Scripting& scripting);

/// Reports each `cancel` that no `send` could give anything to withdraw.
void check_cancels(Unit& unit);

/// Reports the errors in the functions that no code calls.
void check_uncalled_functions(const Unit& compiled, const FindBehavior& find);

/// Gives each state of a finished program its `runtime::StateGroup`.
void assign_state_groups(runtime::ProgramData& program);

}  // namespace formic::compiler
