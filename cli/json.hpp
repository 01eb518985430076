#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace formic::cli {

/// Finding a key takes linear time, so fill a large object through `Json::object_t::emplace_back`.
using Json = nlohmann::ordered_json;

/// The line that `--json` prints.
std::string json_line(const Json& json);

}  // namespace formic::cli
