#pragma once

#include <optional>
#include <span>

#include <formic/replay.hpp>

#include "record/world_digest.hpp"

namespace formic::replay {

/// The first way in which a world differs from a digest of the recorded one, which ran the `recorded`
/// programs. With `by_name`, the world runs other versions of them, and only variables and states count. The
/// `tick` is left for the caller.
std::optional<Difference> compare(World& world, const runtime::WorldDigest& digest,
                                  std::span<const Program> recorded, bool by_name);

}  // namespace formic::replay
