// sentry_tree.yaml as a textbook behaviour tree: each agent has its own nodes, which call their children.
#include <utility>

#include "peers/peer.hpp"
#include "sentry_inputs.hpp"

namespace formic::bench {
namespace {

using sentry::dt;

enum class Status : std::uint8_t { Running, Success, Failure };

struct Guard : Body {
    Senses senses{};
};

struct Node {
    enum class Kind : std::uint8_t { Series, ReactiveSeries, Loop, Check, Do, Wait };

    Status drive(Guard& guard) {
        switch (kind) {
        case Kind::Series: return drive_from(running, guard);
        case Kind::ReactiveSeries: return drive_from(0, guard);
        case Kind::Loop: {
            const Status status = children[0].drive(guard);
            return status == goes_on ? Status::Running : status;
        }
        case Kind::Check: return condition(guard) ? Status::Success : Status::Failure;
        case Kind::Do: action(guard); return Status::Success;
        case Kind::Wait: break;
        }
        if (static_cast<float>(running++) * dt < seconds) return Status::Running;
        running = 0;
        return Status::Success;
    }

    Status drive_from(std::size_t child, Guard& guard) {
        Status status = children[child].drive(guard);
        while (status == goes_on && child + 1 < children.size()) status = children[++child].drive(guard);
        if (child < running) children[running].halt();
        running = status == Status::Running ? child : 0;
        return status;
    }

    void halt() {
        if (!children.empty()) children[running].halt();
        running = 0;
    }

    Kind kind;
    Status goes_on = Status::Success;  ///< The result of a child after which this node is not finished.
    std::vector<Node> children;
    bool (*condition)(const Guard&) = nullptr;
    void (*action)(Guard&) = nullptr;
    float seconds = 0;
    std::size_t running = 0;  ///< Which child is; for a wait, for how many ticks it has been.
};

using Kind = Node::Kind;

Node sequence(std::vector<Node> children, Kind kind = Kind::Series) {
    return {kind, Status::Success, std::move(children)};
}
Node selector(std::vector<Node> children, Kind kind = Kind::Series) {
    return {kind, Status::Failure, std::move(children)};
}
Node repeat(Node child) {
    return {Kind::Loop, Status::Success, {std::move(child)}};
}
Node retry(Node child) {
    return {Kind::Loop, Status::Failure, {std::move(child)}};
}
Node check(bool (*condition)(const Guard&)) {
    return {.kind = Kind::Check, .condition = condition};
}
Node act(void (*action)(Guard&)) {
    return {.kind = Kind::Do, .action = action};
}
Node wait(float seconds) {
    return {.kind = Kind::Wait, .seconds = seconds};
}

Node flee() {
    const Node run = act([](Guard& guard) {
        guard.speed = 6;
        guard.retreat();
    });
    const Node is_safe =
        check([](const Guard& guard) { return guard.senses.hp > 60 && guard.senses.dist > 15; });
    return sequence({check([](const Guard& guard) { return guard.senses.hp < 25 && guard.senses.dist < 20; }),
                     retry(sequence({run, is_safe}))});
}

Node combat() {
    const Node reload = sequence({check([](const Guard& guard) { return guard.ammo <= 0; }), wait(0.25F),
                                  act([](Guard& guard) { guard.ammo = 6; })});
    const Node shoot = act([](Guard& guard) {
        guard.speed = 0;
        guard.shoot();
    });
    const Node attack = sequence({check([](const Guard& guard) { return guard.senses.dist < 5; }), shoot});
    const Node chase = act([](Guard& guard) {
        guard.speed = 4;
        guard.march(6);
    });
    const Node in_range = check([](const Guard& guard) { return guard.senses.dist <= 30; });
    return sequence({check([](const Guard& guard) { return guard.senses.dist < 20; }),
                     act([](Guard& guard) { guard.alerts += 1; }),
                     sequence({in_range, repeat(selector({reload, attack, chase}))}, Kind::ReactiveSeries)});
}

Node calm() {
    const Node rest = act([](Guard& guard) {
        guard.speed = 0;
        guard.rest();
    });
    const Node walk = act([](Guard& guard) {
        guard.speed = 1;
        guard.march(2);
    });
    return sequence({sequence({rest, wait(0.5F)}, Kind::ReactiveSeries),
                     sequence({walk, wait(1)}, Kind::ReactiveSeries)});
}

}  // namespace

sentry::Totals recursive_tree_totals(std::size_t agents) {
    const Node fresh = selector({flee(), combat(), calm()}, Kind::ReactiveSeries);
    sentry::Totals totals;
    for (std::uint32_t agent = 0; agent < agents; ++agent) {
        Node tree = fresh;
        Guard guard;
        for (std::uint32_t tick = 0; tick < sentry::ticks; ++tick) {
            guard.senses = {sentry::dist_of(agent, tick), sentry::hp_of(agent, tick)};
            tree.drive(guard);
        }
        guard.add_to(totals);
    }
    return totals;
}

}  // namespace formic::bench
