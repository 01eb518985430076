#pragma once

#include <string_view>
#include <vector>

#include "support/behaviors.hpp"

namespace formic::testing {

/// Smiths who share anvils, four to one. They use each means of coordination, and their tasks return values.
struct Workshop {
    static constexpr std::string_view smith = R"yaml(
behavior: smith
resources: {anvil: 2}
inputs: {master: agent<smith>}
vars: {ore: int, made: int, rested: int, bells: int, orders: int, put_down: int}
events: {bell: , order: {count: int}, stun: }
host: {dig: {task: [], returns: int}}
states:
  work:
    defer: [order]
    on: {stun: dazed, done: tally}
    tree:
      memory: true
      sequence:
        - task: ore = dig()
        - fall_through: true
          best:
            - score: 1
              claim: [wait: 0.5s, do: made += ore]
              of: master.anvil
              patience: 0.25s
              finally: put_down += 1
            - {score: 0.5, do: rested += 1}
        - {wait_for: bell, do: bells += 1}
  dazed: {transitions: [{after: 0.25s, to: work}], defer: [order]}
  tally:
    on: {order: {do: orders += event.count}}
    transitions: [{after: 0.25s, to: work}]
)yaml";

    /// The smith in an even row is answered in its `update`, and the others through their tokens.
    struct Dig {
        static void start(Task<> task) {
            if (task.agent().row % 2 == 1) task.token().succeed(2);
        }
        static void update(Task<> task) { task.succeed(1); }
    };

    Workshop(const WorldOptions& options, std::size_t count)
        : world(options), smiths(*world.add(program(smith))) {
        *smiths.bind_task("dig", Dig{}, Threading::ThreadSafe);
        all = *smiths.create(count);
        for (const Agent agent : all) *smiths.set(agent, "master", all[std::size_t{agent.row} / 4 * 4]);
    }

    /// A round takes twelve ticks.
    void play(int ticks) {
        for (int i = 0; i < ticks; ++i) {
            const std::uint64_t beat = world.ticks() % 12;
            if (beat == 2) *smiths.broadcast(order, {{"count", 3}});
            if (beat == 3) *smiths.send(all[0], stun);
            if (beat == 9) *smiths.broadcast(bell);
            *world.tick(0.25);
        }
    }
    [[nodiscard]] std::int32_t total(std::string_view name) const {
        std::int32_t sum = 0;
        for (const Agent agent : all) sum += smiths.get(agent, name)->as<std::int32_t>().value_or(0);
        return sum;
    }

    World world;
    Population& smiths;
    EventId bell = *smiths.event("bell");
    EventId order = *smiths.event("order");
    EventId stun = *smiths.event("stun");
    std::vector<Agent> all;
};

}  // namespace formic::testing
