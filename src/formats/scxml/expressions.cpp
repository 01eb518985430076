#include "formats/scxml/expressions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include <fmt/core.h>

#include "base/text.hpp"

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

// `min` and `max` give NaN if either argument is, and halves are rounded up.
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
    {"Math.pow", 2, "pow({0}, {1})"},
    {"Math.min", 2, "if({1} == {1}, min({0}, {1}), {1})"},
    {"Math.max", 2, "if({1} == {1}, max({0}, {1}), {1})"},
});

bool is_logical(const JsTerm& term) {
    return term.is(Kind::Binary, "&&") || term.is(Kind::Binary, "||");
}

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

Code truth(const Code& value) {
    Facts::suggest(value, Sort::Boolean, Evidence::Tested);
    if (value.sort() == Sort::Undefined) return boolean_literal(false);
    if (value.sort() == Sort::Number) return compare({"abs(" + value.text + ")"}, ">", number_literal(0));
    if (value.sort() != Sort::String) return {value.text, {Sort::Boolean}, value.level};
    const Code filled = compare(value, "!=", string_literal(""));
    return value.range.optional ? both(filled, compare(value, "!=", undefined_as(Sort::String))) : filled;
}

// Empty for a boolean that is no variable: nothing tells its `undefined` from false.
std::optional<Code> undefined_test(const Code& value, Facts& facts) {
    if (value.sort() == Sort::Undefined || !value.range.optional)
        return boolean_literal(value.range.optional);
    if (value.sort() == Sort::String) return compare(value, "==", undefined_as(Sort::String));
    if (value.sort() != Sort::Boolean) return compare(value, "!=", value);
    if (value.slot == nullptr || !value.slot->order) return std::nullopt;
    return negation(either(flag(value.text), flag(facts.tracker(*value.slot))));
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
    return number_literal(number);
}

Code JsExpression::name(const JsTerm& part) {
    const std::string& id = part.text;
    if (Slot* const slot = chart_.facts.variable(id)) {
        if (scope_.binding && slot->order >= scope_.binding) {
            return refuse(part, fmt::format("'{}' has no value yet; declare it earlier", id));
        }
        return {.text = slot->name.value, .range = slot->range, .slot = slot};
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
    if (operand.sort() == Sort::String) return refuse(part, "a string is not supported in place of a number");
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
    return {fmt::format("-{}", operand.within(Level::Atom)), {Sort::Number}, Level::Sign, operand.integral};
}

Code JsExpression::binary(const JsTerm& part) {
    const std::string& sign = part.text;
    if (sign == "+") return sum(part);
    if (sign.starts_with("==") || sign.starts_with("!=")) {
        return sign[0] == '=' ? equality(part) : negation(equality(part));
    }
    if (is_logical(part)) {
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

Code JsExpression::is_undefined(const JsTerm& part, const Code& operand) {
    if (auto test = undefined_test(operand, chart_.facts)) return std::move(*test);
    return refuse(part, "a boolean field that is left out is false, so it cannot be tested for undefined");
}

Code JsExpression::type_test(const JsTerm& operand, const std::string& type) {
    const Sort named = type == "number"    ? Sort::Number
                       : type == "boolean" ? Sort::Boolean
                       : type == "string"  ? Sort::String
                                           : Sort::Unknown;
    const Code code = value(operand);
    Facts::suggest(code, named, Evidence::Operand);
    if (type == undefined_string) return is_undefined(operand, code);
    return code.sort() == named ? negation(is_undefined(operand, code)) : boolean_literal(false);
}

Code JsExpression::equality(const JsTerm& part) {
    const bool strict = part.text.size() == 3;
    for (std::size_t side = 0; side < 2; ++side) {
        const JsTerm& one = part.operands[side];
        const JsTerm& other = part.operands[1 - side];
        if (one.is(Kind::Unary, "typeof") && other.kind == Kind::String) {
            return type_test(one.operands[0], other.text);
        }
        if (one.is(Kind::Name, "undefined") || (one.is(Kind::Name, "null") && !strict)) {
            return is_undefined(other, value(other));
        }
    }
    const Code left = value(part.operands[0]);
    const Code right = value(part.operands[1]);
    Facts::suggest(left, right.sort(), Evidence::Operand);
    Facts::suggest(right, left.sort(), Evidence::Operand);
    const auto missing = [&](const Code& code) {
        return undefined_test(code, chart_.facts).value_or(boolean_literal(false));
    };
    Code neither = left.range.optional && right.range.optional ? both(missing(left), missing(right))
                                                               : boolean_literal(false);
    if (left.sort() != right.sort()) {
        if (strict) return neither;
        return either(compare(as_number(part, left), "==", as_number(part, right)), neither);
    }
    Code same = compare(left, "==", right);
    if (left.sort() == Sort::String) return same;
    if (left.sort() == Sort::Boolean) same = both(same, negation(either(missing(left), missing(right))));
    return either(same, neither);
}

Code JsExpression::choice(const JsTerm& part, const Code& test, Code first, Code second) {
    Facts::suggest(first, second.sort(), Evidence::Operand);
    Facts::suggest(second, first.sort(), Evidence::Operand);
    if (first.sort() == Sort::Undefined) first = undefined_as(second.sort());
    if (second.sort() == Sort::Undefined) second = undefined_as(first.sort());
    Code result{.text = fmt::format("if({}, {}, {})", test.text, first.text, second.text),
                .range = first.range,
                .integral = first.integral && second.integral};
    result.range.include(second.range);
    if (first.sort() == second.sort()) return result;
    return refuse(part, fmt::format("this gives either {} or {}, and must have one type",
                                    describe(first.sort()), describe(second.sort())));
}

Code JsExpression::condition(const JsTerm& part) {
    if (part.is(Kind::Name, "_event")) return compare(event_name(), "!=", string_literal(""));
    if (!is_logical(part)) return truth(value(part));
    const Code left = condition(part.operands[0]);
    const Code right = condition(part.operands[1]);
    return part.text == "&&" ? both(left, right) : either(left, right);
}

// SCXML keeps `_event` until the next one. Formic forgets it once the agent has settled, and tests immediate
// transitions again in every tick. The condition was false when the agent settled, and it stays so if each
// test that reads the event is false while there is none.
Code JsExpression::while_handling(const JsTerm& part, bool negated) {
    if (!part.mentions("_event")) return negated ? negation(condition(part)) : condition(part);
    if (part.is(Kind::Unary, "!")) return while_handling(part.operands[0], !negated);
    if (is_logical(part)) {
        const Code left = while_handling(part.operands[0], negated);
        const Code right = while_handling(part.operands[1], negated);
        return (part.text == "&&") != negated ? both(left, right) : either(left, right);
    }
    if (part.kind == Kind::Name && negated) return refuse(part, "'!_event' is not supported without 'event'");
    const Code test = condition(part);
    return both(condition({.text = "_event"}), negated ? negation(test) : test);
}

std::string assignment(Slot& variable, const Code& value, const Location& where, ScxmlChart& chart) {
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
