// The part of `ExpressionCompiler` that calls fuzzy systems and networks.
#include <fmt/core.h>

#include "compiler/expressions.hpp"

namespace formic::compiler {

std::optional<std::vector<Word>> ExpressionCompiler::calculation_inputs(const Expression& call,
                                                                        const DeclaredCalculation& function) {
    std::vector<Word> words;
    bool fine = function.index.has_value();
    for (const Expression& operand : call.operands) {
        Checked value = evaluate(operand);
        if (value && !value->type.is_number() && !value->type.is_vector() && value->type.base != Type::Bool)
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
