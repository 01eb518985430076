// The elements that make and withdraw events.
#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/scxml/actions.hpp"
#include "formats/scxml/delays.hpp"
#include "formats/scxml/expressions.hpp"
#include "formats/scxml/payload.hpp"

namespace formic::formats::scxml {
namespace {

constexpr std::string_view scxml_processor = "http://www.w3.org/TR/scxml/#SCXMLEventProcessor";
constexpr std::string_view http_processor = "http://www.w3.org/TR/scxml/#BasicHTTPEventProcessor";

// A delayed message with no id has its event's name for a label, which no id may be mistaken for.
std::string id_label(const std::string& id) {
    return quote("id " + id);
}

std::string generated_label(const std::string& id) {
    return fmt::format("id({})", id);
}

// An attribute that Formic needs to know when it compiles, and that SCXML lets an expression give.
struct Choice {
    Code code = string_literal("");
    Location where;
    std::set<std::string> others;  ///< Strings that it can be only if the host gives them.

    Choice(const XmlElement& action, const std::string& attribute, const Scope& scope) : where(action.where) {
        if (const Text* const fixed = action.find(attribute)) {
            code = string_literal(std::string(trim(fixed->value)));
            where = fixed->where;
        } else if (const Text* const source = action.find(attribute + "expr")) {
            const Sort sort = attribute == "delay" ? Sort::Delay : Sort::String;
            code = JsExpression(*source, scope).value_as(sort);
            where = source->where;
            Facts::suggest(code, Sort::String, Evidence::Operand);
            if (!code.literal) code = scope.chart.facts.convert(code, sort);
            if (code.sort() == Sort::Delay && sort != Sort::Delay) {
                scope.chart.diagnostics.error(where, fmt::format("'{}expr' cannot be a delay", attribute));
            }
        }
    }

    void check_closed(std::string_view attribute, ScxmlChart& chart) const {
        if (code.sort() != Sort::String || !code.range.open) return;
        chart.diagnostics.error(
            where, fmt::format("'{}expr' must give one of at most {} strings that are written in the chart",
                               attribute, most_branches));
    }

    [[nodiscard]] std::size_t ways() const {
        return code.sort() == Sort::String
                   ? std::max<std::size_t>(code.range.strings.size() + others.size(), 1)
                   : 1;
    }

    /// Lets the host give any of `known`, unless that makes more than `room` ways.
    void widen(const std::set<std::string>& known, std::size_t room) {
        if (!code.range.replaceable || known.size() > room) return;
        for (const std::string& value : known) {
            if (!code.range.strings.contains(value)) others.insert(value);
        }
        if (ways() > room) others.clear();
    }

    /// One branch for each string that it can be.
    ActionCode branch(const std::function<ActionCode(const std::string&)>& with,
                      const ActionCode& otherwise) const {
        if (code.sort() != Sort::String) return otherwise;
        if (code.literal && !code.range.strings.empty()) return with(*code.range.strings.begin());
        ActionCode result{.can_fail = otherwise.can_fail};
        for (const std::set<std::string>* values : {&code.range.strings, &others}) {
            for (const std::string& value : *values) {
                const ActionCode inner = with(value);
                if (inner.code == otherwise.code) continue;
                result.code +=
                    fmt::format("{}if {} {}", result.code.empty() ? "" : " else ",
                                compare(code, "==", string_literal(value)).text, braced(inner.code));
                result.can_fail |= inner.can_fail;
            }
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
          delay_(action, "delay", scope) {
        type_.check_closed("type", chart_);
        target_.check_closed("target", chart_);
        event_.check_closed("event", chart_);
        delay_.check_closed("delay", chart_);
        if (delay_.code.sort() == Sort::Number)
            refuse(delay_.where, "a delay needs a unit, as in wait + 'ms'");
    }

    ActionCode translate() {
        std::string start;
        if (const Text* const location = action_.find("idlocation")) {
            id_variable_ = find_location(*location, scope_);
            if (id_variable_ == nullptr) return fail("its idlocation is not declared");
            start = generate_id();
        }
        if (ways() > most_branches) {
            return refuse(action_.where, fmt::format("this could send in more than {} ways", most_branches));
        }
        widen(event_, chart_.facts.event_names());
        widen(target_, {"", "#_internal", "#_parent"});
        widen(type_, {"", "scxml", std::string(scxml_processor)});
        ActionCode result = payload_.fails()
                                ? fail("its data is not declared")
                                : choose(type_, &SendTranslator::with_type, "its type is unknown");
        result.code.insert(0, start);
        return result;
    }

private:
    [[nodiscard]] std::size_t ways() const {
        return type_.ways() * target_.ways() * event_.ways() * delay_.ways();
    }

    void widen(Choice& choice, const std::set<std::string>& known) {
        choice.widen(known, most_branches / (ways() / choice.ways()));
    }

    std::string generate_id() {
        const std::string& count = chart_.facts.own_variable("ids_made", Type::Int, action_.where);
        const Code id{fmt::format("symbol({})", count), {.sort = Sort::String, .generated = true}};
        return fmt::format("{} += 1\n{}\n", count, assignment(*id_variable_, id, action_.where, chart_));
    }

    ActionCode fail(std::string_view reason) { return failure("error.execution", reason, action_, chart_); }
    ActionCode unreachable() {
        return failure("error.communication", "its target cannot be reached", action_, chart_);
    }

    // What only the host can bring about is no mistake of the chart's.
    ActionCode refuse(const Location& where, std::string message) {
        if (by_host_) return fail("it cannot use what the host has set");
        chart_.diagnostics.error(where, std::move(message));
        return {};
    }

    ActionCode choose(const Choice& choice, ActionCode (SendTranslator::*next)(const std::string&),
                      std::string_view problem) {
        const bool certain = choice.code.literal && choice.code.sort() == Sort::String;
        const auto with = [&](const std::string& value) {
            const bool outer = std::exchange(by_host_, by_host_ || choice.others.contains(value));
            ActionCode code = (this->*next)(value);
            by_host_ = outer;
            return code;
        };
        return choice.branch(with, certain ? ActionCode{} : fail(problem));
    }

    ActionCode with_type(const std::string& type) {
        if (type == http_processor || type == "basichttp") {
            if (target_.code.text == string_literal("").text) return unreachable();
            return refuse(type_.where, "sending over HTTP is not supported");
        }
        signal_ = type == "qt:signal";
        return type.empty() || type == scxml_processor || type == "scxml" || signal_
                   ? choose(target_, &SendTranslator::with_target, "its target is unknown")
                   : fail("its type is unknown");
    }

    // Any other target that starts with `#_` is a session, and there is none to reach.
    ActionCode with_target(const std::string& target) {
        internal_ = target == "#_internal";
        if (internal_ || target.empty())
            return choose(event_, &SendTranslator::with_event, "its event is unknown");
        return target.starts_with("#_") ? unreachable() : fail("its target is unknown");
    }

    ActionCode with_event(const std::string& event) {
        if (event.empty()) return fail("its event is unknown");
        name_ = event;
        // Qt shows the application every such event, and one that the chart never names can only be for it.
        for_host_ = !internal_ && (signal_ || chart_.from_qt || !chart_.awaits(event));
        event_label({event, event_.where}, chart_);
        const std::optional<std::string> fields =
            event_.others.contains(event) ? payload_.fit_to(event, for_host_) : payload_.attach_to(event);
        if (!fields) return fail("its data does not fit its event");
        fields_ = *fields;
        if (delay_.code.sort() == Sort::Delay) return with_time();
        return choose(delay_, &SendTranslator::with_delay, "its delay is no time");
    }

    ActionCode with_delay(const std::string& delay) {
        if (delay.empty()) return at_once();
        if (const std::optional<Code> time = delay_literal(delay)) return after(*time);
        if (!delay_.code.literal) return fail("its delay is no time");
        return refuse(delay_.where, fmt::format("'{}' is not a delay such as 2s or 500ms", delay));
    }

    ActionCode with_time() {
        const ActionCode sent = after(delay_.code);
        return {fmt::format("if abs({}) < 1.0 / 0.0 {} else {}", delay_.code.text, braced(sent.code),
                            braced(fail("its delay is no time").code)),
                true};
    }

    [[nodiscard]] ActionCode at_once() const {
        const std::string message = spell_event(name_) + fields_;
        if (internal_) return {"raise " + message};
        if (signal_) return {"emit " + message};
        return {(for_host_ ? "emit " + message + "\nsend " : "send ") + message};
    }

    ActionCode after(const Code& time) {
        if (internal_) return refuse(action_.where, "an event for #_internal cannot have a delay");
        std::string rest = fmt::format("{} after {}", fields_, time.text);
        if (id_variable_ != nullptr) {
            chart_.facts.use_generated_ids();
            rest += " as " + generated_label(id_variable_->name.value);
        } else if (const Text* const id = action_.find("id")) {
            if (!is_quotable(id->value)) return refuse(id->where, "an id cannot have both kinds of quote");
            chart_.facts.declare_send_id(id->value);
            rest += " as " + id_label(id->value);
        }
        const std::string own = "send " + spell_event(name_) + rest;
        if (!for_host_) return {own};
        // The reminder goes first, since the event itself may finish the agent.
        const std::string reminder = "send " + spell_event(chart_.facts.reminder_of(name_)) + rest;
        return {signal_ ? reminder : reminder + "\n" + own};
    }

    const XmlElement& action_;
    const Scope& scope_;
    ScxmlChart& chart_;
    Payload payload_;
    Choice type_;
    Choice target_;
    Choice event_;
    Choice delay_;
    Slot* id_variable_ = nullptr;

    // Of the branch that is being written.
    bool by_host_ = false;  ///< It is taken only if the host has set a variable.
    bool signal_ = false;   ///< It is for the host alone.
    bool internal_ = false;
    bool for_host_ = false;
    std::string name_;
    std::string fields_;
};

}  // namespace

std::string event_label(const Text& event, ScxmlChart& chart) {
    const std::string& name = event.value;
    if (!is_quotable(name) || name.find_first_of("* \t") != std::string::npos) {
        chart.diagnostics.error(event.where, fmt::format("'{}' cannot be the name of an event", name));
    }
    chart.facts.declare_event(name, event.where);
    return spell_event(name);
}

ActionCode send(const XmlElement& action, const Scope& scope) {
    return SendTranslator(action, scope).translate();
}

ActionCode cancel(const XmlElement& action, const Scope& scope) {
    const Facts& facts = scope.chart.facts;
    Choice id(action, "sendid", scope);
    id.code.range.replaceable |= id.code.range.open;
    id.widen(facts.send_ids(), most_branches);
    if (facts.send_ids().size() > most_branches) id.check_closed("sendid", scope.chart);
    const auto with_id = [&](const std::string& value) -> ActionCode {
        return {facts.send_ids().contains(value) ? "cancel " + id_label(value) : ""};
    };
    const bool generated = facts.uses_generated_ids() && id.code.sort() == Sort::String && !id.code.literal;
    return id.branch(with_id, {generated ? "cancel " + generated_label(id.code.text) : ""});
}

std::string raise_done(const Text& parent_id, const XmlElement& final_state, const Scope& scope) {
    const Text event{"done.state." + parent_id.value, parent_id.where};
    std::string code = "raise " + event_label(event, scope.chart);
    const XmlElement* const data = final_state.child("donedata");
    if (data == nullptr) return code;
    const Payload payload(*data, scope);
    const std::string error =
        payload.fails() ? "raise " + event_label({"error.execution", data->where}, scope.chart) + "\n" : "";
    return error + code + payload.attach_to(event.value);
}

std::string emit_done(const Text& final_id, const XmlElement& data, const Scope& scope) {
    const Text event{"done.state." + final_id.value, final_id.where};
    const std::string code = "emit " + event_label(event, scope.chart);
    return code + Payload(data, scope).attach_to(event.value);
}

}  // namespace formic::formats::scxml
