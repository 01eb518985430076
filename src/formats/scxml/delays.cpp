#include "formats/scxml/delays.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include <fmt/core.h>

namespace formic::formats::scxml {
namespace {

struct TimeUnit {
    std::string_view name;
    double milliseconds;
    std::string_view to_seconds;
};

constexpr auto time_units = std::to_array<TimeUnit>({{"ms", 1, " / 1000.0"},
                                                     {"s", 1e3, ""},
                                                     {"m", 6e4, " * 60.0"},
                                                     {"h", 36e5, " * 3600.0"},
                                                     {"d", 864e5, " * 86400.0"}});

const TimeUnit* find_time_unit(std::string_view name) {
    const auto* const found = std::ranges::find(time_units, name, &TimeUnit::name);
    return found == time_units.end() ? nullptr : found;
}

}  // namespace

std::optional<Code> delay_literal(const std::string& text) {
    Code code{.range = {.sort = Sort::Delay, .strings = {text}}, .literal = true, .number = -1};
    if (text.empty()) {
        code.text = "-1.0";
        code.level = Level::Sign;
        return code;
    }
    double count = 0;
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), count, std::chars_format::fixed);
    const std::string_view name = std::string_view(text).substr(static_cast<std::size_t>(end - text.data()));
    const TimeUnit* const unit = find_time_unit(count == 0 && name.empty() ? "s" : name);
    if (error != std::errc() || unit == nullptr || !(count >= 0 && count < 1e15)) return std::nullopt;
    code.number = name == "ms" ? count / 1000 : count * (unit->milliseconds / 1000);
    code.text = name == "ms" ? fmt::format("{}ms", count) : fmt::format("{}s", code.number);
    return code;
}

bool is_time_unit(std::string_view text) {
    return find_time_unit(text) != nullptr;
}

Code counted_delay(const Code& count, std::string_view unit) {
    return {.text = count.within(Level::Product).append(find_time_unit(unit)->to_seconds),
            .range = {.sort = Sort::Delay, .open = true},
            .level = Level::Product};
}

std::optional<Code> as_delay(const Code& value) {
    if (value.sort() != Sort::String) return std::nullopt;
    if (value.literal) {
        return value.range.strings.empty() ? undefined_as(Sort::Delay)
                                           : delay_literal(*value.range.strings.begin());
    }
    if (value.slot == nullptr && value.seconds.empty()) return std::nullopt;
    Code delay = value;
    delay.range.sort = Sort::Delay;
    if (value.slot != nullptr) delay.sources = {value.slot};
    if (value.slot == nullptr) delay.text = value.seconds;
    return delay;
}

bool are_spelt_alike(const Code& left, const Code& right) {
    if ((left.literal && left.number < 0) || (right.literal && right.number < 0)) return true;
    ValueSet all = left.range;
    all.include(right.range);
    std::set<float> times;
    return !all.open && std::ranges::all_of(all.strings, [&](const std::string& text) {
        const std::optional<Code> delay = delay_literal(text);
        return delay && times.insert(static_cast<float>(delay->number)).second;
    });
}

}  // namespace formic::formats::scxml
