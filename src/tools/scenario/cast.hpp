#pragma once

#include <optional>
#include <span>
#include <vector>

#include <formic/program.hpp>
#include <formic/result.hpp>

#include "base/source.hpp"
#include "formats/draft.hpp"

namespace formic::scenario {

/// The behaviour in a file that has been read. A pipe could not be read again.
formats::Draft draft_of(const SourceFile& file);

/// The behaviour in a file that a scenario names. A file that cannot be opened is reported at its name.
std::optional<formats::Draft> read_named_behavior(const Text& path, Diagnostics& diagnostics);

/// These behaviours, in order, and then all the others that they can spawn, whose drafts are added.
/// They can refer to those that are `present`, which have compiled before.
Result<std::vector<Program>> load_cast(std::vector<formats::Draft>& drafts,
                                       std::span<const formats::Draft> present = {});

}  // namespace formic::scenario
