#pragma once

#include <future>
#include <optional>

#include <gmock/gmock.h>

#include <formic/inspector.hpp>

#include "inspector/client.hpp"
#include "support/behaviors.hpp"

namespace formic::testing {

inline constexpr std::string_view walker_yaml = R"(behavior: walker
params: {pace: {default: 1, min: 0, max: 10}}
inputs: {goal: 100, friend: agent<walker>, mood: {type: symbol}}
vars: {position: vec2, hits: {type: int}}
globals: {wind: 0}
events: {hit: {damage: float}}
states:
  walk:
    update: position += vec2(pace, wind)
    transitions:
      - {when: position.x >= goal, to: rest}
      - {on: hit, do: hits += 1, push: stunned}
  rest:
  stunned:
    transitions:
      - {after: 3s, pop: true}
)";

inline std::string id_of(Agent agent) {
    return std::to_string(agent.row) + '.' + std::to_string(agent.generation);
}

/// The entry of a list that has this value under the key.
inline Json entry_of(const Json& list, const char* key, const Json& value) {
    for (const Json& entry : list) {
        if (entry.value(key, Json()) == value) return entry;
    }
    return Json::object();
}

inline Json value_in(const Json& list, const char* name) {
    return entry_of(list, "name", name).value("value", Json());
}

/// A game with the inspector attached and a page open. A tick is a second, and only `run` ticks.
struct Game {
    explicit Game(std::string_view yaml = walker_yaml, std::size_t count = 3,
                  const InspectorOptions& options = {})
        : population(*world.add(program(yaml))),
          agents(*population.create(count)),
          inspector(*Inspector::attach(world, options)),
          client(inspector->url()) {
        *world.start();
        page.emplace(client.port);
        page->write(client.request("GET", "/api/events"));
        EXPECT_THAT(page->read("\n\n"), ::testing::HasSubstr("data: {"));
    }

    /// Gives how many of the frames had a tick.
    int run(int frames) {
        int ticks = 0;
        for (; frames > 0; --frames) {
            if (!inspector->poll()) continue;
            static_cast<void>(world.tick(1));
            ++ticks;
        }
        static_cast<void>(inspector->poll());
        return ticks;
    }

    Answer exchange(const std::string& request) {
        std::future<Answer> answer = std::async(std::launch::async, [&] { return client.exchange(request); });
        while (answer.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) run(0);
        run(0);
        return answer.get();
    }
    Json get(const std::string& route) {
        return Json::parse(exchange(client.request("GET", "/api/" + route)).body);
    }
    /// Gives the error, or nothing.
    std::string order(const Json& command) {
        return Json::parse(exchange(client.command(command.dump())).body).value("error", "");
    }
    Json detail(Agent agent, const std::string& more = {}) {
        return get("frame?agent=" + id_of(agent) + more)["agent"];
    }
    Json history(Agent agent) {
        Json known = get("history?from=0&agent=" + id_of(agent));
        return known["partial"] == true ? history(agent) : known;
    }

    World world;
    Population& population;
    std::vector<Agent> agents;
    std::optional<Inspector> inspector;
    Client client;
    std::optional<Socket> page;
};

}  // namespace formic::testing
