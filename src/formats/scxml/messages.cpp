// The elements that make and withdraw events.
#include <algorithm>
#include <array>
#include <charconv>
#include <functional>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/text.hpp"
#include "expr/parser.hpp"
#include "formats/scxml/actions.hpp"
#include "formats/scxml/expressions.hpp"

namespace formic::formats::scxml {
namespace {

using Kind = JsTerm::Kind;

constexpr std::string_view scxml_processor = "http://www.w3.org/TR/scxml/#SCXMLEventProcessor";
constexpr std::string_view http_processor = "http://www.w3.org/TR/scxml/#BasicHTTPEventProcessor";
// Labels are static, so a <send> with `idlocation` takes this many ids in turn.
constexpr int ids_in_turn = 8;

constexpr auto time_units = std::to_array<std::pair<std::string_view, double>>(
    {{"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}});

std::optional<double> seconds_in(std::string_view unit) {
    for (const auto& [name, seconds] : time_units) {
        if (name == unit) return seconds;
    }
    return std::nullopt;
}

std::optional<std::string> duration(std::string_view text) {
    double count = 0;
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), count, std::chars_format::fixed);
    const std::string_view unit = text.substr(static_cast<std::size_t>(end - text.data()));
    const auto seconds = count == 0 && unit.empty() ? 1 : seconds_in(unit);
    if (error != std::errc() || !seconds || !(count >= 0 && count < 1e15)) return std::nullopt;
    return unit == "ms" ? fmt::format("{}ms", count) : fmt::format("{}s", count * *seconds);
}

// A delayed message with no id has its event's name for a label, which no id may be mistaken for.
std::string id_label(const std::string& id) {
    return quote("id " + id);
}

// What a message carries.
class Payload {
public:
    Payload(const XmlElement& holder, const Scope& scope) : scope_(scope) {
        if (const Text* const list = holder.find("namelist")) {
            for (const Text& name : words(*list)) add_location(name, name);
        }
        for (const XmlElement& child : holder.children) {
            if (child.name != "param") continue;
            if (const Text* const source = child.find("expr")) {
                fields_.emplace_back(*child.find("name"), JsExpression(*source, scope).value());
            } else {
                add_location(*child.find("name"), *child.find("location"));
            }
        }
        if (const XmlElement* const content = holder.child("content")) add_content(*content);
    }

    /// Whether it names a location that does not exist.
    [[nodiscard]] bool fails() const { return fails_; }

    /// The event with its fields, as a statement has it.
    [[nodiscard]] std::string attach_to(const Text& event) const {
        ScxmlChart& chart = scope_.chart;
        std::string label = event_label(event, chart);
        std::string list;
        for (const auto& [key, value] : fields_) {
            Slot& field = chart.facts.sent_field(event.value, key);
            const std::string name = chart.facts.field_name(key.value);
            if (!chart.facts.flow(value, field)) {
                chart.diagnostics.error(
                    key.where, fmt::format("'{}' of '{}' is {}, and cannot also be {}", name, event.value,
                                           describe(field.range.sort), describe(value.sort())));
            }
            if (value.sort() == Sort::Undefined) continue;
            list += fmt::format("{}{} = {}", list.empty() ? "" : ", ", name, value.text);
        }
        return list.empty() ? label : fmt::format("{}({})", label, list);
    }

private:
    void add_location(const Text& key, const Text& location) {
        if (location.value.starts_with('_') || find_location(location, scope_) != nullptr) {
            fields_.emplace_back(key, JsExpression(location, scope_).value());
        } else {
            fails_ = true;
        }
    }

    void add_content(const XmlElement& content) {
        if (!fields_.empty()) {
            scope_.chart.diagnostics.error(content.where, "<content> cannot go with <param> or 'namelist'");
        }
        JsExpression expression(content, scope_);
        const JsTerm& term = expression.term();
        if (term.kind != Kind::Object) {
            fields_.emplace_back(Text{std::string(whole_data), content.where}, expression.value());
            return;
        }
        for (std::size_t i = 0; i + 1 < term.operands.size(); i += 2) {
            const JsTerm& key = term.operands[i];
            fields_.emplace_back(Text{key.text, expression.where(key)},
                                 expression.value(term.operands[i + 1]));
        }
    }

    const Scope& scope_;
    std::vector<std::pair<Text, Code>> fields_;
    bool fails_ = false;
};

// An attribute that Formic needs to know when it compiles, and that SCXML lets an expression give.
struct Choice {
    Code code = string_literal("");
    Location where;

    Choice() = default;
    Choice(const XmlElement& action, const std::string& attribute, const Scope& scope) : where(action.where) {
        if (const Text* const fixed = action.find(attribute)) {
            code = string_literal(std::string(trim(fixed->value)));
            where = fixed->where;
        } else if (const Text* const source = action.find(attribute + "expr")) {
            code = JsExpression(*source, scope).value();
            where = source->where;
            Facts::suggest(code, Sort::String, Evidence::Operand);
            if (code.sort() == Sort::String && code.range.open) {
                scope.chart.diagnostics.error(
                    where,
                    fmt::format("'{}expr' must give one of at most {} strings that are written in the chart",
                                attribute, most_branches));
            }
        }
    }

    /// One branch for each string that it can be.
    ActionCode branch(const std::function<ActionCode(const std::string&)>& with,
                      const ActionCode& otherwise) const {
        if (code.sort() != Sort::String || code.range.strings.empty()) return otherwise;
        if (code.literal) return with(*code.range.strings.begin());
        ActionCode result{.can_fail = otherwise.can_fail};
        for (const std::string& value : code.range.strings) {
            const ActionCode inner = with(value);
            if (inner.code == otherwise.code) continue;
            result.code += fmt::format("{}if {} {}", result.code.empty() ? "" : " else ",
                                       compare(code, "==", string_literal(value)).text, braced(inner.code));
            result.can_fail |= inner.can_fail;
        }
        if (result.code.empty()) return otherwise;
        if (!otherwise.code.empty()) result.code += " else " + braced(otherwise.code);
        return result;
    }
};

class SendTranslator {
public:
    SendTranslator(const XmlElement& action, const Scope& scope)
        : action_(action),
          scope_(scope),
          chart_(scope.chart),
          payload_(action, scope),
          type_(action, "type", scope),
          target_(action, "target", scope),
          event_(action, "event", scope),
          id_(action, "id", scope) {
        read_delay();
    }

    ActionCode translate() {
        std::string start;
        if (const Text* const location = action_.find("idlocation")) {
            Slot* const variable = find_location(*location, scope_);
            if (variable == nullptr) return fail();
            start = generate_id(*variable);
        }
        std::size_t branches = 1;
        for (const Choice* choice : {&type_, &target_, &event_, &delay_, &id_}) {
            branches *= std::max<std::size_t>(choice->code.range.strings.size(), 1);
        }
        if (branches > most_branches) {
            return refuse(action_.where, fmt::format("this could send in more than {} ways", most_branches));
        }
        ActionCode result = payload_.fails() ? fail() : choose(type_, &SendTranslator::with_type);
        result.code.insert(0, start);
        return result;
    }

private:
    // Such as `wait + 'ms'`, which needs no branches.
    void read_delay() {
        if (const Text* const source = action_.find("delayexpr")) {
            JsExpression expression(*source, scope_);
            const JsTerm& term = expression.term();
            if (term.is(Kind::Binary, "+") && term.operands[1].kind == Kind::String &&
                seconds_in(term.operands[1].text)) {
                computed_delay_ =
                    fmt::format("{} * {}", expression.number(term.operands[0]).within(Level::Product),
                                *duration("1" + term.operands[1].text));
                return;
            }
        }
        delay_ = Choice(action_, "delay", scope_);
        if (delay_.code.sort() == Sort::Number)
            refuse(delay_.where, "a delay needs a unit, as in wait + 'ms'");
    }

    std::string generate_id(Slot& variable) {
        const std::string stem = fmt::format("send_{}", action_.where.offset);
        const std::string& turn = chart_.facts.own_variable(stem, Type::Int, action_.where);
        Code id{.range = {Sort::String}};
        for (int i = 0; i < ids_in_turn; ++i) {
            const Code next = string_literal(fmt::format("{}.{}", stem, i));
            id.text = i == 0 ? next.text : fmt::format("if({} == {}, {}, {})", turn, i, next.text, id.text);
            id.range.include(next.range);
        }
        id_.code = {variable.name.value, id.range};
        return fmt::format("{0} = ({0} + 1) % {1}\n{2}\n", turn, ids_in_turn,
                           assignment(variable, id, action_.where, chart_));
    }

    ActionCode fail() { return failure("error.execution", action_.where, chart_); }
    ActionCode unreachable() { return failure("error.communication", action_.where, chart_); }

    ActionCode refuse(const Location& where, std::string message) {
        chart_.diagnostics.error(where, std::move(message));
        return {};
    }

    ActionCode choose(const Choice& choice, ActionCode (SendTranslator::*next)(const std::string&)) {
        const bool certain = choice.code.literal && choice.code.sort() == Sort::String;
        return choice.branch([&](const std::string& value) { return (this->*next)(value); },
                             certain ? ActionCode{} : fail());
    }

    ActionCode with_type(const std::string& type) {
        if (type == http_processor || type == "basichttp") {
            if (target_.code.text == string_literal("").text) return unreachable();
            return refuse(type_.where, "sending over HTTP is not supported");
        }
        return type.empty() || type == scxml_processor || type == "scxml"
                   ? choose(target_, &SendTranslator::with_target)
                   : fail();
    }

    // Any other target that starts with `#_` is a session, and there is none to reach.
    ActionCode with_target(const std::string& target) {
        internal_ = target == "#_internal";
        if (internal_ || target.empty()) return choose(event_, &SendTranslator::with_event);
        return target.starts_with("#_") ? unreachable() : fail();
    }

    ActionCode with_event(const std::string& event) {
        if (event.empty()) return fail();
        message_ = payload_.attach_to({event, event_.where});
        return choose(delay_, &SendTranslator::with_delay);
    }

    ActionCode with_delay(const std::string& delay) {
        if (delay.empty() && computed_delay_.empty()) return {(internal_ ? "raise " : "send ") + message_};
        if (internal_) return refuse(action_.where, "an event for #_internal cannot have a delay");
        const auto time = delay.empty() ? computed_delay_ : duration(delay);
        if (!time && !delay_.code.literal) return fail();
        if (!time) return refuse(delay_.where, fmt::format("'{}' is not a delay such as 2s or 500ms", delay));
        const std::string code = fmt::format("send {} after {}", message_, *time);
        const auto with_id = [&](const std::string& id) -> ActionCode {
            if (id.empty()) return {code};
            chart_.facts.declare_send_id(id);
            return {code + " as " + id_label(id)};
        };
        if (!is_quotable(id_.code.literal ? *id_.code.range.strings.begin() : "")) {
            return refuse(id_.where, "an id cannot have both kinds of quote");
        }
        return id_.branch(with_id, {});
    }

    const XmlElement& action_;
    const Scope& scope_;
    ScxmlChart& chart_;
    Payload payload_;
    Choice type_;
    Choice target_;
    Choice event_;
    Choice id_;
    Choice delay_;
    std::string computed_delay_;

    // Of the branch that is being written.
    bool internal_ = false;
    std::string message_;
};

}  // namespace

std::string event_label(const Text& event, ScxmlChart& chart) {
    const std::string& name = event.value;
    if (!is_quotable(name) || name.find_first_of("* \t") != std::string::npos) {
        chart.diagnostics.error(event.where, fmt::format("'{}' cannot be the name of an event", name));
    }
    chart.facts.declare_event(name, event.where);
    return expr::is_identifier(name) ? name : quote(name);
}

ActionCode send(const XmlElement& action, const Scope& scope) {
    return SendTranslator(action, scope).translate();
}

ActionCode cancel(const XmlElement& action, const Scope& scope) {
    const auto with_id = [&](const std::string& id) -> ActionCode {
        return {scope.chart.facts.has_send_id(id) ? "cancel " + id_label(id) : ""};
    };
    return Choice(action, "sendid", scope).branch(with_id, {});
}

std::string raise_done(const Text& parent_id, const XmlElement& final_state, const Scope& scope) {
    const Text event{"done.state." + parent_id.value, parent_id.where};
    const XmlElement* const data = final_state.child("donedata");
    if (data == nullptr) return "raise " + event_label(event, scope.chart);
    const Payload payload(*data, scope);
    const std::string error =
        payload.fails() ? "raise " + event_label({"error.execution", data->where}, scope.chart) + "\n" : "";
    return error + "raise " + payload.attach_to(event);
}

}  // namespace formic::formats::scxml
