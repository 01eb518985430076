// The commands' work on fuzzy systems and networks that stand alone in a file.
#pragma once

#include <string>

#include <formic/result.hpp>

#include "model/behavior.hpp"

namespace formic::cli {

Status draw_fuzzy_file(const std::string& path);
/// With neither name, the behaviour's only fuzzy system; or all its curves, if it has no such system.
Status draw_plots(const model::Behavior& behavior, const std::optional<std::string>& fuzzy,
                  const std::optional<std::string>& curve);

}  // namespace formic::cli
