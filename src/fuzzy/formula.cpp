#include <charconv>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "base/text.hpp"
#include "fuzzy/names.hpp"
#include "fuzzy/pointwise.hpp"
#include "fuzzy/terms.hpp"

namespace formic::fuzzy {
namespace {

namespace series = maths::series;
using pointwise::near;

double common_log(double x) {
    const double rough = series::log(x) / std::numbers::ln10;
    return power(10, std::round(rough)) == x ? std::round(rough) : rough;
}

// These two are as in Python.
double round_to_even(double x, double /*unused*/) {
    return std::isinf(x) ? x : x - std::remainder(x, 1);
}

double floored_remainder(double a, double b) {
    const double rest = std::fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

double sine(double x, double quarters = 0) {
    return series::sine_of_turns(series::turns_of(x) + quarters / 4);
}

double angle(double y, double x) {
    return maths::atan2(static_cast<float>(y), static_cast<float>(x));
}

double truth(bool holds) {
    return holds ? 1 : 0;
}

struct FormulaFunction {
    std::string_view name;
    std::size_t arguments;
    Function apply;
};

// Those from the C library are exact, and so the same everywhere.
constexpr auto formula_functions = std::to_array<FormulaFunction>({
    {"abs", 1, [](double x, double) { return std::abs(x); }},
    {"fabs", 1, [](double x, double) { return std::abs(x); }},
    {"ceil", 1, [](double x, double) { return std::ceil(x); }},
    {"floor", 1, [](double x, double) { return std::floor(x); }},
    {"round", 1, [](double x, double) { return std::round(x); }},
    {"sqrt", 1, [](double x, double) { return std::sqrt(x); }},
    {"exp", 1, [](double x, double) { return series::exp(x); }},
    {"log", 1, [](double x, double) { return series::log(x); }},
    {"ln", 1, [](double x, double) { return series::log(x); }},
    {"log10", 1, [](double x, double) { return common_log(x); }},
    {"log1p", 1, [](double x, double) { return series::log(1 + x); }},
    {"sin", 1, [](double x, double) { return sine(x); }},
    {"cos", 1, [](double x, double) { return sine(x, 1); }},
    {"tan", 1, [](double x, double) { return sine(x) / sine(x, 1); }},
    {"asin", 1, [](double x, double) { return angle(x, std::sqrt(1 - x * x)); }},
    {"acos", 1, [](double x, double) { return angle(std::sqrt(1 - x * x), x); }},
    {"atan", 1, [](double x, double) { return angle(x, 1); }},
    {"sinh", 1, [](double x, double) { return (series::exp(x) - series::exp(-x)) / 2; }},
    {"cosh", 1, [](double x, double) { return (series::exp(x) + series::exp(-x)) / 2; }},
    {"tanh", 1, [](double x, double) { return 1 - 2 / (series::exp(2 * x) + 1); }},
    {"asinh", 1,
     [](double x, double) { return std::copysign(series::log(std::abs(x) + std::sqrt(x * x + 1)), x); }},
    {"acosh", 1, [](double x, double) { return series::log(x + std::sqrt(x * x - 1)); }},
    {"atanh", 1, [](double x, double) { return series::log((1 + x) / (1 - x)) / 2; }},
    {"atan2", 2, angle},
    {"pow", 2, power},
    {"fmod", 2, [](double a, double b) { return std::fmod(a, b); }},
    {"min", 2, [](double a, double b) { return pointwise::minimum(a, b); }},
    {"max", 2, [](double a, double b) { return pointwise::maximum(a, b); }},
    {"eq", 2, [](double a, double b) { return truth(near(a, b)); }},
    {"neq", 2, [](double a, double b) { return truth(!near(a, b)); }},
    {"lt", 2, [](double a, double b) { return truth(a < b && !near(a, b)); }},
    {"le", 2, [](double a, double b) { return truth(a <= b || near(a, b)); }},
    {"gt", 2, [](double a, double b) { return truth(a > b && !near(a, b)); }},
    {"ge", 2, [](double a, double b) { return truth(a >= b || near(a, b)); }},
});

struct FormulaOperator {
    std::string_view sign;
    int strength;
    Column (*plan)(Planner& planner, Column a, Column b);
};

constexpr int power_strength = 5;
constexpr auto formula_operators = std::to_array<FormulaOperator>({
    {"or", 1,
     [](Planner& p, Column a, Column b) {
         return p.call([](double x, double y) { return truth(near(x, 1) || near(y, 1)); }, a, b);
     }},
    {"and", 2,
     [](Planner& p, Column a, Column b) {
         return p.call([](double x, double y) { return truth(near(x, 1) && near(y, 1)); }, a, b);
     }},
    {"+", 3, [](Planner& p, Column a, Column b) { return p.sum(a, b); }},
    {"-", 3, [](Planner& p, Column a, Column b) { return p.difference(a, b); }},
    {"*", 4, [](Planner& p, Column a, Column b) { return p.product(a, b); }},
    {"/", 4,
     [](Planner& p, Column a, Column b) {
         return p.add(Op::Divide, {a, b});
     }},
    {"%", 4,
     [](Planner& p, Column a, Column b) {
         return p.call([](double x, double y) { return std::fmod(x, y); }, a, b);
     }},
    {"^", power_strength, [](Planner& p, Column a, Column b) { return p.call(power, a, b); }},
    {"**", power_strength, [](Planner& p, Column a, Column b) { return p.call(power, a, b); }},
});

class FormulaParser {
public:
    FormulaParser(const Text& formula, std::span<const NamedColumn> names, Dialect dialect, Planner& planner,
                  Diagnostics& diagnostics)
        : formula_(formula), names_(names), dialect_(dialect), planner_(planner), diagnostics_(diagnostics) {
        advance();
    }

    std::optional<Column> parse() {
        const Column value = expression(0, 0);
        if (!word_.empty()) fail("expected an operator such as '+' in the formula");
        return failed_ ? std::nullopt : std::optional(value);
    }

private:
    void advance() {
        const std::string_view text = formula_.value;
        start_ = std::min(text.find_first_not_of(blanks, start_ + word_.size()), text.size());
        const std::string_view rest = text.substr(start_);
        std::size_t length = std::max<std::size_t>(rest.find_first_of(" \t\r\n+-*/%^~!(),"), 1);
        if (rest.starts_with("**") || rest.starts_with(".-") || rest.starts_with(".+")) {
            length = 2;
        } else if (rest.find_first_of("0123456789.") == 0) {  // A sign in an exponent is part of the number.
            double number = 0;
            length = std::max<std::size_t>(
                length, std::from_chars(rest.begin(), rest.end(), number).ptr - rest.begin());
        }
        word_ = failed_ ? std::string_view() : rest.substr(0, length);
    }

    bool take(std::string_view word) {
        if (word_ != word) return false;
        advance();
        return true;
    }

    Column fail(const std::string& message) {
        if (!failed_) diagnostics_.error(formula_.at(start_), message);
        failed_ = true;
        word_ = {};
        return Planner::zero;
    }

    void expect(std::string_view word) {
        if (!take(word)) fail(fmt::format("expected '{}' in the formula", word));
    }

    Column expression(int weakest, int depth) {
        Column value = operand(depth);
        while (true) {
            const auto* const next = std::ranges::find(formula_operators, word_, &FormulaOperator::sign);
            if (next == formula_operators.end()) return value;
            // jFuzzyLogic takes `%` and `^` as equals, from left to right.
            const bool leftward = dialect_ == Dialect::JFuzzyLogic;
            const int strength = leftward && next->sign == "%" ? power_strength : next->strength;
            if (strength < weakest) return value;
            advance();
            const Column right =
                expression(strength == power_strength && !leftward ? strength : strength + 1, depth + 1);
            value = dialect_ == Dialect::Fuzzylite8 && next->sign == "%"
                        ? planner_.call(floored_remainder, value, right)
                        : next->plan(planner_, value, right);
        }
    }

    Column operand(int depth) {
        if (depth > deepest_brackets)
            return fail(fmt::format("the formula nests more than {} deep", deepest_brackets));
        if (take("~")) return planner_.scaled(operand(depth + 1), -1);
        if (take("+") || take(".+")) return operand(depth + 1);
        if (take("-") || take(".-")) {
            // In jFuzzyLogic a sign is part of its number, so -2^2 is 4.
            const bool is_sign = dialect_ == Dialect::JFuzzyLogic && !word_.empty() && is_digit(word_[0]);
            return planner_.scaled(is_sign ? operand(depth + 1) : expression(power_strength, depth + 1), -1);
        }
        if (take("!"))
            return planner_.call([](double x, double) { return truth(!near(x, 1)); }, operand(depth + 1),
                                 Planner::zero);
        if (take("(")) {
            const Column value = expression(0, depth + 1);
            expect(")");
            return value;
        }
        const auto name = std::ranges::find(names_, word_, &NamedColumn::name);
        if (name != names_.end()) {
            advance();
            return name->column;
        }
        if (const std::optional<double> number = number_in(word_)) {
            advance();
            return planner_.constant(*number);
        }
        if (take("pi")) {
            if (take("(")) expect(")");
            return planner_.constant(std::numbers::pi);
        }
        if (dialect_ == Dialect::Fuzzylite8 && word_ == "round")
            return call({word_, 1, round_to_even}, depth);
        const std::string_view meant =
            dialect_ == Dialect::JFuzzyLogic && same_name(word_, "log") ? "log10" : word_;
        const auto* const function = std::ranges::find_if(
            formula_functions, [&](const FormulaFunction& each) { return same_name(each.name, meant); });
        return function == formula_functions.end() ? refuse_word() : call(*function, depth);
    }

    Column call(const FormulaFunction& function, int depth) {
        advance();
        expect("(");
        std::array<Column, 2> arguments{};
        for (std::size_t i = 0; i < function.arguments; ++i) {
            arguments[i] = expression(0, depth + 1);
            expect(i + 1 < function.arguments ? "," : ")");
        }
        return planner_.call(function.apply, arguments[0], arguments[1]);
    }

    Column refuse_word() {
        if (word_.empty()) return fail("the formula ends where a value should be");
        NearestName nearest(word_);
        std::vector<std::string_view> known;
        for (const NamedColumn& name : names_) nearest.consider(known.emplace_back(name.name));
        for (const FormulaFunction& function : formula_functions) nearest.consider(function.name);
        return fail(fmt::format("unknown name '{}' in a formula that can read only {}{}", word_,
                                fmt::join(known, ", "), nearest.hint()));
    }

    const Text& formula_;
    std::span<const NamedColumn> names_;
    Dialect dialect_;
    Planner& planner_;
    Diagnostics& diagnostics_;
    std::size_t start_ = 0;
    std::string_view word_;
    bool failed_ = false;
};

}  // namespace

double power(double base, double exponent) {
    // A whole power is exact where it can be, since `floor` and `%` would show the least error.
    if (std::trunc(exponent) == exponent && std::abs(exponent) <= 1024) {
        double result = 1;
        for (auto bits = static_cast<unsigned>(std::abs(exponent)); bits != 0; bits /= 2, base *= base) {
            if (bits % 2 == 1) result *= base;
        }
        return exponent < 0 ? 1 / result : result;
    }
    if (base == 0 && exponent == exponent) return exponent > 0 ? 0 : unbounded;
    const double size = series::exp(exponent * series::log(std::abs(base)));
    if (base >= 0) return size;
    if (std::trunc(exponent) != exponent) return no_value;
    return std::fmod(exponent, 2) == 0 ? size : -size;
}

std::optional<Column> plan_formula(const Text& formula, std::span<const NamedColumn> names, Dialect dialect,
                                   Planner& planner, Diagnostics& diagnostics) {
    return FormulaParser(formula, names, dialect, planner, diagnostics).parse();
}

}  // namespace formic::fuzzy
