#pragma once

#include <cstddef>
#include <cstdint>

namespace formic {

/// A pure function from floats to floats, for many rows at a time: a fuzzy system or a network. A row's
/// results depend on its own inputs alone, and have the same bits on every instruction set. Threads can share
/// one.
class Calculation {
public:
    static constexpr std::size_t most_rows = 256;
    /// Each array starts on 64 bytes, and can be read and written up to the next multiple of this many
    /// floats. What lies past `rows` is arbitrary.
    static constexpr std::size_t padding = 16;

    struct Batch {
        const float* const* inputs;  ///< An array for each.
        float* const* outputs;
        std::size_t rows;     ///< From 1 to `most_rows`.
        float* scratch;       ///< `scratch_floats()` of them.
        std::int64_t target;  ///< The Highway target to run on, which this processor has.
    };

    virtual ~Calculation() = default;

    [[nodiscard]] virtual std::size_t inputs() const = 0;
    [[nodiscard]] virtual std::size_t outputs() const = 0;
    [[nodiscard]] virtual std::size_t scratch_floats() const = 0;
    /// It allocates nothing.
    virtual void evaluate(const Batch& batch) const = 0;
};

}  // namespace formic
