// The kinds of node in a behaviour tree. The readers, the compiler, saves and the tools all go by this table.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/id_table.hpp"

namespace formic {

/// Saves store these numbers, so a new kind takes the next one. Their order means nothing.
enum class TreeKind : std::uint8_t {
    Sequence = 0,
    Selector = 1,
    ReactiveSequence = 2,
    ReactiveSelector = 3,
    Parallel = 4,
    Random = 5,
    Best = 6,
    RoundRobin = 7,
    Invert = 8,
    Repeat = 9,
    Retry = 10,
    Timeout = 11,
    Cooldown = 12,
    Succeed = 13,
    Fail = 14,
    Check = 15,
    Do = 16,
    Wait = 17,
    Task = 18,
    Machine = 19,
    /// The compiler gets it with the subtree's body as its one child, and with an argument for every param
    /// and var. An argument's value is empty if the param keeps its default.
    Subtree = 20,
    Claim = 21,
    WaitFor = 22,
};

struct TreeKindInfo {
    /// What a file has under the node's key.
    enum class Holds : std::uint8_t { Nodes, Node, NodeOrNothing, Statements, Text };
    /// What the node's text or its setting is compiled as.
    enum class Meaning : std::uint8_t {
        None,
        Condition,
        Count,
        Timer,
        Cooldown,
        Weights,
        Scores,
        Call,
        Name,
        Resource,
        Event
    };
    /// What a running node keeps in its first cell, which is 0 while it is not running.
    enum class Progress : std::uint8_t {
        None,      ///< It has no cell, and runs for as long as its child does.
        Child,     ///< The number, from 1, of the only child that is running.
        ChildSet,  ///< A bit for each child that has not ended.
        Number,
        Task,  ///< The record of its task.
    };

    TreeKind kind;
    std::string_view name;
    Holds holds;
    std::string_view example;
    Meaning value = Meaning::None;
    /// The key beside the node's own that gives its value, if it has children too.
    std::string_view setting{};
    Progress progress = Progress::None;
    /// The name of a second cell, which counts children.
    std::string_view counter{};
    /// It needs its cells only if at least this many of its children can be running.
    std::uint8_t fewest_runners = 0;
    /// One child ends before the next starts, so they share their memory.
    bool children_take_turns = false;
    /// It can halt a child that is running.
    bool halts = false;
    /// It can start a child again before it has ended itself.
    bool repeats = false;

    [[nodiscard]] constexpr bool needs_child() const { return holds == Holds::Nodes || holds == Holds::Node; }
    [[nodiscard]] constexpr bool needs_value() const {
        return holds == Holds::Text || value == Meaning::Timer || value == Meaning::Cooldown ||
               value == Meaning::Resource;
    }
};

// clang-format off
inline constexpr auto tree_kinds = [] {
    using enum TreeKind;
    using Holds = TreeKindInfo::Holds;
    using Meaning = TreeKindInfo::Meaning;
    using Progress = TreeKindInfo::Progress;
    return std::to_array<TreeKindInfo>({
        {.kind = Sequence, .name = "sequence", .holds = Holds::Nodes, .example = "{sequence: [NODE, NODE]}",
         .progress = Progress::Child, .fewest_runners = 2, .children_take_turns = true},
        {.kind = Selector, .name = "selector", .holds = Holds::Nodes, .example = "{selector: [NODE, NODE]}",
         .progress = Progress::Child, .fewest_runners = 2, .children_take_turns = true},
        {.kind = ReactiveSequence, .name = "reactive_sequence", .holds = Holds::Nodes,
         .example = "{reactive_sequence: [NODE, NODE]}",
         .progress = Progress::Child, .fewest_runners = 2, .halts = true, .repeats = true},
        {.kind = ReactiveSelector, .name = "reactive_selector", .holds = Holds::Nodes,
         .example = "{reactive_selector: [NODE, NODE]}",
         .progress = Progress::Child, .fewest_runners = 2, .halts = true, .repeats = true},
        {.kind = Parallel, .name = "parallel", .holds = Holds::Nodes,
         .example = "{parallel: [NODE, NODE], needs: any}",
         .progress = Progress::ChildSet, .counter = "successes", .fewest_runners = 1, .halts = true},
        {.kind = Random, .name = "random", .holds = Holds::Nodes,
         .example = "{random: [{wait: 1s, weight: 3}, NODE]}", .value = Meaning::Weights,
         .progress = Progress::Child, .fewest_runners = 1, .children_take_turns = true},
        {.kind = Best, .name = "best", .holds = Holds::Nodes, .example = "{best: [{wait: 1s, score: hp}, ...]}",
         .value = Meaning::Scores, .setting = "inertia",
         .progress = Progress::Child, .fewest_runners = 1, .children_take_turns = true, .halts = true,
         .repeats = true},
        {.kind = RoundRobin, .name = "round_robin", .holds = Holds::Nodes,
         .example = "{round_robin: [NODE, NODE]}",
         .progress = Progress::ChildSet, .counter = "turn", .halts = true},
        {.kind = Invert, .name = "invert", .holds = Holds::Node, .example = "{invert: {check: hp < 10}}"},
        {.kind = Repeat, .name = "repeat", .holds = Holds::Node, .example = "{repeat: NODE, times: 3}",
         .value = Meaning::Count, .setting = "times", .progress = Progress::Number, .repeats = true},
        {.kind = Retry, .name = "retry", .holds = Holds::Node, .example = "{retry: NODE, times: 3}",
         .value = Meaning::Count, .setting = "times", .progress = Progress::Number, .repeats = true},
        {.kind = Timeout, .name = "timeout", .holds = Holds::Node, .example = "{timeout: NODE, after: 2s}",
         .value = Meaning::Timer, .setting = "after", .halts = true},
        {.kind = Cooldown, .name = "cooldown", .holds = Holds::Node, .example = "{cooldown: NODE, for: 2s}",
         .value = Meaning::Cooldown, .setting = "for"},
        {.kind = Succeed, .name = "succeed", .holds = Holds::NodeOrNothing,
         .example = "{succeed: NODE}, or the bare word succeed"},
        {.kind = Fail, .name = "fail", .holds = Holds::NodeOrNothing,
         .example = "{fail: NODE}, or the bare word fail"},
        {.kind = Check, .name = "check", .holds = Holds::Text, .example = "{check: hp < 10}",
         .value = Meaning::Condition},
        {.kind = Do, .name = "do", .holds = Holds::Statements, .example = "{do: speed = 1}"},
        {.kind = Wait, .name = "wait", .holds = Holds::Text, .example = "{wait: 2s}",
         .value = Meaning::Timer, .progress = Progress::Number},
        {.kind = Task, .name = "task", .holds = Holds::Text, .example = "{task: walk_to(goal)}",
         .value = Meaning::Call, .progress = Progress::Task},
        {.kind = Machine, .name = "machine", .holds = Holds::Text, .example = "{machine: STATE}",
         .value = Meaning::Name, .progress = Progress::Number},
        {.kind = Subtree, .name = "subtree", .holds = Holds::Text, .example = "{subtree: NAME, with: {pace: 2}}",
         .value = Meaning::Name},
        {.kind = Claim, .name = "claim", .holds = Holds::Node, .example = "{claim: NODE, of: target.attackers}",
         .value = Meaning::Resource, .setting = "of", .progress = Progress::Number, .halts = true},
        {.kind = WaitFor, .name = "wait_for", .holds = Holds::Text, .example = "{wait_for: arrived}",
         .value = Meaning::Event, .progress = Progress::Number},
    });
}();
// clang-format on
static_assert(is_in_order_of_ids(tree_kinds));

constexpr const TreeKindInfo& info_of(TreeKind kind) {
    return tree_kinds[static_cast<std::size_t>(kind)];
}

inline std::optional<TreeKind> tree_kind_called(std::string_view name) {
    const auto* const found = std::ranges::find(tree_kinds, name, &TreeKindInfo::name);
    return found != tree_kinds.end() ? std::optional(found->kind) : std::nullopt;
}

}  // namespace formic
