#pragma once

#include <cstdint>

#include "save/saved_world.hpp"

namespace formic::runtime {

/// What agents have emitted and logged in a stretch of a recording.
struct Output {
    std::uint64_t digest = 0;  ///< Of all of it; 0 if there is nothing.
    SavedReports detailed;     ///< That of the agents in the first rows.
    void fields(auto& io) { io(digest, detailed); }

    static Output of(SavedReports all, std::uint32_t detailed_rows);
};

}  // namespace formic::runtime
