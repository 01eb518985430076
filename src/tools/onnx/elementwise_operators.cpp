// The operators that treat each element alike.
#include <limits>
#include <numbers>

#include "tools/onnx/arithmetic.hpp"
#include "tools/onnx/operators.hpp"

namespace formic::onnx {
namespace {

using neural::Op;

template <Op Kind>
Tensor unary(NodeCall& call) {
    return each(Kind, {call[0]});
}

/// From the left, over any number of inputs.
template <Op Kind>
Tensor chain(NodeCall& call) {
    Tensor result = call[0];
    for (std::size_t i = 1; i < call.inputs.size(); ++i) result = each(Kind, {result, call[i]});
    return result;
}

template <Op Kind>
Tensor binary(NodeCall& call) {
    return each(Kind, {call[0], call[1]});
}

template <Op Kind>
Tensor wrapping(NodeCall& call) {
    return wrapped(binary<Kind>(call), call.type);
}

Tensor quotient(NodeCall& call) {
    return is_whole(call.type) ? truncated(call[0] / call[1]) : call[0] / call[1];
}

Tensor power(NodeCall& call) {
    return is_whole(call.type) ? truncated(binary<Op::Power>(call)) : binary<Op::Power>(call);
}

/// With `fmod` the result has the sign of the dividend, and otherwise that of the divisor.
Tensor modulo(NodeCall& call) {
    Tensor rest = binary<Op::Remainder>(call);
    if (call.integer("fmod", 0) != 0) return rest;
    const Tensor has_other_sign = where(less(call[1], 0.0F), less(0.0F, rest), less(rest, 0.0F));
    return rest + where(has_other_sign, call[1], 0.0F);
}

Tensor as_truth(NodeCall& call, Tensor result) {
    call.type = NumberType::Bool;
    return result;
}

Tensor negation(const Tensor& truth) {
    return equal(truth, 0.0F);
}

Tensor at_most(const Tensor& a, const Tensor& b) {
    return less(a, b) + equal(a, b);
}

Tensor cast(NodeCall& call, NumberType type) {
    call.type = type;
    return converted(call[0], type);
}

Tensor clip(NodeCall& call) {
    const Tensor* const given_min = call.setting("min", 1);
    const Tensor* const given_max = call.setting("max", 2);
    const Tensor min = given_min != nullptr ? *given_min : -std::numeric_limits<float>::infinity();
    const Tensor max = given_max != nullptr ? *given_max : std::numeric_limits<float>::infinity();
    if (all_known(min.elements) && all_known(max.elements)) {
        const float high = single(max).numbers()[0];  // In ONNX it wins if the two are reversed.
        return each(Op::Clip, {call[0]}, {std::min(single(min).numbers()[0], high), high});
    }
    return each(Op::Min, {each(Op::Max, {call[0], min}), max});
}

Tensor hard_sigmoid(const Tensor& x, float slope, float offset) {
    return each(Op::Clip, {x * slope + offset}, {0, 1});
}

Tensor selu(NodeCall& call) {
    return each(Op::Elu, {call[0]}, {call.number("alpha", 1.6732632F)}) * call.number("gamma", 1.050701F);
}

Tensor celu(NodeCall& call) {
    const float alpha = call.number("alpha", 1);
    if (alpha > 0) return each(Op::Elu, {call[0] / alpha}, {1}) * alpha;
    return where(less(call[0], 0.0F), (each(Op::Exp, {call[0] / alpha}) - 1.0F) * alpha, call[0]);
}

Tensor gelu(NodeCall& call) {
    const Tensor& x = call[0];
    const auto way = call.node.attributes.find("approximate");
    if (way == call.node.attributes.end() || way->second.text != "tanh") return each(Op::Gelu, {x});
    constexpr auto root_of_two_over_pi = static_cast<float>(std::numbers::sqrt2 * std::numbers::inv_sqrtpi);
    return x * 0.5F * (each(Op::Tanh, {(x + x * x * x * 0.044715F) * root_of_two_over_pi}) + 1.0F);
}

Tensor choose(NodeCall& call) {
    call.type = call[1].type;
    return where(call[0], call[1], call[2]);
}

}  // namespace

Operators elementwise_operators() {
    return {
        {"Abs", unary<Op::Abs>},
        {"Add", wrapping<Op::Add>},
        {"And", binary<Op::Min>},
        {"Cast", [](NodeCall& c) { return cast(c, number_type(c.integer("to"))); }},
        {"CastLike", [](NodeCall& c) { return cast(c, c[1].type); }},
        {"Ceil", [](NodeCall& c) { return -each(Op::Floor, {-c[0]}); }},
        {"Celu", celu},
        {"Clip", clip},
        {"Cos", unary<Op::Cos>},
        {"Div", quotient},
        {"Elu", [](NodeCall& c) { return each(Op::Elu, {c[0]}, {c.number("alpha", 1)}); }},
        {"Equal", [](NodeCall& c) { return as_truth(c, equal(c[0], c[1])); }},
        {"Erf", unary<Op::Erf>},
        {"Exp", unary<Op::Exp>},
        {"Floor", unary<Op::Floor>},
        {"Gelu", gelu},
        {"Greater", [](NodeCall& c) { return as_truth(c, less(c[1], c[0])); }},
        {"GreaterOrEqual", [](NodeCall& c) { return as_truth(c, at_most(c[1], c[0])); }},
        {"HardSigmoid",
         [](NodeCall& c) { return hard_sigmoid(c[0], c.number("alpha", 0.2F), c.number("beta", 0.5F)); }},
        {"HardSwish", [](NodeCall& c) { return c[0] * hard_sigmoid(c[0], 1.0F / 6, 0.5F); }},
        {"IsNaN", [](NodeCall& c) { return as_truth(c, negation(equal(c[0], c[0]))); }},
        {"LeakyRelu", [](NodeCall& c) { return each(Op::LeakyRelu, {c[0]}, {c.number("alpha", 0.01F)}); }},
        {"Less", [](NodeCall& c) { return as_truth(c, less(c[0], c[1])); }},
        {"LessOrEqual", [](NodeCall& c) { return as_truth(c, at_most(c[0], c[1])); }},
        {"Log", unary<Op::Log>},
        {"Max", chain<Op::Max>},
        {"Mean", [](NodeCall& c) { return chain<Op::Add>(c) / static_cast<float>(c.inputs.size()); }},
        {"Min", chain<Op::Min>},
        {"Mish", [](NodeCall& c) { return c[0] * each(Op::Tanh, {unary<Op::Softplus>(c)}); }},
        {"Mod", modulo},
        {"Mul", wrapping<Op::Multiply>},
        {"Neg", [](NodeCall& c) { return -c[0]; }},
        {"Not", [](NodeCall& c) { return negation(c[0]); }},
        {"Or", binary<Op::Max>},
        {"PRelu", [](NodeCall& c) { return where(less(c[0], 0.0F), c[0] * c[1], c[0]); }},
        {"Pow", power},
        {"Reciprocal", [](NodeCall& c) { return 1.0F / c[0]; }},
        {"Relu", unary<Op::Relu>},
        {"Round", unary<Op::Round>},
        {"Selu", selu},
        {"Sigmoid", unary<Op::Sigmoid>},
        {"Sign", [](NodeCall& c) { return less(0.0F, c[0]) - less(c[0], 0.0F); }},
        {"Sin", unary<Op::Sin>},
        {"Softplus", unary<Op::Softplus>},
        {"Softsign", unary<Op::Softsign>},
        {"Sqrt", unary<Op::Sqrt>},
        {"Sub", wrapping<Op::Subtract>},
        {"Sum", chain<Op::Add>},
        {"Tanh", unary<Op::Tanh>},
        {"ThresholdedRelu", [](NodeCall& c) { return where(less(c.number("alpha", 1), c[0]), c[0], 0.0F); }},
        {"Where", choose},
        {"Xor", [](NodeCall& c) { return negation(equal(c[0], c[1])); }},
    };
}

}  // namespace formic::onnx
