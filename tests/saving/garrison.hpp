#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/journal.hpp"

namespace formic::testing {

inline std::string sample_path(const std::string& name) {
    return FORMIC_SOURCE_DIR "/tests/saving/samples/" + name;
}

/// A small world that comes to have something of everything that a save holds.
class Garrison {
public:
    explicit Garrison(const WorldOptions& options = {.seed = 7})
        : world(options), knights(*world.add(programs()[0])), captains(*world.add(programs()[1])) {
        *knights.bind("can_see", [](Agent, float dist) { return dist < 15; });
        *knights.bind_task("walk_to", Walk{this});
    }

    static const std::vector<Program>& programs() {
        static const std::vector<Program> both =
            *load_all(std::vector{sample_path("knight.yaml"), sample_path("captain.yaml")});
        return both;
    }

    void muster() {
        captain = *captains.spawn();
        for (int i = 0; i < 6; ++i) {
            men.push_back(*knights.spawn());
            if (i < 5) *world.join(men.back(), captain);
        }
        *knights.set_param("courage", 3);
        *knights.set(men[1], "courage", 8);
        *knights.set(men[1], "rival", men[0]);
        *world.set_global("night", true);
    }

    /// Six ticks. Then knight 0 has a suspended walk, 1 keeps a hit while it shouts, 2 is paused, 3 is gone,
    /// 4 has walked and waits, and 5 takes every third turn and has mail on its way.
    void drill() {
        tick(3);
        *knights.set(men[1], "dist", 10);
        *knights.despawn(men[3]);
        *knights.set_tick_interval(men[5], 3);
        walks.at(4).succeed();
        tick(2);
        const EventId hit = *knights.event("hit");
        *knights.send(men[0], hit, {{"damage", 10}});
        *knights.send(men[1], hit, {{"damage", 20}});
        *knights.send(men[5], hit, {{"damage", 30}}, {.sender = captain, .delay = 1});
        *knights.set_paused(men[2], true);
        tick();
    }

    void tick(int count = 1) {
        while (count-- > 0) *world.tick(0.25);
    }

    World world;
    Population& knights;
    Population& captains;
    Agent captain;
    std::vector<Agent> men;
    std::map<std::uint32_t, TaskToken> walks;  ///< By row.
    std::map<std::uint32_t, Vec2> loaded_goals;

private:
    struct Walk {
        void start(Task<Vec2> task, Vec2 goal) const {
            task.data() = goal;
            garrison->walks[task.agent().row] = task.token();
        }
        void load(Task<Vec2> task) const {
            garrison->loaded_goals[task.agent().row] = task.data();
            garrison->walks[task.agent().row] = task.token();
        }

        Garrison* garrison;
    };
};

struct DrilledGarrison : Garrison {
    DrilledGarrison() {
        muster();
        drill();
    }
};

/// The hash after each of some more ticks.
inline std::vector<std::uint64_t> future_of(Garrison& garrison) {
    std::vector<std::uint64_t> hashes{garrison.world.hash()};
    while (hashes.size() < 16) {
        garrison.tick();
        hashes.push_back(garrison.world.hash());
    }
    return hashes;
}

}  // namespace formic::testing
