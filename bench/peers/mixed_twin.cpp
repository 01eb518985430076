#include "peers/mixed_twin.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "mixed/terrain.hpp"

namespace formic::bench {
namespace {

using Soldier = MixedTwin::Soldier;
using SoldierState = MixedTwin::SoldierState;
using Step = MixedTwin::Step;

constexpr std::uint32_t one_second = 30;
constexpr float dt = 1.0F / one_second;
constexpr float sight = 12;
constexpr float range = 6;
constexpr float damage = 8;
constexpr float walking_pace = 2;
constexpr float running_pace = 5;
constexpr float nerve = 60;
constexpr int enough_to_flank = 6;

Vec2 map_corner_of(const Armies& armies) {
    Vec2 corner;
    for (const std::vector<Squad>& army : armies) {
        for (const Squad& squad : army)
            corner = {std::max(corner.x, squad.camp.x + sight), std::max(corner.y, squad.camp.y + sight)};
    }
    return corner;
}

Vec2 limit(Vec2 v, float most) {
    return length(v) > most ? v * (most / length(v)) : v;
}

Vec2 rotate(Vec2 v, float angle) {
    return {v.x * std::cos(angle) - v.y * std::sin(angle), v.x * std::sin(angle) + v.y * std::cos(angle)};
}

/// In double precision, as `avg` is.
class Average {
public:
    void add(float value) {
        sum_ += value;
        ++count_;
    }
    [[nodiscard]] float value() const { return count_ == 0 ? 0 : static_cast<float>(sum_ / count_); }

private:
    double sum_ = 0;
    int count_ = 0;
};

template <class Test>
Vec2 average_of(std::span<const Soldier> squad, Vec2 Soldier::*place, const Test& counts) {
    Average x;
    Average y;
    for (const Soldier& soldier : squad) {
        if (!counts(soldier)) continue;
        x.add((soldier.*place).x);
        y.add((soldier.*place).y);
    }
    return {x.value(), y.value()};
}

float average_hp(std::span<const Soldier> squad) {
    Average hp;
    for (const Soldier& soldier : squad) {
        if (soldier.alive) hp.add(soldier.hp);
    }
    return hp.value();
}

bool is_alive(const Soldier& soldier) {
    return soldier.alive;
}

bool sees_enemies(const Soldier& soldier) {
    return soldier.alive && soldier.enemies > 0;
}

bool is_unready(const Soldier& soldier) {
    return soldier.alive && (soldier.hp != 100 || distance(soldier.position, soldier.post) >= 1);
}

void go(Soldier& soldier, SoldierState state) {
    soldier.state = state;
    soldier.step = Step::Starting;
}

}  // namespace

MixedTwin::MixedTwin(const Armies& armies)
    : sides_{Side(armies[0], map_corner_of(armies)), Side(armies[1], map_corner_of(armies))} {}

// Captains go first, so that they see their soldiers as they were when the tick began.
void MixedTwin::tick() {
    ++now_;
    for (Side& side : sides_) {
        side.grid.rebuild(side.soldiers, [](const Soldier& soldier) { return soldier.alive; });
        for (std::uint32_t squad = 0; squad < side.captains.size(); ++squad) side.lead(squad, now_);
        side.deliver_mail();
    }
    for (std::size_t i = 0; i < 2; ++i) {
        Side& side = sides_[i];
        for (Soldier& soldier : side.soldiers) {
            if (soldier.alive) side.act(soldier, sides_[1 - i], now_);
        }
    }
}

MixedTwin::Side::Side(const std::vector<Squad>& squads, Vec2 map_corner) : grid(map_corner, 2 * sight) {
    for (const Squad& squad : squads) {
        const auto index = static_cast<std::uint32_t>(captains.size());
        captains.push_back({.camp = squad.camp,
                            .objective = squad.objective,
                            .first_soldier = static_cast<std::uint32_t>(soldiers.size()),
                            .slots = static_cast<std::uint32_t>(squad.soldiers.size())});
        for (std::size_t slot = 0; slot < squad.soldiers.size(); ++slot) {
            const Vec2 post = squad.camp + Vec2{0, static_cast<float>(slot)};
            soldiers.push_back({.position = post,
                                .post = post,
                                .enemy_at = squad.objective,
                                .squad = index,
                                .random = random_stream(battle_seed, squad.soldiers[slot])});
        }
        orders.push_back({index, Command::Regroup});
    }
}

std::span<Soldier> MixedTwin::Side::squad_of(const Captain& captain) {
    return std::span(soldiers).subspan(captain.first_soldier, captain.slots);
}

void MixedTwin::Side::lead(std::uint32_t squad, std::uint32_t now) {
    Captain& captain = captains[squad];
    const std::span<const Soldier> members = squad_of(captain);
    const auto order = [&](CaptainState state, Command command) {
        captain.state = state;
        captain.entered_at = now;
        new_orders.push_back({squad, command});
    };
    switch (captain.state) {
    case CaptainState::Regrouping:
        if (now - captain.entered_at >= one_second && std::ranges::none_of(members, is_unready) &&
            std::ranges::any_of(members, is_alive))
            order(CaptainState::Advancing, Command::Advance);
        break;
    case CaptainState::Advancing:
        if (std::ranges::any_of(members, sees_enemies)) {
            const Vec2 contact = average_of(members, &Soldier::enemy_at, sees_enemies);
            const Vec2 ahead = normalize(contact - average_of(members, &Soldier::position, is_alive));
            captain.flank_at = contact + rotate(ahead, std::numbers::pi_v<float> / 2) * 7 - ahead * 3;
            const bool flanks = std::ranges::count_if(members, is_alive) >= enough_to_flank;
            order(CaptainState::Engaged, flanks ? Command::Flank : Command::Attack);
        }
        break;
    case CaptainState::Engaged:
        if (average_hp(members) < nerve) {
            order(CaptainState::Retreating, Command::Retreat);
        } else if (std::ranges::none_of(members, sees_enemies)) {
            order(CaptainState::Regrouping, Command::Regroup);
        }
        break;
    case CaptainState::Retreating:
        if (now - captain.entered_at >= 4 * one_second) order(CaptainState::Regrouping, Command::Regroup);
        break;
    }
}

void MixedTwin::Side::deliver_mail() {
    planner.hand_out([&](const PathRequest& request) {
        Soldier& soldier = soldiers[request.row];
        if (soldier.step == Step::Planning && soldier.path_requests == request.number)
            soldier.step = Step::PathReady;
    });

    for (const Hit& hit : hits) soldiers[hit.row].hp -= hit.damage;
    hits.clear();

    for (const Order& order : orders) {
        std::uint32_t slot = 0;
        for (Soldier& soldier : squad_of(captains[order.squad])) {
            switch (order.command) {
            case Command::Regroup: go(soldier, SoldierState::Regrouping); break;
            case Command::Advance: go(soldier, SoldierState::Advancing); break;
            case Command::Attack: go(soldier, SoldierState::Fighting); break;
            case Command::Flank:
                go(soldier, slot % 2 == 1 ? SoldierState::Flanking : SoldierState::Fighting);
                break;
            case Command::Retreat: go(soldier, SoldierState::Fleeing); break;
            }
            ++slot;
        }
    }
    orders.swap(new_orders);
    new_orders.clear();
}

void MixedTwin::Side::sense(Soldier& soldier, const Side& foe) const {
    NearestPoint nearest(sight);
    int in_sight = 0;
    foe.grid.scan(soldier.position, sight, [&](const Grid::Point& point, float squared) {
        nearest.offer(point, squared);
        in_sight += squared <= sight * sight ? 1 : 0;
    });
    soldier.enemy = nearest.point.row;
    soldier.enemies = 0;
    if (in_sight > 0 && is_in_sight(soldier.position, nearest.point.position)) {
        soldier.enemy_at = nearest.point.position;
        soldier.enemies = static_cast<std::uint16_t>(in_sight);
    }
    soldier.friends = static_cast<std::uint16_t>(grid.count_within(soldier.position, sight) - 1);
}

/// Plans a path and walks it, over many ticks. Gives whether the soldier has arrived.
template <class Goal>
bool MixedTwin::Side::travel(Soldier& soldier, float pace, const Goal& goal) {
    switch (soldier.step) {
    case Step::Starting: {
        const auto row = static_cast<std::uint32_t>(&soldier - soldiers.data());
        planner.ask(row, {row, ++soldier.path_requests, goal()});
        soldier.step = Step::Planning;
        return false;
    }
    case Step::PathReady:
        soldier.goal = goal();
        soldier.step = Step::Walking;
        return false;
    case Step::Walking: return step_toward(soldier.position, soldier.goal, pace * dt);
    default: return false;
    }
}

void MixedTwin::Side::fight(Soldier& soldier, Side& foe, std::uint32_t now) {
    if (soldier.step == Step::Reloading) {
        if (now >= soldier.reloaded_at) soldier.step = Step::Starting;
        return;
    }
    // To have `enemies`, it must have seen `enemy_at` in this tick.
    if (soldier.step == Step::Starting && soldier.enemies > 0 &&
        distance(soldier.position, soldier.enemy_at) <= range) {
        const float luck = 0.5F + random_draw(soldier.random.key, soldier.random.counter++);
        foe.hits.push_back({soldier.enemy, damage * luck});
        soldier.reloaded_at = now + one_second;
        soldier.step = Step::Reloading;
        return;
    }
    const auto closer = [&] { return soldier.position + limit(soldier.enemy_at - soldier.position, 1.5F); };
    if (travel(soldier, walking_pace, closer)) soldier.step = Step::Starting;
}

void MixedTwin::Side::act(Soldier& soldier, Side& foe, std::uint32_t now) {
    // One that has been killed still has this turn.
    soldier.alive = soldier.hp > 0;
    if (soldier.state == SoldierState::Fighting && soldier.hp < 30 && soldier.enemies > soldier.friends)
        go(soldier, SoldierState::Fleeing);
    sense(soldier, foe);

    const Captain& captain = captains[soldier.squad];
    switch (soldier.state) {
    case SoldierState::Regrouping:
        if (travel(soldier, walking_pace, [&] { return soldier.post; })) soldier.step = Step::Healing;
        if (soldier.step == Step::Healing) soldier.hp = std::min(soldier.hp + 20 * dt, 100.0F);
        break;
    case SoldierState::Advancing:
        if (travel(soldier, walking_pace, [&] { return captain.objective + soldier.post - captain.camp; }))
            soldier.step = Step::Starting;
        break;
    case SoldierState::Flanking:
        if (travel(soldier, walking_pace, [&] { return captain.flank_at; }))
            go(soldier, SoldierState::Fighting);
        break;
    case SoldierState::Fighting: fight(soldier, foe, now); break;
    case SoldierState::Fleeing:
        if (travel(soldier, running_pace, [&] { return find_cover(soldier.position, soldier.enemy_at); }))
            go(soldier, SoldierState::Regrouping);
        break;
    }
}

}  // namespace formic::bench
