// A behaviour's states and tree nodes as one tree, with what can cut each of them short.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tools/analysis/subject.hpp"

namespace formic::analysis {

using PartIndex = std::uint32_t;

/// A state, or a node of its tree. A machine lies below the node that runs it.
struct Part {
    /// Time alone is sure to end this part, along with all up to `reach`.
    struct TimeLimit {
        PartIndex reach = 0;
        bool fails = false;  ///< That part is a node, and its result is sure to be a failure.
        /// If a transition does it.
        const Transition* transition = nullptr;
    };

    StateIndex state = no_state;
    const runtime::TreeNode* node = nullptr;  ///< Null for a state.
    PartIndex parent = 0;                     ///< The root is its own.
    PartIndex end = 0;                        ///< One past the last part below it.
    bool is_concurrent = false;               ///< Its children can be running together.
    std::vector<TimeLimit> limits{};          ///< Without the `patience` of a claim.
    bool is_limited = false;                  ///< It has a limit, or a part around it has.
    bool is_conditional = false;  ///< A condition may keep it or a part around it from running, or end one.
};

class Outline {
public:
    explicit Outline(Subject& subject);

    [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
    [[nodiscard]] bool contains(PartIndex outer, PartIndex inner) const {
        return outer <= inner && inner < parts_[outer].end;
    }
    /// Whether the node may go on for ever though every claim in it is granted and every task ends.
    [[nodiscard]] bool may_last(const runtime::TreeNode& node) const;
    /// Whether this many seconds are sure to pass in a game.
    bool is_finite(const runtime::Timer& timer);

private:
    /// How a node ends, if it is sure to without waiting for a claim or an event.
    enum class Outcome : std::uint8_t { Open, Success, Failure, Either };

    void add_state(StateIndex state, PartIndex parent);
    void add_node(const runtime::TreeNode& node, StateIndex state, PartIndex parent);
    void mark_transitions();
    void mark_node(PartIndex index);
    void mark_parallel(PartIndex index);
    bool is_time_limit(TransitionIndex index);
    [[nodiscard]] Outcome outcome_of(const runtime::TreeNode& node) const;

    Subject& subject_;
    const ProgramData& program_;
    std::vector<Part> parts_;        ///< Each comes before those below it.
    std::vector<PartIndex> states_;  ///< By state.
};

}  // namespace formic::analysis
