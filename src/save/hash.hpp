#pragma once

#include <cstdint>
#include <span>

#include "runtime/world/simulation.hpp"

namespace formic::runtime {

/// As `World::hash`.
std::uint64_t hash_of(Simulation& simulation);
/// The same, but it leaves what tokens have brought since `take_completions` where it is.
std::uint64_t hash_without_new_results(Simulation& simulation);
/// For each of the first rows, a digest of all but its variables. It is 0 for a free row.
void digest_memories(const AgentTable& table, std::span<Word> digests);

}  // namespace formic::runtime
