#pragma once

#include <functional>
#include <string>
#include <vector>

#include "inspector/session.hpp"

namespace formic::inspector {

inline constexpr std::size_t most_exported_agents = 50;

using Progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

/// The page with a session's recording in it. Without `agents` it picks a few: those that have faulted, and
/// some of each behaviour.
Result<std::string> export_page(Session& session, std::vector<Agent> agents, const Progress& progress);

}  // namespace formic::inspector
