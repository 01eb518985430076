// One agent over time.
#pragma once

#include <map>

#include "inspector/lens.hpp"

namespace formic::inspector {

/// An agent right after a tick in which it was followed.
struct JournalEntry {
    struct Mark {
        const char* kind;
        std::string text;
    };

    static JournalEntry of(Lens& lens, Agent agent);

    Agent agent;
    std::uint64_t tick = 0;
    const PageChart* chart = nullptr;  ///< Null if it is not alive.
    std::vector<StateIndex> leaves;
    std::vector<double> values;  ///< For each of the chart's plots.
    std::vector<Mark> marks;
};

class Journal {
public:
    static constexpr std::size_t most_ticks = 100'000;

    /// It makes room by forgetting what lies furthest from this.
    void add(JournalEntry moment);
    /// The latest tick in the range that it lacks.
    [[nodiscard]] std::optional<std::uint64_t> last_gap(std::uint64_t from, std::uint64_t to) const;
    /// Gives a `History`.
    [[nodiscard]] Json describe(std::uint64_t from, std::uint64_t to, bool partial) const;

private:
    std::map<std::uint64_t, JournalEntry> moments_;  ///< By tick.
};

}  // namespace formic::inspector
