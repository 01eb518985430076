#include "property/reference/calculations.hpp"

#include <array>
#include <cmath>
#include <vector>

#include "base/types.hpp"
#include "fuzzy/engine.hpp"
#include "neural/network.hpp"
#include "property/reference/values.hpp"
#include "runtime/world/tool_access.hpp"

namespace formic::reference {
namespace {

struct alignas(64) Lanes {
    std::array<float, Calculation::padding> values{};
};

std::vector<float> evaluate_one_row(const Calculation& calculation, std::span<const Value> arguments) {
    const std::size_t columns = calculation.inputs() + calculation.outputs();
    std::vector<Lanes> memory(columns + calculation.scratch_floats() / Calculation::padding + 1);
    std::vector<float*> arrays;
    for (std::size_t i = 0; i < columns; ++i) arrays.push_back(memory[i].values.data());
    for (auto next = arrays.begin(); const Value& argument : arguments) {
        const std::size_t parts = words_in(argument.type());
        for (std::size_t i = 0; i < parts; ++i)
            **next++ = parts > 1 ? part(argument, i) : number(apply_function("float", {&argument, 1}));
    }
    calculation.evaluate({arrays.data(), &arrays[calculation.inputs()], 1, memory[columns].values.data(),
                          runtime::vector_targets().back()});
    std::vector<float> results;
    for (std::size_t i = calculation.inputs(); i < columns; ++i) results.push_back(*arrays[i]);
    return results;
}

}  // namespace

// Every generated behaviour has the same two.
std::optional<Value> calculate(const model::Behavior& behavior, const std::string& name,
                               std::span<const Value> arguments) {
    if (!behavior.networks.empty() && name == behavior.networks[0].name.value) {
        static const auto network = neural::compile(behavior.networks[0].network);
        const std::vector<float> results = evaluate_one_row(*network, arguments);
        return Vec2{results[0], results[1]};
    }
    if (behavior.fuzzy.empty() || name != behavior.fuzzy[0].name.value) return std::nullopt;
    Diagnostics diagnostics;
    static const auto system = fuzzy::compile(*behavior.fuzzy[0].system, diagnostics);
    const auto& output = behavior.fuzzy[0].system->outputs[0];
    const float result = evaluate_one_row(*system, arguments)[0];
    return std::isnan(result) ? (output.min + output.max) / 2 : result;
}

}  // namespace formic::reference
