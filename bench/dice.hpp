#pragma once

#include <cstddef>
#include <cstdint>
#include <random>

namespace formic::bench {

/// Random numbers that are the same with every standard library, which the standard distributions are not.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    std::size_t below(std::size_t end) { return engine_() % end; }
    float between(float low, float high) {
        return low + (high - low) * (static_cast<float>(engine_() >> 40U) * 0x1p-24F);
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace formic::bench
