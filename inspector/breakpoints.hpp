#pragma once

#include "inspector/board.hpp"
#include "inspector/condition.hpp"
#include "inspector/lens.hpp"

namespace formic::inspector {

class Breakpoints {
public:
    /// Refuses one that does not fit its behaviour.
    void add(Lens& lens, Breakpoint breakpoint);
    void remove(std::uint64_t id);
    /// Call it when the world's layout has changed.
    void refit(Lens& lens);
    /// Call it after each tick. Gives the first that has been hit.
    std::optional<Hit> test(Lens& lens);

    /// Only a trace shows a state that is entered and left within one tick.
    [[nodiscard]] bool need_trace() const;
    [[nodiscard]] std::vector<Breakpoint> list() const;

private:
    struct Armed {
        Breakpoint shown;
        const runtime::AgentTable* table = nullptr;  ///< Null while it does not fit.
        const runtime::PopulationHandles* handles = nullptr;
        StateIndex state = runtime::root_state;
        std::unique_ptr<BreakCondition> condition;
        std::vector<Agent> holding;  ///< Those for which it held after the latest tick, by row.

        Status fit(Lens& lens);
        /// Empty if there are none.
        [[nodiscard]] std::vector<bool> rows_that_entered(std::span<const TraceEntry> trace) const;
        /// Gives an agent for which it has begun to hold, or `none`.
        Agent update(std::span<const TraceEntry> trace);
    };

    std::vector<Armed> armed_;
    std::uint64_t last_id_ = 0;
};

}  // namespace formic::inspector
