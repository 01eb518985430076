#pragma once

#include <optional>
#include <span>

#include <formic/replay.hpp>

#include "record/output.hpp"
#include "record/world_digest.hpp"

namespace formic::replay {

struct Comparing {
    bool by_name = false;        ///< The world runs other versions, so only variables and states count.
    bool whole_columns = false;  ///< As `WorldDigester::Options::has_whole_columns`.
};

/// The first way in which a world differs from a digest of the recorded one, which ran the `recorded`
/// programs. The `tick` is left for the caller.
std::optional<Difference> compare(World& world, const runtime::WorldDigest& digest,
                                  std::span<const Program> recorded, Comparing comparing);

/// The same for its hash, of which 0 says nothing.
std::optional<Difference> compare_hash(const World& world, std::uint64_t hash);

/// The same for what agents have emitted and logged.
std::optional<Difference> compare(World& world, const runtime::Output& now, const runtime::Output& then);

/// Gives the variables of the first rows their recorded values, where the same agents are alive.
void adopt_variables(World& world, const runtime::WorldDigest& digest);

}  // namespace formic::replay
