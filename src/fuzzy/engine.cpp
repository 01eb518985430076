#include "fuzzy/engine.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "fuzzy/outputs.hpp"
#include "fuzzy/planner.hpp"
#include "fuzzy/rules.hpp"

namespace formic::fuzzy {
namespace {

/// A block's rules, by their numbers. A rule's degree can depend on those that have fired before it.
struct RuleSteps {
    std::size_t count = 0;
    std::function<Column(std::size_t rule)> degree;
    /// `degree` is 0 in the rows where the rule does not fire.
    std::function<void(std::size_t rule, Column degree)> fire;
};

Column firing(Column degree, Planner& planner) {
    return planner.band(degree, tolerance);
}

Column firing_past(const Activation& activation, Activation::Comparison comparison, Column degree,
                   Planner& planner) {
    const double under = activation.threshold - tolerance;
    const double over = activation.threshold + tolerance;
    const auto between = [&](double least, double most) {
        return planner.band(degree, std::max(least, tolerance), most);
    };
    switch (comparison) {
    case Activation::Comparison::Less: return between(0, under);
    case Activation::Comparison::LessOrEqual: return between(0, over);
    case Activation::Comparison::Equal: return between(under, over);
    case Activation::Comparison::NotEqual: return planner.sum(between(0, under), between(over, unbounded));
    case Activation::Comparison::GreaterOrEqual: return between(under, unbounded);
    case Activation::Comparison::Greater: break;
    }
    return between(over, unbounded);
}

void fire_earliest(const Activation& activation, const RuleSteps& rules, Planner& planner) {
    Column room = planner.constant(activation.count);
    for (std::size_t turn = 0; turn < rules.count; ++turn) {
        const std::size_t rule =
            activation.method == Activation::Method::First ? turn : rules.count - 1 - turn;
        const Column able =
            firing_past(activation, Activation::Comparison::GreaterOrEqual, rules.degree(rule), planner);
        const Column degree = planner.select(room, able, Planner::zero);
        room = planner.select(degree, planner.scaled(room, 1, -1), room);
        rules.fire(rule, degree);
    }
}

/// Of rules with equal degrees, the earlier one goes first.
void fire_ranked(const Activation& activation, const RuleSteps& rules, Planner& planner) {
    std::vector<Column> degrees;
    std::vector<Column> claims;  // Larger for a better rule, and 0 once it has been chosen.
    for (std::size_t rule = 0; rule < rules.count; ++rule) {
        const Column degree = degrees.emplace_back(firing(rules.degree(rule), planner));
        const Column inverse =
            planner.select(degree, planner.add(Op::Divide, {planner.constant(1), degree}), Planner::zero);
        claims.push_back(activation.method == Activation::Method::Highest ? degree : inverse);
    }
    for (std::size_t round = 0;
         round < std::min<std::size_t>(activation.count, rules.count) && !planner.full(); ++round) {
        Column best = Planner::zero;
        for (const Column claim : claims) best = planner.combine(Norm::Maximum, best, claim);
        for (Column& claim : claims) {
            const Column chosen = planner.add(Op::Same, {claim, best});
            claim = planner.select(chosen, Planner::zero, claim);
            best = planner.select(chosen, Planner::zero, best);
        }
    }
    for (std::size_t rule = 0; rule < rules.count; ++rule)
        rules.fire(rule, planner.select(claims[rule], Planner::zero, degrees[rule]));
}

void fire_in_proportion(const RuleSteps& rules, Planner& planner) {
    std::vector<Column> degrees;
    Column total = Planner::zero;
    for (std::size_t rule = 0; rule < rules.count; ++rule)
        total = planner.sum(total, degrees.emplace_back(rules.degree(rule)));
    for (std::size_t rule = 0; rule < rules.count; ++rule)
        rules.fire(rule, firing(planner.add(Op::Divide, {degrees[rule], total}), planner));
}

void plan_activation(const Activation& activation, const RuleSteps& rules, Planner& planner) {
    switch (activation.method) {
    case Activation::Method::First:
    case Activation::Method::Last: fire_earliest(activation, rules, planner); break;
    case Activation::Method::Highest:
    case Activation::Method::Lowest: fire_ranked(activation, rules, planner); break;
    case Activation::Method::Proportional: fire_in_proportion(rules, planner); break;
    case Activation::Method::Threshold:
        for (std::size_t rule = 0; rule < rules.count; ++rule)
            rules.fire(rule, firing_past(activation, activation.comparison, rules.degree(rule), planner));
        break;
    case Activation::Method::General:
        for (std::size_t rule = 0; rule < rules.count; ++rule)
            rules.fire(rule, firing(rules.degree(rule), planner));
    }
}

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

class SystemPlanner {
public:
    SystemPlanner(const System& system, Diagnostics& diagnostics)
        : system_(system), diagnostics_(diagnostics) {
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
        for (const Output& output : system.outputs) outputs_.emplace_back(output, planner_, diagnostics);
    }

    void add(const RuleBlock& block, const std::vector<Rule>& rules) {
        const auto degree = [&](std::size_t rule) { return degree_of(rules[rule], block); };
        const std::size_t first = firings_.size();
        firings_.resize(first + rules.size(), Planner::zero);
        const auto fire = [&](std::size_t rule, Column firing) {
            conclude(rules[rule], block, firings_[first + rule] = firing);
        };
        plan_activation(block.activation, {rules.size(), degree, fire}, planner_);
    }

    std::shared_ptr<const Calculation> finish(bool with_degrees) {
        std::size_t locks = 0;
        for (std::size_t i = 0; i < outputs_.size(); ++i) {
            const Output& output = system_.outputs[i];
            const auto previous =
                output.lock_previous ? std::optional(planner_.input(readable_.inputs + locks)) : std::nullopt;
            const Column value = outputs_[i].value(readable_, previous);
            readable_.variables.push_back({output.name.value, value});
            planner_.output(i, value);
            if (previous)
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
        return hedged(said.about_output ? outputs_[said.variable].degree_of(*said.term)
                                        : input_degrees_[said.variable][*said.term],
                      said.hedges);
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
                stack.back() = planner_.combine(
                    part.kind == Kind::And ? block.conjunction : block.disjunction, stack.back(), right);
            }
        }
        return planner_.scaled(stack.back(), rule.weight);
    }

    void conclude(const Rule& rule, const RuleBlock& block, Column firing) {
        Column degree = firing;  // In FLL, a conclusion's hedges also hold for the conclusions after it.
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
