#pragma once

#include "commands.hpp"

namespace formic::cli {

struct InspectCommand {
    std::string file;
    std::optional<std::uint64_t> port;
    // For a behaviour or a scenario.
    std::optional<std::uint64_t> agents;
    std::optional<std::uint64_t> seed;
    std::optional<std::uint64_t> threads;
    std::optional<std::uint64_t> history;
    std::optional<std::string> host;
    bool paused = false;
    // For a recording.
    std::optional<std::string> export_to;
    std::vector<std::string> exported_agents;
};

Exit execute(const InspectCommand& command);

}  // namespace formic::cli
