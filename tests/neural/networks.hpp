// Helpers for the tests of networks.
#pragma once

#include <bit>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "neural/weights.hpp"

namespace formic::testing {

using Floats = std::vector<float>;

inline std::string file_bytes(const std::string& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

inline Result<neural::Network> from_weights(const std::string& text) {
    Diagnostics diagnostics;
    auto network = neural::read_weights(std::make_shared<const SourceFile>("n.weights", text), diagnostics);
    if (!network) return diagnostics.to_error();
    return std::move(*network);
}

inline std::vector<std::uint32_t> bits_of(const Floats& numbers) {
    std::vector<std::uint32_t> bits;
    bits.reserve(numbers.size());
    for (const float number : numbers) bits.push_back(std::bit_cast<std::uint32_t>(number));
    return bits;
}

inline auto near(const Floats& expected, float tolerance = 1e-5F) {
    return ::testing::Pointwise(::testing::FloatNear(tolerance), expected);
}

}  // namespace formic::testing
