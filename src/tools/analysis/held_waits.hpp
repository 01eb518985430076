// The pairs of claims of which an agent can hold one for as long as it waits for the other.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "tools/analysis/outline.hpp"

namespace formic::analysis {

/// A `claim` node.
struct ClaimSite {
    const ProgramData* program = nullptr;
    const runtime::TreeNode* node = nullptr;
    StateIndex state = no_state;
    bool is_own = false;  ///< Its resource is always the agent's own.
    /// The parts from the root down to it, each with whether its children can be running together.
    std::vector<std::pair<PartIndex, bool>> path{};
    std::vector<const ClaimSite*> around{};  ///< The claims that it lies in.

    [[nodiscard]] const runtime::Remote& resource() const { return program->remotes[node->claim->capacity]; }
    /// Whether one agent can hold this one while it waits for the other.
    [[nodiscard]] bool can_be_held_during(const ClaimSite& other) const;
};

/// What a wait for ever depends on, that the programs do not say.
enum class Doubt : std::uint8_t { Owners, Capacities, Conditions, Holder, Retries, OuterClaim };

struct HeldWait {
    const ClaimSite* held = nullptr;
    const ClaimSite* wanted = nullptr;
    bool same_owner = false;  ///< Both name the owner alike, and no code below the held one changes it.
    std::set<Doubt> doubts{};
};

struct HeldWaits {
    std::vector<std::unique_ptr<ClaimSite>> sites;
    /// Without those that `patience`, a `timeout` or a timed transition is sure to end.
    std::vector<HeldWait> pairs;
    const ClaimSite* left_off = nullptr;  ///< Where there came to be too many.
};

HeldWaits held_waits(Subject& subject, std::uint64_t most);

}  // namespace formic::analysis
