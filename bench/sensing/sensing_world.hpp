#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "formic_sentry.hpp"
#include "sensing/layout.hpp"

namespace formic::bench {

/// The pairs of behaviours in bench/sensing.
enum class Role : std::uint8_t { Scout, Hunter, Flier };

/// A red and a blue population that sense each other.
class SensingWorld {
public:
    static constexpr float dt = 1.0F / 32;

    struct Sensed {
        std::uint32_t enemy;  ///< A row, or `nobody`.
        int friends;          ///< 0 for a hunter.
        friend bool operator==(const Sensed&, const Sensed&) = default;
    };

    SensingWorld(Role role, const Layout& layout, VectorTarget target);

    void tick() { *world_.tick(dt); }
    [[nodiscard]] Sensed sensed(std::size_t side, std::size_t row) const;
    [[nodiscard]] std::vector<Vec3> positions(std::size_t side) const;

private:
    struct Side {
        Population* population = nullptr;
        Column<Agent> enemy;
        Column<int> friends;
    };

    void place(Population& population, Agent agent, const Placement& placement) const;

    Role role_;
    World world_;
    std::array<Side, 2> sides_;
};

}  // namespace formic::bench
