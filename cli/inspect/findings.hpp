#pragma once

#include <future>
#include <vector>

#include <formic/world.hpp>

#include "inspector/board.hpp"

namespace formic::cli {

/// Keeps what `formic check` finds in a world's behaviours on a board. The solver is slow, so it has a
/// thread.
class Findings {
public:
    /// Call it now and then.
    void keep_up(World& world, inspector::Board& board);

private:
    std::vector<Program> checked_;
    std::future<std::vector<inspector::Notice>> coming_;
};

}  // namespace formic::cli
