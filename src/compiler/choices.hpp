// `random` and `best`, of transitions and of trees. Each gives the index of its choice, or -1 for none.
#pragma once

#include <optional>
#include <vector>

#include "compiler/unit.hpp"

namespace formic::compiler {

runtime::Computed choose_by_chance(const std::vector<Text>& weights, Site site, Unit& unit);

/// How to tell that an option is the present one: a state is active, or a cell has the option's number
/// from 1.
struct Incumbent {
    StateIndex state = runtime::no_state;
    std::optional<std::uint32_t> cell{};
    bool stays = false;  ///< If it wins again, the choice is one past the last option.
};

runtime::Computed choose_by_score(const std::vector<Text>& scores, const std::optional<Text>& inertia,
                                  const std::vector<Incumbent>& incumbents, Site site, Unit& unit);

}  // namespace formic::compiler
