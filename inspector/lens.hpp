#pragma once

#include <optional>

#include "inspector/chart.hpp"
#include "inspector/values.hpp"
#include "record/explainer.hpp"
#include "runtime/world/internals.hpp"

namespace formic::inspector {

/// What one tick has shown of the agent that was followed in it.
struct Testimony {
    const PageChart& chart;
    std::span<const TransitionTest> tests;
    const runtime::Observations& observations;
};

/// Reads one world, live or replayed, and remembers what its latest ticks have shown.
class Lens {
public:
    Lens(World& world, Atlas& atlas, const Naming& naming) : world_(world), atlas_(atlas), naming_(naming) {}

    [[nodiscard]] World& world() const { return world_; }
    [[nodiscard]] runtime::Simulation& simulation() const { return runtime::simulation_of(world_); }
    [[nodiscard]] runtime::Explainer& explainer() const { return runtime::Explainer::of(simulation()); }
    const PageChart& chart_of(const runtime::AgentTable& table) { return *tally_of(table).chart; }

    [[nodiscard]] std::string name_of(Agent agent) const;
    [[nodiscard]] Json refer_to(Agent agent) const;
    [[nodiscard]] Json show(std::string_view name, const Value& value) const;
    /// The same for a variable of any type: that of the agent in a row, or else the one that all share.
    [[nodiscard]] Json show(const runtime::AgentTable& table, std::uint32_t variable,
                            std::optional<std::uint32_t> row) const;
    /// The indexes in a list or a map, but for those of keys that are dead agents.
    [[nodiscard]] std::vector<std::uint32_t> current_indexes(const Collection& collection) const;
    [[nodiscard]] std::string spell(const Value& value) const;

    /// Call it right after a tick, with no reload since.
    void take_testimony();
    /// Call it after that, if the world's lists may be emptied before the next tick.
    void keep_testimony();
    void forget_testimony() { explained_ = nullptr; }
    /// Empty unless the agent was followed in the latest tick.
    std::optional<Testimony> testimony_of(Agent agent);

    /// Has the runtime count transitions from now on. Call it again between ticks, to take the counts in.
    void count_transitions();
    void stop_counting();
    /// By arrow, per second.
    std::vector<float> rates_of(const runtime::AgentTable& table);

private:
    struct Tally {
        std::optional<Program> program;
        const PageChart* chart = nullptr;
        std::optional<double> counted_at;
        std::vector<float> taken;  ///< By route. It fades, as `seconds` does.
        float seconds = 0;
    };

    [[nodiscard]] Json describe(const Value& value) const;
    Tally& tally_of(const runtime::AgentTable& table);
    const Tally& take_counts(const runtime::AgentTable& table, double least_seconds);

    World& world_;
    Atlas& atlas_;
    const Naming& naming_;
    std::vector<Tally> tallies_;  ///< By population.
    const PageChart* explained_ = nullptr;
    std::optional<std::vector<TransitionTest>> kept_tests_;
};

}  // namespace formic::inspector
