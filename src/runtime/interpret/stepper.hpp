#pragma once

#include <span>

#include "runtime/interpret/configuration.hpp"
#include "runtime/memory/split.hpp"

namespace formic::runtime {

/// A route, with all that depends on the agent decided.
struct Move {
    const LinkedRoute* route;
    StateIndex back_to = no_state;
    bool restarts = false;  ///< It pushes the state that is on top.
};

/// Tests single transitions and takes sets of them. It remembers what they changed in the present step of the
/// tick.
class Stepper {
public:
    Stepper(Evaluator& evaluator, Configuration& configuration)
        : evaluator_(evaluator),
          configuration_(configuration),
          states_(evaluator.environment().linked.states.data()),
          intact_(evaluator.environment().allocator),
          changed_(evaluator.environment().allocator) {}

    [[nodiscard]] bool try_reserve(std::uint32_t rows);

    /// Calls `visit(route, rows)` for the rows that pass the transition's gates and guard, by their choice of
    /// route.
    template <class Visit>
    void for_each_route(const LinkedTransition& transition, Rows rows, const Visit& visit);
    [[nodiscard]] bool is_held_up(const LinkedRoute& route, Row row) const {
        // Only a `pop` can have a domain that is not active, and then it faults.
        return route.may_wait && configuration_.is_active(route.domain, row) &&
               configuration_.holds_up(route.domain, owner(*route.transition, row), row);
    }
    /// Whether the route would overflow its stack, or pop an empty one.
    [[nodiscard]] bool would_fault(const LinkedRoute& route, Row row) const;
    /// Tells traces and observers that the state has kept the event, which is the same for all the rows.
    void note_deferred(StateIndex state, Rows rows);
    /// Faults the agent in place of taking the transition.
    void refuse(const LinkedTransition& transition, FaultKind kind, Row row);

    /// Takes routes that do not conflict, in one step. For rows in which one is held up, the event is kept.
    /// It `is_shared` if some other region has deferred it.
    void take(std::span<Move> moves, Rows rows, bool is_shared = false) {
        decide(moves, 0, {nullptr, is_shared}, rows);
    }
    void take(const LinkedRoute& route, Rows rows);

    /// By row, the depth down to which the region's states have been neither exited nor entered since
    /// `forget_changes`.
    [[nodiscard]] const std::uint8_t* intact_depths(std::uint32_t region) const {
        return &intact_[place(region, 0)];
    }
    /// Drops the rows that do not run, or in which the region has changed.
    Rows unchanged_rows(std::uint32_t region, Rows rows) {
        if (evaluator_.block().held > 0)
            rows = evaluator_.filter(rows, [&](Row row) { return evaluator_.holds()[row] == 0; });
        if (!any_changes()) return rows;
        const std::uint8_t* const intact = intact_depths(region);
        return evaluator_.filter(rows, [&](Row row) { return intact[row] == unchanged; });
    }
    /// For a tree that enters or exits a machine.
    void note_change_of_region(StateIndex head, Rows rows);
    [[nodiscard]] bool any_changes() const { return !changed_.empty(); }
    /// Clears the bits of the rows in which a state with this state group is not intact.
    void unmark_changed(const LinkedStateGroup& state_group, std::span<std::uint64_t> mask) const;
    void forget_changes() {
        std::uint8_t* const intact = intact_.data();
        for (const std::uint32_t at : changed_) intact[at] = unchanged;
        changed_.clear();
    }

    /// What `intact_depths` has for a row in which the region has not changed.
    static constexpr std::uint8_t unchanged = 0xFF;

private:
    /// The sources of the transitions that are held up.
    struct Waiting {
        const LinkedTransition* transition;
        const Waiting* next;
    };
    /// What becomes of the event that is being handled.
    struct Keeping {
        const Waiting* waiting;
        bool is_shared;
    };

    [[nodiscard]] StateIndex owner(const LinkedTransition& transition, Row row) const {
        return transition.source->requested
                   ? static_cast<StateIndex>(evaluator_.mailroom().event(row).label.id)
                   : transition.state;
    }
    void note_taken(const LinkedRoute& route, Rows rows);
    void decide(std::span<Move> moves, std::size_t next, Keeping keeping, Rows rows);
    [[nodiscard]] std::uint32_t verdict(const LinkedRoute& route, Row row) const;
    void keep_event(const Waiting* waiting, bool taken, Rows rows);
    void perform(std::span<Move> moves, Rows rows);
    [[nodiscard]] bool may_read_time(const LinkedTransition& transition) const;
    void leave_all(std::span<const Move> moves, std::span<const Move> by_domain, Rows rows);
    void leave(const Move& move, Rows rows);
    void enter(const Move& move, Rows rows);
    void note_change(StateIndex domain, std::uint8_t intact_depth, Rows rows);
    /// Adds an entry for each row, from and to the innermost state in the region of `state`.
    void trace(const Transition& transition, StateIndex state, Rows rows);
    [[nodiscard]] std::size_t place(std::uint32_t region, Row row) const {
        return std::size_t{region} * stride_ + row;
    }

    Evaluator& evaluator_;
    Configuration& configuration_;
    const LinkedState* states_;
    Buffer<std::uint8_t> intact_;    ///< By region and row.
    Buffer<std::uint32_t> changed_;  ///< The places in `intact_` that are set.
    std::uint32_t stride_ = 0;
};

template <class Visit>
void Stepper::for_each_route(const LinkedTransition& transition, Rows rows, const Visit& visit) {
    for (Observer* const watcher : evaluator_.watchers()) watcher->transition_tested(transition, rows);
    if (!transition.gates.empty() || !transition.prelude.empty()) {
        Selection passed(rows);
        evaluator_.narrow(transition.gates, passed);
        if (passed.count > 0) evaluator_.run(transition.prelude, passed);
        evaluator_.narrow(transition.guard, passed);
        rows = Rows(passed.list, passed.count);
    }
    if (rows.empty()) return;
    const std::int32_t* const picks =
        transition.choice != nullptr ? evaluator_.integers(*transition.choice, rows) : nullptr;
    for (Observer* const watcher : evaluator_.watchers()) watcher->guard_passed(transition, rows, picks);
    if (picks == nullptr) return visit(transition.routes[0], rows);
    for (std::int32_t index = 0; const LinkedRoute& route : transition.routes) {
        const Arena::Scope scope(evaluator_.arena());
        const std::int32_t* pick = picks;
        const Rows part = evaluator_.filter(rows, [&](Row) { return *pick++ == index; });
        if (!part.empty()) visit(route, part);
        ++index;
    }
}

}  // namespace formic::runtime
