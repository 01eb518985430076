// The part of `Chart` that looks inside a call of a fuzzy system.
#include <nlohmann/json.hpp>

#include "fuzzy/system.hpp"
#include "inspector/chart.hpp"
#include "runtime/world/tool_access.hpp"

namespace formic::inspector {
namespace {

std::vector<float> evaluate_once(const Calculation& calculation, std::span<const float> inputs) {
    struct alignas(64) Lanes {
        std::array<float, Calculation::padding> floats{};
    };
    std::vector<Lanes> columns(inputs.size() + calculation.outputs());
    std::vector<Lanes> scratch(calculation.scratch_floats() / Calculation::padding + 1);
    std::vector<float*> arrays;
    arrays.reserve(columns.size());
    for (Lanes& column : columns) arrays.push_back(column.floats.data());
    for (std::size_t i = 0; i < inputs.size(); ++i) *arrays[i] = inputs[i];
    calculation.evaluate({arrays.data(), arrays.data() + inputs.size(), 1, scratch[0].floats.data(),
                          runtime::vector_targets().front()});
    std::vector<float> outputs;
    for (const float* output : std::span(arrays).subspan(inputs.size())) outputs.push_back(*output);
    return outputs;
}

Json describe_degrees(const fuzzy::Variable& variable, float value, const float*& degree) {
    Json terms = Json::array();
    for (const fuzzy::Term& term : variable.terms)
        terms.push_back({{"name", term.name.value}, {"degree", json_of(*degree++)}});
    return {{"name", variable.name.value}, {"value", json_of(value)}, {"terms", terms}};
}

}  // namespace

Json Chart::explain_call(std::uint32_t calculation, std::span<const float> inputs) const {
    std::size_t index = 0;
    while (index < degrees.size() && program.fuzzy_sources[index].calculation != calculation) ++index;
    if (index == degrees.size() || !degrees[index]) return nullptr;
    const fuzzy::System& system = *program.fuzzy_sources[index].system;
    const std::vector<float> outputs = evaluate_once(*degrees[index], inputs);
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

}  // namespace formic::inspector
