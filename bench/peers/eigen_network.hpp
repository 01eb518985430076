// A network of dense layers, run in batches by Eigen.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

namespace formic::bench {

/// From the inputs of all agents to their outputs. Each agent's values lie together.
using BatchedNetwork = std::function<void(const float* inputs, float* outputs, std::size_t agents)>;

/// `widths` starts with the inputs. Each layer's weights, input by input, are followed by its biases. All
/// layers but the last are followed by tanh, or else by relu.
BatchedNetwork make_eigen_network(std::span<const std::size_t> widths, const float* weights, bool tanh,
                                  std::size_t batch);

}  // namespace formic::bench
