// What the interpreter does with the steps that agents had finished when their trees were patched.
#pragma once

#include <optional>

#include "runtime/interpret/evaluator.hpp"

namespace formic::runtime {

/// Whether the node had succeeded, if the row has finished it. The step is then forgotten.
std::optional<bool> take_finished_step(Evaluator& evaluator, const TreeNode& node, Row row);
/// Which of the steps that are `is_open` end.
enum class OpenSteps : std::uint8_t { All, Passed };
bool has_open_steps(Evaluator& evaluator, Row row);
/// Whether the node is such a step of the row. It is then forgotten.
bool take_open_step(Evaluator& evaluator, const TreeNode& node, Row row, OpenSteps which);
/// After the state's tree has been driven, forgets the steps that it can come to only by starting anew.
void forget_passed_steps(Evaluator& evaluator, StateIndex state, Rows rows);
/// For a node with `memory` that is halted in the child with this number: the steps behind that wait with its
/// bookmark.
void shelve_finished_steps(Evaluator& evaluator, const TreeNode& node, Row row, Word number);
/// For such a node that starts. Unless it `resumes`, its bookmark has been reset, and the steps are
/// forgotten.
void unshelve_finished_steps(Evaluator& evaluator, const TreeNode& node, Row row, bool resumes);
/// For a state that is exited.
void forget_finished_steps(Evaluator& evaluator, StateIndex state, Rows rows);
/// For the states inside `owner`, as they are suspended into a frame or come back from it. 0 is no frame.
void move_finished_steps(Evaluator& evaluator, StateIndex owner, Row row, WordPool::Id from, WordPool::Id to);

}  // namespace formic::runtime
