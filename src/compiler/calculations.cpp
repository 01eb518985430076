#include "compiler/calculations.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/maths.hpp"
#include "compiler/expressions.hpp"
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

std::optional<std::vector<Word>> ExpressionCompiler::calculation_inputs(const Expression& call,
                                                                        const DeclaredCalculation& function) {
    std::vector<Word> words;
    bool fine = function.index.has_value();
    for (const Expression& operand : call.operands) {
        Checked value = evaluate(operand);
        if (value && (value->type.base == Type::Agent || value->type.base == Type::Symbol))
            value = mismatch(operand, fmt::format("'{}'", call.name), "a number, a bool or a vector",
                             value->type);
        fine = fine && value;
        if (!value) continue;
        const Operand floats = value->type.is_vector() ? *value : calculator_.to_float(*value);
        words.insert(words.end(), floats.words.begin(), floats.words.begin() + floats.type.words());
    }
    if (!fine) return std::nullopt;
    if (words.size() == function.inputs) return words;
    std::string names;
    for (const std::string& name : function.input_names) names += (names.empty() ? " (" : ", ") + name;
    return fail(call.offset,
                fmt::format("'{}' takes {} number{}{}{}, but these come to {}", call.name, function.inputs,
                            function.inputs == 1 ? "" : "s", names, names.empty() ? "" : ")", words.size()));
}

std::vector<Operand> ExpressionCompiler::calculate(const Expression& call,
                                                   const DeclaredCalculation& function) {
    auto inputs = calculation_inputs(call, function);
    if (!inputs || !function.index) return {};
    for (const std::uint32_t memory : function.memories) inputs->push_back(emit_.load(memory, 0));
    const std::vector<Word> outputs = emit_.call_for_many(
        {runtime::CallHost::Callee::Calculation, *function.index}, *inputs,
        static_cast<std::uint32_t>(unit_.program.calculations[*function.index]->outputs()));
    std::vector<Operand> results;
    auto next = outputs.begin();
    for (const auto& [name, type, instead_of_nan] : function.results) {
        Operand value{{type}};
        for (std::uint32_t word = 0; word < words_in(type); ++word) value.words[word] = *next++;
        if (type == Type::Int) value = calculator_.node(Type::Int, Op::ToInt, {value.words[0]});
        if (instead_of_nan)
            value = calculator_.select(calculator_.equal(value, value), value,
                                       calculator_.constant(*instead_of_nan));
        results.push_back(value);
    }
    for (const std::uint32_t memory : function.memories) emit_.store(memory, 0, *next++);
    return results;
}

const DeclaredCalculation* ExpressionCompiler::calculation_in(const Expression& expression) const {
    return expression.kind == Expression::Kind::Call ? unit_.declarations.calculation(expression.name)
                                                     : nullptr;
}

Checked ExpressionCompiler::only_result(const Expression& call, const DeclaredCalculation& function) {
    const std::vector<Operand> results = calculate(call, function);
    if (results.size() <= 1) return results.empty() ? std::nullopt : Checked(results[0]);
    return fail(
        call.offset,
        fmt::format("'{0}' has {1} outputs; pick one, as in {0}(...).{2}, or keep them all with 'let'",
                    call.name, results.size(), function.results[0].name));
}

std::optional<Checked> ExpressionCompiler::named_result(const Expression& field) {
    const Expression& owner = field.operands[0];
    if (const DeclaredCalculation* function = calculation_in(owner);
        function != nullptr && (function->results.empty() || !function->results[0].name.empty())) {
        const std::vector<Operand> results = calculate(owner, *function);
        NearestName nearest(field.name);
        for (std::size_t i = 0; i < results.size(); ++i) {
            if (function->results[i].name == field.name) return Checked(results[i]);
            nearest.consider(function->results[i].name);
        }
        if (results.size() == 1 && part_index(results[0].type, field.name))
            return Checked(part_of(results[0], part_index(results[0].type, field.name).value_or(0)));
        if (!results.empty())
            fail(field.offset,
                 fmt::format("'{}' has no output '{}'{}", owner.name, field.name, nearest.hint()));
        return Checked();
    }
    if (owner.kind != Expression::Kind::Name || !locals_.holds_results(owner.name)) return std::nullopt;
    const std::string whole = owner.name + "." + field.name;
    if (const auto local = locals_.find(whole); local > locals_.find(owner.name + "."))
        return locals_.value(local.value_or(0));
    NearestName nearest(whole);
    locals_.suggest(nearest);
    return Checked(
        fail(field.offset, fmt::format("'{}' has no output '{}'{}", owner.name, field.name, nearest.hint())));
}

}  // namespace formic::compiler
