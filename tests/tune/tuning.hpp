// A small scenario to tune, and reading what the command prints.
#pragma once

#include <nlohmann/json.hpp>

#include "tools/sandbox.hpp"

namespace formic::testing {

inline nlohmann::json last_json(const Outcome& outcome) {
    const std::vector<std::string> lines = lines_of(outcome.out);
    EXPECT_FALSE(lines.empty()) << outcome.err;
    return nlohmann::json::parse(lines.empty() ? "{}" : lines.back());
}

class Tuning : public Sandbox {
protected:
    void SetUp() override {
        Sandbox::SetUp();
        write("archer.yaml", archer);
        write("s.yaml", range);
    }

    [[nodiscard]] std::string contents(const std::string& file) const { return shell("cat " + file).out; }
    [[nodiscard]] bool exists(const std::string& file) const { return shell("test -e " + file).status == 0; }

    // The sample checkpoints are of these two texts.
    const std::string archer = R"(params:
  aim: {default: 1, min: 0, max: 10}
  arrows: {type: int, default: 1, min: 1, max: 5}
  reach: 2
vars: {miss: 0}
enter: miss = abs(aim - 7 + random(-0.1, 0.1)) + abs(arrows - 4)
)";
    const std::string range = R"(agents: [{name: team, behavior: archer.yaml, count: 3}]
tune:
  fitness: -avg(team, miss)
  generations: 12
  population: 10
  seeds: 2
)";
};

}  // namespace formic::testing
