// What can be known of claims from outside: who asks, who works, and what `free` says. An agent that is
// paused or between its turns may have been granted a place without showing it, and the checks allow for
// that.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>

#include <formic/value.hpp>

namespace formic::property {

/// A copy goes with a snapshot or a save.
class WorkshopBooks {
public:
    using Tally = std::map<std::string_view, std::size_t>;
    using Tick = std::uint64_t;
    enum class Doing : std::uint8_t { Nothing, Waiting, Working };

    struct Worker {
        /// From now on it may have lost time, or a place that it was granted unseen.
        void disturb() {
            steady_since.reset();
            is_overtaken = false;
        }

        Doing doing = Doing::Nothing;
        Agent bench;
        float rank = 0;
        bool is_faulted = false;
        std::optional<Tick> first_asked;   ///< For the place that it has not yet been seen to get.
        std::optional<Tick> steady_since;  ///< It has waited without a break since then.
        bool is_overtaken = false;         ///< Unless it has been granted a place unseen.
        Tick asked_in = 0;
        Tick worked_in = 0;
    };
    struct Bench {
        std::int32_t capacity = 0;
        std::int32_t free = 0;  ///< As the bench read it in the latest tick.
        Tick lowered_after = 0;
    };
    struct ByHandle {
        bool operator()(Agent a, Agent b) const {
            return std::tie(a.generation, a.row) < std::tie(b.generation, b.row);
        }
    };
    using Workers = std::map<Agent, Worker, ByHandle>;

    // What the workers tell. Different ones may do so on different threads.
    void asks(Agent agent, Agent bench, float rank);
    void works(Agent agent, Agent bench);
    void stops(Agent agent);
    void ends(Agent agent);

    void set_capacity(Agent bench, std::int32_t capacity);
    void begin_tick();
    /// Throws if the tick has broken a rule.
    void end_tick(Tally& tally);

    Workers workers;
    std::map<Agent, Bench, ByHandle> benches;
    Tick tick = 0;

private:
    void check_places(Agent handle, const Bench& bench, Tally& tally) const;
    void note_overtaken(const Worker& granted, Tally& tally);

    Workers before_;  ///< As the tick began.
};

}  // namespace formic::property
