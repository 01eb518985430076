#pragma once

#include <vector>

#include <formic/program.hpp>
#include <formic/result.hpp>

#include "base/source.hpp"
#include "formats/draft.hpp"

namespace formic::scenario {

/// The behaviour in a file that has been read. A pipe could not be read again.
formats::Draft draft_of(const SourceFile& file);

/// These behaviours, in order, and then all the others that they can spawn.
Result<std::vector<Program>> load_cast(std::vector<formats::Draft> drafts);

}  // namespace formic::scenario
