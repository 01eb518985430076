#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "record/column_digest.hpp"
#include "record/row_ranges.hpp"
#include "record/world_digest.hpp"
#include "runtime/world/simulation.hpp"

namespace formic::runtime {

/// Takes the `WorldDigest` of a world tick after tick, for as long as that keeps its populations.
class WorldDigester {
public:
    struct Options {
        std::uint32_t detailed_rows = 0;
        /// With these versions of the populations' behaviours, states go by the names that they had there.
        std::span<const Program> earlier{};
        bool has_whole_columns = false;  ///< As in version 1 of recordings: XXH3 of all rows at once.
    };

    WorldDigester(const Simulation& simulation, const Options& options);

    /// It has no `hash`, and lasts until the next call.
    const WorldDigest& take();

private:
    using Trait = WorldDigest::Trait;

    void take_population(const AgentTable& table, std::vector<Trait>& traits);
    /// Calls `visit(trait, bytes)` with what these rows have of each trait but `Memory`.
    template <class Visit>
    void for_each_trait(const AgentTable& table, RowRange rows, std::vector<Trait>& traits,
                        const Visit& visit);
    // What these give lasts until the next call.
    std::string_view living_values(const void* values, std::size_t width, RowRange rows);
    std::string_view contents(const AgentTable& table, Slot variable, RowRange rows);
    const Word* state_symbols(const AgentTable& table, RowRange rows);

    const Simulation& simulation_;
    bool has_whole_columns_;
    ColumnDigest digest_of_;
    WorldDigest digest_;
    std::vector<std::vector<Word>> symbols_;  ///< By population and state: of its path, or 0 until it is met.

    std::vector<RowRange> pieces_;
    std::vector<std::uint32_t> dead_rows_;  ///< Of the rows at hand, counted from the first of those.
    std::vector<Word> words_;
    std::string bytes_;
};

}  // namespace formic::runtime
