#pragma once

#include "mixed/mixed_game.hpp"
#include "peers/mixed_twin.hpp"

namespace formic::bench {

/// Whether the same soldiers live in both, and each living agent has the same state and variables.
bool agrees_with_twin(MixedGame& game, const MixedTwin& twin);

}  // namespace formic::bench
