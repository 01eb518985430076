#include "runtime/interpret/patched_trees.hpp"

#include <utility>

#include "runtime/agents/agent_view.hpp"

namespace formic::runtime {
namespace {

AgentView view_of(Evaluator& evaluator, Row row) {
    return {evaluator.environment().table, evaluator.block().first_row + row};
}

// A step belongs to one run of the whole tree, or of a child of the innermost running node above it that
// repeats.
bool is_in_running_pass(const AgentView& view, const FinishedStep& step) {
    const ProgramData& program = view.program();
    const std::vector<NodeMemory>& tree = program.memory.states[step.state].tree;
    const auto cell_of = [&](std::uint32_t place) {
        const auto& cell = program.tree_nodes[tree[place].source].cell;
        return cell ? view.cell(*cell) : 0;
    };
    bool runs = cell_of(0) != 0;
    bool pass_runs = runs;
    for (std::uint32_t parent = 0; parent != step.place;) {
        std::uint32_t child = parent + 1;
        Word number = 1;
        for (; child + tree[child].size <= step.place; child += tree[child].size) ++number;
        const bool is_another =
            program.tree_nodes[tree[parent].source].numbers_child() && cell_of(parent) != number;
        const bool parent_runs = std::exchange(runs, runs && !is_another && cell_of(child) != 0);
        if (parent_runs && info_of(tree[parent].kind).repeats) pass_runs = runs;
        parent = child;
    }
    return pass_runs;
}

bool is_step_of(const FinishedStep& step, const TreeNode& node, const ProgramData& program) {
    return &program.tree_nodes[program.memory.states[step.state].tree[step.place].source] == &node;
}

/// The number of the node's child that has the step, or 0.
Word number_toward(const FinishedStep& step, const TreeNode& node, const ProgramData& program) {
    const std::vector<NodeMemory>& tree = program.memory.states[step.state].tree;
    for (std::uint32_t parent = 0; parent != step.place;) {
        std::uint32_t child = parent + 1;
        Word number = 1;
        for (; child + tree[child].size <= step.place; child += tree[child].size) ++number;
        if (&program.tree_nodes[tree[parent].source] == &node) return number;
        parent = child;
    }
    return 0;
}

}  // namespace

std::optional<bool> take_finished_step(Evaluator& evaluator, const TreeNode& node, Row row) {
    const ProgramData& program = evaluator.environment().program;
    FinishedSteps& steps = evaluator.block().finished_steps;
    std::optional<bool> succeeded;
    steps.for_each(row, 0, [&](FinishedStep& step) {
        if (!is_step_of(step, node, program)) return;
        if (!step.is_open) succeeded = step.succeeded;
        steps.forget(step);
    });
    return succeeded;
}

bool has_open_steps(Evaluator& evaluator, Row row) {
    bool found = false;
    evaluator.block().finished_steps.for_each(
        row, 0, [&](const FinishedStep& step) { found = found || step.is_open; });
    return found;
}

bool take_open_step(Evaluator& evaluator, const TreeNode& node, Row row, OpenSteps which) {
    const AgentView view = view_of(evaluator, row);
    FinishedSteps& steps = view.block().finished_steps;
    bool found = false;
    steps.for_each(row, 0, [&](FinishedStep& step) {
        if (!step.is_open || !is_step_of(step, node, view.program())) return;
        if (which == OpenSteps::Passed && is_in_running_pass(view, step)) return;
        found = true;
        steps.forget(step);
    });
    return found;
}

void forget_passed_steps(Evaluator& evaluator, StateIndex state, Rows rows) {
    for (const Row row : rows) {
        const AgentView view = view_of(evaluator, row);
        view.for_each_finished_step(state, [&](FinishedStep& step) {
            if (!is_in_running_pass(view, step)) view.block().finished_steps.forget(step);
        });
    }
}

void shelve_finished_steps(Evaluator& evaluator, const TreeNode& node, Row row, Word number) {
    unshelve_finished_steps(evaluator, node, row, false);  // Those of another visit to the state.
    evaluator.block().finished_steps.for_each(row, 0, [&](FinishedStep& step) {
        if (!step.is_open && number_toward(step, node, evaluator.environment().program) > number)
            step.frame = FinishedStep::shelf_of(node.bookmark.value_or(0));
    });
}

void unshelve_finished_steps(Evaluator& evaluator, const TreeNode& node, Row row, bool resumes) {
    FinishedSteps& steps = evaluator.block().finished_steps;
    steps.for_each(row, FinishedStep::shelf_of(node.bookmark.value_or(0)), [&](FinishedStep& step) {
        bool is_wanted = resumes;
        steps.for_each(row, 0, [&](const FinishedStep& known) {
            is_wanted = is_wanted && (known.state != step.state || known.place != step.place);
        });
        if (!is_wanted) return steps.forget(step);
        step.frame = 0;
    });
}

void forget_finished_steps(Evaluator& evaluator, StateIndex state, Rows rows) {
    FinishedSteps& steps = evaluator.block().finished_steps;
    for (const Row row : rows)
        view_of(evaluator, row).for_each_finished_step(state, [&](FinishedStep& step) {
            steps.forget(step);
        });
}

void move_finished_steps(Evaluator& evaluator, StateIndex owner, Row row, WordPool::Id from,
                         WordPool::Id to) {
    const ProgramData& program = evaluator.environment().program;
    evaluator.block().finished_steps.for_each(row, from, [&](FinishedStep& step) {
        if (step.state != owner && program.contains(owner, step.state)) step.frame = to;
    });
}

}  // namespace formic::runtime
