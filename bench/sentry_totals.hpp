// The totals that any right implementation of sentry.yaml reaches. Also compiled as C++17.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace formic::sentry {

inline constexpr std::uint32_t ticks = 512;
inline constexpr float dt = 1.0F / 64;

inline constexpr std::array<std::string_view, 7> leaves{
    "calm.idle", "calm.patrol", "combat.chase", "combat.attack", "combat.reload", "search", "flee"};

/// Sums over all agents. They are exact in a double, in any order.
struct Totals {
    std::array<std::size_t, leaves.size()> in_leaf{};  ///< In the order of `leaves`.
    double stamina = 0;
    double ammo = 0;
    double x = 0;
    double alerts = 0;

    friend bool operator==(const Totals& a, const Totals& b) {
        return a.in_leaf == b.in_leaf && a.stamina == b.stamina && a.ammo == b.ammo && a.x == b.x &&
               a.alerts == b.alerts;
    }
};

/// The totals after `ticks` ticks, for the crowd sizes that have known ones.
constexpr std::optional<Totals> expected_totals(std::size_t agents) {
    if (agents == 1'000) return Totals{{149, 86, 161, 54, 53, 263, 234}, 95995, 4427, -1043.984375, 5126};
    if (agents == 100'000) {
        return Totals{
            {13602, 8456, 15950, 5515, 4705, 27113, 24659}, 9596799.25, 444633.5, -100767.90625, 511036};
    }
    return std::nullopt;
}

}  // namespace formic::sentry
