#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "fuzzy/planner.hpp"

namespace formic::fuzzy {

/// Reports parameters that do not suit the shape. The functions below take only terms that have passed.
void check_term(const Term& term, std::size_t inputs, Diagnostics& diagnostics);

/// How deep brackets may nest, in a rule or a formula.
inline constexpr int deepest_brackets = 100;

struct NamedColumn {
    std::string_view name;
    Column column = 0;
};

/// The steps for the formula of a `Function` term. Of two equal names, the first counts.
std::optional<Column> plan_formula(const Text& formula, std::span<const NamedColumn> names, Planner& planner,
                                   Diagnostics& diagnostics);

/// What a `Linear` or a `Function` term can read.
struct Readable {
    std::vector<NamedColumn> variables;  ///< The inputs, and then any outputs that are known by now.
    std::size_t inputs = 0;
};

/// The term's degree at `x`.
Column plan_degree(const Term& term, Column x, const Readable& readable, Planner& planner,
                   Diagnostics& diagnostics);

/// Whether it only rises or only falls, as the terms of a Tsukamoto system do.
bool is_monotonic(const Term& term);
/// The value that a monotonic term gives for a degree.
Column plan_tsukamoto(const Term& term, const Variable& variable, Column degree, Planner& planner);

/// The term's degrees at these places. Nothing, after an error, if they depend on a variable.
std::optional<std::vector<double>> degrees_at(const Term& term, std::vector<double> places,
                                              Diagnostics& diagnostics);

}  // namespace formic::fuzzy
