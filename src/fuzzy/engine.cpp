#include "fuzzy/engine.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "fuzzy/activation.hpp"
#include "fuzzy/outputs.hpp"
#include "fuzzy/planner.hpp"
#include "fuzzy/rules.hpp"

namespace formic::fuzzy {
namespace {

/// For all outputs together: the terms of each, times its resolution.
constexpr std::size_t most_term_points = 10'000'000;

class Engine final : public Calculation {
public:
    Engine(Plan plan, std::size_t inputs, std::size_t outputs)
        : plan_(std::move(plan)), inputs_(inputs), outputs_(outputs) {}

    [[nodiscard]] std::size_t inputs() const override { return inputs_; }
    [[nodiscard]] std::size_t outputs() const override { return outputs_; }
    [[nodiscard]] std::size_t scratch_floats() const override { return 2 * plan_.scratch_doubles(); }
    void evaluate(const Batch& batch) const override { run(plan_, batch); }

private:
    Plan plan_;
    std::size_t inputs_;
    std::size_t outputs_;
};

template <class Items>
void check_names(const Items& items, std::string_view kind, Diagnostics& diagnostics) {
    std::set<std::string_view> seen;
    for (const auto& item : items) {
        if (!seen.insert(item.name.value).second)
            diagnostics.error(item.name.where,
                              fmt::format("there is already {} called '{}'", kind, item.name.value));
    }
}

void check_variable(const Variable& variable, std::size_t inputs, Diagnostics& diagnostics) {
    if (!(variable.min <= variable.max))
        diagnostics.error(variable.name.where,
                          fmt::format("the range of '{}' must go from low to high", variable.name.value));
    check_names(variable.terms, "a term", diagnostics);
    for (const Term& term : variable.terms) check_term(term, inputs, diagnostics);
}

void check_variables(const System& system, Diagnostics& diagnostics) {
    if (system.inputs.empty() || system.outputs.empty())
        diagnostics.error(system.name.where, "a fuzzy system needs at least one input and one output");
    check_names(system.inputs, "an input", diagnostics);
    check_names(system.outputs, "an output", diagnostics);
    for (const Variable& input : system.inputs) check_variable(input, system.inputs.size(), diagnostics);
    std::size_t points = 0;
    for (const Output& output : system.outputs) {
        check_variable(output, system.inputs.size(), diagnostics);
        if (looks_across_range(output.defuzzifier))
            points += output.terms.size() * output.defuzzifier.resolution;
    }
    if (points > most_term_points) {
        diagnostics.error(system.name.where,
                          fmt::format("the outputs' terms, times their resolutions, come to more than {}",
                                      most_term_points));
    }
}

/// What an output lacks for a rule of this block to conclude something about it.
std::string_view lack_of(const Output& output, const RuleBlock& block) {
    if (output.defuzzifier.method == Defuzzifier::Method::None) return "a defuzzifier";
    if (!looks_across_range(output.defuzzifier)) return {};
    if (!std::isfinite(output.max - output.min)) return "a finite range";
    if (output.aggregation == Norm::None) return "an aggregation";
    return block.implication == Norm::None ? "an implication in each block of rules about it" : "";
}

/// Inputs are floats, so a corner at 0.1 has to be where an input of 0.1 is.
Term with_float_positions(Term term) {
    for (const std::size_t place : positions(term))
        term.parameters[place] = static_cast<float>(term.parameters[place]);
    return term;
}

/// For the norms that jump at 0 or at 1, the form without a tolerance. Null for the others.
Function exact_form_of(Norm norm) {
    switch (norm) {
    case Norm::DrasticProduct:
        return [](double a, double b) { return std::max(a, b) == 1 ? std::min(a, b) : 0; };
    case Norm::DrasticSum: return [](double a, double b) { return std::min(a, b) == 0 ? std::max(a, b) : 1; };
    case Norm::HamacherProduct:
        return [](double a, double b) { return a + b == 0 ? 0 : a * b / (a + b - a * b); };
    default: return nullptr;
    }
}

bool seeks_maximum(const Output& output) {
    return output.defuzzifier.method >= Defuzzifier::Method::SmallestOfMaximum &&
           output.defuzzifier.method <= Defuzzifier::Method::LargestOfMaximum;
}

class SystemPlanner {
public:
    SystemPlanner(const System& system, Diagnostics& diagnostics)
        : system_(system),
          diagnostics_(diagnostics),
          readable_{.dialect = system.dialect,
                    .has_ties = std::ranges::any_of(system.outputs, seeks_maximum)} {
        for (const Variable& input : system.inputs) {
            const Column value = planner_.input(readable_.inputs++);
            readable_.variables.push_back(
                {input.name.value,
                 input.lock_range ? planner_.add(Op::Clamp, {value}, {input.min, input.max}) : value});
        }
        for (const Variable& input : system.inputs) {
            const Column value = readable_.variables[input_degrees_.size()].column;
            std::vector<Column>& degrees = input_degrees_.emplace_back();
            for (const Term& term : input.terms)
                degrees.push_back(
                    plan_degree(with_float_positions(term), value, readable_, planner_, diagnostics));
        }
        std::size_t next_input = readable_.inputs;
        for (const Output& output : system.outputs) {
            const auto previous =
                output.lock_previous ? std::optional(planner_.input(next_input++)) : std::nullopt;
            outputs_.emplace_back(output, system.dialect, previous, planner_, diagnostics);
        }
    }

    void add(const RuleBlock& block, const std::vector<Rule>& rules) {
        const auto degree = [&](std::size_t rule) { return degree_of(rules[rule], block); };
        const std::size_t first = firings_.size();
        firings_.resize(first + rules.size(), Planner::zero);
        const auto fire = [&](std::size_t rule, Column firing) {
            conclude(rules[rule], block, firings_[first + rule] = firing);
        };
        const double least = std::max(tolerance_in(system_.dialect), std::numeric_limits<double>::min());
        plan_activation(block.activation, {rules.size(), least, degree, fire}, planner_);
    }

    std::shared_ptr<const Calculation> finish(bool with_degrees) {
        std::size_t locks = 0;
        for (std::size_t i = 0; i < outputs_.size(); ++i) {
            const Output& output = system_.outputs[i];
            const Column value = outputs_[i].value(readable_);
            readable_.variables.push_back({output.name.value, value});
            planner_.output(i, value);
            if (const std::optional<Column> previous = outputs_[i].previous())
                planner_.output(outputs_.size() + locks++, planner_.add(Op::FiniteOr, {value, *previous}));
        }
        std::size_t outputs = outputs_.size() + locks;
        for (const Column degree : with_degrees ? degrees() : std::vector<Column>())
            planner_.output(outputs++, degree);
        if (planner_.full()) {
            diagnostics_.error(system_.name.where,
                               fmt::format("this fuzzy system is too large: it takes more than {} steps",
                                           Planner::most_steps));
        }
        return std::make_shared<Engine>(std::move(planner_).finish(), readable_.inputs + locks, outputs);
    }

private:
    [[nodiscard]] std::vector<Column> degrees() const {
        std::vector<Column> all;
        for (const std::vector<Column>& terms : input_degrees_)
            all.insert(all.end(), terms.begin(), terms.end());
        for (std::size_t i = 0; i < outputs_.size(); ++i) {
            for (std::size_t term = 0; term < system_.outputs[i].terms.size(); ++term)
                all.push_back(outputs_[i].degree_of(term));
        }
        all.insert(all.end(), firings_.begin(), firings_.end());
        return all;
    }

    Column hedged(Column degree, const std::vector<Hedge>& hedges) {
        for (const Hedge hedge : hedges) {
            switch (hedge) {
            case Hedge::Any: degree = planner_.constant(1); break;
            case Hedge::Extremely: degree = planner_.add(Op::Extremely, {degree}); break;
            case Hedge::Not: degree = planner_.scaled(degree, -1, 1); break;
            case Hedge::Seldom: degree = planner_.add(Op::Seldom, {degree}); break;
            case Hedge::Somewhat: degree = planner_.add(Op::Root, {degree}); break;
            case Hedge::Very: degree = planner_.product(degree, degree); break;
            }
        }
        return degree;
    }

    Column degree_of(const Proposition& said) {
        const bool enabled = said.about_output ? system_.outputs[said.variable].enabled
                                               : system_.inputs[said.variable].enabled;
        if (!enabled) return Planner::zero;
        if (!said.term) return hedged(Planner::zero, said.hedges);
        if (!said.about_output) return hedged(input_degrees_[said.variable][*said.term], said.hedges);
        OutputPlanner& output = outputs_[said.variable];
        if (system_.dialect != Dialect::JFuzzyLogic) return hedged(output.degree_of(*said.term), said.hedges);
        // jFuzzyLogic gives outputs their values only after all the rules.
        const Term& term = system_.outputs[said.variable].terms[*said.term];
        return hedged(plan_degree(term, output.resting_value(), readable_, planner_, diagnostics_),
                      said.hedges);
    }

    Column joined(Norm norm, Column a, Column b) {
        const Function exact = is_exact(system_.dialect) ? exact_form_of(norm) : nullptr;
        return exact != nullptr ? planner_.call(exact, a, b) : planner_.combine(norm, a, b);
    }

    Column degree_of(const Rule& rule, const RuleBlock& block) {
        using Kind = Rule::Part::Kind;
        std::vector<Column> stack;
        for (const Rule::Part& part : rule.condition) {
            if (part.kind == Kind::Proposition) {
                stack.push_back(degree_of(part.proposition));
            } else if (part.kind == Kind::Not) {
                stack.back() = hedged(stack.back(), {Hedge::Not});
            } else {
                const Column right = stack.back();
                stack.pop_back();
                stack.back() = joined(part.kind == Kind::And ? block.conjunction : block.disjunction,
                                      stack.back(), right);
            }
        }
        return planner_.scaled(stack.back(), rule.weight);
    }

    void conclude(const Rule& rule, const RuleBlock& block, Column firing) {
        Column degree = firing;  // In FLL, a conclusion's hedges also hold for the conclusions after it.
        // In jFuzzyLogic the implication holds for singletons too.
        if (system_.dialect == Dialect::JFuzzyLogic && block.implication == Norm::Minimum && rule.weight > 1)
            degree = planner_.add(Op::Clamp, {degree}, {0, 1});
        for (const Proposition& said : rule.conclusions) {
            if (!system_.outputs[said.variable].enabled) continue;
            if (!said.hedges.empty())
                degree = planner_.select(firing, hedged(degree, said.hedges), Planner::zero);
            outputs_[said.variable].conclude(*said.term, block.implication, firing, degree);
        }
    }

    const System& system_;
    Diagnostics& diagnostics_;
    Planner planner_;
    Readable readable_;
    std::vector<std::vector<Column>> input_degrees_;
    std::vector<OutputPlanner> outputs_;
    std::vector<Column> firings_;
};

std::vector<Rule> parse_rules(const System& system, const RuleBlock& block, Diagnostics& diagnostics) {
    std::vector<Rule> rules;
    for (const Text& text : block.rules) {
        std::optional<Rule> rule = parse_rule(text, system, block, diagnostics);
        if (!rule || !block.enabled) continue;
        for (const Proposition& said : rule->conclusions) {
            const Output& output = system.outputs[said.variable];
            const std::string_view lack = lack_of(output, block);
            if (output.enabled && !lack.empty())
                diagnostics.error(output.name.where,
                                  fmt::format("the output '{}' needs {}", output.name.value, lack));
        }
        rules.push_back(std::move(*rule));
    }
    return rules;
}

std::shared_ptr<const Calculation> make_engine(const System& system, bool with_degrees,
                                               Diagnostics& diagnostics) {
    const std::size_t errors = diagnostics.count();
    check_variables(system, diagnostics);
    std::vector<std::vector<Rule>> rules;
    rules.reserve(system.blocks.size());
    for (const RuleBlock& block : system.blocks) rules.push_back(parse_rules(system, block, diagnostics));
    if (diagnostics.count() != errors) return nullptr;

    SystemPlanner planner(system, diagnostics);
    for (std::size_t i = 0; i < rules.size(); ++i) planner.add(system.blocks[i], rules[i]);
    std::shared_ptr<const Calculation> engine = planner.finish(with_degrees);
    return diagnostics.count() == errors ? engine : nullptr;
}

}  // namespace

std::shared_ptr<const Calculation> compile(const System& system, Diagnostics& diagnostics) {
    return make_engine(system, false, diagnostics);
}

std::shared_ptr<const Calculation> compile_with_degrees(const System& system, Diagnostics& diagnostics) {
    return make_engine(system, true, diagnostics);
}

}  // namespace formic::fuzzy
