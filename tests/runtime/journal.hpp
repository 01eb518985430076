#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/behaviors.hpp"

namespace formic::testing {

/// One agent whose behaviour writes down what happens to it, with `note('word')`.
class Journal {
public:
    /// `body` is a behaviour without `behavior` and `host`.
    explicit Journal(std::string_view body)
        : population(
              *world.add(program("behavior: test\nhost: {note: {action: [symbol]}}\n" + std::string(body)))) {
        *population.bind("note", [this](Agent, Symbol word) {
            words_ += (words_.empty() ? "" : " ") + std::string(world.text(word));
        });
        agent = *population.spawn();
    }

    /// The words since the last call.
    std::string take() { return std::exchange(words_, {}); }
    /// The words of one more tick.
    std::string tick(double dt = 0.25) {
        words_.clear();
        *world.tick(dt);
        return take();
    }
    void set(std::string_view name, Value value) { *population.set(agent, name, value); }
    void send(std::string_view event, double delay = 0) {
        *population.send(agent, *population.event(event), {}, {.delay = delay});
    }
    /// The words of a tick of no length in which it gets these events.
    template <class... Events>
    std::string hear(const Events&... events) {
        (send(events), ...);
        return tick(0);
    }
    /// The words of several ticks, each ended by a comma.
    std::string ticks(int count, double dt = 0.25) {
        std::string all;
        for (int i = 0; i < count; ++i) all += tick(dt) + ",";
        return all;
    }

    World world;
    Population& population;
    Agent agent;

private:
    std::string words_;
};

/// Several agents of one behaviour, which are made but not started.
struct Troop {
    Troop(std::string_view yaml, std::size_t count, const WorldOptions& options = {})
        : world(options), population(*world.add(program(yaml))), agents(*population.create(count)) {}

    void tick(int count = 1, double dt = 0.25) {
        for (int i = 0; i < count; ++i) *world.tick(dt);
    }
    void set(std::size_t member, std::string_view name, Value value) {
        *population.set(agents[member], name, value);
    }
    void send(std::size_t member, std::string_view event, std::initializer_list<NamedValue> fields = {},
              const SendOptions& options = {}) {
        *population.send(agents[member], *population.event(event), fields, options);
    }
    /// A float of every row.
    [[nodiscard]] std::vector<float> values(std::string_view name) const {
        const std::span<float> column = population.column<float>(name)->span();
        return {column.begin(), column.end()};
    }
    [[nodiscard]] AgentStatus status(std::size_t member) const { return population.status(agents[member]); }
    [[nodiscard]] std::size_t count_in(std::string_view state) const {
        return population.count_in(*population.state(state));
    }
    [[nodiscard]] std::vector<std::string> log() const {
        std::vector<std::string> lines;
        for (const LogLine& line : world.logged()) lines.emplace_back(line.text);
        return lines;
    }

    World world;
    Population& population;
    std::vector<Agent> agents;
};

/// The message of a call that must fail; empty if it succeeded.
template <class Outcome>
std::string refusal(const Outcome& outcome) {
    return outcome ? std::string() : outcome.error().message();
}

}  // namespace formic::testing
