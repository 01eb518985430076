#include "tools/scenario/report.hpp"

#include <fmt/format.h>

namespace formic::scenario {

std::string to_text(const Shown& value) {
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
    if (const auto* text = std::get_if<std::string>(&value)) return text->empty() ? "''" : *text;
    if (const auto* parts = std::get_if<Numbers>(&value)) {
        const std::string list = fmt::format("{}", fmt::join(*parts, ", "));
        return parts->size() == 1 ? list : "[" + list + "]";
    }
    return "none";
}

}  // namespace formic::scenario
