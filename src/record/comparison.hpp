#pragma once

#include <optional>
#include <span>

#include <formic/replay.hpp>

#include "record/output.hpp"
#include "record/world_digest.hpp"

namespace formic::replay {

/// The first way in which a world differs from a digest of the recorded one, which ran the `recorded`
/// programs. With `by_name`, the world runs other versions of them, and only variables and states count. The
/// `tick` is left for the caller.
std::optional<Difference> compare(World& world, const runtime::WorldDigest& digest,
                                  std::span<const Program> recorded, bool by_name);

/// The same for what agents have emitted and logged.
std::optional<Difference> compare(World& world, const runtime::Output& now, const runtime::Output& then);

/// Gives the variables of the first rows their recorded values, where the same agents are alive.
void adopt_variables(World& world, const runtime::WorldDigest& digest);

}  // namespace formic::replay
