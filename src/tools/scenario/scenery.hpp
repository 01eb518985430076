// What stand-ins know of space: where agents are, how they move, and what they can see.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/world/simulation.hpp"
#include "tools/scenario/scenario.hpp"

namespace formic::scenario {

/// Remembers where agents were when the tick began, so that the order of their turns does not matter.
class Scenery final : public runtime::Observer {
public:
    /// The world's own, which it gets at the first call.
    static Scenery& of(const Population& population);
    explicit Scenery(runtime::Simulation& world) : world_(world) {}

    void tick_begins(double dt) override;

    /// Of the agent that calls a host function.
    [[nodiscard]] runtime::AgentTable& table_of(Agent caller) const {
        return *world_.agents().table_of(caller);
    }
    /// Where the caller is now. Empty if it has no position.
    [[nodiscard]] std::optional<Value> own_position(Agent caller) const;
    /// A vector is its own place. Empty for an agent that is dead or has no position.
    [[nodiscard]] std::optional<Value> place_of(const Value& point_or_agent) const;
    [[nodiscard]] std::string text_of(const Value& value) const;

private:
    runtime::Simulation& world_;
    std::vector<std::vector<std::byte>> positions_;  // By population.
};

struct Stride {
    Value position;
    std::optional<Value> direction;  ///< There is none for one that stood at its goal.
    bool has_arrived = false;
};

/// Goes `length` toward the goal, unless that is within `reach` already. Both vectors have one type.
Stride stride(const Value& from, const Value& goal, float length, float reach);

/// Whether the line between two vectors touches none of the walls.
bool is_in_sight(const Value& from, const Value& to, std::span<const Wall> walls);

}  // namespace formic::scenario
