// What the checks report.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <formic/value.hpp>

#include "base/source.hpp"
#include "base/types.hpp"
#include "program/indexes.hpp"

namespace formic::analysis {

enum class FindingKind : std::uint8_t {
    Unreachable,
    DeadEnd,
    Never,
    Shadowed,
    Flicker,
    Loop,
    Unhandled,
    Swallowed,
    EmptyPop,
    Unused,
    FuzzyGap,
    Mergeable,
    ZeroDt,
    Rounded,
    Drift,
    Deadlock,
};

/// In the order of `FindingKind`.
inline constexpr std::array<std::string_view, 16> finding_names{
    "unreachable", "dead-end", "never",     "shadowed",  "flicker", "loop",    "unhandled", "swallowed",
    "empty-pop",   "unused",   "fuzzy-gap", "mergeable", "zero-dt", "rounded", "drift",     "deadlock"};

constexpr std::string_view name_of(FindingKind kind) {
    return finding_names[static_cast<std::size_t>(kind)];
}

/// A value with which something can be seen to happen.
struct Example {
    std::string name;  ///< Such as `dist`, `event.damage` or `time_in_state`.
    Value value;
    std::string text;          ///< The value as code writes it: `0.5`, `true`, `'calm'`, `vec2(1, 0)`.
    Role role = Role::Hidden;  ///< `Hidden` unless `name` is that of a param, input, var or global.
};

struct Finding {
    FindingKind kind = FindingKind::Unreachable;
    Location where;
    std::string text;                         ///< One sentence, without the kind and the examples.
    std::vector<runtime::StateIndex> states;  ///< The one it is most about comes first.
    std::vector<std::uint32_t> transitions;  ///< Indexes into `ProgramData::transitions`, in the same manner.
    std::vector<Example> examples;
    bool unknown = false;  ///< The budget ran out, or the programs do not say, so it may or may not be so.
    // `check` sets these last.
    std::string behavior;
    std::vector<std::string> paths;  ///< Of the states, with dots. The root has "".
};

}  // namespace formic::analysis
