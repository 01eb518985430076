#include "formats/scxml/expressions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/scxml/delays.hpp"

namespace formic::formats::scxml {
namespace {

using Kind = JsTerm::Kind;

// Some operands are written twice, so the text can double with each level.
constexpr std::size_t longest_code = 1U << 16U;

struct Function {
    std::string_view name;
    std::size_t arguments;
    std::string_view code;
};

// `min` and `max` give NaN if either argument is, so does 1 to a power that is not finite, and halves are
// rounded up.
constexpr auto functions = std::to_array<Function>({
    {"Math.abs", 1, "abs({0})"},
    {"Math.floor", 1, "floor({0})"},
    {"Math.ceil", 1, "ceil({0})"},
    {"Math.round", 1, "if({0} - floor({0}) < 0.5, floor({0}), ceil({0}))"},
    {"Math.sqrt", 1, "sqrt({0})"},
    {"Math.exp", 1, "exp({0})"},
    {"Math.log", 1, "log({0})"},
    {"Math.sin", 1, "sin({0})"},
    {"Math.cos", 1, "cos({0})"},
    {"Math.tan", 1, "tan({0})"},
    {"Math.atan2", 2, "atan2({0}, {1})"},
    {"Math.pow", 2, "if(abs({0}) != 1 or abs({1}) < 1.0 / 0.0, pow({0}, {1}), 0.0 / 0.0)"},
    {"Math.min", 2, "if({1} == {1}, min({0}, {1}), {1})"},
    {"Math.max", 2, "if({1} == {1}, max({0}, {1}), {1})"},
});

bool is_json_value(const JsTerm& term) {
    if (term.is(Kind::Unary, "-")) return term.operands[0].kind == Kind::Number;
    if (term.kind == Kind::Object)
        return std::all_of(term.operands.begin(), term.operands.end(), is_json_value);
    if (term.kind == Kind::Name) return term.text == "true" || term.text == "false" || term.text == "null";
    return term.kind == Kind::Number || term.kind == Kind::String;
}

// Ints wrap around and have no NaN, so arithmetic is kept to floats.
Code arithmetic(const Code& left, std::string_view sign, const Code& right) {
    const Level level = sign == "+" || sign == "-" ? Level::Sum : Level::Product;
    const std::string first =
        left.integral && right.integral ? "float(" + left.text + ")" : left.within(level);
    return {fmt::format("{} {} {}", first, sign,
                        right.within(level == Level::Sum ? Level::Product : Level::Sign)),
            {Sort::Number},
            level};
}

}  // namespace

JsExpression::JsExpression(const Text& source, const Scope& scope)
    : source_(source), scope_(scope), chart_(scope.chart) {
    parse();
}

JsExpression::JsExpression(const XmlElement& holder, const Scope& scope)
    : source_{"", holder.where}, scope_(scope), chart_(scope.chart) {
    const Text* const expression = holder.find("expr");
    const bool has_content = !trim(holder.content.value).empty();
    if (expression != nullptr && has_content) {
        refuse(term_, fmt::format("<{}> cannot have both 'expr' and content", holder.name));
    } else if (expression != nullptr) {
        source_ = *expression;
        parse();
    } else if (has_content) {
        source_ = holder.content;
        parse_content();
    }
}

Code JsExpression::refuse(const JsTerm& part, std::string message) {
    if (!std::exchange(refused_, true)) chart_.diagnostics.error(where(part), std::move(message));
    return {};
}

void JsExpression::parse() {
    const Text* const model = chart_.root.find("datamodel");
    if (model != nullptr && model->value != "ecmascript" && model->value != "null") {
        refuse(term_, fmt::format("expressions of the datamodel '{}' are not supported", model->value));
    } else if (auto parsed = parse_ecmascript(source_, chart_.diagnostics)) {
        term_ = std::move(*parsed);
    } else {
        refused_ = true;
    }
}

void JsExpression::parse_content() {
    const std::vector<Text> parts = words(source_);
    const char first = parts[0].value[0];
    Diagnostics ignored;
    auto parsed = parse_ecmascript(source_, ignored);
    if (parsed && first != '\'' && first != '(' && is_json_value(*parsed)) {
        term_ = std::move(*parsed);
    } else if (first == '{' || first == '[' || first == '\'') {
        term_.offset = source_.value.find(first);
        refuse(term_, "content must be plain text, or JSON with no arrays; write an expression in 'expr'");
    } else {
        term_ = {Kind::String};
        for (const Text& part : parts) term_.text += (term_.text.empty() ? "" : " ") + part.value;
    }
}

Code JsExpression::value(const JsTerm& part) {
    Code code = translate(part);
    return code.text.size() > longest_code ? refuse(part, "this expression is too long; split it up") : code;
}

Code JsExpression::value_as(Sort wanted) {
    wants_delay_ = wanted == Sort::Delay;
    return value();
}

Code JsExpression::translate(const JsTerm& part) {
    switch (part.kind) {
    case Kind::Number:
    case Kind::String: return literal(part);
    case Kind::Name: return name(part);
    case Kind::Member: return member(part);
    case Kind::Call: return call(part);
    case Kind::Unary: return unary(part);
    case Kind::Binary: return binary(part);
    case Kind::Conditional: {
        const Code test = condition(part.operands[0]);
        Code first = value(part.operands[1]);
        return choice(part, test, std::move(first), value(part.operands[2]));
    }
    case Kind::Object: break;
    }
    return refuse(part, "objects are not supported: they need ECMAScript");
}

Code JsExpression::literal(const JsTerm& part) {
    if (part.kind == Kind::String) {
        if (part.text == undefined_string) return refuse(part, "the string 'undefined' is only for 'typeof'");
        if (is_quotable(part.text)) return string_literal(part.text);
        return refuse(part, "a string cannot have a line break, or both kinds of quote");
    }
    const double number = part.number;
    const bool counts = number == std::trunc(number) && number <= 0x1p53;
    if (number > std::numeric_limits<float>::max() || (counts && static_cast<float>(number) != number)) {
        return refuse(part, fmt::format("{} does not fit a float, which counts up to 16777216", number));
    }
    if (number != 0 && static_cast<float>(number) == 0) {
        return refuse(part, fmt::format("{} is too small for a float", number));
    }
    return number_literal(number);
}

Code JsExpression::name(const JsTerm& part) {
    const std::string& id = part.text;
    if (Slot* const slot = chart_.facts.variable(id)) {
        if (scope_.binding && slot->order >= scope_.binding) {
            return refuse(part, fmt::format("'{}' has no value yet; declare it earlier", id));
        }
        Code variable{.text = slot->name.value, .range = slot->range, .slot = slot};
        variable.range.replaceable = true;
        return variable;
    }
    if (id == "true" || id == "false") return boolean_literal(id == "true");
    if (id == "undefined") return undefined_as(Sort::Undefined);
    if (id == "NaN") return number_literal(std::numeric_limits<double>::quiet_NaN());
    if (id == "Infinity") return number_literal(std::numeric_limits<double>::infinity());
    if (id == "null") return refuse(part, "'null' is supported only in '== null' and '!= null'");
    if (id == "_name") {
        const Text* const own = chart_.root.find("name");
        return own != nullptr ? literal({Kind::String, own->value, part.offset})
                              : undefined_as(Sort::Undefined);
    }
    if (id.starts_with('_')) return refuse(part, fmt::format("'{}' is not supported as a value", id));
    return refuse(part, fmt::format("no <data> declares '{}'", id));
}

Code JsExpression::event_name() {
    chart_.facts.use_event_name();
    return {"event.name", {.sort = Sort::String, .open = true}};
}

Code JsExpression::member(const JsTerm& part) {
    const std::string path = part.path();
    if (path == "_event.name") return event_name();
    if (path == "_event.data") return field(part, std::string(whole_data));
    if (part.operands[0].path() == "_event.data") return field(part, part.text);
    if (path == "Math.PI") return number_literal(std::numbers::pi);
    return refuse(part,
                  fmt::format("'{}' is not supported: it needs ECMAScript", path.empty() ? part.text : path));
}

Code JsExpression::field(const JsTerm& part, const std::string& key) {
    Slot& slot = chart_.facts.read_field(scope_.events, {key, where(part)});
    return {.text = "event." + chart_.facts.field_name(key), .range = slot.range, .slot = &slot};
}

Code JsExpression::call(const JsTerm& part) {
    const std::string callee = part.operands[0].path();
    const std::size_t count = part.operands.size() - 1;
    if (callee == "In") {
        if (count != 1 || part.operands[1].kind != Kind::String)
            return refuse(part, "In() takes an id in quotes");
        const auto state = chart_.states.find(part.operands[1].text);
        if (state == chart_.states.end() || state->second->name == "history") return boolean_literal(false);
        return flag("in(" + quote(state->first) + ")");
    }
    for (const Function& function : functions) {
        if (function.name != callee) continue;
        if (count != function.arguments) {
            return refuse(part, fmt::format("{}() is supported only with {} argument{}", callee,
                                            function.arguments, function.arguments > 1 ? "s" : ""));
        }
        const Code first = number(part.operands[1]);
        const Code last = count > 1 ? number(part.operands[2]) : first;
        return {.text = fmt::format(fmt::runtime(function.code), first.within(Level::Sum),
                                    last.within(Level::Sum)),
                .range = {Sort::Number},
                .integral = first.integral && last.integral};
    }
    return refuse(part, fmt::format("the call of {}() is not supported: it needs ECMAScript",
                                    callee.empty() ? part.operands[0].text : callee));
}

Code JsExpression::number(const JsTerm& part) {
    const Code operand = value(part);
    Facts::suggest(operand, Sort::Number, Evidence::Operand);
    return as_number(part, operand);
}

Code JsExpression::as_number(const JsTerm& part, const Code& operand) {
    if (operand.sort() == Sort::String || operand.sort() == Sort::Delay) {
        return refuse(part, "a string is not supported in place of a number");
    }
    if (operand.sort() != Sort::Boolean) {
        Code result = operand;
        result.range = {Sort::Number};
        result.slot = nullptr;
        return result;
    }
    const Code converted{"float(" + operand.text + ")", {Sort::Number}};
    const Code missing = undefined_test(operand, chart_.facts).value_or(boolean_literal(false));
    return missing.literal ? converted : choice(part, missing, name({.text = "NaN"}), converted);
}

Code JsExpression::unary(const JsTerm& part) {
    if (part.text == "!") return negation(condition(part.operands[0]));
    if (part.text == "typeof") return refuse(part, "'typeof' is supported only when compared with a string");
    Code operand = number(part.operands[0]);
    if (part.text == "+") return operand;
    if (operand.literal) return number_literal(-operand.number);
    // An int has no negative zero.
    const std::string size = operand.integral ? "float(" + operand.text + ")" : operand.within(Level::Atom);
    return {"-" + size, {Sort::Number}, Level::Sign};
}

Code JsExpression::binary(const JsTerm& part) {
    const std::string& sign = part.text;
    if (sign == "+") return sum(part);
    if (sign.starts_with("==") || sign.starts_with("!=")) {
        return sign[0] == '=' ? equality(part) : negation(equality(part));
    }
    if (const std::optional<Code> present = sign == "&&" ? presence(part.operands[0]) : std::nullopt) {
        return choice(part, *present, value(part.operands[1]), undefined_as(Sort::Undefined));
    }
    if (part.is_logical()) {
        const Code left = value(part.operands[0]);
        const Code right = value(part.operands[1]);
        if (left.sort() == Sort::Boolean && right.sort() == Sort::Boolean) {
            return sign == "&&" ? both(left, right) : either(left, right);
        }
        return sign == "&&" ? choice(part, truth(left), right, left) : choice(part, truth(left), left, right);
    }
    const Code left = number(part.operands[0]);
    const Code right = number(part.operands[1]);
    return sign[0] == '<' || sign[0] == '>' ? compare(left, sign, right) : arithmetic(left, sign, right);
}

Code JsExpression::sum(const JsTerm& part) {
    const Code left = value(part.operands[0]);
    const Code right = value(part.operands[1]);
    const JsTerm& unit = part.operands[1];
    if (wants_delay_ && left.sort() != Sort::String && unit.kind == Kind::String && is_time_unit(unit.text)) {
        Facts::suggest(left, Sort::Number, Evidence::Operand);
        return counted_delay(as_number(part, left), unit.text);
    }
    if (left.sort() == Sort::String || right.sort() == Sort::String) {
        if (left.sort() != right.sort() || !left.literal || !right.literal) {
            return refuse(part, "joining strings is supported only in <log> and for the unit of a delay");
        }
        return literal(
            {Kind::String, *left.range.strings.begin() + *right.range.strings.begin(), part.offset});
    }
    Facts::suggest(left, Sort::Number, Evidence::Added);
    Facts::suggest(right, Sort::Number, Evidence::Added);
    return arithmetic(as_number(part, left), "+", as_number(part, right));
}

Code JsExpression::choice(const JsTerm& part, const Code& test, Code first, Code second) {
    Facts::suggest(first, second.sort(), Evidence::Operand);
    Facts::suggest(second, first.sort(), Evidence::Operand);
    if (first.sort() == Sort::Undefined) first = undefined_as(second.sort());
    if (second.sort() == Sort::Undefined) second = undefined_as(first.sort());
    first = chart_.facts.convert(first, second.sort());
    second = chart_.facts.convert(second, first.sort());
    Code result{.text = fmt::format("if({}, {}, {})", test.text, first.text, second.text),
                .range = first.range,
                .integral = first.integral && second.integral};
    result.range.include(second.range);
    if (const auto one = as_delay(first), other = as_delay(second); one && other) {
        result.seconds = fmt::format("if({}, {}, {})", test.text, one->text, other->text);
        result.sources = one->sources;
        result.sources.insert(result.sources.end(), other->sources.begin(), other->sources.end());
    }
    if (first.sort() == second.sort()) return result;
    return refuse(part, fmt::format("this gives either {} or {}, and must have one type",
                                    describe(first.sort()), describe(second.sort())));
}

std::string assignment(Slot& variable, const Code& written, const Location& where, ScxmlChart& chart) {
    const Code value = chart.facts.convert(written, variable.range.sort);
    if (!chart.facts.flow(value, variable)) {
        chart.diagnostics.error(where, fmt::format("'{}' is {}, and cannot also be {}", variable.name.value,
                                                   describe(variable.range.sort), describe(value.sort())));
    }
    std::string code;
    if (variable.tracked) {
        const Code missing = undefined_test(value, chart.facts).value_or(boolean_literal(false));
        code = fmt::format("\n{} = {}", chart.facts.tracker(variable), negation(missing).text);
    }
    const Code stored = value.sort() == Sort::Undefined ? undefined_as(variable.range.sort) : value;
    return fmt::format("{} = {}{}", variable.name.value, stored.text, code);
}

}  // namespace formic::formats::scxml
