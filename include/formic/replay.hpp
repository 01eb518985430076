#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <formic/format.hpp>
#include <formic/world.hpp>

namespace formic {

namespace replay {
class Player;
}

/// Where a replay first parts from its recording.
struct Difference {
    std::uint64_t tick = 0;
    std::string behavior;  ///< Empty if it lies in no population, as with mail that is on its way.
    Agent agent;           ///< `none` if no agent can be named.
    std::string variable;  ///< Empty if it is not in a variable.
    std::string text;      ///< All of this in words, with both values.
};

/// Runs a recording again, without the game.
class Replay {
public:
    /// Starts at the recording's beginning. `replacements` run in place of the recorded behaviours of the
    /// same names, which shows where an edit first changes the outcome. `formats` read the recorded sources.
    static Result<Replay> open(std::string_view path, std::span<const Program> replacements = {},
                               Formats formats = linked_formats());

    Replay(Replay&& other) noexcept;
    Replay& operator=(Replay&& other) noexcept;
    ~Replay();

    /// For reading, tracing and explaining. Look its populations up anew after each `step` and `seek`.
    [[nodiscard]] World& world();

    /// The lowest and the highest value of `World::ticks` in the recording.
    [[nodiscard]] std::uint64_t first_tick() const;
    [[nodiscard]] std::uint64_t last_tick() const;
    /// Whether it ends without the recorder having been stopped, as after a crash.
    [[nodiscard]] bool cut_short() const;
    /// Whether its release may have computed other results. Unless there are replacements, a difference then
    /// fails one `step` and no `seek`, and the replay goes on, by the recorded variables and keyframes.
    [[nodiscard]] bool from_earlier_release() const;
    [[nodiscard]] const std::string& note() const;

    [[nodiscard]] bool finished() const;
    /// Replays the next tick and compares it. Fails on a `difference` or a damaged file, but not on a fault.
    Status step();
    /// Leaves the world as it was right after that tick, which it runs, so that traces and explanations are
    /// that tick's. Of a tick that a rollback repeated, it takes the last run.
    Status seek(std::uint64_t tick);
    /// The first that `step` or `seek` has met. A `seek` forgets it, and goes on from there.
    [[nodiscard]] const std::optional<Difference>& difference() const;

private:
    friend class replay::Player;
    explicit Replay(std::unique_ptr<replay::Player> player);
    std::unique_ptr<replay::Player> player_;
};

}  // namespace formic
