#pragma once

#include <string>

#include "formats/scxml/chart.hpp"
#include "formats/scxml/code.hpp"
#include "formats/scxml/ecmascript.hpp"

namespace formic::formats::scxml {

/// Translates one ECMAScript expression, or its parts. What it cannot translate, it reports.
class Expression {
public:
    Expression(const Text& source, const Scope& scope);
    /// The value of a <data>, <assign> or <content>: its `expr`, or else its text as JSON or as a string.
    Expression(const Element& holder, const Scope& scope);

    [[nodiscard]] const Term& term() const { return term_; }
    [[nodiscard]] Location where(const Term& part) const { return locate(source_, part.offset); }

    Code value() { return value(term_); }
    Code value(const Term& part);
    Code number(const Term& part);
    Code condition() { return condition(term_); }
    /// For a transition with no event.
    Code eventless_condition() { return while_handling(term_, false); }

private:
    Code refuse(const Term& part, std::string message);
    void parse();
    void parse_content();

    Code translate(const Term& part);
    Code literal(const Term& part);
    Code name(const Term& part);
    Code member(const Term& part);
    Code field(const Term& part, const std::string& key);
    Code call(const Term& part);
    Code unary(const Term& part);
    Code binary(const Term& part);
    Code sum(const Term& part);
    Code as_number(const Term& part, const Code& operand);
    Code equality(const Term& part);
    Code type_test(const Term& operand, const std::string& type);
    Code choice(const Term& part, const Code& test, Code first, Code second);
    Code is_undefined(const Term& part, const Code& operand);
    Code condition(const Term& part);
    Code while_handling(const Term& part, bool negated);
    Code event_name();

    Text source_;
    const Scope& scope_;
    Chart& chart_;
    Term term_{.text = "undefined"};
    bool refused_ = false;
};

/// The statements that give the variable that value.
std::string assignment(Slot& variable, const Code& value, const Location& where, Chart& chart);

}  // namespace formic::formats::scxml
