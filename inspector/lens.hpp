#pragma once

#include <optional>
#include <unordered_map>

#include "inspector/chart.hpp"
#include "runtime/simulation.hpp"

namespace formic::inspector {

/// A number, a bool or a vector. Anything else is null.
Json json_of_plain(const Value& value);

/// What one tick has shown of the agent that was followed in it.
struct Testimony {
    const Chart* chart = nullptr;
    std::vector<TransitionTest> tests;
    runtime::Sightings sightings;
};

/// Reads one world, live or replayed, and remembers what its latest ticks have shown.
class Lens {
public:
    Lens(World& world, Atlas& atlas, const Naming& naming) : world_(world), atlas_(atlas), naming_(naming) {}

    [[nodiscard]] World& world() const { return world_; }
    [[nodiscard]] runtime::Simulation& simulation() const { return runtime::Simulation::of(world_); }
    const Chart& chart_of(const runtime::Crowd& crowd) { return *tally_of(crowd).chart; }

    [[nodiscard]] std::string name_of(Agent agent) const;
    [[nodiscard]] Json refer_to(Agent agent) const;
    [[nodiscard]] Json show(std::string_view name, const Value& value) const;
    [[nodiscard]] std::string spell(const Value& value) const;

    /// Call it right after a tick, with no reload since.
    void take_testimony();
    /// Null unless the agent was followed in the latest tick.
    const Testimony* testimony_of(Agent agent);

    /// Counts the trace of the latest tick, which took `dt` seconds.
    void count_transitions(double dt);
    void forget_transitions();
    /// By arrow, per second.
    std::vector<float> rates_of(const runtime::Crowd& crowd);

private:
    struct Tally {
        std::optional<Program> program;
        const Chart* chart = nullptr;
        std::unordered_map<const char*, std::uint32_t>
            by_cause;              ///< A trace names a transition only by that.
        std::vector<float> taken;  ///< By arrow. It fades, as `seconds` does.
        float seconds = 0;
    };

    Tally& tally_of(const runtime::Crowd& crowd);

    World& world_;
    Atlas& atlas_;
    const Naming& naming_;
    std::vector<Tally> tallies_;  ///< By population.
    double counted_at_ = 0;
    Testimony testimony_;
};

}  // namespace formic::inspector
