// All that one agent remembers, as plain data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "base/random.hpp"
#include "base/time.hpp"
#include "property/reference/effects.hpp"
#include "property/reference/ledger.hpp"
#include "property/reference/tasks.hpp"

namespace formic::reference {

struct Frame;

/// The children of a state that were entered last, for `back`.
struct Succession {
    std::optional<StateIndex> latest;
    std::optional<StateIndex> previous;
};

/// What a node holds while it is running.
struct Progress {
    /// Makes up for a time in which the node has stood still.
    void put_off(Flicks pause) {
        deadline += pause;
        if (ticket != nullptr) ticket->since += pause;
    }

    std::size_t child = 0;
    std::vector<Outcome> outcomes;  ///< Of its children.
    std::int32_t times_left = 0;
    Flicks deadline = 0;
    std::shared_ptr<TaskRun> task;  ///< Tokens keep it too.
    Ticket* ticket = nullptr;
    std::set<std::size_t> spent;  ///< The children that it will not fall through to.
    bool has_acted = false;       ///< The child that a `best` is trying has taken over.
    bool has_heard = false;
    std::optional<model::Ending> parked;  ///< How its machine stood when a claim lost its resource.
};

/// What a state holds from its entry to its exit.
struct Visit {
    std::map<const Transition*, Flicks> deadlines;  ///< Of the timers that are running.
    std::map<const Transition*, Flicks> periods;    ///< Of the timers that read the event.
    std::map<NodeIndex, Progress> running;
    Succession children;
    std::vector<Frame> stack;  ///< The suspended children, the latest last.
    std::list<Event> ends;     ///< Its `done` and `failed`, while it is suspended.
    bool may_update = false;
};

/// A suspended state and all that were active inside it.
struct Frame {
    std::map<StateIndex, Visit> visits;
    std::map<StateIndex, Flicks> entered_at;
    Succession siblings;
    Flicks suspended_at = 0;
};

struct Individual {
    Agent handle;
    std::size_t population = 0;
    const Chart* chart = nullptr;
    std::vector<Value> values;  ///< In the order of the chart's variables. The slots of globals are unused.
    std::vector<Value> published;  ///< `values` as the other agents see them.
    Containers containers;         ///< The variables that are lists or maps, but for globals.
    Containers published_containers;
    /// Those that it was given. Such a param is overridden, and such a variable skips its `initial`.
    std::set<std::size_t> given;
    std::uint64_t user_value = 0;
    RandomStream random{};

    std::map<StateIndex, Visit> active;  ///< Empty until the agent has started.
    /// It outlasts the visit, because a transition's `do` runs after its source has exited.
    std::map<StateIndex, Flicks> entered_at;
    std::map<StateIndex, States> leaves_at_exit;  ///< For history.
    std::map<const Transition*, Flicks> cooling_until;
    std::map<const Node*, Flicks> resting_until;
    std::map<const Node*, std::size_t> halted_at;  ///< The child of each node with `memory`.

    Agent leader;
    std::int32_t slot = -1;
    std::vector<Agent> members;  ///< By slot.

    std::optional<Event> event;  ///< The one that is being handled.
    std::list<Message> inbox;    ///< Due in this tick, and not handled yet.
    std::list<Event> raised;
    std::list<Event> kept;
    std::list<Event> released;

    Flicks clock = 0;  ///< Stands still while the agent is paused. All its times are on this clock.
    Flicks dt = 0;     ///< Since its last turn.
    std::uint32_t interval = 1;
    bool paused = false;
    bool finished = false;
    bool faulted = false;

    [[nodiscard]] bool has_stopped() const { return finished || faulted; }
    /// Whether no state inside this one is active.
    [[nodiscard]] bool is_innermost(StateIndex state) const {
        const auto next = active.upper_bound(state);
        return next == active.end() || !chart->is_descendant(next->first, state);
    }
};

}  // namespace formic::reference
