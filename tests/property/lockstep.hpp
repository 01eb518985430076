#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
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
    std::size_t tasks_open_at_the_end = 0;  ///< Before the agents were despawned.
    std::size_t stopped_agent_ticks = 0;
    std::size_t finite_floats = 0;  ///< Among the vars, after each tick.
    std::size_t other_floats = 0;
};

/// Makes each call on several engines and on the reference, and throws a Difference if they disagree.
class Lockstep final : public Playfield {
public:
    /// The reference follows the first rows, those where blocks meet and every `stride`th one. An agent that
    /// is followed must be given no handle to one that is not, nor be sent anything by one.
    Lockstep(std::uint64_t seed, std::span<const LoadedBehavior> behaviors, std::span<const Setup> setups,
             std::size_t stride, Evidence& evidence);

    std::vector<Agent> create(std::size_t population, std::size_t count) override;
    void spawn(std::size_t population, std::span<const NamedValue> values,
               const SpawnOptions& options) override;
    void despawn(std::size_t population, Agent agent) override;
    void start() override;
    void tick(double dt) override;

    void set(std::size_t population, Agent agent, const NamedValue& value) override;
    void write_input(std::size_t population, std::string_view name, std::span<const Value> values) override;
    void set_param(std::size_t population, const NamedValue& value) override;
    void set_global(const NamedValue& value) override;
    void set_items(std::size_t population, Agent agent, const std::string& name, const Items& items) override;
    void add_in_place(std::size_t population, Agent agent, Agent key, std::int32_t item) override;
    void set_param_items(std::size_t population, const std::string& name, const Items& items) override;
    void set_global_items(const std::string& name, const Items& items) override;
    void set_user_value(std::size_t population, Agent agent, std::uint64_t value) override;
    void set_paused(std::size_t population, Agent agent, bool paused) override;
    void set_tick_interval(std::size_t population, Agent agent, std::uint32_t interval) override;
    void send(std::size_t population, std::optional<Agent> receiver, const Letter& letter) override;
    void cancel(std::size_t population, Agent receiver, const std::string& event) override;
    void join(Agent member, Agent leader) override;
    void leave(Agent member) override;
    /// Despawns all agents, after which each task that was started must have had one end or one halt.
    void close_tasks();

    [[nodiscard]] bool follows(Agent agent) const override;
    [[nodiscard]] std::size_t rows(std::size_t population) const override;
    [[nodiscard]] const model::Behavior& behavior(std::size_t population) const override;
    [[nodiscard]] Agent agent_at(std::size_t population, std::size_t row) const override;

private:
    /// The reference must have made the call already, so that the logs can have room for all rows.
    template <class Call>
    void on_all_engines(Call call);
    void check(Engine& engine, const reference::Reports& reports);
    void gather_evidence();

    std::deque<Engine> engines_;
    std::vector<CallLog> logs_;
    reference::World reference_;
    bool has_tasks_ = false;
    std::size_t stride_;
    Evidence& evidence_;
};

}  // namespace formic::property
