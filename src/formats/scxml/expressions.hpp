#pragma once

#include <optional>
#include <string>

#include "formats/scxml/chart.hpp"
#include "formats/scxml/code.hpp"
#include "formats/scxml/ecmascript.hpp"

namespace formic::formats::scxml {

/// Translates one ECMAScript expression, or its parts. What it cannot translate, it reports.
class JsExpression {
public:
    JsExpression(const Text& source, const Scope& scope);
    /// The value of a <data>, <assign> or <content>: its `expr`, or else its text as JSON or as a string.
    JsExpression(const XmlElement& holder, const Scope& scope);

    [[nodiscard]] const JsTerm& term() const { return term_; }
    [[nodiscard]] Location where(const JsTerm& part) const { return locate(source_, part.offset); }

    Code value() { return value(term_); }
    Code value(const JsTerm& part);
    /// Where a delay is wanted, a number can be joined to its unit.
    Code value_as(Sort wanted);
    Code number(const JsTerm& part);
    Code condition() { return condition(term_); }
    /// For a transition with no event.
    Code eventless_condition() { return while_handling(term_, false); }

private:
    Code refuse(const JsTerm& part, std::string message);
    void parse();
    void parse_content();

    Code translate(const JsTerm& part);
    Code literal(const JsTerm& part);
    Code name(const JsTerm& part);
    Code member(const JsTerm& part);
    Code field(const JsTerm& part, const std::string& key);
    Code call(const JsTerm& part);
    Code unary(const JsTerm& part);
    Code binary(const JsTerm& part);
    Code sum(const JsTerm& part);
    Code as_number(const JsTerm& part, const Code& operand);
    Code equality(const JsTerm& part);
    Code type_test(const JsTerm& operand, const std::string& type);
    Code choice(const JsTerm& part, const Code& test, Code first, Code second);
    Code is_undefined(const JsTerm& operand);
    std::optional<Code> presence(const JsTerm& part);
    Code condition(const JsTerm& part);
    Code while_handling(const JsTerm& part, bool negated);
    Code event_name();

    Text source_;
    const Scope& scope_;
    ScxmlChart& chart_;
    JsTerm term_{.text = "undefined"};
    bool wants_delay_ = false;
    bool refused_ = false;
};

/// Whether ECMAScript takes the value for true.
Code truth(const Code& value);
/// Empty for a boolean that is no variable: nothing tells its `undefined` from false.
std::optional<Code> undefined_test(const Code& value, Facts& facts);

/// The statements that give the variable that value.
std::string assignment(Slot& variable, const Code& written, const Location& where, ScxmlChart& chart);

}  // namespace formic::formats::scxml
