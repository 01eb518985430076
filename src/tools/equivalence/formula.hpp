#pragma once

#include <string>
#include <vector>

#include "tools/equivalence/flat.hpp"

namespace formic::equivalence {

/// A short condition that holds in the combinations `wanted`, and in none of `unwanted`. It is empty if
/// nothing is unwanted.
std::string formula_for(const Alphabet& alphabet, std::vector<Index> wanted,
                        const std::vector<Index>& unwanted);

}  // namespace formic::equivalence
