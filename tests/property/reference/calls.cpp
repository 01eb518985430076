// Calls of the behaviour's own functions, and of the game's.
#include <utility>

#include "property/reference/curves.hpp"
#include "property/reference/evaluator.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {

Evaluator::Typed Evaluator::call_own(const Function& function, const expr::Expression& call) {
    if (const model::Curve* curve = function.written->curve.get()) {
        constexpr std::array<Sight, 4> shapes{"a linear curve", "a power curve", "a logistic curve",
                                              "a piecewise curve"};
        saw(shapes.at(static_cast<std::size_t>(curve->shape)));
        return {value_on(*curve, number(value_as(Type::Float, call.operands[0])))};
    }
    Locals params;
    for (const auto& [name, type] : function.written->params) {
        const expr::Expression& argument = call.operands[params.size()];
        if (is_collection(type.type)) saw("a list or a map as an argument");
        params.emplace_back(name.value, is_collection(type.type)
                                            ? evaluate(argument)
                                            : typed(value_as(type.type, argument), type));
    }
    saw(function.value ? Sight("a function with a value") : Sight("a function with statements"));
    if (calls_ > 0) saw("a function in a function");

    ++calls_;
    std::swap(locals_, params);
    Typed result;
    const std::optional<model::TypeName>& declared = function.written->result;
    if (!function.value) {
        run(function.actions);
    } else if (declared) {
        result = typed(value_as(declared->type, *function.value), *declared);
    } else {
        result = evaluate(*function.value);
        result.fraction.reset();
    }
    std::swap(locals_, params);
    --calls_;
    return result;
}

std::vector<Value> Evaluator::arguments_for(const model::HostFunction& function,
                                            const expr::Expression& call) {
    std::vector<Value> arguments;
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
        const Type type = function.arguments[i].type;
        arguments.push_back(stored_as(type, value_as(type, call.operands[i])));
    }
    return arguments;
}

Evaluator::Typed Evaluator::call_host(const model::HostFunction& function, const expr::Expression& call) {
    const std::vector<Value> arguments = arguments_for(function, call);
    saw("a host call");
    if (rounds_ > 1) saw("a host call in a loop");
    std::vector<Value> answer =
        rehearsing_ ? std::vector<Value>() : universe_.host(self_, function, arguments);
    if (!function.result) return {};

    const model::TypeName& type = *function.result;
    if (type.type == Type::List) {
        saw("a list from the game");
        if (answer.size() <= type.capacity) return copy_of({.type = &type, .items = std::move(answer)});
        universe_.fault(self_, std::nullopt, "too long a list from the game");
        return copy_of({&type});
    }
    if (rehearsing_) return typed(zero_of(type), type);
    if (!type.enumeration || type.enumeration->has(answer[0].as<Symbol>().value()))
        return typed(answer[0], type);
    universe_.fault(self_, std::nullopt, "a stranger to an enum");
    return {zero_of(type)};
}

}  // namespace formic::reference
