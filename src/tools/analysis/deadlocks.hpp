// Agents that can wait on each other's claims for ever.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/analysis/held_waits.hpp"

namespace formic::analysis {

/// Looks for cycles of claims, each of which is held while the agent waits for the next.
class DeadlockSearch {
public:
    /// `all` has the programs that are checked together.
    DeadlockSearch(std::span<const ProgramData* const> all, SolverBudget budget);

    /// Takes in a checked program, and the behaviours that it names. Add them all before asking.
    void add(Subject& subject);
    /// The cycles with a claim of this program, except those that have been given already.
    std::vector<Finding> find_in(const ProgramData& program);

private:
    using Cycle = std::vector<const HeldWait*>;

    void add_pairs(Subject& subject);
    void add_named(const ProgramData& namer, Subject& subject);
    [[nodiscard]] bool is_same_resource(const ClaimSite& a, const ClaimSite& b) const;
    [[nodiscard]] bool leads_to(std::string_view from, std::string_view to) const;
    [[nodiscard]] bool is_blocked_by(const HeldWait& waiter, const HeldWait& holder) const;
    [[nodiscard]] std::vector<std::int32_t> capacities_of(const ClaimSite& site) const;
    [[nodiscard]] std::set<Doubt> doubts_of(const HeldWait& pair) const;
    [[nodiscard]] Finding describe(const Cycle& cycle) const;
    /// The shortest, or an empty one.
    Cycle cycle_from(const HeldWait& start, bool with_doubts);

    std::span<const ProgramData* const> checked_;
    SolverBudget budget_;
    std::vector<const ProgramData*> known_;  ///< The checked programs, and those that they name.
    bool any_claims_;
    std::vector<Program> named_;
    std::map<const ProgramData*, HeldWaits> waits_;
    std::map<std::string_view, std::vector<const HeldWait*>> by_held_;    ///< By the name of the resource.
    std::map<std::string_view, std::set<std::string_view>> wanted_with_;  ///< The same, with only names.
    std::set<const HeldWait*> reported_;
    std::uint64_t links_left_ = 0;
};

}  // namespace formic::analysis
