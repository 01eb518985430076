// Whether a transition can fire, given those that are tested before it.
#pragma once

#include <functional>
#include <vector>

#include "tools/analysis/subject.hpp"

namespace formic::analysis {

struct Rival {
    TransitionIndex transition;
    Term takes;  ///< When it fires in place of the other.
};

struct Contest {
    TransitionIndex transition;
    Term holds;                                  ///< Its own condition.
    Term wins;                                   ///< That, and no rival fires.
    std::function<std::vector<Rival>()> rivals;  ///< Asked for only if it loses.
    bool is_swallowed = false;                   ///< Its loss has been reported as that.
};

/// Notes `never` or `shadowed`, and sets `live`. Gives whether all is well.
bool judge(Subject& subject, const Contest& contest);
/// Notes `never` at the first of the note's states. Gives whether all is well.
bool judge_condition(Subject& subject, Term condition, Finding note);

/// Whether it is sure to fire, and to end the search, if it is tested and its condition holds. An
/// uninterruptible state makes an event wait, but any other transition fail.
bool is_dependable(Subject& subject, TransitionIndex index);

/// The condition with the defaults of those params that it compares data with, and that have no range.
Term with_default_thresholds(Terms& terms, Term condition);

}  // namespace formic::analysis
