#pragma once

#include <optional>
#include <string>

#include "runtime/journal.hpp"

namespace formic::testing {

/// One agent with the task `search`, which ends by its token or as `answer` tells. Its var `ends` counts how
/// often its tree has ended, and `wins` how often with success.
struct Searcher {
    struct Search {
        void start(Task<> task) const {
            ++searcher->starts;
            load(task);
            update(task);
        }
        void update(Task<> task) const {
            if (searcher->answer) task.succeed(*std::exchange(searcher->answer, std::nullopt));
        }
        void load(Task<> task) const { searcher->token = task.token(); }

        Searcher* searcher;
    };

    /// `returns` may be empty. `vars` and `tree` are the insides of YAML's braces.
    static std::string text(const std::string& returns, const std::string& vars,
                            const std::string& tree = "task: found = search()",
                            const std::string& more = "") {
        return "behavior: searcher\nenums: {mood: [calm, angry]}\nevents: {quit: }\n"
               "host: {search: {task: []" +
               (returns.empty() ? "" : ", returns: " + returns) +
               "}}\n"
               "vars: {ends: int, wins: int, " +
               vars +
               "}\n"
               "states:\n  busy:\n    tree: {" +
               tree +
               "}\n"
               "    on: {done: {do: ends += 1; wins += 1, to: away}, failed: {do: ends += 1, to: away}, "
               "quit: away}\n"
               "  away:\n" +
               more;
    }

    explicit Searcher(const std::string& yaml) : population(*world.add(program(yaml))) {
        *population.bind_task("search", Search{this});
        agent = *population.spawn();
    }

    void tick() { *world.tick(0.25); }
    [[nodiscard]] Value get(std::string_view name) const { return *population.get(agent, name); }

    World world;
    Population& population;
    Agent agent;
    std::optional<Value> answer;  ///< For the next `start` or `update`.
    TaskToken token;
    int starts = 0;
};

}  // namespace formic::testing
