#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "property/reference/universe.hpp"

namespace formic::reference {

/// A transition that has passed its test, and where it leads this time.
struct Choice {
    enum class Kind : std::uint8_t { Stay, Go, Push, Pop };

    const Transition* transition = nullptr;
    Kind kind = Kind::Stay;
    States targets;
    StateIndex domain = root;
};

/// Decides which transitions one agent takes. It changes no state, but conditions may draw and call the host.
class Selector {
public:
    using PassOn = std::function<void(const Choice&)>;

    Selector(Universe& universe, Individual& self) : universe_(universe), self_(self), chart_(*self.chart) {}

    /// The part of a transition's test that lies between its trigger and `is_held_up`.
    std::optional<Choice> test(const Transition& transition);
    [[nodiscard]] bool is_held_up(const Choice& choice) const;
    /// The winners for an event, which may be held up, or with none the immediate ones, which are not.
    /// `pass_on` takes each enabled transition with `continue` as it comes up. Without it they are ordinary.
    std::vector<Choice> select(const Event* event, PassOn pass_on = {});
    /// The states that have deferred the event of the latest `select`.
    [[nodiscard]] const States& deferring() const { return deferring_; }
    /// The domain of a `push` or a `pop`.
    [[nodiscard]] std::optional<StateIndex> stack_of(const Transition& transition) const;

private:
    /// Whether each transition that has been tested was enabled.
    using Answers = std::map<const Transition*, bool>;

    bool ask(StateIndex state, bool forced, const Event* event, Answers& answers,
             std::vector<Choice>& chosen);
    [[nodiscard]] bool may_pass_on(const Transition& transition, const Event& event) const;
    bool ask_to_defer(StateIndex state, const Event* event);
    [[nodiscard]] std::vector<Choice> without_conflicts(const std::vector<Choice>& chosen) const;
    [[nodiscard]] bool beats(const Transition& later, const Transition& earlier) const;
    /// How many uninterruptible states are or hold this one.
    [[nodiscard]] std::size_t protection(StateIndex state) const;

    std::optional<Choice> aim(const Transition& transition);
    std::optional<Choice> draw_target(const Transition& transition);
    std::optional<Choice> best_target(const Transition& transition);
    std::vector<float> values_of_options(const Transition& transition);
    [[nodiscard]] Choice go(const Transition& transition, States targets) const;
    [[nodiscard]] StateIndex stack_to_pop(StateIndex source) const;
    [[nodiscard]] Choice go_to(const Option& option, const Transition& transition) const;
    [[nodiscard]] Choice go_back(const Transition& transition) const;

    Universe& universe_;
    Individual& self_;
    const Chart& chart_;
    PassOn pass_on_;
    States deferring_;
};

}  // namespace formic::reference
