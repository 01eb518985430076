// What World's calls for saving, reloading and recording take and give.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <formic/value.hpp>

namespace formic {

namespace runtime {
class Rollback;
}

/// A copy of a world's memory, for rolling that same world back. Reuse it, and it allocates only to grow.
class Snapshot {
public:
    /// In bytes.
    [[nodiscard]] std::size_t size() const { return bytes_.size(); }

private:
    friend class runtime::Rollback;
    std::vector<std::byte> bytes_;
    std::weak_ptr<const void> layout_;
};

/// What became of one part of a behaviour when its agents were moved to another version of it.
struct Change {
    enum class Part : std::uint8_t {
        Variable,
        State,
        Timer,
        Tree,
        Stack,
        Squad,
        Mail,
        Task,
        Fault,
        Behavior
    };
    enum class Fate : std::uint8_t { Kept, Added, Reset, Dropped };

    std::string behavior;
    Part part = Part::Variable;
    Fate fate = Fate::Kept;
    /// The name of a variable, an event or a task. The other parts go by the path of their state, which is
    /// empty for the root.
    std::string name;
    std::string detail;  ///< Such as "was 'velocity'" or "after 2s". Often empty.
    /// How many agents lost something by it. It is 0 for what all of them share.
    std::size_t agents = 0;
};

/// The outcome of a reload, or of loading a save.
struct Migration {
    /// Every variable and state of both versions, and those of the other parts that were not kept.
    std::vector<Change> changes;

    /// For each behaviour a line that counts what was kept, then a line for each other change.
    [[nodiscard]] std::string message() const;
};

struct LoadOptions {
    /// Whether to drop the agents of a behaviour that the world lacks, in place of refusing the save.
    bool drop_unknown_populations = false;
};

struct GroupOptions {
    /// Who the `outsiders` of `save_group` are now, in the same order. Give `none` for one that is gone.
    std::vector<Agent> outsiders{};
    /// Whether the agents get new random numbers, as spawned ones do, in place of going on with their own.
    bool reseed = false;
    bool drop_unknown_populations = false;  ///< As in `LoadOptions`.
};

/// The outcome of `load_group`.
struct LoadedGroup {
    /// The new handles, in the order in which `save_group` got the agents. One that was dropped is `none`.
    std::vector<Agent> agents;
    std::vector<Agent> before;  ///< The handles that they had then.
    Migration migration;
};

struct RecordOptions {
    /// The ticks from one full copy of the world to the next. A seek replays at most this many.
    std::uint32_t keyframe_interval = 600;
    /// The rows of each population whose values are kept for every tick, to name a difference exactly. Each
    /// costs as much as the ticks of some ten agents.
    std::uint32_t detailed_rows = 16;
    std::string note{};  ///< Anything that the game wants to find there again, such as the level's name.
};

}  // namespace formic
