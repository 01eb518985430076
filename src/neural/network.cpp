#include "neural/network.hpp"

#include <algorithm>

namespace formic::neural {
namespace {

bool is_trained(const Step& step) {
    return step.op == Op::Dense || step.op == Op::Rescale;
}

}  // namespace

bool Network::uses_input() const {
    std::vector<bool> varies;
    for (const Step& step : steps) {
        varies.push_back(step.op == Op::Input ||
                         std::ranges::any_of(step.from, [&](std::uint32_t i) -> bool { return varies[i]; }));
    }
    return varies.back();
}

std::vector<float> Network::weights() const {
    std::vector<float> all;
    for (const Step& step : steps) {
        if (is_trained(step)) all.insert(all.end(), step.numbers.begin(), step.numbers.end());
    }
    return all;
}

void Network::set_weights(std::span<const float> weights) {
    for (Step& step : steps) {
        if (!is_trained(step)) continue;
        std::copy_n(weights.begin(), step.numbers.size(), step.numbers.begin());
        weights = weights.subspan(step.numbers.size());
    }
}

}  // namespace formic::neural
