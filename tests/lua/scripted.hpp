#pragma once

#include <gmock/gmock.h>

#include "support/behaviors.hpp"

namespace formic::testing {

inline Program lua_program(std::string_view lua, std::span<const SourceText> others = {}) {
    return *load_text({"test.lua", lua}, others);
}

inline std::string lua_error(std::string_view lua) {
    const auto result = load_text({"test.lua", lua});
    return result ? std::string() : result.error().message();
}

/// A world with one agent of a Lua behaviour.
struct Scripted {
    explicit Scripted(std::string_view lua)
        : population(*world.add(lua_program(lua))), agent(*population.spawn()) {}

    /// Gives the message of any fault.
    std::string tick(int count = 1) {
        for (int i = 0; i < count; ++i) {
            if (const Status ticked = world.tick(1.0 / 64); !ticked) return ticked.error().message();
        }
        return {};
    }
    void send(std::string_view event) { *population.send(agent, *population.event(event)); }
    template <class T = float>
    [[nodiscard]] T get(std::string_view name) const {
        return population.get(agent, name)->as<T>().value();
    }
    [[nodiscard]] std::string states() const { return states_of(population, agent); }
    [[nodiscard]] std::string log() const {
        std::string lines;
        for (const LogLine& line : world.logged()) (lines += lines.empty() ? "" : ", ") += line.text;
        return lines;
    }

    World world;
    Population& population;
    Agent agent;
};

}  // namespace formic::testing
