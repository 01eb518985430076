// What a point of the search means for the behaviours.
#pragma once

#include <cstddef>
#include <vector>

#include "tools/tune/models.hpp"
#include "tools/tune/parts.hpp"
#include "tools/tune/search.hpp"

namespace formic::tuning {

/// One number of a part that can change.
struct Gene {
    std::size_t index = 0;  ///< Among the part's numbers.
    double start = 0;
    double scale = 1;  ///< How much it changes as its coordinate in a point goes up by 1.
    Interval range{};
};

std::vector<Gene> genes_of(const Part& part, const model::Behavior& behavior);

class Genome {
public:
    Genome(Models start, std::vector<Part> parts);

    [[nodiscard]] const Models& start() const { return start_; }
    [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
    /// One for each coordinate of a point.
    [[nodiscard]] std::vector<Interval> bounds() const;
    /// The point with all zeros gives the start exactly.
    [[nodiscard]] Models express(const Point& point) const;

private:
    Models start_;
    std::vector<Part> parts_;
    std::vector<std::vector<Gene>> genes_;  // For each part.
};

}  // namespace formic::tuning
