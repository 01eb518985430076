#include "formats/scxml/reader.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/scxml/actions.hpp"
#include "formats/scxml/chart.hpp"
#include "formats/scxml/expressions.hpp"
#include "formats/scxml/xml.hpp"

namespace formic::formats {
namespace scxml {
namespace {

// A type moves at least one assignment further in each pass.
constexpr int most_passes = 100;
constexpr std::size_t most_awaited_finals = 200;

constexpr auto system_variables =
    std::to_array<std::string_view>({"_event", "_sessionid", "_name", "_ioprocessors", "_x", "undefined"});

/// The events that a <transition> names; empty if it has none.
Descriptors descriptors_of(const XmlElement& transition) {
    Descriptors events;
    const Text* const list = transition.find("event");
    if (list == nullptr) return events;
    for (Text& word : words(*list)) {
        std::string& event = word.value;
        if (event.ends_with(".*")) event.pop_back();
        if (event.ends_with('.')) event.pop_back();
        if (event.empty() || event == "*") return {"*"};
        events.push_back(std::move(event));
    }
    return events;
}

/// Whether a variable with no literal still has its default.
Code is_unset(const Slot& variable) {
    const Code value{variable.name.value};
    if (variable.range.sort == Sort::Boolean) return negation(value);
    if (variable.range.sort == Sort::String) return compare(value, "==", undefined_as(Sort::String));
    return compare(value, "!=", value);
}

// Finds the states and variables, which code may name before they are declared.
class NameCollector {
public:
    NameCollector(XmlElement& root, ScxmlChart& chart, Diagnostics& diagnostics)
        : chart_(chart), diagnostics_(diagnostics) {
        visit(root);
        std::size_t number = 0;
        for (XmlElement* state : nameless_) {
            std::string id;
            do {
                id = fmt::format("{}_{}", state->name, ++number);
            } while (!chart.states.emplace(id, state).second);
            state->attributes.push_back({{"id"}, {id, state->where}});
        }
        chart.facts.declare_variables(variables_);
        chart.facts.declare_event("*", root.where);
    }

private:
    void visit(XmlElement& element) {
        for (auto& [name, value] : element.attributes) {
            if (name.value == "id") value.value = std::string(trim(value.value));
        }
        if (is_state(element)) add_state(element);
        if (element.name == "data") add_variable(element);
        if (element.name == "transition") {
            for (const std::string& event : descriptors_of(element)) chart_.descriptors.insert(event);
        }
        for (XmlElement& child : element.children) visit(child);
    }

    void add_state(XmlElement& state) {
        const Text* const id = state.find("id");
        if (id == nullptr) {
            nameless_.push_back(&state);
        } else if (!is_quotable(id->value) || words(*id).size() > 1) {
            diagnostics_.error(id->where, "an id cannot have spaces, or both kinds of quote");
        } else if (!chart_.states.emplace(id->value, &state).second) {
            diagnostics_.error(id->where, fmt::format("there is already a state '{}'", id->value));
        }
    }

    void add_variable(const XmlElement& data) {
        const Text& id = *data.find("id");
        if (const Text* const source = data.find("src")) {
            diagnostics_.error(source->where, "'src' is not supported; write the value in 'expr'");
        }
        if (std::count(system_variables.begin(), system_variables.end(), id.value) > 0) {
            diagnostics_.error(id.where, fmt::format("'{}' is reserved; choose another id", id.value));
        } else if (!ids_.insert(id.value).second) {
            diagnostics_.error(id.where, fmt::format("there is already a <data> '{}'", id.value));
        } else {
            variables_.push_back(id);
        }
    }

    ScxmlChart& chart_;
    Diagnostics& diagnostics_;
    std::vector<XmlElement*> nameless_;
    std::vector<Text> variables_;
    std::set<std::string> ids_;
};

/// One pass over a chart whose states all have ids.
class StateTranslator {
public:
    explicit StateTranslator(ScxmlChart& chart)
        : chart_(chart), scope_{chart}, late_(is_set(chart.root, "binding", "early", "late")) {}

    model::State root() {
        model::State result{.name = {"", chart_.root.where}};
        bind_at_start(chart_.root, result.enter);
        fill(chart_.root, result);
        return result;
    }

private:
    struct Ancestor {
        const XmlElement* element;
        Code ended;  ///< For a parallel state, whether all its regions are in final states.
    };

    void error(const Location& where, std::string message) {
        chart_.diagnostics.error(where, std::move(message));
    }

    // Reads an attribute that has two values.
    bool is_set(const XmlElement& element, std::string_view attribute, std::string_view off,
                std::string_view on) {
        const Text* const given = element.find(attribute);
        if (given == nullptr || trim(given->value) == off) return false;
        if (trim(given->value) != on) {
            error(given->where,
                  fmt::format("'{}' is '{}' or '{}', not '{}'", attribute, off, on, given->value));
        }
        return true;
    }

    // The host can give another value when it spawns the agent. So a literal becomes the variable's default,
    // and any other expression is bound only if the variable is still undefined.
    void bind_at_start(const XmlElement& element, model::Statements& enter) {
        for (const XmlElement& child : element.children) {
            if (child.name == "datamodel" || (is_state(child) && !late_)) bind_at_start(child, enter);
            if (child.name != "data") continue;
            Slot& variable = *chart_.facts.variable(child.find("id")->value);
            const Code value = JsExpression(child, {.chart = chart_, .binding = variable.order})
                                   .value_as(variable.range.sort);
            const std::string code = assignment(variable, value, child.where, chart_);
            if (value.literal) {
                variable.initial = value;
            } else {
                enter.push_back(
                    {fmt::format("if {} {}", is_unset(variable).text, braced(code)), child.where});
            }
        }
    }

    void bind_late(const XmlElement& element, model::State& state) {
        std::string code;
        for (const XmlElement& model : element.children) {
            if (model.name != "datamodel") continue;
            for (const XmlElement& data : model.children) {
                Slot& variable = *chart_.facts.variable(data.find("id")->value);
                chart_.facts.flow(undefined_as(Sort::Undefined), variable);
                code += '\n';
                const Code value = JsExpression(data, scope_).value_as(variable.range.sort);
                code += assignment(variable, value, data.where, chart_);
            }
        }
        if (code.empty()) return;
        const std::string& bound =
            chart_.facts.own_variable(state.name.value + "_bound", Type::Bool, element.where);
        state.enter.push_back(
            {fmt::format("if not {} {}", bound, braced(bound + " = true" + code)), element.where});
    }

    std::vector<Text> targets(const Text* list) {
        if (list == nullptr) return {};
        std::vector<Text> ids = words(*list);
        for (const Text& id : ids) {
            if (chart_.states.contains(id.value)) continue;
            NearestName nearest(id.value);
            if (!chart_.diagnostics.full()) {
                for (const auto& [known, element] : chart_.states) nearest.consider(known);
            }
            error(id.where, fmt::format("there is no state '{}'{}", id.value, nearest.hint()));
        }
        return ids;
    }

    model::Transition transition(const XmlElement& element) {
        model::Transition result{.where = element.where, .to = targets(element.find("target"))};
        result.internal = is_set(element, "type", "external", "internal") && !result.to.empty();
        const Descriptors events = descriptors_of(element);
        result.immediate = events.empty();
        for (const std::string& event : events) {
            const Location& where = element.find("event")->where;
            if (event != "*") event_label({event, where}, chart_);
            // Without `.*`, these two would also match the end of the state.
            result.on.push_back({event == "done" || event == "failed" ? event + ".*" : event, where});
        }
        const Scope scope = result.immediate ? scope_ : Scope{chart_, events};
        if (const Text* const source = element.find("cond")) {
            JsExpression test(*source, scope);
            result.when = {(result.immediate ? test.eventless_condition() : test.condition()).text,
                           source->where};
        }
        add_block(element, scope, result.actions);
        return result;
    }

    // The transition of an <initial> or a <history>.
    void read_default(const XmlElement& holder, model::State& state) {
        const XmlElement* const way = holder.child("transition");
        if (way == nullptr) return;
        if (way->find("event") != nullptr || way->find("cond") != nullptr || way->find("target") == nullptr) {
            error(way->where,
                  fmt::format("a transition in <{}> has a 'target', and no 'event' or 'cond'", holder.name));
        }
        state.initial = targets(way->find("target"));
        add_block(*way, scope_, state.initial_actions);
    }

    void read_initial(const XmlElement& element, model::State& state) {
        state.initial = targets(element.find("initial"));
        if (const XmlElement* const initial = element.child("initial")) {
            if (!state.initial.empty())
                error(initial->where, "a state cannot have both 'initial' and <initial>");
            read_default(*initial, state);
        }
        // Some editors mark a region as initial, which says nothing.
        if (element.name != "parallel") return;
        std::erase_if(state.initial, [&](const Text& id) {
            return std::any_of(state.children.begin(), state.children.end(), [&](const model::State& child) {
                return child.name.value == id.value && child.restores == model::History::None;
            });
        });
    }

    // The standard's isInFinalState.
    Code has_ended(const XmlElement& element, std::size_t& finals) {
        const bool parallel = element.name == "parallel";
        Code result = boolean_literal(parallel);
        for (const XmlElement& child : element.children) {
            if (finals > most_awaited_finals) break;
            if (parallel && is_state(child) && child.name != "history") {
                result = both(result, has_ended(child, finals));
            } else if (child.name == "final") {
                result = either(result, flag("in(" + quote(child.find("id")->value) + ")"));
                ++finals;
            }
        }
        return result;
    }

    Code all_regions_ended(const XmlElement& parallel) {
        std::size_t finals = 0;
        Code result = has_ended(parallel, finals);
        if (finals <= most_awaited_finals) return result;
        error(parallel.where, fmt::format("the regions have more than {} final states", most_awaited_finals));
        return boolean_literal(false);
    }

    void finish(const XmlElement& element, model::State& state) {
        state.ending = model::Ending::Success;
        if (ancestors_.size() == 1) {
            // The standard exits the last state when the chart ends, and a finished agent stays in it.
            state.enter.insert(state.enter.end(), state.exit.begin(), state.exit.end());
            state.exit.clear();
            if (const XmlElement* const data = element.child("donedata")) {
                state.enter.push_back({emit_done(state.name, *data, scope_), data->where});
            }
            return;
        }
        state.enter.push_back(
            {raise_done(*ancestors_.back().element->find("id"), element, scope_), element.where});
        for (auto outer = ancestors_.rbegin() + 1; !outer->ended.literal; ++outer) {
            const std::string code = raise_done(*outer->element->find("id"), *outer->element, scope_);
            state.enter.push_back({fmt::format("if {} {}", outer->ended.text, braced(code)), element.where});
        }
    }

    model::State state(const XmlElement& element) {
        model::State result{.name = *element.find("id")};
        if (element.name == "history") {
            const bool deep = is_set(element, "type", "shallow", "deep");
            result.restores = deep ? model::History::Deep : model::History::Shallow;
            read_default(element, result);
            return result;
        }
        if (late_) bind_late(element, result);
        fill(element, result);
        if (element.name == "final") finish(element, result);
        return result;
    }

    void fill(const XmlElement& element, model::State& result) {
        const bool parallel = element.name == "parallel";
        ancestors_.push_back({&element, parallel ? all_regions_ended(element) : boolean_literal(false)});
        for (const XmlElement& child : element.children) {
            if (child.name == "onentry") add_block(child, scope_, result.enter);
            if (child.name == "onexit") add_block(child, scope_, result.exit);
            if (child.name == "transition") result.transitions.push_back(transition(child));
            if (is_state(child)) result.children.push_back(state(child));
        }
        ancestors_.pop_back();
        result.parallel = parallel && !result.children.empty();
        read_initial(element, result);
    }

    ScxmlChart& chart_;
    Scope scope_;
    bool late_;
    std::vector<Ancestor> ancestors_;
};

// A pass may object to code only because a type is not known yet, so the errors of the last one count.
model::Behavior translate_in_passes(ScxmlChart& chart) {
    model::Behavior behavior;
    for (int pass = 0; pass < most_passes; ++pass) {
        chart.diagnostics = {};
        behavior.root = StateTranslator(chart).root();
        if (chart.facts.advance()) continue;
        chart.facts.declare_in(behavior, chart.diagnostics);
        return behavior;
    }
    chart.diagnostics = {};
    chart.diagnostics.error(chart.root.where, "values pass through too many variables to find their types");
    return behavior;
}

// A chart that also uses a delay as text must keep its delays as strings.
model::Behavior translate(ScxmlChart& chart) {
    ScxmlChart with_strings = chart;
    model::Behavior behavior = translate_in_passes(chart);
    if (!chart.diagnostics.failed() || !chart.facts.has_converted()) return behavior;
    with_strings.facts.forbid_converting();
    behavior = translate_in_passes(with_strings);
    if (with_strings.diagnostics.count() < chart.diagnostics.count())
        chart.diagnostics = with_strings.diagnostics;
    return behavior;
}

}  // namespace
}  // namespace scxml

void read_scxml(const std::shared_ptr<const SourceFile>& file, Draft& draft) {
    std::optional<scxml::XmlElement> root = scxml::parse_xml(file, draft.diagnostics);
    if (!root) return;
    scxml::check_schema(*root, draft.diagnostics);
    if (draft.diagnostics.failed()) return;
    scxml::ScxmlChart chart{.root = *root, .from_qt = scxml::is_from_qt(*root)};
    const scxml::NameCollector survey(*root, chart, draft.diagnostics);
    if (draft.diagnostics.failed()) return;
    model::Behavior behavior = scxml::translate(chart);
    if (chart.diagnostics.failed()) return draft.diagnostics.add(chart.diagnostics.to_error());
    const Text* const name = root->find("name");
    behavior.name =
        name != nullptr ? *name : Text{std::filesystem::path(draft.file).stem().string(), root->where};
    behavior.exact_mail = true;
    draft.model = std::move(behavior);
}

}  // namespace formic::formats
