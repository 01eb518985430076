#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "formic_sentry.hpp"
#include "squad.hpp"

namespace formic::bench {

/// A square of fields, on each of which a red and a blue squad meet.
class Battle {
public:
    static constexpr double seconds = 20;  ///< Time to meet, fight, retreat and regroup.

    /// The behaviours of one side. If both sides have the same, the captain's `faction` tells them apart.
    struct Side {
        std::string captain;
        std::string soldier;
    };

    Battle(std::string_view folder, Side red, Side blue, VectorTarget target, std::uint32_t threads = 1);

    /// Gives how many agents there are: the nearest number that fills whole fields.
    std::size_t muster(std::size_t agents);
    [[nodiscard]] bool some_fell_and_most_did_not();
    [[nodiscard]] const Armies& armies() const { return armies_; }

    World world;

private:
    Squad muster_squad(const Side& side, std::size_t count, Vec2 camp, Vec2 objective);
    std::size_t soldiers();

    Side red_;
    Side blue_;
    Armies armies_;
    std::size_t mustered_ = 0;
};

}  // namespace formic::bench
