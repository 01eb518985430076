#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include <formic/saving.hpp>

#include "save/outline.hpp"

namespace formic::runtime {

/// Which parts of an earlier version of a behaviour are which parts of the present one, going by names.
class Matching {
public:
    struct Timer {
        std::optional<std::uint32_t> column;  ///< Empty if it is gone.
        Flicks longer_by = 0;
    };
    /// For an earlier state.
    struct State {
        StateIndex now = no_state;
        std::vector<Timer> timers;
        std::vector<Timer> cooldowns;
        bool keeps_tree = false;
        std::vector<ClockIndex> new_timers;
    };

    Matching(const Outline& earlier, const ProgramData& program);

    /// The earlier variable that a present one takes its values from.
    [[nodiscard]] std::optional<std::uint32_t> source_of(std::uint32_t variable) const {
        return sources_[variable];
    }
    [[nodiscard]] const State& operator[](StateIndex earlier) const { return states_[earlier]; }
    /// For each earlier state, the present one or `no_state`.
    [[nodiscard]] std::vector<StateIndex> states() const;
    [[nodiscard]] const Outline& earlier() const { return earlier_; }
    [[nodiscard]] const Outline& present() const { return present_; }

    // These add to the report.
    void reset_variable(std::uint32_t variable, std::string why);
    /// For agents that cannot stay in the earlier state, or lose its tree, its stack or their squad.
    void lose(Change::Part part, StateIndex earlier, std::size_t agents);
    [[nodiscard]] const std::vector<Change>& changes() const { return changes_; }

private:
    [[nodiscard]] StateIndex earlier_end() const { return static_cast<StateIndex>(states_.size()); }
    void match_variables();
    void match_states();
    void match_by_parent(std::vector<StateIndex>& sources, bool movers);
    std::vector<Timer> match_timers(std::span<const Outline::Timer> before,
                                    std::span<const Outline::Timer> after, StateIndex state,
                                    std::vector<ClockIndex>* added);
    [[nodiscard]] bool is_same_tree(StateIndex earlier) const;
    std::size_t report(Change::Part part, Change::Fate fate, std::string name, std::string detail = {});

    const Outline& earlier_;
    const ProgramData& program_;
    Outline present_;
    std::vector<std::optional<std::uint32_t>> sources_;
    std::vector<State> states_;
    std::vector<Change> changes_;
    std::vector<std::size_t> variable_changes_;
    std::map<std::pair<Change::Part, StateIndex>, std::size_t> losses_;
};

/// How much later a running timer ends, now that its length has been edited.
constexpr Flicks lengthening(Flicks before, Flicks after) {
    if (before == longest_time && after == Outline::computed) return -longest_time;  // It would never end.
    return before == Outline::computed || after == Outline::computed ? 0 : after - before;
}

}  // namespace formic::runtime
