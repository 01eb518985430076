// The part of `Chart` that looks inside a call of a fuzzy system.
#include <nlohmann/json.hpp>

#include "base/calculate_rows.hpp"
#include "fuzzy/system.hpp"
#include "inspector/chart.hpp"

namespace formic::inspector {
namespace {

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

}  // namespace formic::inspector
