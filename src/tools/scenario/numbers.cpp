#include "tools/scenario/numbers.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "base/number_text.hpp"

namespace formic::scenario {
namespace {

constexpr double tolerance = 1e-5;

bool matches(double found, double wanted) {
    if (found == wanted || (std::isnan(found) && std::isnan(wanted))) return true;
    // Whole numbers are usually counts, where one too many is no rounding error.
    const bool whole = std::trunc(found) == found && std::trunc(wanted) == wanted;
    if (whole || std::isinf(wanted)) return false;
    return std::abs(found - wanted) <= tolerance * std::max(1.0, std::abs(wanted));
}

std::string text_of_items(const ShownItems& whole, std::size_t most) {
    std::vector<std::string> texts;
    for (const auto& [key, item] : whole.items) {
        if (texts.size() == most) {
            texts.push_back(fmt::format("and {} more", whole.items.size() - most));
            break;
        }
        texts.push_back(whole.is_map ? fmt::format("{}: {}", to_text(key), to_text(item)) : to_text(item));
    }
    const std::string joined = fmt::to_string(fmt::join(texts, ", "));
    return whole.is_map ? "{" + joined + "}" : "[" + joined + "]";
}

}  // namespace

double part_of(const Value& value, std::size_t index) {
    const std::uint32_t word = value.bits()[index];
    if (holds_floats(value.type())) return std::bit_cast<float>(word);
    return std::bit_cast<std::int32_t>(word);
}

Numbers parts_of(const Value& value) {
    if (const auto moment = value.as<Moment>()) return {moment->seconds()};
    Numbers parts(words_in(value.type()));
    for (std::size_t i = 0; i < parts.size(); ++i) {
        parts[i] = part_of(value, i);
        if (holds_floats(value.type())) parts[i] = shortest_decimal(static_cast<float>(parts[i]));
    }
    return parts;
}

std::string to_text(const Shown& value, std::size_t most_items) {
    if (const auto* items = std::get_if<ShownItems>(&value)) return text_of_items(*items, most_items);
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
    if (const auto* text = std::get_if<std::string>(&value)) return text->empty() ? "''" : *text;
    if (const auto* parts = std::get_if<Numbers>(&value)) {
        const std::string list = fmt::format("{}", fmt::join(*parts, ", "));
        return parts->size() == 1 ? list : "[" + list + "]";
    }
    return "none";
}

bool contains(const PartLimits& range, const Numbers& parts) {
    // The range may have been read for another version of the behaviour.
    if (std::max(range.min.size(), range.max.size()) != parts.size()) return false;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const bool high_enough =
            range.min.empty() || parts[i] >= range.min[i] || matches(parts[i], range.min[i]);
        const bool low_enough =
            range.max.empty() || parts[i] <= range.max[i] || matches(parts[i], range.max[i]);
        if (!high_enough || !low_enough) return false;
    }
    return true;
}

Value draw(const Scatter& scatter, RandomStream stream) {
    const Type type = scatter.low.type();
    Value::Bits bits{};
    for (std::uint32_t i = 0; i < words_in(type); ++i) {
        const double low = part_of(scatter.low, i);
        const double width = part_of(scatter.high, i) - low;
        const double fraction = random_draw(stream.key, stream.counter + i);
        if (type == Type::Int) return static_cast<std::int32_t>(low + std::floor((width + 1) * fraction));
        bits[i] = std::bit_cast<std::uint32_t>(static_cast<float>(low + width * fraction));
    }
    return {type, bits};
}

}  // namespace formic::scenario
