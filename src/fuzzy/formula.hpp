#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "base/diagnostics.hpp"
#include "fuzzy/planner.hpp"

namespace formic::fuzzy {

/// How deep brackets may nest, in a rule or a formula.
inline constexpr int deepest_brackets = 100;

struct NamedColumn {
    std::string_view name;
    Column column = 0;
};

/// The steps for the formula of a `Function` term. Of two equal names, the first counts.
std::optional<Column> plan_formula(const Text& formula, std::span<const NamedColumn> names, Planner& planner,
                                   Diagnostics& diagnostics);

}  // namespace formic::fuzzy
