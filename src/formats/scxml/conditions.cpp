// The parts of `JsExpression` that test and compare values.
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "formats/scxml/delays.hpp"
#include "formats/scxml/expressions.hpp"

namespace formic::formats::scxml {
namespace {

using Kind = JsTerm::Kind;

}  // namespace

Code truth(const Code& value) {
    Facts::suggest(value, Sort::Boolean, Evidence::Tested);
    if (value.sort() == Sort::Undefined) return boolean_literal(false);
    if (value.sort() == Sort::Number) return compare({"abs(" + value.text + ")"}, ">", number_literal(0));
    if (value.sort() == Sort::Delay) return compare(value, ">=", number_literal(0));
    if (value.sort() != Sort::String) return {value.text, {Sort::Boolean}, value.level};
    const Code filled = compare(value, "!=", string_literal(""));
    return value.range.optional ? both(filled, compare(value, "!=", undefined_as(Sort::String))) : filled;
}

std::optional<Code> undefined_test(const Code& value, Facts& facts) {
    if (value.sort() == Sort::Undefined || !value.range.optional)
        return boolean_literal(value.range.optional);
    if (value.sort() == Sort::String) return compare(value, "==", undefined_as(Sort::String));
    if (value.sort() != Sort::Boolean) return compare(value, "!=", value);
    if (value.slot == nullptr || !value.slot->order) return std::nullopt;
    return negation(either(flag(value.text), flag(facts.tracker(*value.slot))));
}

// For `_event`, and for `_event.data` if that has fields: whether the object is there. A boolean that is
// false cannot be told from one that is left out, so it counts only where there are no other fields.
std::optional<Code> JsExpression::presence(const JsTerm& part) {
    if (part.is(Kind::Name, "_event")) return compare(event_name(), "!=", string_literal(""));
    if (part.path() != "_event.data") return std::nullopt;
    const std::optional<std::set<std::string>> keys = chart_.facts.data_keys(scope_.events);
    if (!keys) return std::nullopt;
    Code any = boolean_literal(false);
    bool only_booleans = true;
    for (const std::string& key : *keys) {
        const Code entry = field(part, key);
        const std::optional<Code> missing = undefined_test(entry, chart_.facts);
        any = either(any, missing ? negation(*missing) : flag(entry.text));
        only_booleans = only_booleans && !missing;
    }
    return only_booleans ? boolean_literal(true) : any;
}

Code JsExpression::is_undefined(const JsTerm& operand) {
    if (const std::optional<Code> present = presence(operand)) return negation(*present);
    if (auto test = undefined_test(value(operand), chart_.facts)) return std::move(*test);
    return refuse(operand, "a boolean field that is left out is false, so it cannot be tested for undefined");
}

Code JsExpression::type_test(const JsTerm& operand, const std::string& type) {
    if (type == undefined_string) return is_undefined(operand);
    if (const std::optional<Code> present = presence(operand)) {
        return type == "object" ? *present : boolean_literal(false);
    }
    const Sort named = type == "number"    ? Sort::Number
                       : type == "boolean" ? Sort::Boolean
                       : type == "string"  ? Sort::String
                                           : Sort::Unknown;
    const Code code = value(operand);
    Facts::suggest(code, named, Evidence::Operand);
    const Sort sort = code.sort() == Sort::Delay ? Sort::String : code.sort();
    return sort == named ? negation(is_undefined(operand)) : boolean_literal(false);
}

Code JsExpression::equality(const JsTerm& part) {
    const bool strict = part.text.size() == 3;
    for (std::size_t side = 0; side < 2; ++side) {
        const JsTerm& one = part.operands[side];
        const JsTerm& other = part.operands[1 - side];
        if (one.is(Kind::Unary, "typeof") && other.kind == Kind::String) {
            return type_test(one.operands[0], other.text);
        }
        // Processors differ in whether an event without data has `null` or `undefined` for it.
        if (one.is(Kind::Name, "undefined") ||
            (one.is(Kind::Name, "null") && (!strict || other.path() == "_event.data"))) {
            return is_undefined(other);
        }
    }
    Code left = value(part.operands[0]);
    const Code right = chart_.facts.convert(value(part.operands[1]), left.sort());
    left = chart_.facts.convert(left, right.sort());
    if ((left.sort() == Sort::Delay || right.sort() == Sort::Delay) &&
        (left.sort() != right.sort() || !are_spelt_alike(left, right))) {
        return refuse(part, "this comparison needs the text of a delay, which is not kept");
    }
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

Code JsExpression::condition(const JsTerm& part) {
    if (std::optional<Code> present = presence(part)) return std::move(*present);
    if (!part.is_logical()) return truth(value(part));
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
    if (part.is_logical()) {
        const Code left = while_handling(part.operands[0], negated);
        const Code right = while_handling(part.operands[1], negated);
        return (part.text == "&&") != negated ? both(left, right) : either(left, right);
    }
    if (part.kind == Kind::Name && negated) return refuse(part, "'!_event' is not supported without 'event'");
    const Code test = condition(part);
    Code handling = condition({.text = "_event"});
    for (const auto& [event, reminder] : chart_.facts.reminders()) {
        handling = both(handling, compare(event_name(), "!=", string_literal(reminder)));
    }
    return both(handling, negated ? negation(test) : test);
}

}  // namespace formic::formats::scxml
