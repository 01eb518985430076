#pragma once

#include <span>
#include <string>
#include <vector>

#include <formic/program.hpp>
#include <formic/result.hpp>

#include "model/behavior.hpp"

namespace formic::formats {

struct LoadedBehavior {
    model::Behavior model;
    Program program;
};

/// `load_all` for the tools, which want the models too.
Result<std::vector<LoadedBehavior>> load_behaviors(std::span<const std::string> paths);

}  // namespace formic::formats
