// How JSON and Lua spell the enums of reflection. Each list is in the order of its enum.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include <formic/reflection.hpp>

#include "base/collection.hpp"

namespace formic {

constexpr std::string_view spelling_of(ReflectedVariable::Kind kind) {
    constexpr std::array spellings{"param", "input", "var", "global", "field"};
    return spellings[static_cast<std::size_t>(kind)];
}

constexpr std::string_view spelling_of(ReflectedFunction::Kind kind) {
    constexpr std::array spellings{"query", "action", "task"};
    return spellings[static_cast<std::size_t>(kind)];
}

constexpr std::string_view spelling_of(ReflectedRoute::Kind kind) {
    constexpr std::array spellings{"to", "push", "pop", "back"};
    return spellings[static_cast<std::size_t>(kind)];
}

constexpr std::string_view spelling_of(ReflectedTransition::Kind kind) {
    constexpr std::array spellings{"when", "after", "every", "on", "immediate"};
    return spellings[static_cast<std::size_t>(kind)];
}

constexpr std::string_view spelling_of(HistoryDepth depth) {
    constexpr std::array spellings{"shallow", "deep"};
    return spellings[static_cast<std::size_t>(depth)];
}

constexpr std::string_view spelling_of(WhenFull when_full) {
    return when_full_names[static_cast<std::size_t>(when_full)];
}

}  // namespace formic
