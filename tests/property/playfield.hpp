#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <formic/collections.hpp>
#include <formic/population.hpp>

#include "model/behavior.hpp"

namespace formic::property {

/// A message from the host.
struct Letter {
    std::string event;
    std::vector<NamedValue> fields;
    SendOptions options;
};

/// What a Game plays on. A population goes by its place in `behavior_names`.
class Playfield {
public:
    virtual ~Playfield() = default;

    virtual std::vector<Agent> create(std::size_t population, std::size_t count) = 0;
    virtual void spawn(std::size_t population, std::span<const NamedValue> values,
                       const SpawnOptions& options) = 0;
    virtual void despawn(std::size_t population, Agent agent) = 0;
    virtual void start() = 0;
    virtual void tick(double dt) = 0;

    virtual void set(std::size_t population, Agent agent, const NamedValue& value) = 0;
    /// Takes a value for each row.
    virtual void write_input(std::size_t population, std::string_view name,
                             std::span<const Value> values) = 0;
    virtual void set_param(std::size_t population, const NamedValue& value) = 0;
    virtual void set_global(const NamedValue& value) = 0;
    virtual void set_items(std::size_t population, Agent agent, const std::string& name,
                           const Items& items) = 0;
    /// Through their columns, it appends to `iLi` and sets a key of `iMaf`.
    virtual void add_in_place(std::size_t population, Agent agent, Agent key, std::int32_t item) = 0;
    virtual void set_param_items(std::size_t population, const std::string& name, const Items& items) = 0;
    virtual void set_global_items(const std::string& name, const Items& items) = 0;
    virtual void set_user_value(std::size_t population, Agent agent, std::uint64_t value) = 0;
    virtual void set_paused(std::size_t population, Agent agent, bool paused) = 0;
    virtual void set_tick_interval(std::size_t population, Agent agent, std::uint32_t interval) = 0;
    /// With no receiver, it is a broadcast.
    virtual void send(std::size_t population, std::optional<Agent> receiver, const Letter& letter) = 0;
    virtual void cancel(std::size_t population, Agent receiver, const std::string& event) = 0;
    virtual void join(Agent member, Agent leader) = 0;
    virtual void leave(Agent member) = 0;

    /// Whether the game may hand out this agent's handle.
    [[nodiscard]] virtual bool follows(Agent agent) const = 0;
    [[nodiscard]] virtual std::size_t rows(std::size_t population) const = 0;
    [[nodiscard]] virtual const model::Behavior& behavior(std::size_t population) const = 0;
    [[nodiscard]] virtual Agent agent_at(std::size_t population, std::size_t row) const = 0;
};

}  // namespace formic::property
