#include "inspector/values.hpp"

#include <algorithm>
#include <bit>

#include <nlohmann/json.hpp>

#include "base/types.hpp"

namespace formic::inspector {
namespace {

// A frame is sent many times a second.
constexpr std::uint32_t most_shown_items = 64;

Json json_of_moment(Moment moment, Flicks now) {
    if (moment == Moment{}) return {{"time", nullptr}, {"ago", 0}};
    return {{"time", moment.seconds()}, {"ago", to_seconds(now) - moment.seconds()}};
}

}  // namespace

Json json_of_plain(const Value& value, Flicks now) {
    if (const auto flag = value.as<bool>()) return *flag;
    if (const auto whole = value.as<std::int32_t>()) return *whole;
    if (const auto number = value.as<float>()) return json_of(*number);
    if (const auto moment = value.as<Moment>()) return json_of_moment(*moment, now);
    Json parts;
    for (std::uint32_t part = 0; holds_floats(value.type()) && part < words_in(value.type()); ++part)
        parts.push_back(json_of(std::bit_cast<float>(value.bits()[part])));
    return parts;
}

Json json_of_contents(std::uint32_t size, std::uint32_t capacity, const JsonAt& key_at,
                      const JsonAt& item_at) {
    Json contents{{"size", size}, {"capacity", capacity}, {"items", Json::array()}};
    contents["keys"] = key_at ? Json::array() : Json();
    for (std::uint32_t index = 0; index < std::min(size, most_shown_items); ++index) {
        if (key_at) contents["keys"].push_back(key_at(index));
        contents["items"].push_back(item_at(index));
    }
    return contents;
}

}  // namespace formic::inspector
