// How `random` and `best` choose, among targets, nodes or members.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>

namespace formic::reference {

inline std::optional<std::size_t> by_weight(std::span<const float> weights, float draw) {
    float whole = 0;
    for (const float weight : weights) whole += weight > 0 ? weight : 0;
    const float mark = draw * whole;

    std::optional<std::size_t> drawn;
    float total = 0;
    for (std::size_t i = 0; i < weights.size() && !(total > mark); ++i) {
        if (!(weights[i] > 0)) continue;
        total += weights[i];
        drawn = i;
    }
    return drawn;
}

inline std::optional<std::size_t> highest(std::span<const float> scores) {
    std::optional<std::size_t> winner;
    for (std::size_t i = 0; i < scores.size(); ++i) {
        if (!std::isnan(scores[i]) && (!winner || scores[i] > scores[*winner])) winner = i;
    }
    return winner;
}

}  // namespace formic::reference
