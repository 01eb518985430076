// Why an agent did or did not take its transitions.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <formic/reports.hpp>
#include <formic/result.hpp>
#include <formic/value.hpp>

namespace formic {

/// A part of a condition, such as `dist` or `can_see(target)`, and its value at that moment.
struct Reading {
    std::string code;
    Value value;
};

/// One test of one transition. A `wait_for` that is offered an event has one too, and fires if it hears it.
struct TransitionTest {
    enum class Verdict : std::uint8_t {
        Fired,
        NotDue,          ///< Its timer is still running, or has fired already in this visit.
        CoolingDown,     ///< Because of `cooldown` or `once`.
        ConditionFalse,  ///< Its `when`.
        NoTarget,        ///< `random` or `best` chose none, or it pushes inside a state that is not active.
        HeldUp,          ///< It waits for an uninterruptible state.
        Outranked,       ///< Another transition went first, or won a conflict with it.
        Faulted,
        Deferred,  ///< It is no transition, but an entry of a state's `defer` that has kept the event.
    };

    StateId state;       ///< Whose transition it is.
    std::string cause;   ///< The trigger as written, such as `when dist < sight`.
    std::string target;  ///< Such as `to combat`, `push stunned` or `pop`. Empty if it has none.
    Verdict verdict = Verdict::Fired;
    Diagnostic reason;            ///< The verdict in words, at the place of the transition.
    std::vector<Reading> values;  ///< In the order of evaluation. A query that was not asked has none.
};

}  // namespace formic
