// The implementations of an invented machine that are timed against each other.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "invented/names.hpp"

namespace formic::bench::invented {

/// Its multiples are exact in a float, so a timer that adds it up fires in the same tick as Formic's.
inline constexpr float dt = 1.0F / 64;

/// An array for each input, with a value for each agent.
using Inputs = std::array<const float*, input_names.size()>;
using Variables = std::array<float, variable_names.size()>;

class Crowd {
public:
    virtual ~Crowd() = default;
    /// All that is timed: from the plain arrays to the updated variables.
    virtual void tick(const Inputs& inputs) = 0;
    [[nodiscard]] virtual std::size_t leaf(std::size_t row) const = 0;
    [[nodiscard]] virtual Variables variables(std::size_t row) const = 0;
};

struct Machine {
    std::size_t leaves;
    std::unique_ptr<Crowd> (*make_switch)(std::size_t agents);
};

/// The generator writes this function.
std::vector<Machine> machines();

}  // namespace formic::bench::invented
