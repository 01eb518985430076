// Helpers for tests that load a behaviour from text.
#pragma once

#include <string>
#include <string_view>

#include <formic/formic.hpp>

namespace formic::testing {

/// Aborts, with the message, if the text does not load.
inline Program program(std::string_view yaml) {
    return *load_text({"test.yaml", yaml});
}

/// The message for a text that must not load; empty if it does.
inline std::string load_error(std::string_view yaml) {
    const auto result = load_text({"test.yaml", yaml});
    return result ? std::string() : result.error().message();
}

/// The paths of the innermost active states, separated by spaces.
inline std::string states_of(const Population& population, Agent agent) {
    std::string paths;
    for (const StateId state : population.active_states(agent)) {
        paths += (paths.empty() ? "" : " ") + population.path(state);
    }
    return paths;
}

/// A world with one agent.
struct Solo {
    explicit Solo(std::string_view yaml)
        : population(*world.add(program(yaml))), agent(population.create(1)->front()) {
        // With host functions, the agent waits for the first tick, so that the test can bind them.
        static_cast<void>(world.start());
    }

    void tick(int count = 1, double dt = 1.0 / 64) {
        for (int i = 0; i < count; ++i) *world.tick(dt);
    }
    void set(std::string_view name, Value value) { *population.set(agent, name, value); }
    template <class T = float>
    [[nodiscard]] T get(std::string_view name) const {
        return population.get(agent, name)->as<T>().value();
    }
    [[nodiscard]] std::string states() const { return states_of(population, agent); }

    World world;
    Population& population;
    Agent agent;
};

}  // namespace formic::testing
