// The small pieces of protocol.ts.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include <formic/result.hpp>
#include <formic/value.hpp>

namespace formic::inspector {

using Json = nlohmann::json;

/// Thrown while a request is answered. It never leaves the inspector.
struct RequestError {
    enum Code : std::uint16_t { BadRequest = 400, Forbidden = 403, NotFound = 404, Busy = 503 };
    Code code;
    std::string text;
};

/// Refuses with the texts of the error, if there is one.
void require(const Status& status);
template <class T>
T require(Result<T> result) {
    if (!result) require(Status(result.error()));
    return std::forward<T>(*result);
}

/// What an agent is called. Any thread may call it.
using Naming = std::function<std::string(std::string_view behavior, Agent agent)>;

/// As its shortest decimal, so that 0.1f shows as 0.1.
Json json_of(float number);
Json json_of(const Diagnostic& place);
Json json_of(Agent agent, std::string_view name);
Agent parse_agent(std::string_view id);
/// Bytes that are not UTF-8 are replaced.
std::string to_text(const Json& json);

}  // namespace formic::inspector
