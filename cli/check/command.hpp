#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"

namespace formic::cli {

struct CheckCommand {
    std::vector<std::string> paths;
    std::optional<std::uint64_t> effort;
    bool json = false;
};

Exit execute(const CheckCommand& command);

}  // namespace formic::cli
