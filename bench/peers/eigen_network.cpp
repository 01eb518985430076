#include "peers/eigen_network.hpp"

#include <algorithm>
#include <vector>

#include <Eigen/Core>

namespace formic::bench {
namespace {

struct Layer {
    Eigen::MatrixXf weights;
    Eigen::VectorXf biases;
    Eigen::MatrixXf values;  ///< A column for each agent of a batch.
};

void run_batch(std::vector<Layer>& layers, bool tanh, const float* inputs, float* outputs,
               Eigen::Index agents) {
    for (Layer& layer : layers) {
        const bool is_last = &layer == &layers.back();
        Eigen::Map<Eigen::MatrixXf> values(is_last ? outputs : layer.values.data(), layer.weights.rows(),
                                           agents);
        values.noalias() =
            layer.weights * Eigen::Map<const Eigen::MatrixXf>(inputs, layer.weights.cols(), agents);
        values.colwise() += layer.biases;
        if (!is_last && tanh) values = values.array().tanh();
        if (!is_last && !tanh) values = values.cwiseMax(0.0F);
        inputs = values.data();
    }
}

}  // namespace

BatchedNetwork make_eigen_network(std::span<const std::size_t> widths, const float* weights, bool tanh,
                                  std::size_t batch) {
    std::vector<Layer> layers;
    for (std::size_t i = 1; i < widths.size(); ++i) {
        const auto from = static_cast<Eigen::Index>(widths[i - 1]);
        const auto to = static_cast<Eigen::Index>(widths[i]);
        layers.push_back({Eigen::Map<const Eigen::MatrixXf>(weights, to, from),
                          Eigen::Map<const Eigen::VectorXf>(weights + to * from, to),
                          Eigen::MatrixXf::Zero(to, static_cast<Eigen::Index>(batch))});
        weights += to * from + to;
    }
    return [=, in = widths.front(), out = widths.back()](const float* inputs, float* outputs,
                                                         std::size_t agents) mutable {
        for (std::size_t first = 0; first < agents; first += batch) {
            run_batch(layers, tanh, inputs + first * in, outputs + first * out,
                      static_cast<Eigen::Index>(std::min(batch, agents - first)));
        }
    };
}

}  // namespace formic::bench
