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

/// The steps for a formula. Of two equal names, the first counts.
std::optional<Column> plan_formula(const Text& formula, std::span<const NamedColumn> names, Dialect dialect,
                                   Planner& planner, Diagnostics& diagnostics);

/// `base` to the power of `exponent`, with the same bits everywhere.
double power(double base, double exponent);

/// What the formulas of a term can read, and how they mean it.
struct Readable {
    std::vector<NamedColumn> variables;  ///< The inputs, and then any outputs that are known by now.
    std::size_t inputs = 0;
    Dialect dialect = Dialect::Formic;
    bool has_ties = true;  ///< Whether a result can turn on two degrees being equal to the last bit.
};

/// The term's degree at `x`.
Column plan_degree(const Term& term, Column x, const Readable& readable, Planner& planner,
                   Diagnostics& diagnostics);
/// What the term stands for in a Takagi-Sugeno output, where rules have given it this degree.
Column plan_value(const Term& term, Column degree, const Readable& readable, Planner& planner,
                  Diagnostics& diagnostics);

/// The term's degrees at these places. Nothing, after an error, if they depend on a variable.
std::optional<std::vector<double>> degrees_at(const Term& term, std::vector<double> places,
                                              Diagnostics& diagnostics, Dialect dialect = Dialect::Formic);

}  // namespace formic::fuzzy
