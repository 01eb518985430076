// Tables of texts that must be refused, each with exactly one error.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include <gmock/gmock.h>

#include "support/behaviors.hpp"

namespace formic::testing {

struct Refusal {
    std::string text;
    std::string place;    ///< `line:column`
    std::string message;  ///< A part of it.
};

inline std::string place_of(const Diagnostic& diagnostic) {
    return std::to_string(diagnostic.line) + ":" + std::to_string(diagnostic.column);
}

inline void expect_refused(std::initializer_list<Refusal> refusals, std::string_view file = "test.yaml") {
    for (const Refusal& refusal : refusals) {
        SCOPED_TRACE(refusal.text.substr(0, 200));
        const auto result = load_text({file, refusal.text});
        EXPECT_FALSE(result);
        if (result) continue;
        const auto diagnostics = result.error().diagnostics();
        EXPECT_EQ(diagnostics.size(), 1U) << result.error().message();
        EXPECT_EQ(place_of(diagnostics[0]), refusal.place) << result.error().message();
        EXPECT_THAT(diagnostics[0].text, ::testing::HasSubstr(refusal.message));
    }
}

}  // namespace formic::testing
