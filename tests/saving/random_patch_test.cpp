// Random behaviours are patched at random ticks, and a host holds them to the rules.
#include <gmock/gmock.h>

#include <cstdlib>
#include <map>
#include <optional>

#include "saving/sketch.hpp"
#include "support/behaviors.hpp"

namespace formic::testing {
namespace {

class PatchedGame {
public:
    PatchedGame(std::uint32_t seed, bool has_ids)
        : sketch_(seed, has_ids),
          has_ids_(has_ids),
          random_(seed),
          world_({.seed = seed}),
          population_(*world_.add(program(sketch_.yaml()))) {
        *population_.bind("entered", [this](Agent agent, std::int32_t state) {
            visits_[{agent.row, state}].emplace_back();
        });
        *population_.bind("exited", [this](Agent agent, std::int32_t state) { exit(agent, state); });
        *population_.bind("tree_ended",
                          [this](Agent agent, std::int32_t state) { finished_in(agent, state).clear(); });
        *population_.bind("stepped", [this](Agent agent, std::int32_t state, std::int32_t step) {
            begin_step(agent, state, step);
            finished_in(agent, state).insert(step);
        });
        *population_.bind("opened", [this](Agent agent, std::int32_t step) {
            ++debts_.guards[{step, agent.row}];
        });
        *population_.bind("closed", [this](Agent agent, std::int32_t step) {
            // One that a patch has halted starts again behind its `opened`.
            int& open = debts_.guards[{step, agent.row}];
            open = std::max(open - 1, 0);
        });
        *population_.bind("cleaned_up", [this](Agent) { --debts_.tasks; });
        *population_.bind_task("work", Work{this});
        agents_ = *population_.create(6);
        for (const Agent agent : agents_) *population_.set(agent, "keeper", agents_[1]);
    }

    void play() {
        for (int patches = 0; patches < 12 && !::testing::Test::HasFailure(); ++patches) {
            for (auto left = random_() % 5; left > 0; --left) tick();
            *population_.set_paused(agents_[0], random_() % 2 == 0);
            is_patching_ = true;
            patch();
            is_patching_ = false;
            check_cleanups_of_tasks();
            const std::uint64_t hash = world_.hash();
            ASSERT_TRUE(world_.load_bytes(*world_.save_bytes())) << history_;
            EXPECT_EQ(world_.hash(), hash) << history_;
        }
        for (const Agent agent : agents_) *population_.despawn(agent);
        for (const auto& [key, visits] : visits_)
            EXPECT_THAT(visits, ::testing::IsEmpty()) << "s" << key.second << " is not exited";
        EXPECT_THAT(runs_, ::testing::IsEmpty());
        check_cleanups_of_tasks();
        for (const auto& [key, open] : debts_.guards)
            EXPECT_EQ(open, 0) << "n" << key.first << " has had no finally";
    }

    std::size_t stopped_steps = 0;
    std::size_t lost_states = 0;
    std::size_t changed_values = 0;
    std::size_t full_pools = 0;

private:
    /// The `finally` that have yet to run.
    struct Debts {
        std::map<std::pair<int, std::uint32_t>, int> guards;  ///< By step and row.
        std::int64_t tasks = 0;
    };
    struct Run {
        int serial = 0;
        int state = 0;
        int step = 0;
        int ticks_left = 0;
    };
    struct Work {
        void start(Task<Run> task, std::int32_t state, std::int32_t step, std::int32_t ticks) const {
            game->begin_step(task.agent(), state, step);
            task.data() = {++game->runs_started_, state, step, ticks};
            game->runs_.insert(task.data().serial);
            ++game->debts_.tasks;
        }
        void update(Task<Run> task) const {
            Run& run = task.data();
            EXPECT_TRUE(game->runs_.contains(run.serial));
            game->note_use(task.agent(), run.step);
            if (--run.ticks_left > 0) return;
            game->runs_.erase(run.serial);
            game->finished_in(task.agent(), run.state).insert(run.step);
            task.succeed();
        }
        void halt(Task<Run> task) const { EXPECT_EQ(game->runs_.erase(task.data().serial), 1); }
        void load(Task<Run> task) const { EXPECT_TRUE(game->runs_.insert(task.data().serial).second); }

        PatchedGame* game;
    };

    void tick() {
        for (const Agent agent : agents_) {
            if (random_() % 2 == 0) *population_.send(agent, *population_.event("ping"));
        }
        users_.clear();
        *world_.tick(1);
        EXPECT_LE(users_.size(), Sketch::pool) << "in tick " << world_.ticks() << history_;
        full_pools += users_.size() == Sketch::pool ? 1 : 0;
        check_cleanups_of_tasks();
    }
    void note_use(Agent agent, int step) {
        if (sketch_.is_claimed(step)) users_.insert(agent.row);
    }
    void check_cleanups_of_tasks() const {
        EXPECT_TRUE(has_ids_ || debts_.tasks == std::ssize(runs_)) << debts_.tasks << " are owed" << history_;
    }
    // A save holds no code for the nodes that are gone.
    void forgive(const Change& change) {
        if (!change.detail.starts_with("drops the 'finally'")) return;
        debts_.tasks -= static_cast<std::int64_t>(change.agents);
        std::erase_if(debts_.guards, [&](const auto& entry) {
            return change.detail.ends_with("'n" + std::to_string(entry.first.first) + "'");
        });
    }

    std::set<int>& finished_in(Agent agent, int state) {
        auto& visits = visits_[{agent.row, state}];
        EXPECT_FALSE(visits.empty()) << "s" << state << " runs, but has not been entered";
        return visits.empty() ? visits.emplace_back() : visits.back();
    }
    void begin_step(Agent agent, int state, int step) {
        note_use(agent, step);
        EXPECT_TRUE(sketch_.may_repeat(step) || !finished_in(agent, state).contains(step))
            << "agent " << agent.row << " repeats step " << step << " in tick " << world_.ticks() << history_;
    }
    void exit(Agent agent, int state) {
        auto& visits = visits_[{agent.row, state}];
        ASSERT_FALSE(visits.empty()) << "s" << state << " is exited once too often" << history_;
        // A patch may end a suspended visit and keep a later one, so only what all of them had finished is
        // sure.
        for (std::size_t i = 0; is_patching_ && i < visits.size(); ++i) {
            const std::set<int> own = visits[i];
            for (std::set<int>& finished : visits)
                std::erase_if(finished, [&](int step) { return !own.contains(step); });
        }
        visits.pop_back();
    }

    static double number_of(const Value& value) {
        if (const auto real = value.as<float>()) return *real;
        return value.as<std::int32_t>().value_or(-1);
    }

    void patch() {
        std::map<std::string, double> values;
        for (const std::string& name : sketch_.variables())
            values[name] = number_of(*population_.get(agents_[1], name));
        const bool reloads = random_() % 2 == 0;
        const std::vector<std::byte> save = *world_.save_bytes();
        history_ = "\nfrom " + sketch_.yaml();
        for (auto edits = has_ids_ ? 1 + random_() % 3 : 1; edits > 0; --edits) sketch_.edit();
        history_ += "to " + sketch_.yaml() + "after tick " + std::to_string(world_.ticks());

        Migration migration;
        if (reloads) {
            migration = *world_.reload(program(sketch_.yaml()));
        } else {
            // As if the game had been quit, patched and started again.
            const auto visits = visits_;
            const Debts debts = debts_;
            for (const Agent agent : agents_) *population_.despawn(agent);
            *world_.reload(program(sketch_.yaml()));
            visits_ = visits;
            debts_ = debts;
            migration = *world_.load_bytes(save);
            for (const Change& change : migration.changes) forgive(change);
            // No code is left to exit a state that is gone.
            std::erase_if(visits_, [&](const auto& entry) { return !sketch_.has_state(entry.first.second); });
        }
        check_report(migration, values);
    }

    void check_report(const Migration& migration, const std::map<std::string, double>& values) {
        std::set<std::string> reported;
        for (const Change& change : migration.changes) {
            if (change.part == Change::Part::Tree) stopped_steps += change.agents;
            if (change.part == Change::Part::State) lost_states += change.agents;
            if (change.fate != Change::Fate::Kept) reported.insert(change.name);
        }
        for (const auto& [name, before] : values) {
            const Result<Value> after = population_.get(agents_[1], name);
            if (after && number_of(*after) == before) continue;
            ++changed_values;
            EXPECT_TRUE(reported.contains(name)) << name << " has changed in silence" << history_;
        }
    }

    Sketch sketch_;
    bool has_ids_;
    std::mt19937 random_;
    /// By row and state: for each visit that has not ended, the steps finished since its tree last started.
    std::map<std::pair<std::uint32_t, int>, std::vector<std::set<int>>> visits_;
    std::set<int> runs_;
    Debts debts_;
    std::set<std::uint32_t> users_;  ///< The rows that have run a step below a claim in this tick.
    int runs_started_ = 0;
    bool is_patching_ = false;
    std::string history_;
    World world_;
    Population& population_;
    std::vector<Agent> agents_;
};

TEST(RandomPatches, ExitEachStateEndEachTaskRepeatNoStepAndReportEachChange) {
    const char* const wanted = std::getenv("FORMIC_SEEDS");  // NOLINT(concurrency-mt-unsafe)
    const auto seeds = static_cast<std::uint32_t>(wanted != nullptr ? std::stoul(wanted) : 60);
    std::size_t stopped_steps = 0;
    std::size_t lost_states = 0;
    std::size_t changed_values = 0;
    std::size_t full_pools = 0;
    for (std::uint32_t seed = 0; seed < seeds && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        PatchedGame game(seed, seed % 2 == 0);
        game.play();
        stopped_steps += game.stopped_steps;
        lost_states += game.lost_states;
        changed_values += game.changed_values;
        full_pools += game.full_pools;
    }
    EXPECT_GT(stopped_steps, seeds);
    EXPECT_GT(lost_states, seeds);
    EXPECT_GT(changed_values, seeds / 4);
    EXPECT_GT(full_pools, seeds / 4);
}

}  // namespace
}  // namespace formic::testing
