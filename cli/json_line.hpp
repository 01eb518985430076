// All that `--json` prints. It is put together as text: nlohmann-json would print 4 as 4.0, and not every
// float at its shortest.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace formic::cli {

std::string json_text(std::string_view text);
/// `null` for NaN and the infinities.
std::string json_number(double value);

/// `convert` gives the JSON of an item.
template <class Items, class Convert>
std::string json_array(const Items& items, const Convert& convert) {
    std::string json = "[";
    for (const auto& item : items) json.append(json.size() > 1 ? ", " : "").append(convert(item));
    return json + ']';
}

/// One object, with its members in the order given.
class JsonLine {
public:
    JsonLine& text(std::string_view key, std::string_view value) { return raw(key, json_text(value)); }
    /// `null` for the empty text.
    JsonLine& text_or_null(std::string_view key, std::string_view value) {
        return value.empty() ? raw(key, "null") : text(key, value);
    }
    JsonLine& texts(std::string_view key, const std::vector<std::string>& values) {
        return raw(key, json_array(values, json_text));
    }
    JsonLine& flag(std::string_view key, bool value) { return raw(key, value ? "true" : "false"); }
    JsonLine& count(std::string_view key, std::uint64_t value) { return raw(key, std::to_string(value)); }
    JsonLine& number(std::string_view key, double value) { return raw(key, json_number(value)); }
    /// `json` is JSON already.
    JsonLine& raw(std::string_view key, std::string_view json);

    [[nodiscard]] std::string object() const { return '{' + members_ + '}'; }
    [[nodiscard]] std::string line() const { return object() + '\n'; }

private:
    std::string members_;
};

}  // namespace formic::cli
