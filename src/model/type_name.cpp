#include "model/type_name.hpp"

#include <algorithm>
#include <string>
#include <string_view>

#include <fmt/format.h>

namespace formic::model {

std::optional<TypeName> parse_type_name(const Text& text) {
    const std::string& name = text.value;
    if (const auto* found = std::find(type_names.begin(), type_names.end(), name);
        found != type_names.end()) {
        return TypeName{static_cast<Type>(found - type_names.begin())};
    }
    constexpr std::string_view opening = "agent<";
    if (!name.starts_with(opening) || !name.ends_with('>')) return std::nullopt;
    const std::size_t first = name.find_first_not_of(' ', opening.size());
    const std::size_t end = name.find_last_not_of(' ', name.size() - 2) + 1;
    if (first >= end) return std::nullopt;
    return TypeName{Type::Agent, Text{name.substr(first, end - first), text.at(first)}};
}

std::optional<TypeName> expect_type_name(const Text& text, Diagnostics& diagnostics) {
    if (auto type = parse_type_name(text)) return type;
    std::string hint = did_you_mean(text.value, type_names);
    if (hint.empty()) hint = fmt::format("; the types are {} and agent<NAME>", fmt::join(type_names, ", "));
    diagnostics.error(text.where, fmt::format("unknown type '{}'{}", text.value, hint));
    return std::nullopt;
}

}  // namespace formic::model
