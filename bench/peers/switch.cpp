// The baseline: a hand-written switch over an array of structs.
#include "peers/peer.hpp"

namespace formic::bench {
namespace {

class SwitchSentry : public LeafSentry {
public:
    void tick(Senses senses) {
        decide(senses);
        update();
    }

private:
    bool starts_combat(Senses senses) {
        if (senses.dist >= 20) return false;
        body.alerts += 1;
        go(Leaf::Chase, 4);
        return true;
    }

    bool leaves_combat(Senses senses) {
        if (senses.hp < 25) {
            go(Leaf::Flee, 6);
        } else if (senses.dist > 30) {
            go(Leaf::Search, 2);
        } else {
            return false;
        }
        return true;
    }

    void decide(Senses senses) {
        switch (leaf()) {
        case Leaf::Idle:
            if (!starts_combat(senses) && body.time_in_state >= 0.5F) go(Leaf::Patrol, 1);
            break;
        case Leaf::Patrol:
            if (!starts_combat(senses) && body.time_in_state >= 1) go(Leaf::Idle, 0);
            break;
        case Leaf::Chase:
            if (!leaves_combat(senses) && senses.dist < 5) go(Leaf::Attack, 0);
            break;
        case Leaf::Attack:
            if (leaves_combat(senses)) break;
            if (body.ammo <= 0) {
                go(Leaf::Reload, body.speed);
            } else if (senses.dist > 8) {
                go(Leaf::Chase, 4);
            }
            break;
        case Leaf::Reload:
            if (!leaves_combat(senses) && body.time_in_state >= 0.25F) go(Leaf::Chase, 4);
            if (leaf() != Leaf::Reload) body.ammo = 6;
            break;
        case Leaf::Search:
            if (!starts_combat(senses) && body.time_in_state >= 0.75F) go(Leaf::Idle, 0);
            break;
        case Leaf::Flee:
            if (senses.hp > 60 && senses.dist > 15) go(Leaf::Idle, 0);
            break;
        }
    }
};

}  // namespace

std::unique_ptr<Contender> make_switch(std::size_t agents) {
    return std::make_unique<PeerCrowd<SwitchSentry>>(agents);
}

}  // namespace formic::bench
