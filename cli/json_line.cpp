#include "json_line.hpp"

#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace formic::cli {

std::string json_text(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_number(double value) {
    return std::isfinite(value) ? fmt::to_string(value) : "null";
}

JsonLine& JsonLine::raw(std::string_view key, std::string_view json) {
    members_.append(members_.empty() ? "" : ", ").append(json_text(key)).append(": ").append(json);
    return *this;
}

}  // namespace formic::cli
