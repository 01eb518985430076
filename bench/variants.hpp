// The text of sentry.yaml, and of the behaviours that are made from it.
#pragma once

#include <cstdint>
#include <string>

namespace formic::bench {

inline constexpr std::uint32_t distinct_copies = 32;

std::string sentry_yaml();

/// Copies of the machine side by side, each inside a state named by `copy_name`. An agent's first tick takes
/// it from a lobby to the copy whose number is in its `dist`. Each copy scales its thresholds, rates and
/// durations by a param of its own, which is 1: Formic runs states with equal code together.
std::string distinct_yaml();
std::string copy_name(std::uint32_t copy);

/// The `update` of each state calls the host action `update_STATE` instead.
std::string host_yaml();

}  // namespace formic::bench
