// The same bits whatever floating-point mode the game has set, and the game's mode as it left it.
#include <gmock/gmock.h>

#include <atomic>
#include <bit>
#include <cfenv>
#include <limits>
#include <thread>

#include <formic/replay.hpp>

#include "base/platform/float_mode.hpp"
#include "runtime/journal.hpp"
#include "support/temporary_folder.hpp"

namespace formic::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

// Flush-to-zero and denormals-are-zero, and the bits that only note what has happened.
#if defined(__x86_64__)
constexpr platform::FloatMode flushing = 0x8040;
constexpr platform::FloatMode noting = 0x3F;
#else
constexpr platform::FloatMode flushing = 1U << 24U;
constexpr platform::FloatMode noting = 0;
#endif

enum class Mode : std::uint8_t { Standard, Flushing, Upward, Downward, TowardZero, Trapping };

void set_mode(Mode mode) {
    std::fesetenv(FE_DFL_ENV);
    if (mode == Mode::Flushing) platform::set_float_mode(platform::float_mode() | flushing);
    if (mode == Mode::Upward) std::fesetround(FE_UPWARD);
    if (mode == Mode::Downward) std::fesetround(FE_DOWNWARD);
    if (mode == Mode::TowardZero) std::fesetround(FE_TOWARDZERO);
    if (mode == Mode::Trapping) feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW);
}

platform::FloatMode settings() {
    return platform::float_mode() & ~noting;
}

/// Gives each job a new thread, in a mode of its own.
struct ThreadsInMode final : Executor {
    explicit ThreadsInMode(Mode chosen) : mode(chosen) {}

    void run(std::uint32_t count, Job job, void* context) override {
        std::vector<std::jthread> threads;
        for (std::uint32_t index = 0; index < count; ++index) {
            threads.emplace_back([this, job, context, index] {
                set_mode(mode);
                const platform::FloatMode before = settings();
                job(context, index);
                EXPECT_EQ(settings(), before);
            });
        }
    }

    Mode mode;
};

constexpr std::size_t two_blocks = 16'500;
constexpr std::size_t two_small_blocks = 2'100;

constexpr std::string_view calculator = R"(
params: {rate: 0.3}
events: {ping: {level: float}}
vars: {tiny: 1e-39, grown: 0, third: 0.7, huge: 0, nan: 0, heard: 0, blurred: 0, wide: 0}
fuzzy:
  blur:
    inputs: {a: {range: [-4, 4], terms: {low: ramp 1.1 -2.3, high: gaussian 3.1 1.7}}}
    outputs: {y: {range: [0, 6], terms: {small: triangle 0 1.1 4.3, large: triangle 2.1 5.3 6}}}
    rules: [if a is low then y is small, if a is high then y is large]
enter: third = third / 3 + rate / 7
exit: wide = wide / 3; log wide
on: {ping: {do: heard += event.level / 7}}
transitions: [{every: rate / 9, do: send ping(level = random()) after third / 11}]
update: |
  grown += tiny * 1e30
  third = sin(third + dt) / 3 + 1 / 7
  huge = exp(third * 1000) / (grown - grown)
  nan = sqrt(-third)
  blurred = blur(third)
)";

class AGameInAnotherMode : public ::testing::TestWithParam<Mode> {
protected:
    void TearDown() override { set_mode(Mode::Standard); }

    /// Makes each kind of call that computes, and gives the hash and the time after each.
    std::vector<std::uint64_t> play(Mode mode) {
        set_mode(mode);
        const platform::FloatMode before = settings();
        Troop troop(calculator, 3);
        World& world = troop.world;
        std::vector<std::uint64_t> outcomes;
        const auto note = [&] {
            outcomes.push_back(world.hash());
            outcomes.push_back(std::bit_cast<std::uint64_t>(world.time()));
            for (const LogLine& line : world.logged()) outcomes.push_back(Symbol(line.text).id);
            EXPECT_EQ(settings(), before);
        };
        *world.record(folder / "game.rec");
        *world.start();
        *troop.population.set_param("rate", 0.1);
        troop.set(0, "wide", 16'777'219);
        troop.send(1, "ping", {{"level", 16'777'219}}, {.delay = 0.0123456789});
        static_cast<void>(*troop.population.spawn({{"wide", 0.7}}));
        *troop.population.set_tick_interval(troop.agents[2], 3);
        note();
        troop.tick(4, 0.0171234567);
        *troop.population.despawn(troop.agents[0]);
        *troop.population.restart(troop.agents[1]);
        troop.tick(1, 0.0171234567);
        note();
        static_cast<void>(*world.load_bytes(*world.save_bytes()));
        static_cast<void>(
            *world.reload(program(std::string(calculator) + "states: {a: {enter: wide = third / 3}}")));
        troop.tick(2, 0.03);
        note();
        *world.stop_recording();
        return outcomes;
    }

    TemporaryFolder folder;
};
INSTANTIATE_TEST_SUITE_P(Each, AGameInAnotherMode,
                         ::testing::Values(Mode::Flushing, Mode::Upward, Mode::Downward, Mode::TowardZero,
                                           Mode::Trapping));

TEST_P(AGameInAnotherMode, GetsTheSameBitsAndKeepsItsMode) {
    const std::vector<std::uint64_t> standard = play(Mode::Standard);
    EXPECT_EQ(play(GetParam()), standard);
}

TEST_P(AGameInAnotherMode, ReplaysWhatWasRecordedInTheStandardOne) {
    play(Mode::Standard);
    set_mode(GetParam());
    Replay replay = *Replay::open(folder / "game.rec");
    while (!replay.finished()) ASSERT_EQ(refusal(replay.step()), "");
    EXPECT_EQ(refusal(replay.seek(3)), "");
}

TEST_P(AGameInAnotherMode, GetsTheSameBitsOnOtherThreads) {
    const auto hash_with = [](const WorldOptions& options) {
        Troop troop("vars: {tiny: 1e-39, x: 0, y: 0}\nupdate: x += tiny * 1e30 * random(); y = x / 0",
                    two_blocks, options);
        troop.tick(3, 0.01);
        return troop.world.hash();
    };
    const std::uint64_t standard = hash_with({});
    ThreadsInMode executor(GetParam());
    EXPECT_EQ(hash_with({.threads = 2, .executor = &executor}), standard);
    set_mode(GetParam());
    EXPECT_EQ(hash_with({.threads = 2}), standard);
}

TEST_P(AGameInAnotherMode, HasItsCallbacksRunInThatMode) {
    struct Watchful final : Allocator {
        void* allocate(std::size_t bytes, std::size_t alignment) override {
            look();
            return ::operator new (bytes, std::align_val_t{alignment});
        }
        void deallocate(void* memory, std::size_t /*bytes*/, std::size_t alignment) override {
            look();
            ::operator delete (memory, std::align_val_t{alignment});
        }
        void look() { seen.push_back(settings()); }
        std::vector<platform::FloatMode> seen;
    } game;
    struct Job {
        void start(Task<> /*task*/) const { game->look(); }
        void halt(Task<> /*task*/) const { game->look(); }
        void save(Task<> /*task*/) const { game->look(); }
        void load(Task<> /*task*/) const { game->look(); }
        Watchful* game;
    };
    set_mode(GetParam());
    Loader loader([&](const std::string& /*path*/) {
        game.look();
        return "host: {act: {action: []}, job: {task: []}}\nenter: act()\ntree: {task: job()}";
    });
    World world({.allocator = &game});
    Population& population = *world.add(*loader.load("a.yaml"));
    *population.bind("act", [&](Agent) { game.look(); });
    *population.bind_task("job", Job{&game});
    const Agent agent = *population.spawn();
    *world.tick(1);
    static_cast<void>(*world.load_bytes(*world.save_bytes()));
    *population.despawn(agent);
    EXPECT_GT(game.seen.size(), 7U);
    EXPECT_THAT(game.seen, Each(settings()));
}

TEST_P(AGameInAnotherMode, HasThePoolsThreadsFollowIt) {
    set_mode(GetParam());
    Troop troop("host: {act: {action: []}}\nupdate: act()", two_small_blocks, {.threads = 2});
    std::atomic<int> calls = 0;
    platform::FloatMode wanted = 0;
    const auto act = [&](std::span<const Agent> /*agents*/) {
        EXPECT_EQ(settings(), wanted);
        for (++calls; calls % 2 != 0;) std::this_thread::yield();  // So that each thread takes a block.
    };
    *troop.population.bind_batch("act", act, Threading::ThreadSafe);
    for (const Mode mode : {Mode::Standard, GetParam()}) {
        set_mode(mode);
        wanted = settings();
        troop.tick();
    }
    EXPECT_EQ(calls, 4);
}

TEST_P(AGameInAnotherMode, CanSetItInACallback) {
    Solo solo(
        "host: {act: {action: []}}\nvars: {x: 1e-39, y: 1, z: 0}\nupdate: act(); x *= 1e30; y /= 3; z = y / "
        "z");
    platform::FloatMode set = 0;
    *solo.population.bind("act", [&](Agent) {
        set_mode(GetParam());
        set = settings();
    });
    solo.tick();
    EXPECT_EQ(settings(), set);
    set_mode(Mode::Standard);
    EXPECT_EQ(solo.get("x"), 1e-39F * 1e30F);
    EXPECT_EQ(solo.get("y"), 1.0F / 3);
}

TEST(AVarThatDecays, ReachesZero) {
    Troop troop("vars: {heat: 1, drift: [-1, 1]}\nupdate: heat *= 0.9; drift *= 0.9", 70);
    troop.tick(850, 1.0 / 60);
    EXPECT_THAT(troop.values("heat"), Each(0.0F));
    EXPECT_EQ(*troop.population.get(troop.agents[69], "drift"), Value(Vec2{-0.0F, 0.0F}));
}

TEST(ADenormal, IsClearedEachQuarterOfASecondAndOnlyInAVar) {
    constexpr float least_normal = std::numeric_limits<float>::min();
    Troop troop("inputs: {given: 1e-39}\nvars: {own: 1e-39, count: {type: int, default: 5}}", 2);
    troop.set(1, "own", least_normal);
    troop.tick(1, 0.125);
    EXPECT_THAT(troop.values("own"), ElementsAre(1e-39F, least_normal));
    troop.tick(1, 0.125);
    EXPECT_THAT(troop.values("own"), ElementsAre(0.0F, least_normal));
    EXPECT_THAT(troop.values("given"), Each(1e-39F));
    EXPECT_EQ(*troop.population.get(troop.agents[0], "count"), Value(5));
}

}  // namespace
}  // namespace formic::testing
