// Looks for values by trying likely ones. That settles most questions far sooner than a proof would.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "tools/analysis/terms.hpp"

namespace formic::analysis {

/// For examples that need a symbol which the code does not name.
inline constexpr std::array<std::string_view, 2> spare_symbols{"other", "another"};

/// Values have a word for each leaf of the formula.
class ValueSearch {
public:
    explicit ValueSearch(const Formula& formula);

    /// Tries the values at and between the formula's constants.
    std::optional<std::vector<Bits>> try_likely();
    /// After that has failed: whether it has tried all the values that make a difference.
    [[nodiscard]] bool is_exhausted() const { return exhausted_; }
    std::optional<std::vector<Bits>> try_scattered();
    /// Makes the values likelier or shorter, as far as the formula still holds.
    void tidy(std::vector<Bits>& values) const;

private:
    std::optional<std::vector<Bits>> try_likeliest();
    std::optional<std::vector<Bits>> try_at_random(std::size_t tries, bool scattering);
    [[nodiscard]] Bits scattered(std::size_t leaf);
    std::uint32_t draw(std::size_t below);

    const Formula& formula_;
    std::vector<std::vector<Bits>> candidates_;  ///< For each leaf, the likeliest first.
    bool only_thresholds_ = true;                ///< Each number is only compared with constants.
    bool exhausted_ = false;
    std::uint32_t draws_ = 0;
};

}  // namespace formic::analysis
