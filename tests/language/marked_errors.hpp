// Texts that mark with `@` each place where an error is expected.
#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <formic/load.hpp>

namespace formic::testing {

struct Case {
    std::string text;
    std::string message;
};

// Removes the marks, and gives their `line:column`.
inline std::vector<std::string> take_marks(std::string& text) {
    std::vector<std::string> places;
    int line = 1;
    int column = 1;
    for (const char c : text) {
        if (c == '@') places.push_back(std::to_string(line) + ":" + std::to_string(column));
        if (c != '@' && (c & 0xC0) != 0x80) ++column;
        if (c == '\n') ++line, column = 1;
    }
    std::erase(text, '@');
    return places;
}

// The text has an error at each mark and nowhere else.
inline void expect_errors(std::string text, const std::string& message) {
    const std::vector<std::string> marks = take_marks(text);
    const SourceText wolf{"wolf.yaml", "behavior: wolf\nvars: {hunger: 0}\nevents: {howl: {pitch: int}}\n"};
    const auto result = load_text({"test.yaml", text}, {&wolf, 1});
    const std::string report = result ? "" : result.error().message();
    std::vector<std::string> places;
    for (const Diagnostic& found : result ? std::span<const Diagnostic>() : result.error().diagnostics()) {
        places.push_back(std::to_string(found.line) + ":" + std::to_string(found.column));
    }
    EXPECT_EQ(places, marks) << message << "\n" << report;
    EXPECT_THAT(report, ::testing::HasSubstr(message));
}

inline void expect_in_file(const std::vector<Case>& cases) {
    for (const auto& [text, message] : cases) expect_errors("behavior: test\n" + text + "\n", message);
}

}  // namespace formic::testing
