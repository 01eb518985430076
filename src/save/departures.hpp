#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "runtime/world/simulation.hpp"
#include "save/saved_world.hpp"

namespace formic::runtime {

/// A state that an agent must exit, or a task or a node that it must halt, since a patch cannot keep it.
struct Departure {
    std::uint32_t row = 0;
    /// Sorts an agent's departures as leaving their states by a transition would.
    std::vector<std::uint32_t> order;
    const SavedTask* task = nullptr;  ///< Null for an `exit` or a `finally`.
    Cleanup cleanup{};
};

/// Runs the exits and halts, with the code of `runner`. What an exit raises comes to its agent as a message.
/// The world must be busy, and commit afterwards.
void depart(Simulation& simulation, PopulationRunner& runner, std::span<Departure> departures);

/// Runs the departures of a reload in the world as it still is, so that the earlier code's exits run.
class EarlierExits {
public:
    /// An agent's bookmark in the earlier version.
    struct Bookmark {
        std::size_t population;
        std::uint32_t row;
        const MemoryField* field;
    };

    explicit EarlierExits(Simulation& simulation) : simulation_(simulation) {}

    /// Takes those of each population, but for the exits that have run. Gives whether any code is left to
    /// run.
    bool take(std::vector<std::vector<Departure>> departures);
    [[nodiscard]] bool may_spawn() const;
    /// The world has then changed, and the reload must be prepared anew.
    void run();
    /// What the exits have despawned. That waits for the new version, or the same states would be exited
    /// again.
    [[nodiscard]] std::span<const Agent> despawned() const { return despawned_; }
    /// What the exits have `reset`. The reload halts nodes only afterwards, and must leave these empty.
    [[nodiscard]] std::span<const Bookmark> reset_bookmarks() const { return reset_; }

private:
    void depart_and_note_resets(std::size_t population);
    [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> key_of(std::size_t population,
                                                                 const Departure& departure) const;

    Simulation& simulation_;
    std::vector<std::vector<Departure>> departures_;
    std::set<std::pair<std::uint32_t, std::uint32_t>> done_;  ///< The handles of agents.
    std::vector<Agent> despawned_;
    std::vector<Bookmark> reset_;
};

}  // namespace formic::runtime
