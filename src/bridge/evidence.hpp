// Runs witnesses as scenarios, to find one that really shows a difference.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "bridge/witnesses.hpp"

namespace formic::bridge {

struct Evidence {
    const Witness* witness = nullptr;
    std::string scenario;
    std::string note;  ///< What it shows.
};

/// It prefers what `formic test` can fail on to what only `formic run` prints.
std::optional<Evidence> find_evidence(const Flat& flat, std::span<const Witness> witnesses,
                                      const std::string& scenario_path);

}  // namespace formic::bridge
