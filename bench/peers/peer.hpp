// What the hand-written sentries share: the variables, their updates, and the loop over an array of structs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "contender.hpp"

namespace formic::bench {

/// In the order of `sentry::leaves`.
enum class Leaf : std::uint8_t { Idle, Patrol, Chase, Attack, Reload, Search, Flee };

struct Senses {
    float dist;
    float hp;
};

struct Body {
    float speed = 0;
    float stamina = 100;
    float ammo = 6;
    float x = 0;
    float alerts = 0;
    float time_in_state = 0;

    void begin(float new_speed) {
        speed = new_speed;
        time_in_state = 0;
    }

    void rest() { stamina = std::min(stamina + 8 * sentry::dt, 100.0F); }
    void advance() { x += speed * sentry::dt; }
    void retreat() { x -= speed * sentry::dt; }
    void shoot() { ammo -= 16 * sentry::dt; }
    void march(float effort) {
        stamina -= effort * sentry::dt;
        advance();
    }

    void add_to(sentry::Totals& totals) const {
        totals.stamina += stamina;
        totals.ammo += ammo;
        totals.x += x;
        totals.alerts += alerts;
    }
};

/// A sentry whose state is an enum.
class LeafSentry {
public:
    [[nodiscard]] Leaf leaf() const { return leaf_; }

    void update() {
        switch (leaf_) {
        case Leaf::Idle: body.rest(); break;
        case Leaf::Patrol: body.march(2); break;
        case Leaf::Chase: body.march(6); break;
        case Leaf::Attack: body.shoot(); break;
        case Leaf::Reload: break;
        case Leaf::Search: body.advance(); break;
        case Leaf::Flee: body.retreat(); break;
        }
    }

    Body body;

protected:
    void go(Leaf leaf, float speed) {
        leaf_ = leaf;
        body.begin(speed);
    }

private:
    Leaf leaf_ = Leaf::Idle;
};

template <class Sentry>
sentry::Totals totals_of(const std::vector<Sentry>& sentries) {
    sentry::Totals totals;
    for (const Sentry& agent : sentries) {
        ++totals.in_leaf[static_cast<std::size_t>(agent.leaf())];
        agent.body.add_to(totals);
    }
    return totals;
}

/// A `Sentry` has a `body`, `tick(Senses)` and `leaf()`.
template <class Sentry>
class PeerCrowd final : public Contender {
public:
    explicit PeerCrowd(std::size_t agents) : sentries_(agents) {}

    void tick(const float* dist, const float* hp) override {
        std::size_t row = 0;
        for (Sentry& agent : sentries_) {
            agent.body.time_in_state += sentry::dt;
            agent.tick(Senses{dist[row], hp[row]});
            ++row;
        }
    }

    [[nodiscard]] sentry::Totals totals() const override { return totals_of(sentries_); }

private:
    std::vector<Sentry> sentries_;
};

}  // namespace formic::bench
