// The commands' work on fuzzy systems and networks that stand alone in a file.
#pragma once

#include <string>

#include <formic/result.hpp>

#include "model/behavior.hpp"

namespace formic::cli {

Status draw_fuzzy_file(const std::string& path);
/// `name` may be left out if the behaviour has one system.
Status draw_fuzzy_system(const model::Behavior& behavior, const std::optional<std::string>& name);

}  // namespace formic::cli
