#include "json.hpp"

#include <cmath>

#include <fmt/format.h>

namespace formic::cli {
namespace {

// `dump` alone would leave out the spaces, print 4 as 4.0, and give some floats more digits than they need.
std::string laid_out(const Json& json) {
    if (json.is_number_float() && std::isfinite(json.get<double>()))
        return fmt::to_string(json.get<double>());
    if (json.is_primitive()) return json.dump(-1, ' ', false, Json::error_handler_t::replace);
    std::vector<std::string> items;
    for (const auto& [key, value] : json.items())
        items.push_back(json.is_object() ? laid_out(key) + ": " + laid_out(value) : laid_out(value));
    if (json.is_object()) return fmt::format("{{{}}}", fmt::join(items, ", "));
    return fmt::format("[{}]", fmt::join(items, ", "));
}

}  // namespace

std::string json_line(const Json& json) {
    return laid_out(json) + '\n';
}

}  // namespace formic::cli
