// Checks behaviours from text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include "support/behaviors.hpp"
#include "tools/analysis/check.hpp"

namespace formic::testing {

using analysis::Finding;
using analysis::FindingKind;

inline std::vector<Finding> findings_in(std::string_view yaml, analysis::SolverBudget budget = {}) {
    return *analysis::check(std::vector{program(yaml)}, budget);
}

/// The states of each finding of that kind, with spaces between them. The root is `.`, and `?` marks an
/// unknown.
inline std::string summary(const std::vector<Finding>& findings, FindingKind kind) {
    std::string text;
    for (const Finding& finding : findings) {
        if (finding.kind != kind) continue;
        text += std::string(text.empty() ? "" : "; ") + (finding.unknown ? "?" : "");
        for (const std::string& state : finding.paths)
            text += (&state == finding.paths.data() ? "" : " ") + (state.empty() ? "." : state);
        if (finding.paths.empty()) text += finding.text;
    }
    return text;
}

/// A behaviour with a bug, and the edits that each turn it into a near miss.
struct SeededBug {
    FindingKind kind;
    std::string yaml;
    std::string found;  ///< As `summary` gives it.
    std::vector<std::pair<std::string, std::string>> cures;
};

inline void expect_found_until_cured(const SeededBug& bug) {
    EXPECT_EQ(summary(findings_in(bug.yaml), bug.kind), bug.found) << bug.yaml;
    for (const auto& [wrong, right] : bug.cures) {
        std::string cured = bug.yaml;
        ASSERT_NE(cured.find(wrong), std::string::npos) << wrong;
        cured.replace(cured.find(wrong), wrong.size(), right);
        EXPECT_EQ(summary(findings_in(cured), bug.kind), "") << cured;
    }
}

}  // namespace formic::testing
