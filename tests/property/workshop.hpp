// A game in which smiths and cooks claim benches. It uses the public API alone.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string_view>
#include <vector>

#include <formic/formic.hpp>

#include "property/dice.hpp"
#include "property/workshop_books.hpp"

namespace formic::property {

class Workshop {
public:
    struct Options {
        std::uint32_t threads = 1;
        std::size_t idlers = 0;  ///< Paused smiths in the first rows.
        bool saves = false;
        bool patches = false;
    };

    Workshop(std::uint64_t seed, const Options& options, WorkshopBooks::Tally& tally);

    /// Does some things to the world at random, and ticks it. These three throw if the books find a fault.
    void play_frame();
    /// Leaves all workers in peace with equal priorities, until each has had a turn.
    void let_everyone_work();
    /// Sends all workers home, after which every place must be free.
    void close();

    std::vector<std::uint64_t> hashes;  ///< After each tick.

private:
    /// Of the benches, the smiths and the cooks.
    using Versions = std::array<std::size_t, 3>;

    void open_world();
    void tick();
    void hire();
    void build_bench();
    void meddle_with(Agent worker);
    void meddle_with_benches();
    void roll_back();
    void save_and_load();
    void patch();
    void note_capacities();

    [[nodiscard]] Population& population_of(Agent agent) const { return *world_->find(agent); }
    void send(Agent worker, std::string_view event, std::initializer_list<NamedValue> fields = {}) const;
    Agent any_bench();

    Dice dice_;
    Options options_;
    WorkshopBooks::Tally& tally_;
    bool has_ranks_ = dice_.chance(0.4);
    Versions versions_{};
    WorkshopBooks books_;
    std::unique_ptr<World> world_;
};

}  // namespace formic::property
