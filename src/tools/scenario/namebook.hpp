// What a scenario calls its agents. It goes by behaviour and row, so it holds in a loaded or replayed world
// too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <formic/collections.hpp>
#include <formic/world.hpp>

#include "tools/scenario/report.hpp"

namespace formic::scenario {

/// The handle as it is now. A `load` can give the population another number, which its handles hold.
Agent renumbered(Agent agent, const Population& population);

class Namebook {
public:
    /// The first agents to have had these rows.
    struct Entry {
        std::string name;  ///< May be empty.
        std::string behavior;
        std::uint32_t first_row = 0;
        std::uint32_t count = 0;
        bool is_group = false;
    };
    struct Place {
        std::size_t entry;
        std::size_t member;
    };

    /// The agents that have been streamed out and in, which gives them new handles. Any other handle is its
    /// own first and latest.
    class Moves {
    public:
        void add(Agent before, Agent after);
        [[nodiscard]] Agent first(Agent agent) const { return look_up(firsts_, agent); }
        [[nodiscard]] Agent latest(Agent agent) const { return look_up(latests_, first(agent)); }

    private:
        using ByHandle = std::map<std::pair<std::uint32_t, std::uint32_t>, Agent>;

        static Agent look_up(const ByHandle& map, Agent key);

        ByHandle firsts_;
        ByHandle latests_;  // By the first.
    };

    /// For `RecordOptions::note`.
    [[nodiscard]] std::string to_note() const;
    /// A game's own note gives an empty book.
    static Namebook from_note(const std::string& note);

    void add(Entry entry);
    [[nodiscard]] Moves& moves() { return moves_; }
    [[nodiscard]] const Moves& moves() const { return moves_; }

    /// `population` is that of the entry.
    [[nodiscard]] Agent handle(const Population& population, Place place) const;
    [[nodiscard]] std::optional<Place> place_of(World& world, Agent agent) const;
    /// `g`, `ants.3`, or for an agent with no name its behaviour and row: `ant#3`.
    [[nodiscard]] std::string name_of(World& world, Agent agent) const;
    [[nodiscard]] std::string name_of(std::string_view behavior, Agent agent) const;
    [[nodiscard]] Shown show(World& world, const Value& value) const;
    /// `type` is `List` or `Map`.
    [[nodiscard]] Shown show(World& world, const Items& items, Type type) const;
    /// Takes what `name_of` gives, or a bare row if there is one population. The agent may be dead.
    Result<Agent> find(World& world, std::string_view name) const;

private:
    [[nodiscard]] std::optional<Place> place_of(std::string_view behavior, Agent agent) const;
    Result<Agent> find_member(World& world, std::size_t entry, std::string_view name) const;
    [[nodiscard]] Error unknown(World& world, std::string_view name) const;

    std::vector<Entry> entries_;
    Moves moves_;
    /// For each behaviour.
    std::map<std::string, std::map<std::uint32_t, std::size_t>, std::less<>> entries_by_last_row_;
};

}  // namespace formic::scenario
