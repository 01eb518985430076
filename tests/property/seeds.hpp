#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>

namespace formic::property {

// The sanitizers make a seed some ten times as slow.
#ifdef NDEBUG
inline constexpr std::uint64_t seed_divisor = 1;
#else
inline constexpr std::uint64_t seed_divisor = 5;
#endif

struct Seeds {
    std::uint64_t first = 1;
    std::uint64_t last = 1;
    bool picked = false;  ///< By FORMIC_SEED, which runs that one alone. FORMIC_SEEDS=1000 runs more.
};

inline Seeds seeds_of(std::uint64_t usual_count) {
    const auto environment_number = [](const char* name) {
        const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets variables.
        return text != nullptr ? std::optional<std::uint64_t>(std::stoull(text)) : std::nullopt;
    };
    if (const auto only = environment_number("FORMIC_SEED")) return {*only, *only, true};
    return {1, std::max(usual_count, environment_number("FORMIC_SEEDS").value_or(0))};
}

}  // namespace formic::property
