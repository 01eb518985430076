#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

#include <formic/host_services.hpp>

namespace formic::testing {

/// Runs the jobs on the calling thread, in another order each time.
class ShufflingExecutor final : public Executor {
public:
    void run(std::uint32_t count, Job job, void* context) override {
        std::vector<std::uint32_t> order(count);
        std::iota(order.begin(), order.end(), 0U);
        std::shuffle(order.begin(), order.end(), random_);
        for (const std::uint32_t index : order) job(context, index);
        if (!std::is_sorted(order.begin(), order.end())) ++runs_out_of_order;
    }

    std::size_t runs_out_of_order = 0;

private:
    std::mt19937 random_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat.
};

}  // namespace formic::testing
