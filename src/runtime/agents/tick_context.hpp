// What code needs to know beyond the columns of its own agents.
#pragma once

#include <cstdint>
#include <vector>

#include <formic/column.hpp>

#include "base/time.hpp"

namespace formic::runtime {

/// Where a world stands in time. Only the world writes it.
struct TickContext {
    Flicks now = 0;
    float dt = 0;  ///< What code reads now.
    /// Goes up whenever code is about to see other agents anew outside a tick.
    std::uint64_t epoch = 0;
    bool ticking = false;
    bool tracing = false;
    std::uint64_t ticks = 0;
    std::uint64_t seed = 0;
    std::vector<const detail::RosterView*> rosters;  ///< By population.
};

/// A variable of another population, as code sees it.
struct RemoteColumn {
    const detail::RosterView* roster = nullptr;  ///< Null while the world has no such population.
    const void* live = nullptr;
    const void* published = nullptr;         ///< As it was when the tick began.
    const std::uint8_t* entering = nullptr;  ///< Outside a tick, the rows to read from `published`.
    Value initial;
};

}  // namespace formic::runtime
