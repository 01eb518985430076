// How often the things happened that a run must show if it is to prove anything.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace formic::reference {

inline constexpr auto sights = std::to_array<std::string_view>({
    // Code
    "a true condition",
    "a false condition",
    "a host call",
    "a read of the living",
    "a read of the absent",
    "an argument",
    "a field of an event",
    "a field that the event lacks",
    // Triggers
    "an after",
    "an every",
    "a further beat",
    "a further beat with a target",
    "a beat that enters its state again",
    "a beat ahead of an after",
    "a beat that is not enabled",
    "an immediate transition",
    "a raised event",
    "a longer name matched",
    "a wildcard matched",
    "a spent once",
    "a cooldown",
    // Targets
    "a move",
    "a transition with no target",
    "an internal transition",
    "several targets",
    "a random target",
    "no weight",
    "a best target",
    "a best that stays",
    "inertia",
    "back to a sibling",
    "back to the initial child",
    // Parallel regions
    "transitions together",
    "a conflict won by the first",
    "a conflict won by the inner",
    "a conflict won by force",
    "a conflict won by the uninterruptible",
    "a second region changed by a condition",
    // Entering
    "initial actions",
    "shallow history",
    "deep history",
    "a history target",
    "an empty history",
    "done",
    "failed",
    "the end of a parallel state",
    "a forgotten end",
    "an end that waits for a pop",
    "finishing",
    // Stacks
    "a push",
    "a push that restarts",
    "a recursive push",
    "a push into an inactive state",
    "a pop",
    "a resumed timer",
    "an unwound stack",
    // Uninterruptible states
    "a held condition",
    "a kept event",
    "an event kept for one state",
    "a released event",
    "a forced interruption",
    // Posts
    "a message",
    "a delayed message",
    "a broadcast",
    "a cancelled message",
    "a due message that is cancelled",
    "a message that waits",
    "a message under another name",
    "a message to the dead",
    "a message to the stopped",
    "an undeclared message",
    "an emission",
    "a log line",
    "a spawn",
    "a despawn",
    "a later round",
    // Level of detail
    "a paused tick",
    "a skipped turn",
    // Faults
    "an overflowing stack",
    "an empty stack",
    "too many steps",
    "too many raised events",
    "too many rounds",
    // Trees
    "a tree that ends",
    "a list that goes on",
    "a reactive halt",
    "a halt ahead of a start",
    "a halt ahead of a do",
    "a parallel node that ends early",
    "a random child",
    "no child to choose",
    "a better child",
    "a child that has dropped out",
    "a repeat",
    "a retry",
    "a timeout",
    "a node that cools down",
    "a subtree's argument",
    "a machine that ends",
    "a halted machine",
    "a resumed tree",
    // Tasks
    "a task that ends at its start",
    "a task that ends in an update",
    "a task that ends by its token",
    "a late token",
    "a halted task",
    "a halted task of a faulted agent",
    "a suspended task",
    "a resumed task",
    "a call that an ended task is spared",
    // Squads
    "a join from code",
    "a leave from code",
    "a join that is refused",
    "a change of squads",
    "a slot that is used again",
    "a squad of squads",
    "a member that dies",
    "a leader that dies",
    "a squad's message",
    "a message to members",
    "a dying leader's message",
    "a count of members",
    "any member",
    "all members",
    "a sum over members",
    "an average of members",
    "an extreme of members",
    "a best member",
    "no member to go by",
    // Sensing
    "a neighbour",
    "no neighbour",
    "neighbours equally near",
    // Kinds
    "a read through a base",
    "an agent of the kind",
    "an agent of another kind",
    "neighbours of two behaviours",
    "members of two behaviours",
    "a broadcast to a base",
    // Sets
    "the set near",
    "the set agents",
    "a range",
    "a list as a set",
    "a map as a set",
    "a count of a set",
    "any of a set",
    "all of a set",
    "a sum over a set",
    "an average of a set",
    "an extreme of a set",
    "the best of a set",
    "no element to go by",
    "a question that stops early",
    // Loops
    "a round of a loop",
    "a loop in a loop",
    "a host call in a loop",
    "a local that a loop assigns to",
    "posts from a loop",
    "a loop that changes its set",
    "loops just within the limit",
    "a loop past the limit",
    "loops that multiply past the limit",
    // Lists and maps
    "an item of a list",
    "a bad index",
    "a key that is there",
    "a missing key",
    "an element that is contained",
    "a changed item",
    "a removal by index",
    "a removal by value",
    "a removed key",
    "the oldest dropped",
    "the least dropped",
    "an ignored item",
    "no room for an item",
    "a copy",
    "a copy that is too long",
    "a list or a map in a local",
    "a write to a dead key",
    "a key that dies",
    "another's list or map",
    "a list or a map of the absent",
    "a list from the game",
    "too long a list from the game",
    // Functions
    "a function with a value",
    "a function with statements",
    "a function in a function",
    "a list or a map as an argument",
    // Enums and moments
    "the zero of an enum",
    "a stranger to an enum",
    "the time since a moment",
    "the time since never",
    // Starting values
    "an initial",
    "a zero given in place of an initial",
    "a column written in place of an initial",
    "a spawn that gives a param",
    "a param out of its range",
    "a spawn that gives a list or a map",
    // Bases
    "an extended state",
    "several bases",
    "something abstract",
    "a replaced function",
    "a replaced subtree",
    "an event that is passed on",
    "a handler after one that passes on",
});

/// One of `sights`. Any other text does not compile.
struct Sight {
    consteval Sight(const char* text) {
        while (sights.at(index) != text) ++index;
    }
    std::size_t index = 0;
};

struct Coverage {
    void saw(Sight sight, std::size_t times = 1) { counts[sight.index] += times; }
    [[nodiscard]] std::size_t count(Sight sight) const { return counts[sight.index]; }

    std::array<std::size_t, sights.size()> counts{};
};

}  // namespace formic::reference
