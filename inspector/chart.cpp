#include "inspector/chart.hpp"

#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/calculate_rows.hpp"
#include "fuzzy/engine.hpp"
#include "fuzzy/system.hpp"
#include "inspector/lens.hpp"
#include "program/reflection_words.hpp"

namespace formic::inspector {
namespace {

using runtime::no_state;
using runtime::ProgramData;
using runtime::root_state;
using runtime::Route;

constexpr std::size_t most_plots = 64;

Json state_or_null(StateIndex state) {
    return state == no_state ? Json() : Json(shown_index(state));
}

Json place_of(const Location& where) {
    return json_of(where.diagnose({}));
}

Json word_or_null(const std::array<const char*, 2>& words, auto kind) {
    const auto index = static_cast<std::size_t>(kind);
    return index == 0 ? Json() : Json(words[index - 1]);
}

void add_arrows(const runtime::Transition& transition, std::uint32_t index, PageChart& chart) {
    const std::span routes(transition.routes);
    const std::size_t first = std::exchange(chart.routes, chart.routes + routes.size());
    if (transition.requested) return;          // A script can ask for any.
    if (transition.listening) return;          // Its node is drawn.
    if (routes[0].kind == Route::Kind::Pop) {  // Beside a script it has a route for every stack.
        chart.arrows.push_back(
            {index, routes.data(), std::max(routes[0].domain, root_state), first, routes.size()});
        return;
    }
    for (std::size_t number = first; const Route& route : routes) {
        for (const StateIndex target : route.targets) chart.arrows.push_back({index, &route, target, number});
        if (route.kind == Route::Kind::Back)
            chart.arrows.push_back({index, &route, std::max(route.domain, root_state), number});
        // `best` has one more route, for a winner that is active already.
        if (route.kind == Route::Kind::Stay && routes.size() == 1)
            chart.arrows.push_back({index, &route, no_state, number});
        ++number;
    }
}

// Then two versions of it can look alike.
bool lacks_source(const ProgramData& program) {
    const auto has_source = [](const auto& script) { return script->has_source(); };
    return program.origin.files.empty() ||
           (program.script && !std::ranges::all_of(program.script->scripts, has_source));
}

Json describe_state(const runtime::State& state, const std::string& path) {
    Json initial = Json::array();
    for (const StateIndex target : state.initial) initial.push_back(shown_index(target));
    Json defer = Json::array();
    for (const runtime::Transition& deferral : state.deferrals) defer.push_back(deferral.subject());
    const bool pseudo = state.restores != History::None;
    return {{"name", state.name},
            {"path", path},
            {"parent", state_or_null(state.parent)},
            {"initial", initial},
            {"parallel", state.parallel && !state.tree},
            {"interruptible", state.interruptible},
            {"defer", defer},
            {"final", word_or_null({"success", "failure"}, state.ending)},
            {"history", word_or_null({"shallow", "deep"}, pseudo ? state.restores : state.history)},
            {"pseudo", pseudo},
            {"tree", state.tree ? Json(*state.tree) : Json()},
            {"place", place_of(state.where)}};
}

Json describe_settings(const ReflectedNode& node) {
    const std::initializer_list<std::pair<const char*, std::string_view>> all{
        {"id", node.id},
        {"when", node.when},
        {"do", node.actions},
        {"priority", node.priority},
        {"patience", node.patience},
        {"needs", node.first_decides ? "first" : ""},
        {"fall_through", node.fall_through ? "true" : ""},
        {"memory", node.memory ? "true" : ""},
        {"finally", node.finally}};
    Json list = Json::array();
    for (const auto& [key, text] : all) {
        if (!text.empty()) list.push_back({{"key", key}, {"text", text}});
    }
    return list;
}

Json describe_arrow(const PageChart::Arrow& arrow, const runtime::Transition& transition) {
    constexpr std::array kinds{"stay", "to", "push", "pop", "back"};
    return {
        {"transition", arrow.transition},     {"from", shown_index(transition.source)},
        {"to", state_or_null(arrow.to)},      {"kind", kinds[static_cast<std::size_t>(arrow.route->kind)]},
        {"cause", transition.cause},          {"option", arrow.route->label},
        {"force", transition.force},          {"continues", transition.passes_on},
        {"place", place_of(transition.where)}};
}

Json describe_value(const ReflectedValue& value) {
    return value.value.type() == Type::Symbol ? Json(value.symbol) : json_of_plain(value.value);
}

Json describe_default(const ReflectedVariable& variable) {
    if (!is_collection(variable.type.base))
        return describe_value({variable.default_value, variable.default_symbol});
    const JsonAt key_at = [&](std::uint32_t i) { return describe_value(variable.default_keys[i]); };
    const JsonAt item_at = [&](std::uint32_t i) { return describe_value(variable.default_items[i]); };
    return json_of_contents(static_cast<std::uint32_t>(variable.default_items.size()), variable.type.capacity,
                            variable.type.base == Type::Map ? key_at : nullptr, item_at);
}

Json describe_field(const ReflectedVariable& field, const Reflection& program) {
    const auto enumeration = std::ranges::find(program.enums, field.type.enumeration, &ReflectedEnum::name);
    return {{"name", field.name},
            {"type", name_of(field.type.base)},
            {"typeName", field.type.name},
            {"choices", enumeration != program.enums.end() ? Json(enumeration->values) : Json()},
            {"initial", describe_default(field)}};
}

Json describe_variables(const Reflection& program) {
    Json list = Json::array();
    for (const ReflectedVariable& variable : program.variables) {
        list.push_back(describe_field(variable, program));
        list.back().update({{"role", spelling_of(variable.kind)},
                            {"resource", variable.resource},
                            {"initialCode", variable.initial},
                            {"min", variable.min ? Json(*variable.min) : Json()},
                            {"max", variable.max ? Json(*variable.max) : Json()}});
    }
    return list;
}

Json describe_events(const Reflection& program) {
    Json list = Json::array();
    for (const ReflectedEvent& event : program.events) {
        Json fields = Json::array();
        for (const ReflectedVariable& field : event.fields) fields.push_back(describe_field(field, program));
        list.push_back({{"name", event.name}, {"fields", fields}});
    }
    return list;
}

Json describe_degrees(const fuzzy::Variable& variable, float value, const float*& degree) {
    Json terms = Json::array();
    for (const fuzzy::Term& term : variable.terms)
        terms.push_back({{"name", term.name.value}, {"degree", json_of(*degree++)}});
    return {{"name", variable.name.value}, {"value", json_of(value)}, {"terms", terms}};
}

}  // namespace

PageChart::PageChart(std::size_t number, Program source)
    : id(number), handle(std::move(source)), program(ProgramData::of(handle)) {
    for (StateIndex state = no_state; state < program.states_end(); ++state)
        paths.push_back(program.path(state));
    for (std::uint32_t index = 0; index < program.transitions.size(); ++index)
        add_arrows(program.transitions[index], index, *this);
    for (std::uint32_t index = 0; index < program.variables.size() && plots.size() < most_plots; ++index) {
        const runtime::Variable& variable = program.variables[index];
        const Type type = variable.type();
        if (!variable.is_column() || type == Type::Agent || type == Type::Symbol || type == Type::Moment)
            continue;
        if (variable.collection) plots.push_back({fmt::format("size({})", variable.name), index, 0});
        const std::uint32_t parts = words_in(type);
        for (std::uint32_t part = 0; part < parts; ++part)
            plots.push_back({parts == 1 ? variable.name : variable.name + '.' + "xyz"[part], index, part});
    }
    for (const runtime::FuzzySource& declared : program.fuzzy_sources) {
        Diagnostics too_large;
        degrees.push_back(fuzzy::compile_with_degrees(*declared.system, too_large));
    }
}

Json PageChart::describe() const {
    Json chart{{"id", id},
               {"behavior", program.name},
               {"kinds", program.kinds},
               {"variables", describe_variables(handle.reflection())},
               {"events", describe_events(handle.reflection())},
               {"position", program.position ? Json(program.variables[*program.position].name) : Json()}};
    for (const char* list : {"states", "arrows", "nodes", "files"}) chart[list] = Json::array();
    std::set<const SourceFile*> files{program.where.file.get()};
    for (StateIndex state = root_state; state < program.states_end(); ++state) {
        chart["states"].push_back(describe_state(program.states[state], paths[state]));
        files.insert(program.states[state].where.file.get());
    }
    chart["states"][0]["place"] = place_of(program.where);
    for (const Arrow& arrow : arrows) {
        chart["arrows"].push_back(describe_arrow(arrow, program.transitions[arrow.transition]));
        files.insert(program.transitions[arrow.transition].where.file.get());
    }
    for (std::size_t index = 0; const runtime::TreeNode& node : program.tree_nodes) {
        chart["nodes"].push_back({{"kind", info_of(node.kind).name},
                                  {"label", node.label},
                                  {"settings", describe_settings(handle.reflection().nodes[index++])},
                                  {"children", node.children},
                                  {"machine", state_or_null(node.machine)},
                                  {"place", place_of(node.where)}});
        files.insert(node.where.file.get());
    }
    std::map<std::string_view, std::string_view> texts;
    for (const SourceFile* file : files) {
        if (file != nullptr) texts.emplace(file->name(), file->text());
    }
    for (const auto& [name, text] : texts) chart["files"].push_back({{"name", name}, {"text", text}});
    return chart;
}

Json PageChart::explain_call(std::uint32_t calculation, std::span<const float> inputs) const {
    std::size_t index = 0;
    while (index < degrees.size() && program.fuzzy_sources[index].calculation != calculation) ++index;
    if (index == degrees.size() || !degrees[index]) return nullptr;
    const fuzzy::System& system = *program.fuzzy_sources[index].system;
    const std::vector<float> outputs = calculate_rows(*degrees[index], inputs);
    const float* degree = outputs.data() + program.calculations[calculation]->outputs();

    Json call{{"name", program.fuzzy_sources[index].name}, {"rules", Json::array()}};
    for (std::size_t i = 0; i < system.inputs.size(); ++i)
        call["inputs"].push_back(describe_degrees(system.inputs[i], inputs[i], degree));
    for (std::size_t i = 0; i < system.outputs.size(); ++i)
        call["outputs"].push_back(describe_degrees(system.outputs[i], outputs[i], degree));
    for (const fuzzy::RuleBlock& block : system.blocks) {
        if (!block.enabled) continue;
        for (const Text& rule : block.rules)
            call["rules"].push_back({{"text", rule.value}, {"degree", json_of(*degree++)}});
    }
    return call;
}

const PageChart& Atlas::chart_of(const Program& program) {
    const ProgramData& data = ProgramData::of(program);
    std::string source =
        fmt::format("{} {}", data.name, lacks_source(data) ? static_cast<const void*>(&data) : nullptr);
    for (const auto& file : data.origin.files) {
        if (file.source) source += fmt::format("\n{}\n{}", file.source->name(), file.source->text());
    }
    const std::lock_guard lock(mutex_);
    return by_source_.try_emplace(std::move(source), by_source_.size(), program).first->second;
}

const PageChart* Atlas::find(std::size_t id) {
    const std::lock_guard lock(mutex_);
    for (const auto& [source, chart] : by_source_) {
        if (chart.id == id) return &chart;
    }
    return nullptr;
}

}  // namespace formic::inspector
