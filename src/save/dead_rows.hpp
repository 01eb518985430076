// A file has values only for living agents. This lists the other rows, and puts them back between those.
#pragma once

#include <cstdint>
#include <vector>

#include <formic/result.hpp>

namespace formic::runtime {

class AgentTable;
struct SavedWorld;

/// Those of one population that has any.
struct SavedDeadRows {
    /// As `FreeRows::Run`.
    struct Run {
        std::int32_t step = 0;  ///< To its first row, from the last of the run before it or from 0.
        std::uint16_t count = 0;
        bool descends = false;
        std::uint32_t generation = 0;
        void fields(auto& io) { io(step, count, descends, generation); }
    };

    std::uint32_t population = 0;
    std::uint32_t rows = 0;  ///< Living and dead.
    std::vector<Run> free{};
    std::vector<std::uint32_t> retired{};
    void fields(auto& io) { io(population, rows, free, retired); }

    static SavedDeadRows of(const AgentTable& table);
};

/// Fails if `restore_dead_rows` would refuse the world for its size.
Status check_room_for_dead_rows(const SavedWorld& world);
/// Gives each population all its rows, and empties `dead_rows`. False if those make no sense.
[[nodiscard]] bool restore_dead_rows(SavedWorld& world);

}  // namespace formic::runtime
