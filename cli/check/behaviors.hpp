#pragma once

#include <span>
#include <string>
#include <vector>

#include <formic/program.hpp>
#include <formic/result.hpp>

namespace formic::cli {

/// The behaviours that files, scenarios and folders stand for. It notes each file that it passes over.
Result<std::vector<Program>> behaviors_at(std::span<const std::string> paths);

}  // namespace formic::cli
