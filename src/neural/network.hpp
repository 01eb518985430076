// A feed-forward network as plain data: steps that each make a vector from earlier ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/calculation.hpp"

namespace formic::neural {

/// `operations.hpp` says what each one takes.
enum class Op : std::uint8_t {
    Input,
    Constant,
    Dense,
    Pick,
    Concat,
    Normalize,
    Rescale,
    LayerNorm,
    Softmax,
    LogSoftmax,
    Argmax,
    Sum,
    Largest,
    Clip,
    LeakyRelu,
    Elu,
    Relu,
    Tanh,
    Sigmoid,
    Swish,
    Gelu,
    Softplus,
    Softsign,
    Erf,
    Exp,
    Log,
    Sqrt,
    Sin,
    Cos,
    Abs,
    Floor,
    Round,
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
    Less,
    Equal,
    Select,
    Remainder,
};

struct Step {
    Op op = Op::Input;
    std::uint32_t width = 0;            ///< How many values it makes.
    std::vector<std::uint32_t> from{};  ///< Earlier steps.
    /// The parts of its operation, end to end. A matrix has all the weights of one input together.
    std::vector<float> numbers{};

    friend bool operator==(const Step&, const Step&) = default;
};

struct Network {
    /// The first is the input, and the last is the result.
    std::vector<Step> steps;

    [[nodiscard]] std::size_t inputs() const { return steps.front().width; }
    [[nodiscard]] std::size_t outputs() const { return steps.back().width; }
    /// Whether its only output is the position of a largest value, as a whole float.
    [[nodiscard]] bool gives_index() const { return steps.back().op == Op::Argmax; }
    /// False if it gives a constant.
    [[nodiscard]] bool uses_input() const;

    /// The numbers that training changes: those of the `Dense` and `Rescale` steps.
    [[nodiscard]] std::vector<float> weights() const;
    /// It takes as many as `weights()` gives, in the same order.
    void set_weights(std::span<const float> weights);

    friend bool operator==(const Network&, const Network&) = default;
};

/// The network must be sound, as those from the readers are. No weights are copied.
std::shared_ptr<const Calculation> compile(std::shared_ptr<const Network> network);

/// For tools that have a few rows and no world. `rows` has the inputs of each row end to end, and so does the
/// result its outputs.
std::vector<float> evaluate(const Network& network, std::span<const float> rows);

}  // namespace formic::neural
