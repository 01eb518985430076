// The network that is being made from a model.
#pragma once

#include <span>

#include "neural/operations.hpp"
#include "tools/onnx/tensor.hpp"

namespace formic::onnx {

class Circuit {
public:
    /// Must come first.
    TensorValues input(std::size_t width) {
        return add({neural::Op::Input, static_cast<std::uint32_t>(width)}, {});
    }

    /// Adds the step, made from `sources`, and gives its values.
    TensorValues add(neural::Step step, std::span<const std::span<const TensorValue>> sources);

    /// The network with this result, and with only the steps that it needs.
    neural::Network finish(std::span<const TensorValue> result);

private:
    /// A step with just these values.
    std::uint32_t gather(std::span<const TensorValue> elements);
    std::uint32_t append(neural::Step step);

    neural::Assembler assembler_;
};

/// The values of a step. If all sources are known, they are worked out now and the circuit is not used.
TensorValues work_out(const neural::Step& step, std::span<const std::span<const TensorValue>> sources,
                      Circuit* circuit);

}  // namespace formic::onnx
