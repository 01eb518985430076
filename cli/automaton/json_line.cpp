#include "automaton/json_line.hpp"

#include <nlohmann/json.hpp>

namespace formic::cli {
namespace {

std::string json_string(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

JsonLine& JsonLine::text(std::string_view key, std::string_view value) {
    return raw(key, json_string(value));
}

JsonLine& JsonLine::texts(std::string_view key, const std::vector<std::string>& values) {
    std::string items;
    for (const std::string& value : values) items += (items.empty() ? "" : ", ") + json_string(value);
    return raw(key, '[' + items + ']');
}

JsonLine& JsonLine::raw(std::string_view key, std::string_view json) {
    members_.append(members_.empty() ? "" : ", ").append(json_string(key)).append(": ").append(json);
    return *this;
}

}  // namespace formic::cli
