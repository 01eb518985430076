// What a statement can do beyond its agent's own variables. The parser, the compiler and the tools all go by
// this table.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/id_table.hpp"

namespace formic {

/// A new kind takes the next number. Their order means nothing.
enum class EffectKind : std::uint8_t {
    Raise = 0,
    Send = 1,
    Broadcast = 2,
    SendToMembers = 3,
    Cancel = 4,
    Emit = 5,
    Log = 6,
    Show = 7,  ///< A part of a condition, for an explanation.
    Spawn = 8,
    Despawn = 9,
    Join = 10,
    Leave = 11,
    Reset = 12,
};

struct EffectKindInfo {
    /// What follows the name in a statement that starts with it.
    enum class Form : std::uint8_t {
        None,          ///< No statement does.
        Event,         ///< `hit(damage = 1)`
        Message,       ///< The same, with `to`, `after` and `as`.
        Label,         ///< `alarm`
        Id,            ///< `slam`, or `combat.slam`
        Behavior,      ///< `wolf(hp = 1)`
        Values,        ///< `a, b`
        Agent,         ///< `a`, or nothing for `self`
        AgentToAgent,  ///< `a to b`, or `b` for `self to b`
    };

    EffectKind kind;
    std::string_view name;
    Form form = Form::None;
    std::uint8_t agents = 0;  ///< How many of its values are the agents that it acts on.
    bool is_message = false;
};

inline constexpr auto effect_kinds = [] {
    using enum EffectKind;
    using Form = EffectKindInfo::Form;
    return std::to_array<EffectKindInfo>({
        {.kind = Raise, .name = "raise", .form = Form::Event},
        {.kind = Send, .name = "send", .form = Form::Message, .agents = 1, .is_message = true},
        {.kind = Broadcast, .name = "send to all", .is_message = true},
        {.kind = SendToMembers, .name = "send to members", .is_message = true},
        {.kind = Cancel, .name = "cancel", .form = Form::Label},
        {.kind = Emit, .name = "emit", .form = Form::Event},
        {.kind = Log, .name = "log", .form = Form::Values},
        {.kind = Show, .name = "show"},
        {.kind = Spawn, .name = "spawn", .form = Form::Behavior},
        {.kind = Despawn, .name = "despawn", .form = Form::Agent, .agents = 1},
        {.kind = Join, .name = "join", .form = Form::AgentToAgent, .agents = 2},
        {.kind = Leave, .name = "leave", .form = Form::Agent, .agents = 1},
        {.kind = Reset, .name = "reset", .form = Form::Id},
    });
}();
static_assert(is_in_order_of_ids(effect_kinds));

constexpr const EffectKindInfo& info_of(EffectKind kind) {
    return effect_kinds[static_cast<std::size_t>(kind)];
}

}  // namespace formic
