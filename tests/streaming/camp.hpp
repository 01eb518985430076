#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "runtime/journal.hpp"
#include "support/temporary_folder.hpp"

namespace formic::testing {

using Bytes = std::vector<std::byte>;

inline std::string camp_path(const std::string& name) {
    return FORMIC_SOURCE_DIR "/tests/streaming/samples/" + name;
}

/// A world of chiefs and raiders, who come to have something of everything that a group holds.
class Camp {
public:
    explicit Camp(const std::vector<Program>& behaviors = programs())
        : chiefs(*world.add(behaviors[0])), raiders(*world.add(behaviors[1])) {
        *raiders.bind_task("walk", Walk{this});
    }

    static const std::vector<Program>& programs() {
        static const std::vector<Program> both =
            *load_all(std::vector{camp_path("chief.yaml"), camp_path("raider.yaml")});
        return both;
    }

    /// Adds a chief and then so many raiders, who are in its squad. Their user values count from 1.
    void muster(int count) {
        const Agent chief = agents.emplace_back(*chiefs.spawn({}, {.user_value = agents.size() + 1}));
        while (count-- > 0) {
            agents.push_back(*raiders.spawn({{"host", chief}}, {.user_value = agents.size() + 1}));
            *world.join(agents.back(), chief);
        }
    }
    /// After it, raider 1 is stunned and defers a hit, 2 is paused, 3 is paced and has params of its own, and
    /// 4 has faulted. Mail and a broadcast are on their way.
    void drill() {
        muster(6);
        *raiders.set(agents[3], "nerve", 5);
        *raiders.set(agents[3], "idol", agents[0]);
        *raiders.set_tick_interval(agents[3], 3);
        tick(2);
        for (std::size_t index = 1; index < agents.size(); ++index) hit(agents[index], agents[index % 6 + 1]);
        tick(4);
        send(agents[1], "stun");
        send(agents[4], "break");
        *raiders.set_paused(agents[2], true);
        tick();
        hit(agents[1], agents[5]);
        hit(agents[6], agents[0], 2);
        tick();
    }

    // A fault is part of the drill.
    void tick(int count = 1, double dt = 0.25) {
        while (count-- > 0) static_cast<void>(world.tick(dt));
    }
    void send(Agent to, std::string_view event) { *raiders.send(to, *raiders.event(event)); }
    void hit(Agent to, Agent by, double delay = 0) {
        *raiders.send(to, *raiders.event("hit"), {{"damage", 3}, {"by", by}, {"at", world.now()}},
                      {.sender = by, .delay = delay});
    }
    [[nodiscard]] bool is_alive(Agent agent) {
        return world.find(agent) != nullptr && world.find(agent)->alive(agent);
    }

    /// All that the host can see of `agents`, in a form that depends on neither handles nor the clock.
    std::string describe() {
        std::string text = std::exchange(calls_, {});
        for (const Agent agent : agents) {
            text += "\n" + name_of(agent);
            if (is_alive(agent)) text += describe(*world.find(agent), agent);
        }
        return text;
    }
    /// The descriptions after each of some more ticks.
    std::vector<std::string> future(int ticks = 24) {
        std::vector<std::string> all;
        for (calls_.clear(); ticks > 0; --ticks) {
            tick();
            all.push_back(describe());
        }
        return all;
    }

    World world{{.seed = 3}};
    Population& chiefs;
    Population& raiders;
    std::vector<Agent> agents;

private:
    struct Way {
        Agent goal;
        int steps = 0;
    };
    struct Walk {
        static void start(Task<Way> task, Agent goal) { task.data().goal = goal; }
        void update(Task<Way> task) const {
            camp->calls_ +=
                camp->name_of(task.agent()) + " walks to " + camp->name_of(task.data().goal) + "; ";
            if (++task.data().steps == 4) task.succeed();
        }
        void load(Task<Way> task) const { task.data().goal = camp->world.relocated(task.data().goal); }

        Camp* camp;
    };

    std::string name_of(Agent agent) {
        if (!is_alive(agent)) return agent == Agent{} ? "none" : "dead";
        return "#" + std::to_string(world.user_value(agent));
    }
    std::string spell(const Value& value) {
        if (const auto agent = value.as<Agent>()) return name_of(*agent);
        if (const auto moment = value.as<Moment>())
            return std::to_string(world.now().seconds() - moment->seconds()) + " ago";
        if (const auto number = value.as<float>()) return std::to_string(*number);
        return std::to_string(value.bits()[0]);
    }
    std::string describe(const Population& population, Agent agent) {
        std::string text = " " + std::to_string(static_cast<int>(population.status(agent))) + " " +
                           states_of(population, agent) + " led by " + name_of(world.leader(agent));
        for (const Agent member : world.members(agent)) text += " leads " + name_of(member);
        const std::vector<std::string> of_chiefs{"strength", "joined", "left", "died", "weakest"};
        const std::vector<std::string> of_raiders{"nerve",   "idol",      "host",     "hp",          "roll",
                                                  "rallies", "audiences", "exits",    "in_audience", "foe",
                                                  "blamed",  "hurt_at",   "calm_for", "lag"};
        for (const std::string& name : &population == &chiefs ? of_chiefs : of_raiders)
            text += ", " + name + " " + spell(*population.get(agent, name));
        if (&population == &chiefs) return text;
        for (const char* const name : {"seen", "wounds", "grudges"}) {
            const Items items = *population.get_items(agent, name);
            text += std::string(", ") + name;
            for (const Value& key : items.keys) text += " " + spell(key);
            for (const Value& item : items.values) text += " " + spell(item);
        }
        return text;
    }

    std::string calls_;
};

struct DrilledCamp : Camp {
    DrilledCamp() { drill(); }
};

/// Saves the agents, and takes them out of the world.
inline Bytes stream_out(World& world, const std::vector<Agent>& agents,
                        const std::vector<Agent>& outsiders = {}) {
    Bytes bytes = *world.save_group(agents, outsiders);
    *world.remove_group(agents);
    return bytes;
}

}  // namespace formic::testing
