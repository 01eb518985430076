// Playing candidates on many seeds, on several threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <formic/tune.hpp>

#include "runtime/world/thread_pool.hpp"
#include "tools/tune/genome.hpp"

namespace formic::tuning {

/// Each candidate on each seed. The trials are numbered with those of one candidate together.
struct Round {
    std::vector<Point> candidates;
    std::uint64_t first_seed = 0;
    std::uint32_t seeds = 0;

    [[nodiscard]] std::size_t trials() const { return candidates.size() * seeds; }
    template <class Archive>
    void fields(Archive& archive) {
        archive(candidates, first_seed, seeds);
    }
};

class Trials {
public:
    /// 0 threads are one for each core.
    Trials(const Genome& genome, Fitness fitness, std::uint32_t threads);

    /// The fitness in trial number `first`, and in every `stride`th after it. NaN where one fails.
    std::vector<double> play(const Round& round, std::size_t first = 0, std::size_t stride = 1);

private:
    const Genome& genome_;
    Fitness fitness_;
    runtime::ThreadPool pool_;
};

}  // namespace formic::tuning
