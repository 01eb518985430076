#include "inspector/json.hpp"

#include <charconv>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/number_text.hpp"

namespace formic::inspector {

void require(const Status& status) {
    if (status) return;
    std::string text;
    for (const Diagnostic& diagnostic : status.error().diagnostics())
        text += (text.empty() ? "" : "\n") + diagnostic.text;
    throw RequestError{RequestError::BadRequest, text};
}

Json json_of(float number) {
    if (std::isfinite(number)) return shortest_decimal(number);
    return std::isnan(number) ? "nan" : number > 0 ? "inf" : "-inf";
}

Json json_of(const Diagnostic& place) {
    // A generated file can be one line, which would be sent with each of its states.
    constexpr std::size_t longest_line = 1000;
    return {{"file", place.file},
            {"line", place.line},
            {"column", place.column},
            {"source", place.source_line.substr(0, longest_line)}};
}

Json json_of(Agent agent, std::string_view name) {
    if (agent == Agent{}) return nullptr;
    return {{"id", fmt::format("{}.{}", agent.row, agent.generation)}, {"name", name}};
}

Agent parse_agent(std::string_view id) {
    Agent agent;
    const char* const end = id.data() + id.size();
    const char* const dot = std::from_chars(id.data(), end, agent.row).ptr;
    if (dot != end) std::from_chars(dot + 1, end, agent.generation);
    if (id != fmt::format("{}.{}", agent.row, agent.generation))
        throw RequestError{RequestError::BadRequest, fmt::format("'{}' is not the id of an agent", id)};
    return agent;
}

std::string to_text(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace formic::inspector
