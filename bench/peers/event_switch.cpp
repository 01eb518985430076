// The baseline for events: a hand-written switch that handles each one as it is sent.
#include "peers/peer.hpp"
#include "sentry_events.hpp"

namespace formic::bench {
namespace {

class EventSentry : public LeafSentry {
public:
    void handle(Signal signal) {
        switch (leaf()) {
        case Leaf::Idle:
            if (!starts_combat(signal) && signal == Signal::Timeout) go(Leaf::Patrol, 1);
            break;
        case Leaf::Patrol:
        case Leaf::Search:
            if (!starts_combat(signal) && signal == Signal::Timeout) go(Leaf::Idle, 0);
            break;
        case Leaf::Chase:
            if (!leaves_combat(signal) && signal == Signal::Closer) go(Leaf::Attack, 0);
            break;
        case Leaf::Attack:
            if (signal == Signal::Farther) {
                go(Leaf::Chase, 4);
            } else if (!leaves_combat(signal) && signal == Signal::Timeout) {
                go(Leaf::Reload, body.speed);
            }
            break;
        case Leaf::Reload:
            if (!leaves_combat(signal) && signal == Signal::Timeout) go(Leaf::Chase, 4);
            if (leaf() != Leaf::Reload) body.ammo = 6;
            break;
        case Leaf::Flee:
            if (signal == Signal::Farther) go(Leaf::Idle, 0);
            break;
        }
    }

private:
    bool starts_combat(Signal signal) {
        if (signal != Signal::Closer) return false;
        body.alerts += 1;
        go(Leaf::Chase, 4);
        return true;
    }

    bool leaves_combat(Signal signal) {
        if (signal == Signal::Hurt) go(Leaf::Flee, 6);
        if (signal == Signal::Farther) go(Leaf::Search, 2);
        return signal == Signal::Hurt || signal == Signal::Farther;
    }
};

class EventCrowd final : public Contender {
public:
    EventCrowd(std::size_t agents, const Schedule& schedule) : sentries_(agents), next_(schedule.begin()) {}

    void tick(const float* /*dist*/, const float* /*hp*/) override {
        for (const Delivery& delivery : *next_++) sentries_[delivery.row].handle(delivery.signal);
        for (EventSentry& agent : sentries_) agent.update();
    }

    [[nodiscard]] sentry::Totals totals() const override { return totals_of(sentries_); }

private:
    std::vector<EventSentry> sentries_;
    Schedule::const_iterator next_;
};

}  // namespace

std::unique_ptr<Contender> make_event_switch(std::size_t agents, const Schedule& schedule) {
    return std::make_unique<EventCrowd>(agents, schedule);
}

}  // namespace formic::bench
