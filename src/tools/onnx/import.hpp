// Makes networks from ONNX files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <formic/result.hpp>

#include "neural/network.hpp"

namespace formic::onnx {

/// The network from the model's inputs end to end, for a batch of one, to the tensor `output`, or else to its
/// first output. `inputs.hpp` says which inputs are left out. Several tensors, with commas between them, are
/// laid end to end. The result may be a constant, which `Network::uses_input` tells.
Result<neural::Network> import_network(const std::string& path, const std::optional<std::string>& output);

/// The tensors worth choosing: the outputs that can be imported and depend on the input, then the means of
/// those that are random. A file that cannot be read has none.
std::vector<std::string> policy_tensors(const std::string& path);

}  // namespace formic::onnx
