#pragma once

#include <atomic>
#include <bit>
#include <chrono>

#include "inspector/breakpoints.hpp"
#include "inspector/errands.hpp"
#include "inspector/session.hpp"

namespace formic::inspector {

/// The side of a session that is on the game's thread. Its destructor does not touch the world.
class Live {
public:
    Live(Session& session, World& world, std::uint64_t history_megabytes);

    /// Call it right after a tick, if the world's lists may be emptied before the next `poll`.
    void keep_tick();
    /// Serves the pages, and gives whether the next tick may run.
    bool poll();
    /// Leaves the world as it found it.
    void detach();

    /// For the command, which sets the pace itself, and stays paused while no page is open.
    void keep_pace(bool paused);
    [[nodiscard]] double speed() const { return standing_.speed.value_or(1); }

    // These are for the server's threads.
    void look(const std::function<void(Lens&)>& work);
    void command(const Json& order);
    /// Gives whether it was following another.
    bool follow(Agent agent) {
        const auto bits = std::bit_cast<std::uint64_t>(agent);
        return wanted_.exchange(bits) != bits;
    }
    /// Of the followed agents, since the last call.
    std::deque<JournalEntry> take_moments();

private:
    using Clock = std::chrono::steady_clock;

    void observe();
    void observe_tick(bool same_layout);
    void note_faults();
    void serve_looks(Clock::time_point now);
    void obey(const Json& order);
    void set_paused(bool paused);
    void list_breakpoints();
    void publish();

    Session& session_;
    Lens lens_;
    Archivist archivist_;
    Breakpoints breakpoints_;
    Errands errands_;
    Standing standing_;
    std::shared_ptr<const void> layout_;

    bool watched_ = false;
    bool was_terse_ = false;   ///< In the latest tick.
    std::uint64_t steps_ = 0;  ///< The ticks that may yet run although it is paused.
    Clock::time_point next_look_;
    Clock::time_point last_tick_;

    std::atomic<std::uint64_t> wanted_ = 0;  // An atomic `Agent` would need libatomic.
    Agent followed_;
    std::mutex moments_mutex_;
    std::deque<JournalEntry> moments_;
};

/// Carries out a command that changes the world itself. False if it is of another kind.
bool change_world(Lens& lens, const Json& order);
/// The order's `agent`, which must be alive and of its `behavior` if it names one, or else `none`.
Agent agent_in(Lens& lens, const Json& order);

}  // namespace formic::inspector
