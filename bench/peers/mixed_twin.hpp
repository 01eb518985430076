// The game of bench/mixed by hand: a switch for each soldier and captain, a grid, and vectors of messages.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "mixed/path_planner.hpp"
#include "peers/grid.hpp"
#include "squad.hpp"

namespace formic::bench {

class MixedTwin {
public:
    enum class SoldierState : std::uint8_t { Regrouping, Advancing, Flanking, Fighting, Fleeing };
    /// How far a soldier has come with the job of its state.
    enum class Step : std::uint8_t { Starting, Planning, PathReady, Walking, Healing, Reloading };
    enum class CaptainState : std::uint8_t { Regrouping, Advancing, Engaged, Retreating };

    struct Soldier {
        Vec2 position;
        Vec2 post;
        Vec2 enemy_at;
        Vec2 goal;
        float hp = 100;
        std::uint32_t enemy = nobody;
        std::uint32_t squad = 0;
        std::uint32_t reloaded_at = 0;  ///< A tick.
        RandomStream random{};
        std::uint16_t enemies = 0;
        std::uint16_t friends = 0;
        std::uint8_t path_requests = 0;  ///< Tells the answer to the latest request from earlier ones.
        SoldierState state = SoldierState::Regrouping;
        Step step = Step::Starting;
        bool alive = true;
    };

    struct Captain {
        Vec2 camp;
        Vec2 objective;
        Vec2 flank_at;
        std::uint32_t first_soldier = 0;
        std::uint32_t slots = 0;
        std::uint32_t entered_at = 0;  ///< A tick.
        CaptainState state = CaptainState::Regrouping;
    };

    explicit MixedTwin(const Armies& armies);

    /// A thirtieth of a second.
    void tick();
    [[nodiscard]] const std::vector<Soldier>& soldiers(std::size_t side) const {
        return sides_[side].soldiers;
    }
    [[nodiscard]] const std::vector<Captain>& captains(std::size_t side) const {
        return sides_[side].captains;
    }

private:
    enum class Command : std::uint8_t { Regroup, Advance, Attack, Flank, Retreat };

    struct Order {
        std::uint32_t squad;
        Command command;
    };
    struct Hit {
        std::uint32_t row;
        float damage;
    };
    struct PathRequest {
        std::uint32_t row;
        std::uint8_t number;
        Vec2 goal;
    };

    struct Side {
        Side(const std::vector<Squad>& squads, Vec2 map_corner);

        void lead(std::uint32_t squad, std::uint32_t now);
        void deliver_mail();
        void sense(Soldier& soldier, const Side& foe) const;
        void act(Soldier& soldier, Side& foe, std::uint32_t now);
        void fight(Soldier& soldier, Side& foe, std::uint32_t now);
        template <class Goal>
        bool travel(Soldier& soldier, float pace, const Goal& goal);
        std::span<Soldier> squad_of(const Captain& captain);

        std::vector<Soldier> soldiers;
        std::vector<Captain> captains;
        Grid grid;
        PathPlanner<PathRequest> planner;
        std::vector<Hit> hits;
        std::vector<Order> orders;
        std::vector<Order> new_orders;  ///< Given in this tick, and obeyed in the next.
    };

    std::array<Side, 2> sides_;
    std::uint32_t now_ = 0;
};

}  // namespace formic::bench
