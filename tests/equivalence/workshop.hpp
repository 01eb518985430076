// A folder with an old and a new behaviour.
#pragma once

#include <array>
#include <cmath>
#include <cstdlib>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <formic/formic.hpp>

#include "support/temporary_folder.hpp"
#include "tools/equivalence/equivalence.hpp"

namespace formic::testing {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using Verdict = equivalence::PairComparison::Verdict;

/// What most of the tests' behaviours declare.
inline const std::string declarations = R"(behavior: probe
inputs: {x: 0, y: 0, armed: false}
vars: {m: 0, n: 0}
events: {a: , b: , c: }
)";

inline std::string replaced(std::string text, std::string_view part, std::string_view by) {
    const std::size_t place = text.find(part);
    EXPECT_NE(place, std::string::npos) << part;
    return place == std::string::npos ? text : text.replace(place, part.size(), by);
}

/// All that can be seen of an agent in a real world that gets random inputs and messages.
inline std::string random_run(const std::string& path, std::uint32_t seed,
                              std::span<const std::string> events) {
    const Program program = *load(path);
    World world;
    Population& population = *world.add(program);
    const Agent agent = population.create(1)->front();
    std::mt19937 dice(seed);
    std::string seen;
    for (int tick = 0; tick < 40; ++tick) {
        // A behaviour need not have all of these.
        constexpr std::array<float, 6> values{0, 3, 5, 7, 12, NAN};
        population.set(agent, "x", values[dice() % values.size()]);
        population.set(agent, "y", values[dice() % values.size()]);
        population.set(agent, "armed", dice() % 2 == 0);
        for (std::uint32_t count = tick > 0 ? dice() % 4 : 0; count > 0; --count)
            population.send(agent, *population.event(events[dice() % events.size()]));
        tick > 0 ? world.tick(0.1) : world.start();
        for (const LogLine& line : world.logged()) seen += std::string(line.text) + " ";
        for (const Emission& emission : world.emitted()) seen += std::string(emission.event) + " ";
        for (const char* name : {"m", "n"}) {
            if (const auto value = population.get(agent, name))
                seen += std::to_string(value->bits()[0]) + " ";
        }
        seen += std::to_string(static_cast<int>(population.status(agent))) + "\n";
    }
    return seen;
}

class Workshop : public ::testing::Test {
protected:
    equivalence::PairComparison compare(const std::string& old_text, const std::string& new_text) const {
        overwrite(old_path, old_text);
        overwrite(new_path, new_text);
        return *equivalence::compare(old_path, new_path, folder / "difference.yaml");
    }

    /// Of two bodies under `declarations`.
    Verdict verdict(const std::string& old_body, const std::string& new_body) const {
        return compare(declarations + old_body, declarations + new_body).verdict;
    }

    Result<std::vector<automata::Automaton>> flatten(const std::string& text,
                                                     const equivalence::FlatBudget& budget = {}) const {
        overwrite(old_path, text);
        return equivalence::flatten({&old_path, 1}, budget);
    }

    int formic(const std::string& command, const std::string& scenario) const {
        overwrite(folder / "difference.yaml", scenario);
        return formic(command + " difference.yaml");
    }
    /// Gives the exit status of the command. Its output is in `printed()`.
    int formic(const std::string& arguments) const {
        const std::string line =
            "cd " + folder / "" + " && " FORMIC_COMMAND " " + arguments + " >printed 2>&1";
        return WEXITSTATUS(std::system(line.c_str()));
    }
    [[nodiscard]] std::string printed() const { return contents_of(folder / "printed"); }

    void expect_to_run_alike(std::uint32_t runs,
                             const std::vector<std::string>& events = {"a", "b", "c"}) const {
        for (std::uint32_t seed = 0; seed < runs; ++seed) {
            ASSERT_EQ(random_run(old_path, seed, events), random_run(new_path, seed, events))
                << contents_of(old_path) << "\n"
                << contents_of(new_path);
        }
    }

    TemporaryFolder folder;
    std::string old_path = folder / "old.yaml";
    std::string new_path = folder / "new.yaml";
};

}  // namespace formic::testing
