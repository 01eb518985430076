#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "dice.hpp"
#include "invented/crowd.hpp"

namespace formic::bench::invented {

/// The inputs of a crowd: triangle waves between 0 and 100. Each has a period of its own, so the crowd's
/// inputs never repeat, and no processor can learn the course of a run.
class Waves {
public:
    Waves(std::size_t agents, std::uint64_t seed)
        : agents_(agents), waves_(agents * input_names.size()), values_(waves_.size()) {
        Dice dice(seed);
        for (Wave& wave : waves_) {
            wave.phase = static_cast<std::uint32_t>(dice.between(0, 0x1p32F));
            wave.step =
                static_cast<std::uint32_t>(0x1p32F * dt / dice.between(shortest_period, longest_period));
        }
    }

    /// Works out the inputs for the next tick.
    void advance() {
        for (std::size_t i = 0; i < waves_.size(); ++i) {
            waves_[i].phase += waves_[i].step;
            values_[i] =
                std::abs(static_cast<float>(static_cast<std::int32_t>(waves_[i].phase))) * 0x1p-31F * 100;
        }
    }

    [[nodiscard]] Inputs inputs() const { return {values_.data(), &values_[agents_], &values_[2 * agents_]}; }

private:
    // In seconds.
    static constexpr float shortest_period = 2;
    static constexpr float longest_period = 6;

    /// A period is the whole range of the type.
    struct Wave {
        std::uint32_t phase = 0;
        std::uint32_t step = 0;
    };

    std::size_t agents_;
    std::vector<Wave> waves_;
    std::vector<float> values_;
};

}  // namespace formic::bench::invented
