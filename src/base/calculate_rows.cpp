#include "base/calculate_rows.hpp"

#include <algorithm>

#include <hwy/aligned_allocator.h>
#include <hwy/targets.h>

namespace formic {

std::vector<float> calculate_rows(const Calculation& calculation, std::span<const float> rows,
                                  std::optional<std::int64_t> target) {
    constexpr std::size_t batch = Calculation::most_rows;
    const std::size_t inputs = calculation.inputs();
    const std::size_t outputs = calculation.outputs();
    std::vector<float*> arrays(inputs + outputs);
    const auto memory = hwy::AllocateAligned<float>(arrays.size() * batch + calculation.scratch_floats());
    float* const scratch = std::fill_n(memory.get(), arrays.size() * batch, 0.0F);
    for (std::size_t i = 0; i < arrays.size(); ++i) arrays[i] = memory.get() + i * batch;
    if (!target) target = hwy::SupportedAndGeneratedTargets().front();

    const std::size_t total = rows.size() / inputs;
    std::vector<float> results(total * outputs);
    for (std::size_t first = 0; first < total; first += batch) {
        const std::size_t count = std::min(batch, total - first);
        for (std::size_t k = 0; k < count * inputs; ++k)
            arrays[k % inputs][k / inputs] = rows[first * inputs + k];
        calculation.evaluate({arrays.data(), arrays.data() + inputs, count, scratch, *target});
        for (std::size_t k = 0; k < count * outputs; ++k)
            results[first * outputs + k] = arrays[inputs + k % outputs][k / outputs];
    }
    return results;
}

}  // namespace formic
