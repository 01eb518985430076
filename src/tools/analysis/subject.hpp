// One behaviour while it is being checked.
#pragma once

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "model/behavior.hpp"
#include "tools/analysis/finding.hpp"
#include "tools/analysis/solver.hpp"
#include "tools/analysis/symbolic.hpp"

namespace formic::analysis {

using runtime::no_state;
using runtime::root_state;
using runtime::Route;
using runtime::Transition;
using Trigger = Transition::Trigger;
using TransitionIndex = std::uint32_t;

/// The index of an event, or one of these.
using Cue = std::int32_t;
constexpr Cue immediate_cue = -1;
constexpr Cue done_cue = -2;
constexpr Cue failed_cue = -3;

/// None for a transition that is tested in every tick, that a script requests, or that listens for a
/// `wait_for`.
std::vector<Cue> cues_of(const Transition& transition);

/// Whether it has a transition for `done` or `failed`.
bool awaits_ending(const ProgramData& program, const runtime::State& state);

/// Whether the program shows all that its agents can do. Only then can it be said that nothing reaches,
/// leaves, reads or handles something.
bool is_transparent(const ProgramData& program);

/// As opposed to one that the behaviour uses.
bool is_in_own_file(const ProgramData& program, const Location& where);

struct Subject {
    /// `all` has the programs that are checked together.
    Subject(const ProgramData& checked, std::span<const ProgramData* const> all, SolverBudget allowed);

    /// Says that there is no such finding here. A place that is used many times is reported only if none is
    /// clear.
    void clear(FindingKind kind, const Location& where) { cleared.emplace_back(kind, where); }

    /// For what compiling leaves out. It is read again from the program's text, and is null without that.
    const model::Behavior* model();
    /// A behaviour that this one names, such as its members', from the files that were read with it. Or null.
    const Program* neighbour(const std::string& behavior);

    /// For any values that the host could give.
    Term guard(TransitionIndex transition, Occasion occasion);
    [[nodiscard]] std::vector<Example> examples(const Answer& answer) const;

    /// How many uninterruptible states it is or holds.
    [[nodiscard]] std::uint32_t uninterruptible_in(StateIndex outer) const;
    /// Whether `outer` is or holds an uninterruptible state that does not lie around `source`.
    [[nodiscard]] bool may_hold_up(StateIndex outer, StateIndex source) const;
    [[nodiscard]] bool is_in_own_file(const Location& where) const {
        return analysis::is_in_own_file(program, where);
    }

    /// Such as `'calm.idle'`, or `the root`.
    [[nodiscard]] std::string name(StateIndex state) const;
    /// Such as `'when dist < 5' in 'idle'`.
    [[nodiscard]] std::string describe(TransitionIndex transition) const;

    const ProgramData& program;
    SolverBudget budget;
    Terms terms;
    Solver solver;
    Symbolic in_any_game;
    Symbolic in_steady_game;
    std::vector<bool> live;       ///< By transition: false if it is proved never to fire.
    std::vector<bool> reachable;  ///< By state: false if it is proved never to be active.
    std::vector<Finding> notes;
    std::vector<std::pair<FindingKind, Location>> cleared;

private:
    std::vector<std::uint32_t> uninterruptible_before_;
    std::optional<model::Behavior> model_;
    bool has_read_model_ = false;
    std::map<std::string, Program> neighbours_;
    bool has_read_neighbours_ = false;
};

/// Such as `a, b and c`. A long list is cut short.
std::string in_words(std::span<const std::string> items);

}  // namespace formic::analysis
