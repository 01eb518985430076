// The parts of behaviours that hold numbers to tune, and what a point of the search means for them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "model/behavior.hpp"
#include "tools/tune/models.hpp"
#include "tools/tune/search.hpp"

namespace formic::tuning {

struct TunedPart {
    enum class Kind : std::uint8_t { Param, Term, Network };

    Kind kind = Kind::Param;
    std::size_t behavior = 0;
    std::size_t entry = 0;     ///< Among the behaviour's variables, systems or networks.
    std::size_t variable = 0;  ///< Of a term: among its system's inputs, and then its outputs.
    std::size_t term = 0;
    std::vector<std::string> keys;  ///< Its name; for a term, after those of its system and its variable.
    std::string name;               ///< The behaviour's name and the keys, with dots.
};

/// In the order params, terms, networks; and within those, as written.
std::vector<TunedPart> parts_of(const model::Behavior& behavior, std::size_t index);

/// A system's inputs come before its outputs.
template <class System>
auto& variable_of(System& system, std::size_t index) {
    return index < system.inputs.size() ? system.inputs[index] : system.outputs[index - system.inputs.size()];
}

std::vector<double> numbers_of(const TunedPart& part, const model::Behavior& behavior);

/// The parts that have something to tune and that `names` name, or with no names the params among them.
std::vector<TunedPart> choose_parts(std::span<const model::Behavior> behaviors, std::span<const Text> names,
                                    Diagnostics& diagnostics);

/// One number of a part that can change.
struct Gene {
    std::size_t index = 0;  ///< Among the part's numbers.
    double start = 0;
    double scale = 1;  ///< How much it changes as its coordinate in a point goes up by 1.
    Interval range{};
};

class Genome {
public:
    Genome(Models start, std::vector<TunedPart> parts);

    [[nodiscard]] const Models& start() const { return start_; }
    [[nodiscard]] const std::vector<TunedPart>& parts() const { return parts_; }
    /// One for each coordinate of a point.
    [[nodiscard]] std::vector<Interval> bounds() const;
    /// The point with all zeros gives the start exactly.
    [[nodiscard]] Models express(const Point& point) const;

private:
    Models start_;
    std::vector<TunedPart> parts_;
    std::vector<std::vector<Gene>> genes_;  // For each part.
};

}  // namespace formic::tuning
