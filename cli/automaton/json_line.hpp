#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace formic::cli {

/// One object of JSON Lines, with its members in the order given.
class JsonLine {
public:
    JsonLine& text(std::string_view key, std::string_view value);
    JsonLine& texts(std::string_view key, const std::vector<std::string>& values);
    JsonLine& flag(std::string_view key, bool value) { return raw(key, value ? "true" : "false"); }
    JsonLine& count(std::string_view key, std::size_t value) { return raw(key, std::to_string(value)); }
    /// `json` is JSON already.
    JsonLine& raw(std::string_view key, std::string_view json);

    [[nodiscard]] std::string object() const { return '{' + members_ + '}'; }

private:
    std::string members_;
};

}  // namespace formic::cli
