#include "formats/scxml/actions.hpp"

#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/scxml/expressions.hpp"

namespace formic::formats::scxml {
namespace {

using Kind = JsTerm::Kind;

ActionCode step(const XmlElement& action, const Scope& scope);

// What follows a step that can fail runs only if it did not.
bool add_steps(std::span<const XmlElement> actions, const Scope& scope, model::Statements& statements) {
    bool can_fail = false;
    for (const XmlElement& action : actions) {
        ActionCode next = step(action, scope);
        if (next.code.empty()) continue;
        if (can_fail) {
            next.code = fmt::format("if not {} {}", scope.chart.facts.failure_local(), braced(next.code));
        }
        statements.push_back({std::move(next.code), action.where});
        can_fail = can_fail || next.can_fail;
    }
    return can_fail;
}

ActionCode conditional(const XmlElement& action, const Scope& scope) {
    ActionCode result;
    const XmlElement* head = &action;
    for (auto first = action.children.begin();;) {
        const auto last = std::find_if(first, action.children.end(),
                                       [](const XmlElement& e) { return e.name.starts_with("else"); });
        if (head != &action) result.code += " else ";
        if (const Text* const test = head->find("cond")) {
            result.code += fmt::format("if {} ", JsExpression(*test, scope).condition().text);
        }
        model::Statements statements;
        result.can_fail |= add_steps({first, last}, scope, statements);
        std::string body;
        for (const Text& statement : statements) body += (body.empty() ? "" : "\n") + statement.value;
        result.code += braced(body);
        if (last == action.children.end()) return result;
        if (head->name == "else") scope.chart.diagnostics.error(last->where, "this comes after the <else>");
        head = &*last;
        first = last + 1;
    }
}

ActionCode assign(const XmlElement& action, const Scope& scope) {
    Slot* const variable = find_location(*action.find("location"), scope);
    if (variable == nullptr)
        return failure("error.execution", "its location is not declared", action, scope.chart);
    const Code value = JsExpression(action, scope).value_as(variable->range.sort);
    return {assignment(*variable, value, action.where, scope.chart)};
}

// Writes a <log> as pieces, since Formic cannot join strings.
class LogTranslator {
public:
    LogTranslator(const XmlElement& action, const Scope& scope) {
        const Text* const source = action.find("expr");
        if (const Text* const label = action.find("label")) {
            add_text(label->value + (source == nullptr || trim(label->value).ends_with(':') ? "" : ":"));
        }
        if (source == nullptr) return;
        JsExpression expression(*source, scope);
        add(expression.term(), expression);
    }

    [[nodiscard]] std::string code() const { return "log " + (pieces_.empty() ? "''" : pieces_); }

private:
    // Charts often log what only ECMAScript could show, and nothing depends on it. Such a piece is named.
    static std::string stand_in(const JsTerm& term) {
        if (term.kind == Kind::Call && term.operands.size() > 1 &&
            term.operands[0].path() == "JSON.stringify") {
            const bool harmless =
                std::all_of(term.operands.begin(), term.operands.end(),
                            [](const JsTerm& t) { return t.operands.empty() || !t.path().empty(); });
            return harmless ? term.operands[1].path() : "";
        }
        const std::string path = term.path();
        const std::string& base = term.base().text;
        if (path == "_event.name" ||
            (term.kind == Kind::Member && term.operands[0].path() == "_event.data")) {
            return {};
        }
        return base == "_event" || base == "_sessionid" || base == "_ioprocessors" ? path : "";
    }

    static bool is_text(const JsTerm& term, JsExpression& expression) {
        if (term.kind == Kind::String || !stand_in(term).empty()) return true;
        if (!term.is(Kind::Binary, "+")) {
            const Sort sort = expression.value(term).sort();
            return sort == Sort::String || sort == Sort::Delay;
        }
        return is_text(term.operands[1], expression) || is_text(term.operands[0], expression);
    }

    // An id that a <send> has made has no text.
    static std::string naming_ids(const Code& value) {
        Code written = compare(value, "==", undefined_as(Sort::String));
        for (const std::string& text : value.range.strings) {
            written = either(written, compare(value, "==", string_literal(text)));
        }
        return fmt::format("if({}, {}, '<id>')", written.text, value.text);
    }

    void add(const JsTerm& term, JsExpression& expression) {
        if (term.kind == Kind::String) return add_text(term.text);
        if (const std::string name = stand_in(term); !name.empty()) return add_text("<" + name + ">");
        if (term.is(Kind::Binary, "+") && is_text(term, expression)) {
            for (const JsTerm& operand : term.operands) add(operand, expression);
            return;
        }
        const Code value = expression.value(term);
        if (value.sort() == Sort::Delay) return add_piece(fmt::format("float({}), 's'", value.text));
        if (value.range.generated && !value.range.open) return add_piece(naming_ids(value));
        // At the start, a parenthesis would make it a call of `log`.
        if (pieces_.empty() && value.text.starts_with('(')) {
            return add_piece(fmt::format("if(true, {0}, {0})", value.text));
        }
        add_piece(value.text);
    }

    void add_text(std::string text) {
        std::replace_if(
            text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; }, ' ');
        if (!is_quotable(text)) std::replace(text.begin(), text.end(), '"', '\'');
        if (!trim(text).empty()) add_piece(quote(trim(text)));
    }

    void add_piece(const std::string& piece) { pieces_ += (pieces_.empty() ? "" : ", ") + piece; }

    std::string pieces_;
};

ActionCode step(const XmlElement& action, const Scope& scope) {
    if (action.name == "if") return conditional(action, scope);
    if (action.name == "assign") return assign(action, scope);
    if (action.name == "log") return {LogTranslator(action, scope).code()};
    if (action.name == "send") return send(action, scope);
    if (action.name == "cancel") return cancel(action, scope);
    const Text& event = *action.find("event");
    return {"raise " + event_label({std::string(trim(event.value)), event.where}, scope.chart)};
}

}  // namespace

void add_block(const XmlElement& block, const Scope& scope, model::Statements& statements) {
    const auto start = static_cast<std::ptrdiff_t>(statements.size());
    if (!add_steps(block.children, scope, statements)) return;
    statements.insert(statements.begin() + start,
                      {fmt::format("let {} = false", scope.chart.facts.failure_local()), block.where});
}

ActionCode failure(std::string_view error, std::string_view reason, const XmlElement& action,
                   ScxmlChart& chart) {
    std::string code =
        fmt::format("raise {}\n{} = true", event_label({std::string(error), action.where}, chart),
                    chart.facts.failure_local());
    if (!chart.awaits(error)) {
        code += "\nlog " + quote(fmt::format("{} in <{}>: {}", error, action.name, reason));
    }
    return {std::move(code), true};
}

Slot* find_location(const Text& location, const Scope& scope) {
    ScxmlChart& chart = scope.chart;
    const std::size_t errors = chart.diagnostics.count();
    const JsExpression expression(location, scope);
    if (chart.diagnostics.count() > errors) return nullptr;
    const JsTerm& term = expression.term();
    Slot* const variable = chart.facts.variable(term.base().text);
    if (term.path().empty() || (variable != nullptr && term.kind != Kind::Name)) {
        chart.diagnostics.error(location.where,
                                "a location must be the id of a <data>; more needs ECMAScript");
    } else if (variable == nullptr && !chart.awaits("error.execution")) {
        chart.diagnostics.error(
            location.where, fmt::format("no <data> declares '{}', so it is no location", term.base().text));
    }
    return variable;
}

}  // namespace formic::formats::scxml
