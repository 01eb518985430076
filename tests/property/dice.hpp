#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>

#include <formic/value.hpp>

#include "base/random.hpp"

namespace formic::property {

/// Seeded choices that are the same with every standard library.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : stream_(random_stream(seed, {})) {}

    float unit() { return random_draw(stream_.key, stream_.counter++); }
    bool chance(double probability) { return unit() < probability; }
    std::size_t below(std::size_t count) {
        return static_cast<std::size_t>(double{unit()} * static_cast<double>(count));
    }
    std::size_t between(std::size_t least, std::size_t most) { return least + below(most - least + 1); }

    template <class Range>
    const auto& pick(const Range& choices) {
        return choices[below(std::size(choices))];
    }
    template <class T>
    T one_of(std::initializer_list<T> choices) {
        return choices.begin()[below(choices.size())];
    }

    /// Mostly a multiple of 1/4 from -4 to 4, so that comparisons meet equal values; sometimes an extreme.
    float number();
    std::int32_t integer();
    /// For an agent, `none`.
    Value value(Type type);

private:
    RandomStream stream_;
};

}  // namespace formic::property
