// The State pattern: each state is one shared object with virtual functions, and an agent points at its own.
#include "peers/peer.hpp"

namespace formic::bench {
namespace {

class State {
public:
    [[nodiscard]] virtual Leaf leaf() const = 0;
    /// The state to go to, or null to stay.
    virtual const State* decide(Body& body, Senses senses) const = 0;
    virtual void enter(Body& body) const = 0;
    virtual void update(Body& /*body*/) const {}
    virtual void exit(Body& /*body*/) const {}

protected:
    ~State() = default;
};

struct Idle final : State {
    [[nodiscard]] Leaf leaf() const override { return Leaf::Idle; }
    const State* decide(Body& body, Senses senses) const override;
    void enter(Body& body) const override { body.begin(0); }
    void update(Body& body) const override { body.rest(); }
} const idle;

struct Patrol final : State {
    [[nodiscard]] Leaf leaf() const override { return Leaf::Patrol; }
    const State* decide(Body& body, Senses senses) const override;
    void enter(Body& body) const override { body.begin(1); }
    void update(Body& body) const override { body.march(2); }
} const patrol;

struct Chase final : State {
    [[nodiscard]] Leaf leaf() const override { return Leaf::Chase; }
    const State* decide(Body& body, Senses senses) const override;
    void enter(Body& body) const override { body.begin(4); }
    void update(Body& body) const override { body.march(6); }
} const chase;

struct Attack final : State {
    [[nodiscard]] Leaf leaf() const override { return Leaf::Attack; }
    const State* decide(Body& body, Senses senses) const override;
    void enter(Body& body) const override { body.begin(0); }
    void update(Body& body) const override { body.shoot(); }
} const attack;

struct Reload final : State {
    [[nodiscard]] Leaf leaf() const override { return Leaf::Reload; }
    const State* decide(Body& body, Senses senses) const override;
    void enter(Body& body) const override { body.begin(body.speed); }
    void exit(Body& body) const override { body.ammo = 6; }
} const reload;

struct Search final : State {
    [[nodiscard]] Leaf leaf() const override { return Leaf::Search; }
    const State* decide(Body& body, Senses senses) const override;
    void enter(Body& body) const override { body.begin(2); }
    void update(Body& body) const override { body.advance(); }
} const search;

struct Flee final : State {
    [[nodiscard]] Leaf leaf() const override { return Leaf::Flee; }
    const State* decide(Body& body, Senses senses) const override;
    void enter(Body& body) const override { body.begin(6); }
    void update(Body& body) const override { body.retreat(); }
} const flee;

const State* start_combat(Body& body) {
    body.alerts += 1;
    return &chase;
}

const State* way_out_of_combat(Senses senses) {
    if (senses.hp < 25) return &flee;
    return senses.dist > 30 ? &search : nullptr;
}

const State* Idle::decide(Body& body, Senses senses) const {
    if (senses.dist < 20) return start_combat(body);
    return body.time_in_state >= 0.5F ? &patrol : nullptr;
}

const State* Patrol::decide(Body& body, Senses senses) const {
    if (senses.dist < 20) return start_combat(body);
    return body.time_in_state >= 1 ? &idle : nullptr;
}

const State* Chase::decide(Body& /*body*/, Senses senses) const {
    if (const State* next = way_out_of_combat(senses)) return next;
    return senses.dist < 5 ? &attack : nullptr;
}

const State* Attack::decide(Body& body, Senses senses) const {
    if (const State* next = way_out_of_combat(senses)) return next;
    if (body.ammo <= 0) return &reload;
    return senses.dist > 8 ? &chase : nullptr;
}

const State* Reload::decide(Body& body, Senses senses) const {
    if (const State* next = way_out_of_combat(senses)) return next;
    return body.time_in_state >= 0.25F ? &chase : nullptr;
}

const State* Search::decide(Body& body, Senses senses) const {
    if (senses.dist < 20) return start_combat(body);
    return body.time_in_state >= 0.75F ? &idle : nullptr;
}

const State* Flee::decide(Body& /*body*/, Senses senses) const {
    return senses.hp > 60 && senses.dist > 15 ? &idle : nullptr;
}

struct PatternSentry {
    void tick(Senses senses) {
        if (const State* next = state->decide(body, senses)) {
            state->exit(body);
            state = next;
            state->enter(body);
        }
        state->update(body);
    }
    [[nodiscard]] Leaf leaf() const { return state->leaf(); }

    const State* state = &idle;
    Body body;
};

}  // namespace

std::unique_ptr<Contender> make_state_pattern(std::size_t agents) {
    return std::make_unique<PeerCrowd<PatternSentry>>(agents);
}

}  // namespace formic::bench
