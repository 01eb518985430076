// Which states may become active. It errs only towards more of them.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/analysis/subject.hpp"

namespace formic::analysis {

class Reach {
public:
    /// `Spawning` takes only immediate transitions that have no condition.
    enum class Span : std::uint8_t { Life, Spawning };

    explicit Reach(const Subject& subject, Span span = Span::Life);
    /// Inside `owner`, only the states that may be active while its stack is empty.
    Reach(const Reach& whole, StateIndex owner);

    [[nodiscard]] const std::vector<bool>& states() const { return active_; }
    [[nodiscard]] bool fires(TransitionIndex transition) const { return fired_[transition]; }

private:
    void spread();
    void activate(StateIndex state);
    void enter_by_default(StateIndex state);
    void enter_inside(StateIndex outer, const std::vector<StateIndex>& targets);
    void follow(const Route& route);
    [[nodiscard]] bool is_ready(const Transition& transition) const;
    [[nodiscard]] bool can_end(StateIndex index, Ending ending) const;

    const Subject& subject_;
    const ProgramData& program_;
    Span span_;
    StateIndex unpushed_ = no_state;
    std::vector<bool> active_;
    std::vector<bool> entered_by_default_;
    std::vector<bool> fired_;
    std::vector<TransitionIndex> waiting_;
};

}  // namespace formic::analysis
