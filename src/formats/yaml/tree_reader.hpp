#pragma once

#include "formats/document.hpp"
#include "formats/draft.hpp"

namespace formic::formats {

/// The values of the keys `tree` and `trees`. A malformed node gets a stand-in, so that the rest is checked.
void read_tree(const Node& value, model::State& state, Draft& draft);
void read_subtrees(const Node& value, model::Behavior& behavior, Draft& draft);

}  // namespace formic::formats
