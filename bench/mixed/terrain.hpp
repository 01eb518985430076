// The mixed game's walls and movement, which Formic's host functions and the hand-written twin both call.
#pragma once

#include <algorithm>
#include <cstdint>

#include <formic/vectors.hpp>

#include "sentry_inputs.hpp"

namespace formic::bench {

/// One square metre in 32 blocks the view.
inline bool is_wall(Vec2 place) {
    const auto cell = [](float metres) {
        return static_cast<std::uint32_t>(static_cast<int>(metres + 1000));
    };
    return sentry::hash(cell(place.x) << 16U ^ cell(place.y)) % 32 == 0;
}

inline bool is_in_sight(Vec2 from, Vec2 to) {
    const int steps = static_cast<int>(distance(from, to));
    for (int step = 1; step < steps; ++step) {
        if (is_wall(from + (to - from) * (static_cast<float>(step) / static_cast<float>(steps))))
            return false;
    }
    return true;
}

inline Vec2 find_cover(Vec2 position, Vec2 threat) {
    const Vec2 away = normalize(position - threat);
    Vec2 cover = position + away * 8;
    for (int tries = 0; tries < 8 && is_in_sight(threat, cover); ++tries) cover += away;
    return cover;
}

/// Takes one step, and gives whether that has reached the goal.
inline bool step_toward(Vec2& position, Vec2 goal, float stride) {
    const Vec2 left = goal - position;
    position += normalize(left) * std::min(stride, length(left));
    return length(left) <= stride;
}

}  // namespace formic::bench
