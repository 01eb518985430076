#include "formats/fuzzy/fcl_dialects.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "fuzzy/rules.hpp"
#include "fuzzy/terms.hpp"

namespace formic::formats {
namespace {

using fuzzy::Dialect;
using fuzzy::Norm;
using fuzzy::Shape;
using DefuzzifierMethod = fuzzy::Defuzzifier::Method;

/// The `or` that goes with an `and`, and the other way round. Both families are in the same order.
Norm partner_of(Norm norm, Dialect dialect) {
    constexpr int apart = static_cast<int>(Norm::Maximum) - static_cast<int>(Norm::Minimum);
    if (norm == Norm::None || norm > Norm::NilpotentMaximum) return Norm::Minimum;
    if (dialect == Dialect::JFuzzyLogic && norm == Norm::HamacherProduct) return Norm::EinsteinSum;
    if (dialect == Dialect::JFuzzyLogic && norm == Norm::EinsteinSum) return Norm::HamacherProduct;
    return static_cast<Norm>(static_cast<int>(norm) + (norm < Norm::Maximum ? apart : -apart));
}

void complete_block(fuzzy::RuleBlock& block, Norm latest_operator, Dialect dialect) {
    // In jFuzzyLogic each of AND and OR sets both.
    if (dialect == Dialect::JFuzzyLogic)
        (latest_operator == block.conjunction ? block.disjunction : block.conjunction) = Norm::None;
    if (block.conjunction == Norm::None) block.conjunction = partner_of(block.disjunction, dialect);
    if (block.disjunction == Norm::None) block.disjunction = partner_of(block.conjunction, dialect);
    if (block.implication == Norm::None) block.implication = Norm::Minimum;
}

/// jFuzzyLogic has half the width, and then the center.
void turn_cosine(fuzzy::Term& term) {
    if (term.parameters.size() != 2) return;
    term.parameters = {term.parameters[1], 2 * term.parameters[0]};
    for (auto [index, formula] : std::exchange(term.moving, {})) {
        if (index == 0) formula.value += "*2";
        term.moving[1 - index] = std::move(formula);
    }
}

void complete_variable(fuzzy::Variable& variable, Dialect dialect) {
    for (fuzzy::Term& term : variable.terms) {
        if (dialect == Dialect::JFuzzyLogic && term.shape == Shape::Cosine) turn_cosine(term);
    }
    const auto [low, high] = fuzzy::span_of_terms(variable);
    const auto moves = [](const fuzzy::Term& term) { return !term.moving.empty(); };
    if (low <= high && !variable.lock_range && variable.min == -fuzzy::unbounded &&
        variable.max == fuzzy::unbounded && std::ranges::none_of(variable.terms, moves))
        std::tie(variable.min, variable.max) = std::pair(low, high);
}

/// The rules of a block, less those with errors, which compiling reports.
std::vector<fuzzy::Rule> sound_rules(const fuzzy::System& system, const fuzzy::RuleBlock& block) {
    std::vector<fuzzy::Rule> rules;
    Diagnostics ignored;
    for (const Text& text : block.rules) {
        if (auto rule = fuzzy::parse_rule(text, system, block, ignored)) rules.push_back(std::move(*rule));
    }
    return rules;
}

/// An `ACCU` among rules holds for the outputs that they conclude, unless those have their own.
void take_accumulations(const FclFunction& function, fuzzy::System& system, Diagnostics& diagnostics) {
    const Norm usual = system.dialect == Dialect::JFuzzyLogic ? Norm::UnboundedSum : Norm::None;
    for (std::size_t i = 0; i < system.blocks.size(); ++i) {
        const Norm norm =
            function.blocks[i].accumulation == Norm::None ? usual : function.blocks[i].accumulation;
        std::set<std::size_t> concluded;
        for (const fuzzy::Rule& rule : sound_rules(system, system.blocks[i])) {
            for (const fuzzy::Proposition& said : rule.conclusions) concluded.insert(said.variable);
        }
        for (const std::size_t index : concluded) {
            if (norm == Norm::None || function.system.outputs[index].aggregation != Norm::None) continue;
            fuzzy::Output& output = system.outputs[index];
            if (output.aggregation != Norm::None && output.aggregation != norm) {
                diagnostics.error(
                    system.blocks[i].name.where,
                    fmt::format("an earlier block has another ACCU for '{}'; give both the same",
                                output.name.value));
            }
            output.aggregation = norm;
        }
    }
}

void complete_output(fuzzy::Output& output, Dialect dialect, Diagnostics& diagnostics) {
    const bool is_jfuzzylogic = dialect == Dialect::JFuzzyLogic;
    const auto is_singleton = [&](const fuzzy::Term& term) {
        return term.shape == Shape::Constant || (is_jfuzzylogic && term.shape == Shape::Function);
    };
    // For jFuzzyLogic, no DEFAULT means no change.
    output.lock_is_implied = output.lock_is_implied && is_jfuzzylogic && !output.lock_previous;
    output.lock_previous = output.lock_previous || output.lock_is_implied;
    DefuzzifierMethod& method = output.defuzzifier.method;
    if (is_jfuzzylogic && method == DefuzzifierMethod::None) method = DefuzzifierMethod::Centroid;
    if (method == DefuzzifierMethod::Centroid && std::ranges::all_of(output.terms, is_singleton))
        method = DefuzzifierMethod::WeightedAverage;
    if (is_jfuzzylogic && method == DefuzzifierMethod::WeightedAverage)
        method = DefuzzifierMethod::CentroidOfSingletons;
    if (!fuzzy::looks_across_range(output.defuzzifier)) return;
    if (fuzzy::is_exact(dialect)) output.defuzzifier.resolution = fuzzy::finer_resolution;
    if (output.aggregation == Norm::None) output.aggregation = Norm::Maximum;
    if (const auto term = std::ranges::find_if(output.terms, is_singleton); term != output.terms.end()) {
        diagnostics.error(term->name.where,
                          fmt::format("the singleton '{}' has no area, so its output needs METHOD : COGS",
                                      term->name.value));
    }
}

void check_block_names(const fuzzy::System& system, Diagnostics& diagnostics) {
    std::set<std::string_view> seen;
    for (const fuzzy::RuleBlock& block : system.blocks) {
        if (seen.insert(block.name.value).second || block.name.value.empty()) continue;
        diagnostics.error(block.name.where,
                          fmt::format("there is already a block called '{}', and jFuzzyLogic would drop its "
                                      "rules; rename one, or delete it",
                                      block.name.value));
    }
}

fuzzy::System read_as(const FclFunction& function, Dialect dialect, Diagnostics& diagnostics) {
    fuzzy::System system = function.system;
    system.dialect = dialect;
    for (fuzzy::Variable& input : system.inputs) complete_variable(input, dialect);
    for (fuzzy::Output& output : system.outputs) complete_variable(output, dialect);
    for (std::size_t i = 0; i < system.blocks.size(); ++i)
        complete_block(system.blocks[i], function.blocks[i].latest_operator, dialect);
    take_accumulations(function, system, diagnostics);
    for (fuzzy::Output& output : system.outputs) complete_output(output, dialect, diagnostics);
    if (dialect == Dialect::JFuzzyLogic) check_block_names(system, diagnostics);
    return system;
}

/// Reports what the two tools would read differently, beyond the fineness of their arithmetic.
class DialectComparison {
public:
    DialectComparison(const FclFunction& function, const FclSigns& signs, Diagnostics& diagnostics)
        : diagnostics_(diagnostics),
          lite_(read_as(function, signs.fuzzylite_version, ignored_)),
          logic_(read_as(function, Dialect::JFuzzyLogic, ignored_)),
          conclusions_(lite_.outputs.size()),
          has_fuzzylite_words_(signs.fuzzylite) {}

    void report_differences() {
        names_.push_back({"x", planner_.input(0)});
        for (const fuzzy::Variable& input : lite_.inputs)
            names_.push_back({input.name.value, planner_.input(names_.size())});
        for (const fuzzy::Variable& input : lite_.inputs) compare_terms(input, true);
        for (std::size_t i = 0; i < lite_.blocks.size(); ++i)
            compare_rules(lite_.blocks[i], logic_.blocks[i]);
        for (std::size_t i = 0; i < lite_.outputs.size(); ++i) {
            compare_terms(lite_.outputs[i], fuzzy::looks_across_range(lite_.outputs[i].defuzzifier));
            // Without a word of fuzzylite's, an output that it has no ACCU for is not meant for it.
            if (has_fuzzylite_words_) compare_methods(lite_.outputs[i], logic_.outputs[i], conclusions_[i]);
        }
    }

private:
    void report(const Location& where, std::string_view what) {
        diagnostics_.error(where,
                           fmt::format("jFuzzyLogic and fuzzylite differ on {}, and this file could be "
                                       "for either; add the line '// dialect: jfuzzylogic' or "
                                       "'// dialect: fuzzylite6'",
                                       what));
    }

    void compare_terms(const fuzzy::Variable& variable, bool as_curves) {
        for (const fuzzy::Term& term : variable.terms) {
            if (term.shape == Shape::Cosine) report(term.name.where, "the numbers of a cosine");
            if (term.shape == Shape::Constant && as_curves && has_fuzzylite_words_)
                report(term.name.where, "a term that is one number");
            if (term.shape != Shape::Function) continue;
            // Only fuzzylite has an `x` that is no variable.
            const auto value = fuzzy::plan_formula(term.formula, names_, lite_.dialect, planner_, ignored_);
            const auto other = fuzzy::plan_formula(term.formula, std::span(names_).subspan(1), logic_.dialect,
                                                   planner_, ignored_);
            if (as_curves || value != other) report(term.formula.where, "this formula");
        }
    }

    void compare_rules(const fuzzy::RuleBlock& lite, const fuzzy::RuleBlock& logic) {
        using Part = fuzzy::Rule::Part;
        for (const Text& text : lite.rules) {
            const auto rule = fuzzy::parse_rule(text, lite_, lite, ignored_);
            const auto other = fuzzy::parse_rule(text, logic_, logic, ignored_);
            if (!rule || !other) continue;
            for (const fuzzy::Proposition& said : rule->conclusions)
                conclusions_[said.variable].push_back(*said.term);
            const auto has = [&](Part::Kind kind) {
                return std::ranges::count(rule->condition, kind, &Part::kind) != 0;
            };
            if (!std::ranges::equal(rule->condition, other->condition, {}, &Part::kind, &Part::kind)) {
                report(text.where, "an 'or' before an 'and' without brackets");
            } else if (std::ranges::any_of(rule->condition,
                                           [](const Part& part) { return part.proposition.about_output; })) {
                report(text.where, "an output in a condition");
            } else if ((has(Part::Kind::And) && lite.conjunction != logic.conjunction) ||
                       (has(Part::Kind::Or) && lite.disjunction != logic.disjunction)) {
                report(text.where, "the AND and OR of this rule's block");
            }
        }
    }

    void compare_methods(const fuzzy::Output& lite, const fuzzy::Output& logic,
                         const std::vector<std::size_t>& terms) {
        if (terms.size() < 2) return;
        const bool has_area = fuzzy::looks_across_range(lite.defuzzifier);
        const bool aggregates =
            has_area || (lite_.dialect == Dialect::Fuzzylite8 && lite.aggregation != Norm::None);
        const bool overlap = has_area || std::set(terms.begin(), terms.end()).size() < terms.size();
        if (overlap && logic.aggregation != (aggregates ? lite.aggregation : Norm::UnboundedSum)) {
            report(lite.name.where, "how the rules for this output are accumulated");
        } else if (lite.defuzzifier.method == DefuzzifierMethod::MeanOfMaximum &&
                   !fuzzy::is_exact(lite_.dialect)) {
            report(lite.name.where, "this output's method, MM");
        }
    }

    Diagnostics& diagnostics_;
    Diagnostics ignored_;
    fuzzy::System lite_;
    fuzzy::System logic_;
    std::vector<std::vector<std::size_t>> conclusions_;  ///< For each output, the term of each.
    bool has_fuzzylite_words_;
    fuzzy::Planner planner_;  ///< It gives formulas that mean the same the same column.
    std::vector<fuzzy::NamedColumn> names_;
};

/// fuzzylite would take it as a degree, which it cannot be.
bool has_input_singleton(const fuzzy::Variable& input) {
    return std::ranges::any_of(input.terms, [](const fuzzy::Term& term) {
        return term.shape == Shape::Constant && term.parameters.size() == 1 &&
               (term.parameters[0] < 0 || term.parameters[0] > 1);
    });
}

}  // namespace

fuzzy::System interpret_fcl(const FclFunction& function, const FclSigns& signs, Diagnostics& diagnostics) {
    if (signs.declared) return read_as(function, *signs.declared, diagnostics);
    const bool is_like_fuzzylite =
        signs.like_fuzzylite && std::ranges::none_of(function.system.inputs, has_input_singleton);
    if (!signs.jfuzzylogic && (signs.fuzzylite || is_like_fuzzylite))
        return read_as(function, signs.fuzzylite_version, diagnostics);
    const std::size_t errors = diagnostics.count();
    if (signs.jfuzzylogic == signs.fuzzylite)
        DialectComparison(function, signs, diagnostics).report_differences();
    return diagnostics.count() == errors ? read_as(function, Dialect::JFuzzyLogic, diagnostics)
                                         : function.system;
}

}  // namespace formic::formats
