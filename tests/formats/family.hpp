// A behaviour in `user.yaml`, with the files that it uses.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "support/behaviors.hpp"

namespace formic::testing {

using Family = std::vector<std::pair<std::string, std::string>>;

inline Result<Program> load_member(const std::string& text, const Family& files) {
    std::vector<SourceText> others;
    for (const auto& [name, contents] : files) others.push_back({name, contents});
    return load_text({"user.yaml", text}, others);
}

/// One agent, whose files write down what happens to it with `log`.
class Member {
public:
    Member(const std::string& text, const Family& files)
        : population(*world.add(*load_member(text, files))), agent(*population.spawn()) {}

    /// Gives the lines that are logged, with spaces between them. Those of the spawn come with the first.
    std::string tick() {
        *world.tick(1);
        std::string all;
        for (const LogLine& line : world.logged()) all.append(all.empty() ? "" : " ").append(line.text);
        return all;
    }
    std::string hear(std::string_view event) {
        *population.send(agent, *population.event(event));
        return tick();
    }
    [[nodiscard]] std::string states() const { return states_of(population, agent); }
    [[nodiscard]] Value get(std::string_view name) const { return *population.get(agent, name); }

    World world;
    Population& population;
    Agent agent;
};

struct WrongUser {
    std::string text;
    std::string place;    ///< `file:line:column`, or the start of that.
    std::string message;  ///< A part of it.
};

inline void expect_one_error_each(const Family& files, std::initializer_list<WrongUser> mistakes) {
    for (const WrongUser& mistake : mistakes) {
        SCOPED_TRACE(mistake.text);
        const Result<Program> result = load_member(mistake.text, files);
        EXPECT_FALSE(result);
        if (result) continue;
        EXPECT_EQ(result.error().diagnostics().size(), 1U) << result.error().message();
        EXPECT_THAT(result.error().message(), ::testing::StartsWith(mistake.place));
        EXPECT_THAT(result.error().message(), ::testing::HasSubstr(mistake.message));
    }
}

}  // namespace formic::testing
