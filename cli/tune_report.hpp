// What `formic tune` prints, as a table or as JSON Lines.
#pragma once

#include <string>

#include <formic/tune.hpp>

#include "tools/tune/arena/arena.hpp"

namespace formic::cli {

std::string tuning_heading(const tuning::Arena& arena);
std::string generation_line(const Generation& generation, bool json);
std::string tuning_summary(const Tuned& tuned, const tuning::Arena& arena, const std::string& plot,
                           bool json);

}  // namespace formic::cli
