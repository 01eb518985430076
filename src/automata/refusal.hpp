// Giving up from deep inside an algorithm. Each public function turns that into an error.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include <fmt/core.h>

#include <formic/automata.hpp>

namespace formic::automata {

struct Refusal {
    std::string text;
    Index arc = none;  ///< The one at fault, so that a reader can give its line.
};

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
    throw Refusal{fmt::format(message, std::forward<Arguments>(arguments)...)};
}

template <class Work>
auto guarded(const Work& work) -> Result<decltype(work())> {
    try {
        return work();
    } catch (const Refusal& refusal) {
        return Error(refusal.text);
    }
}

/// Holds a job to its budget.
class Meter {
public:
    explicit Meter(const Budget& budget) : budget_(budget) {}

    void spend(std::uint64_t steps) {
        steps_ += steps;
        if (steps_ > budget_.steps) refuse("this takes more than the budget of {} steps", budget_.steps);
    }

    /// `what` says what stands for states here, such as "pairs of states".
    void hold(std::uint64_t count, const char* what) const {
        if (count > budget_.states || count >= none - 1)
            refuse("this takes more than the budget of {} {}", budget_.states, what);
    }

private:
    Budget budget_;
    std::uint64_t steps_ = 0;
};

}  // namespace formic::automata
