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

/// A message from the host.
struct Letter {
    std::string event;
    std::vector<NamedValue> fields;
    SendOptions options;
};

/// Makes each call on several engines and on the reference, and throws a Difference if they disagree.
class Lockstep {
public:
    /// The reference follows the first rows, those where blocks meet and every `stride`th one. An agent that
    /// is followed must be given no handle to one that is not, nor be sent anything by one.
    Lockstep(std::uint64_t seed, std::span<const formats::LoadedBehavior> behaviors,
             std::span<const Setup> setups, std::size_t stride, Evidence& evidence);

    void create(std::size_t population, std::size_t count);
    void spawn(std::size_t population, std::span<const NamedValue> values);
    void despawn(std::size_t population, Agent agent);
    void start();
    void tick(double dt);

    void set(std::size_t population, Agent agent, const NamedValue& value);
    /// Takes a value for each row.
    void write_input(std::size_t population, std::string_view name, std::span<const Value> values);
    void set_param(std::size_t population, const NamedValue& value);
    void set_global(const NamedValue& value);
    void set_paused(std::size_t population, Agent agent, bool paused);
    void set_tick_interval(std::size_t population, Agent agent, std::uint32_t interval);
    /// With no receiver, it is a broadcast.
    void send(std::size_t population, std::optional<Agent> receiver, const Letter& letter);
    void cancel(std::size_t population, Agent receiver, const std::string& event);
    void join(Agent member, Agent leader);
    void leave(Agent member);
    /// Despawns all agents, after which each task that was started must have had one end or one halt.
    void close_tasks();

    [[nodiscard]] bool follows(Agent agent) const;
    [[nodiscard]] std::size_t rows(std::size_t population) const;
    [[nodiscard]] const model::Behavior& behavior(std::size_t population) const;
    [[nodiscard]] Agent agent_at(std::size_t population, std::size_t row) const;

private:
    /// The reference must have made the call already, so that the logs can have room for all rows.
    template <class Call>
    void on_all_engines(Call call);
    void check(Engine& engine, const reference::Reports& reports);
    void gather_evidence();

    std::deque<Engine> engines_;
    std::vector<CallLog> logs_;
    reference::World reference_;
    std::uint64_t moves_ = 0;
    bool has_tasks_ = false;
    std::size_t stride_;
    Evidence& evidence_;
};

}  // namespace formic::property
