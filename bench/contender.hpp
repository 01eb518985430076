// The implementations of the sentry that are timed against each other. Also compiled as C++17.
#pragma once

#include <cstddef>
#include <memory>

#include "sentry_totals.hpp"

namespace formic::bench {

/// A crowd of sentries that have just been spawned.
class Contender {
public:
    virtual ~Contender() = default;
    /// All that is timed: from the two plain arrays to the updated variables.
    virtual void tick(const float* dist, const float* hp) = 0;
    [[nodiscard]] virtual sentry::Totals totals() const = 0;
};

std::unique_ptr<Contender> make_switch(std::size_t agents);
std::unique_ptr<Contender> make_state_pattern(std::size_t agents);
std::unique_ptr<Contender> make_boost_msm(std::size_t agents);

/// The totals of sentry_tree.yaml, which has no states to count.
sentry::Totals recursive_tree_totals(std::size_t agents);

}  // namespace formic::bench
