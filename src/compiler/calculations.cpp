// Declaring the fuzzy systems and networks of a behaviour.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/maths.hpp"
#include "compiler/declarations.hpp"
#include "fuzzy/engine.hpp"
#include "neural/network.hpp"

namespace formic::compiler {
namespace {

void add_to_program(std::shared_ptr<const Calculation> calculation, const Text& name,
                    DeclaredCalculation& declared, runtime::ProgramData& program, Diagnostics& diagnostics) {
    if (!calculation) return;
    if (calculation->outputs() > StepEmitter::most_result_words)
        return diagnostics.error(
            name.where, fmt::format("'{}' has {} outputs, and a behaviour can use at most {}", name.value,
                                    calculation->outputs(), StepEmitter::most_result_words));
    declared.index = static_cast<std::uint32_t>(program.calculations.size());
    program.calculations.push_back(std::move(calculation));
}

fuzzy::System with_defaults(const model::Fuzzy& declared, Diagnostics& diagnostics) {
    fuzzy::System system = *declared.system;
    for (const auto& [name, value] : declared.defaults) {
        NearestName nearest(name.value);
        bool found = false;
        for (auto& output : system.outputs) {
            nearest.consider(output.name.value);
            if (!name.value.empty() && name.value != output.name.value) continue;
            output.fallback = value;
            if (output.lock_is_implied) output.lock_previous = false;
            found = true;
        }
        if (!found)
            diagnostics.error(name.where, fmt::format("'{}' has no output '{}'{}", declared.name.value,
                                                      name.value, nearest.hint()));
    }
    return system;
}

float instead_of_nan(const auto& output) {
    const double middle = output.min / 2 + output.max / 2;
    return static_cast<float>(!std::isnan(output.fallback) ? output.fallback
                              : std::isfinite(middle)      ? middle
                                                           : 0);
}

}  // namespace

DeclaredCalculation declare_calculation(const model::Fuzzy& declared, runtime::ProgramData& program,
                                        Diagnostics& diagnostics) {
    DeclaredCalculation function;
    if (!declared.system) return function;
    const fuzzy::System system = with_defaults(declared, diagnostics);
    if (std::all_of(system.blocks.begin(), system.blocks.end(),
                    [](const auto& block) { return block.rules.empty(); }))
        diagnostics.error(declared.name.where, fmt::format("'{}' has no rules", declared.name.value));
    function.inputs = system.inputs.size();
    for (const auto& input : system.inputs) function.input_names.push_back(input.name.value);
    for (const auto& output : system.outputs) {
        function.results.push_back({output.name.value, Type::Float, instead_of_nan(output)});
        if (!output.lock_previous) continue;
        function.memories.push_back(static_cast<std::uint32_t>(program.variables.size()));
        program.variables.push_back({.name = fmt::format("{}.{}", declared.name.value, output.name.value),
                                     .role = Role::Hidden,
                                     .initial = maths::stored_nan});
    }
    add_to_program(fuzzy::compile(system, diagnostics), declared.name, function, program, diagnostics);
    if (function.index)
        program.fuzzy_sources.push_back(
            {declared.name.value, *function.index, std::make_shared<fuzzy::System>(system)});
    return function;
}

DeclaredCalculation declare_calculation(const model::Network& declared, runtime::ProgramData& program,
                                        Diagnostics& diagnostics) {
    DeclaredCalculation function;
    if (!declared.network) return function;
    const std::size_t outputs = declared.network->outputs();
    function.inputs = declared.network->inputs();
    const std::vector<neural::Step>& steps = declared.network->steps;
    const auto is_argmax = [](const neural::Step& step) { return step.op == neural::Op::Argmax; };
    std::size_t named = 0;
    for (const auto& [name, type] : declared.results) {
        const auto is_twin = [&own = name](const auto& result) { return result.name == own.value; };
        if (std::any_of(function.results.begin(), function.results.end(), is_twin))
            diagnostics.error(name.where, fmt::format("there is already an output '{}'", name.value));
        if (type == Type::Int && std::none_of(steps.begin(), steps.end(), is_argmax))
            diagnostics.error(name.where, "only an 'argmax' gives an int");
        function.results.push_back({name.value, type});
        named += words_in(type);
    }
    if (declared.results.empty() && outputs <= words_in(Type::Vec3)) {
        constexpr std::array types{Type::Float, Type::Vec2, Type::Vec3};
        function.results.push_back({{}, declared.network->gives_index() ? Type::Int : types[outputs - 1]});
    } else if (named != outputs) {
        diagnostics.error(
            declared.name.where,
            declared.results.empty()
                ? fmt::format("'{}' has {} outputs; name them, as in 'outputs: {{move: vec2, jump: float}}'",
                              declared.name.value, outputs)
                : fmt::format("'{}' has {} outputs, but those under 'outputs' come to {}",
                              declared.name.value, outputs, named));
        return function;
    }
    add_to_program(neural::compile(declared.network), declared.name, function, program, diagnostics);
    return function;
}

}  // namespace formic::compiler
