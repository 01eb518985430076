#pragma once

#include <span>

#include "program/memory_description.hpp"
#include "save/list_pairing.hpp"

namespace formic::runtime {

/// Pairs the timers of a state's transitions with those in its present version. The targets of the earlier
/// ones must be present states.
ListPairing match_timers(std::span<const MemoryField> earlier, std::span<const MemoryField> present);

/// How much later a running timer ends, now that its length has been edited.
Flicks lengthening(const MemoryField& earlier, const MemoryField& present);

}  // namespace formic::runtime
