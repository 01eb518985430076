// Which of a model's inputs become the inputs of the network.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/onnx/model.hpp"

namespace formic::onnx {

enum class InputSource : std::uint8_t {
    Caller,
    Ones,   ///< A mask of actions, which then allows them all.
    Zeros,  ///< Noise, or a placeholder that nothing computes with.
};

/// For each of the model's inputs. At least one comes from the caller. They do not depend on which tensor is
/// wanted, so all networks from one model take the same arguments.
std::vector<InputSource> input_sources(const Model& model);

}  // namespace formic::onnx
