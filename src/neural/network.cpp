#include "neural/network.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include <hwy/aligned_allocator.h>

#include "base/calculate_rows.hpp"
#include "base/maths.hpp"
#include "neural/kernels.hpp"

namespace formic::neural {
namespace {

bool is_trained(const Step& step) {
    return step.op == Op::Dense || step.op == Op::Rescale;
}

/// Fewer rows than this are quicker one by one, with vectors across a layer's outputs.
constexpr std::size_t fewest_tile_rows = 5;

/// Runs the steps of a network on tiles of rows.
class NetworkCalculation final : public Calculation {
public:
    explicit NetworkCalculation(std::shared_ptr<const Network> network);

    [[nodiscard]] std::size_t inputs() const override { return network_->inputs(); }
    [[nodiscard]] std::size_t outputs() const override { return network_->outputs(); }
    [[nodiscard]] std::size_t scratch_floats() const override { return scratch_floats_; }
    void evaluate(const Batch& batch) const override;

private:
    template <std::size_t Rows>
    void run_tile(const Batch& batch, std::size_t first) const;
    void run_steps(const Batch& batch, std::size_t rows) const;

    std::shared_ptr<const Network> network_;
    std::vector<std::size_t> places_;  ///< Where each step's values are in the scratch.
    std::size_t scratch_floats_ = 0;
};

// A step takes over the place of one that is as wide and no longer needed, which is still in the cache.
NetworkCalculation::NetworkCalculation(std::shared_ptr<const Network> network)
    : network_(std::move(network)) {
    const std::vector<Step>& steps = network_->steps;
    std::vector<std::size_t> uses(steps.size());
    for (const Step& step : steps) {
        for (const std::uint32_t source : step.from) ++uses[source];
    }
    std::multimap<std::uint32_t, std::size_t> vacant;
    for (const Step& step : steps) {
        if (const auto place = vacant.extract(step.width)) {
            places_.push_back(place.mapped());
        } else {
            places_.push_back(scratch_floats_);
            scratch_floats_ += step.width * tile_rows;
        }
        for (const std::uint32_t source : step.from) {
            if (--uses[source] == 0) vacant.emplace(steps[source].width, places_[source]);
        }
    }
}

void NetworkCalculation::evaluate(const Batch& batch) const {
    std::size_t row = 0;
    for (; row + padding < batch.rows; row += tile_rows) run_tile<tile_rows>(batch, row);
    if (row + fewest_tile_rows <= batch.rows) return run_tile<padding>(batch, row);
    for (; row < batch.rows; ++row) run_tile<1>(batch, row);
}

template <std::size_t Rows>
void NetworkCalculation::run_tile(const Batch& batch, std::size_t first) const {
    const std::size_t used = std::min(Rows, batch.rows - first);
    float* input = batch.scratch + places_.front();
    for (std::size_t i = 0; i < inputs(); ++i, input += Rows) {
        std::memcpy(input, batch.inputs[i] + first, Rows * sizeof(float));
        if (used < Rows) std::fill(input + used, input + Rows, 0.0F);  // Stray denormals would be slow.
    }
    run_steps(batch, Rows);
    const float* result = batch.scratch + places_.back();
    for (std::size_t i = 0; i < outputs(); ++i, result += Rows)
        std::transform(result, result + Rows, batch.outputs[i] + first, maths::canonical);
}

void NetworkCalculation::run_steps(const Batch& batch, std::size_t rows) const {
    const Kernel kernel = kernel_for(batch.target);
    const std::vector<Step>& steps = network_->steps;
    for (std::size_t i = 1; i < steps.size(); ++i) {
        const Step& step = steps[i];
        Work work{
            step, {}, step.from.empty() ? 0 : steps[step.from[0]].width, batch.scratch + places_[i], rows};
        if (step.op == Op::Concat) {
            for (const std::uint32_t source : step.from)
                work.to = std::copy_n(batch.scratch + places_[source], steps[source].width * rows, work.to);
            continue;
        }
        for (std::size_t k = 0; k < step.from.size(); ++k)
            work.from[k] = batch.scratch + places_[step.from[k]];
        kernel(work);
    }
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

std::shared_ptr<const Calculation> compile(std::shared_ptr<const Network> network) {
    return std::make_shared<NetworkCalculation>(std::move(network));
}

std::vector<float> evaluate(const Network& network, std::span<const float> rows) {
    return calculate_rows(NetworkCalculation({std::shared_ptr<void>(), &network}), rows);
}

}  // namespace formic::neural
