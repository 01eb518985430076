// The `Value` of protocol.ts, for what needs no world.
#pragma once

#include <cstdint>
#include <functional>

#include "base/time.hpp"
#include "inspector/json.hpp"

namespace formic::inspector {

/// A number, a bool, a vector, or a moment as seen at the time `now`. Anything else is null.
Json json_of_plain(const Value& value, Flicks now = 0);

using JsonAt = std::function<Json(std::uint32_t index)>;

/// A `Contents`, which has only the first items. A list has no `key_at`.
Json json_of_contents(std::uint32_t size, std::uint32_t capacity, const JsonAt& key_at,
                      const JsonAt& item_at);

}  // namespace formic::inspector
