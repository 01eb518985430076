#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "property/engine.hpp"
#include "property/reference/world.hpp"

namespace formic::property {

struct Evidence : reference::Coverage {
    std::size_t agent_ticks = 0;
    std::size_t most_occupied_leaves = 0;
    std::size_t rows_reused = 0;
    std::size_t finite_floats = 0;  ///< Among the vars, after each tick.
    std::size_t other_floats = 0;
};

/// Makes each call on several engines and on the reference, and throws a Difference if they disagree.
class Lockstep {
public:
    /// The reference follows the first rows, those where blocks meet and every `stride`th one. An agent that
    /// is followed must be given no handle to one that is not.
    Lockstep(std::uint64_t seed, std::span<const formats::LoadedBehavior> behaviors,
             std::span<const Setup> setups, std::span<const std::size_t> most_rows, std::size_t stride,
             Evidence& evidence);

    std::vector<Agent> create(std::size_t population, std::size_t count);
    Agent spawn(std::size_t population, std::span<const NamedValue> values);
    void despawn(std::size_t population, Agent agent);
    void start();
    void tick(double dt);

    void set(std::size_t population, Agent agent, const NamedValue& value);
    /// Takes a value for each row.
    void write_input(std::size_t population, std::string_view name, std::span<const Value> values);
    void set_param(std::size_t population, const NamedValue& value);
    void set_global(const NamedValue& value);

    [[nodiscard]] bool follows(Agent agent) const;
    [[nodiscard]] std::size_t rows(std::size_t population) const { return rows_[population]; }
    [[nodiscard]] Agent agent_at(std::size_t population, std::size_t row) const;

private:
    /// Gives the first engine's result, which the others must match.
    template <class Call>
    auto on_all_engines(Call call);
    void note_created(std::size_t population, Agent agent);
    void check(const Engine& engine) const;
    void gather_evidence();

    std::deque<Engine> engines_;
    std::vector<CallLog> logs_;
    reference::World reference_;
    std::vector<std::size_t> rows_;
    std::size_t stride_;
    Evidence& evidence_;
};

}  // namespace formic::property
