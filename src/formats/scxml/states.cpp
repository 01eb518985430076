#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/scxml/actions.hpp"
#include "formats/scxml/chart.hpp"
#include "formats/scxml/expressions.hpp"
#include "formats/scxml/xml.hpp"

namespace formic::formats::scxml {
namespace {

constexpr std::size_t most_awaited_finals = 200;

class StateTranslator {
public:
    explicit StateTranslator(Chart& chart)
        : chart_(chart), scope_{chart}, late_(is_set(chart.root, "binding", "early", "late")) {}

    model::State root() {
        model::State result{.name = {"", chart_.root.where}};
        bind_at_start(chart_.root, result.enter);
        fill(chart_.root, result);
        return result;
    }

private:
    struct Ancestor {
        const Element* element;
        Code ended;  ///< For a parallel state, whether all its regions are in final states.
    };

    void error(const Location& where, std::string message) {
        chart_.diagnostics.error(where, std::move(message));
    }

    // Reads an attribute that has two values.
    bool is_set(const Element& element, std::string_view attribute, std::string_view off,
                std::string_view on) {
        const Text* const given = element.find(attribute);
        if (given == nullptr || trim(given->value) == off) return false;
        if (trim(given->value) != on) {
            error(given->where,
                  fmt::format("'{}' is '{}' or '{}', not '{}'", attribute, off, on, given->value));
        }
        return true;
    }

    // A literal becomes the variable's default, so that the host can give another when it spawns the agent.
    void bind_at_start(const Element& element, model::Statements& enter) {
        for (const Element& child : element.children) {
            if (child.name == "datamodel" || (is_state(child) && !late_)) bind_at_start(child, enter);
            if (child.name != "data") continue;
            Slot& variable = *chart_.facts.variable(child.find("id")->value);
            const Code value = Expression(child, {.chart = chart_, .binding = variable.order}).value();
            std::string code = assignment(variable, value, child.where, chart_);
            if (value.literal) {
                variable.initial = value;
            } else {
                enter.push_back({std::move(code), child.where});
            }
        }
    }

    void bind_late(const Element& element, model::State& state) {
        std::string code;
        for (const Element& model : element.children) {
            if (model.name != "datamodel") continue;
            for (const Element& data : model.children) {
                Slot& variable = *chart_.facts.variable(data.find("id")->value);
                chart_.facts.flow(undefined_as(Sort::Undefined), variable);
                code += '\n';
                code += assignment(variable, Expression(data, scope_).value(), data.where, chart_);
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

    model::Transition transition(const Element& element) {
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
            Expression test(*source, scope);
            result.when = {(result.immediate ? test.eventless_condition() : test.condition()).text,
                           source->where};
        }
        add_block(element, scope, result.actions);
        return result;
    }

    // The transition of an <initial> or a <history>.
    void read_default(const Element& holder, model::State& state) {
        const Element* const way = holder.child("transition");
        if (way == nullptr) return;
        if (way->find("event") != nullptr || way->find("cond") != nullptr || way->find("target") == nullptr) {
            error(way->where,
                  fmt::format("a transition in <{}> has a 'target', and no 'event' or 'cond'", holder.name));
        }
        state.initial = targets(way->find("target"));
        add_block(*way, scope_, state.initial_actions);
    }

    void read_initial(const Element& element, model::State& state) {
        state.initial = targets(element.find("initial"));
        if (const Element* const initial = element.child("initial")) {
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
    Code has_ended(const Element& element, std::size_t& finals) {
        const bool parallel = element.name == "parallel";
        Code result = boolean_literal(parallel);
        for (const Element& child : element.children) {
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

    Code all_regions_ended(const Element& parallel) {
        std::size_t finals = 0;
        Code result = has_ended(parallel, finals);
        if (finals <= most_awaited_finals) return result;
        error(parallel.where, fmt::format("the regions have more than {} final states", most_awaited_finals));
        return boolean_literal(false);
    }

    void finish(const Element& element, model::State& state) {
        state.ending = model::Ending::Success;
        if (ancestors_.size() == 1) {
            // The standard exits the last state when the chart ends, and a finished agent stays in it.
            state.enter.insert(state.enter.end(), state.exit.begin(), state.exit.end());
            state.exit.clear();
            return;
        }
        state.enter.push_back(
            {raise_done(*ancestors_.back().element->find("id"), element, scope_), element.where});
        for (auto outer = ancestors_.rbegin() + 1; !outer->ended.literal; ++outer) {
            const std::string code = raise_done(*outer->element->find("id"), *outer->element, scope_);
            state.enter.push_back({fmt::format("if {} {}", outer->ended.text, braced(code)), element.where});
        }
    }

    model::State state(const Element& element) {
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

    void fill(const Element& element, model::State& result) {
        const bool parallel = element.name == "parallel";
        ancestors_.push_back({&element, parallel ? all_regions_ended(element) : boolean_literal(false)});
        for (const Element& child : element.children) {
            if (child.name == "onentry") add_block(child, scope_, result.enter);
            if (child.name == "onexit") add_block(child, scope_, result.exit);
            if (child.name == "transition") result.transitions.push_back(transition(child));
            if (is_state(child)) result.children.push_back(state(child));
        }
        ancestors_.pop_back();
        result.parallel = parallel && !result.children.empty();
        read_initial(element, result);
    }

    Chart& chart_;
    Scope scope_;
    bool late_;
    std::vector<Ancestor> ancestors_;
};

}  // namespace

Descriptors descriptors_of(const Element& transition) {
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

model::State translate_states(Chart& chart) {
    return StateTranslator(chart).root();
}

}  // namespace formic::formats::scxml
