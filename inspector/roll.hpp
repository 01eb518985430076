#pragma once

#include "inspector/lens.hpp"

namespace formic::inspector {

/// Who is in which states. It is a copy, so that searching it does not hold up the game.
class Roll {
public:
    explicit Roll(Lens& lens);

    /// Gives `Matches`.
    [[nodiscard]] Json search(std::string_view text, std::size_t offset, const Naming& naming) const;

private:
    struct Population {
        const PageChart* chart;
        std::vector<std::uint32_t> generations;
        std::vector<std::vector<StateIndex>> regions;

        [[nodiscard]] std::vector<std::string> leaves(std::uint32_t row) const;
    };

    std::vector<Population> populations_;
};

}  // namespace formic::inspector
