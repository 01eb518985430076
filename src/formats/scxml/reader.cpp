#include "formats/scxml/reader.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/scxml/chart.hpp"
#include "formats/scxml/xml.hpp"

namespace formic::formats {
namespace scxml {
namespace {

// A type moves at least one assignment further in each pass.
constexpr int most_passes = 100;

constexpr auto system_variables =
    std::to_array<std::string_view>({"_event", "_sessionid", "_name", "_ioprocessors", "_x", "undefined"});

// Finds the states and variables, which code may name before they are declared.
class NameCollector {
public:
    NameCollector(Element& root, Chart& chart, Diagnostics& diagnostics)
        : chart_(chart), diagnostics_(diagnostics) {
        visit(root);
        std::size_t number = 0;
        for (Element* state : nameless_) {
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
    void visit(Element& element) {
        for (auto& [name, value] : element.attributes) {
            if (name.value == "id") value.value = std::string(trim(value.value));
        }
        if (is_state(element)) add_state(element);
        if (element.name == "data") add_variable(element);
        if (element.name == "transition") {
            for (const std::string& event : descriptors_of(element)) {
                chart_.handles_errors |= event == "error" || event == "error.execution";
            }
        }
        for (Element& child : element.children) visit(child);
    }

    void add_state(Element& state) {
        const Text* const id = state.find("id");
        if (id == nullptr) {
            nameless_.push_back(&state);
        } else if (!is_quotable(id->value) || words(*id).size() > 1) {
            diagnostics_.error(id->where, "an id cannot have spaces, or both kinds of quote");
        } else if (!chart_.states.emplace(id->value, &state).second) {
            diagnostics_.error(id->where, fmt::format("there is already a state '{}'", id->value));
        }
    }

    void add_variable(const Element& data) {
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

    Chart& chart_;
    Diagnostics& diagnostics_;
    std::vector<Element*> nameless_;
    std::vector<Text> variables_;
    std::set<std::string> ids_;
};

// A pass may object to code only because a type is not known yet, so the errors of the last one count.
model::Behavior translate(Chart& chart) {
    model::Behavior behavior;
    for (int pass = 0; pass < most_passes; ++pass) {
        chart.diagnostics = {};
        behavior.root = translate_states(chart);
        if (chart.facts.advance()) continue;
        chart.facts.declare_in(behavior, chart.diagnostics);
        return behavior;
    }
    chart.diagnostics = {};
    chart.diagnostics.error(chart.root.where, "values pass through too many variables to find their types");
    return behavior;
}

}  // namespace
}  // namespace scxml

void read_scxml(const std::shared_ptr<const SourceFile>& file, Draft& draft) {
    std::optional<scxml::Element> root = scxml::parse_xml(file, draft.diagnostics);
    if (!root) return;
    scxml::check_schema(*root, draft.diagnostics);
    if (draft.diagnostics.failed()) return;
    scxml::Chart chart{*root};
    const scxml::NameCollector survey(*root, chart, draft.diagnostics);
    if (draft.diagnostics.failed()) return;
    model::Behavior behavior = scxml::translate(chart);
    if (chart.diagnostics.failed()) return draft.diagnostics.add(chart.diagnostics.to_error());
    const Text* const name = root->find("name");
    behavior.name =
        name != nullptr ? *name : Text{std::filesystem::path(draft.file).stem().string(), root->where};
    draft.model = std::move(behavior);
}

}  // namespace formic::formats
