// This file replaces the global operator new, so it is a program of its own.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <functional>
#include <new>

#include "runtime/workshop.hpp"
#include "support/behaviors.hpp"

namespace {

std::atomic<std::size_t> allocations = 0;

void* counted_allocation(std::size_t bytes, std::size_t alignment) {
    ++allocations;
    return std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
}

}  // namespace

// The array and nothrow forms call these.
void* operator new(std::size_t bytes) {
    return counted_allocation(bytes, alignof(std::max_align_t));
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return counted_allocation(bytes, static_cast<std::size_t>(alignment));
}
// A sanitizer brings its own, which would not call the ones above.
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    return operator new(bytes);
}
void* operator new(std::size_t bytes, std::align_val_t alignment, const std::nothrow_t& /*tag*/) noexcept {
    return operator new(bytes, alignment);
}
void operator delete(void* memory) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}

namespace formic::testing {
namespace {

class CountedAllocator final : public Allocator {
public:
    void* allocate(std::size_t bytes, std::size_t alignment) override {
        return counted_allocation(bytes, alignment);
    }
    void deallocate(void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
        std::free(memory);
    }
};

// It leaves the world as it found it.
void expect_no_allocation_in_rollbacks(World& world, const std::function<void()>& play) {
    Snapshot snapshot;
    const auto roll_back = [&] {
        *world.snapshot(snapshot);
        play();
        *world.restore(snapshot);
    };
    roll_back();
    const std::size_t warmed_up = allocations;
    roll_back();
    EXPECT_EQ(allocations - warmed_up, 0U) << "in a rollback";
}

constexpr std::string_view busybody = R"yaml(
behavior: busybody
params: {pace: 2}
globals: {alarm: 0}
inputs: {other: agent<busybody>}
vars: {position: vec2, velocity: vec2, mood: 0}
host:
  can_see: {query: [vec2], returns: bool}
  wave: {action: [float]}
update: position += velocity * dt
transitions: [{when: alarm > 0 and not in(rest), to: rest}]
states:
  roam:
    update: velocity = wander(velocity, pace, 0.5)
    transitions: [{when: random() < 0.1 and can_see(other.position), to: follow}]
    states:
      stroll: {transitions: [{after: "random(0, 0.1)", to: dawdle}]}
      dawdle: {exit: wave(mood), transitions: [{after: 50ms, to: stroll}]}
  follow:
    update: velocity = seek(position, other.position, pace)
    transitions: [{when: time_in_state > 0.1, do: mood = other.mood + 1, to: rest}]
  rest:
    transitions: [{after: 30ms, to: roam}]
)yaml";

void expect_no_allocation(const WorldOptions& options, std::size_t agents) {
    const std::size_t at_first = allocations;
    World world(options);
    Population& population = *world.add(program(busybody));
    *population.bind(
        "can_see", [](Agent, Vec2 place) { return place.x < 1; }, Threading::ThreadSafe);
    *population.bind(
        "wave", [](Agent, float) {}, Threading::ThreadSafe);
    const std::vector<Agent> all = *population.create(agents);
    std::copy(all.rbegin(), all.rend(), population.column<Agent>("other")->span().begin());

    const auto play = [&](int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            *world.set_global("alarm", tick % 25 == 20 ? 1 : 0);
            *world.tick(1.0 / 60);
        }
    };
    play(25);
    const std::size_t warmed_up = allocations;
    const std::uint64_t transitions = world.transitions();
    play(50);
    EXPECT_EQ(allocations - warmed_up, 0U) << agents << " agents";
    EXPECT_GT(warmed_up, at_first);
    EXPECT_GT(world.transitions(), transitions + agents);
    expect_no_allocation_in_rollbacks(world, [&] { play(5); });
}

TEST(SteadyState, ATickAllocatesNothing) {
    CountedAllocator allocator;
    for (const std::size_t agents : {10U, 1000U, 40'000U}) {
        expect_no_allocation({}, agents);
        expect_no_allocation({.allocator = &allocator}, agents);
    }
}

TEST(SteadyState, ATickOnTwoThreadsAllocatesNothing) {
    CountedAllocator allocator;
    expect_no_allocation({.threads = 2, .allocator = &allocator}, 40'000);
}

// Each round of 16 ticks brings the same mail, so after a few rounds no list has to grow.
constexpr std::string_view gossip = R"yaml(
behavior: gossip
events:
  rumour: {heat: float, topic: symbol}
  nudge:
  reminder:
  gasp: {heat: float}
inputs: {other: agent<gossip>}
vars: {heard: 0}
transitions:
  - {on: nudge, do: "send rumour(heat = 2, topic = 'king') to other after 0.1s; send reminder after 0.2s"}
  - {on: rumour, do: heard += 1; cancel reminder, push: shocked}
states:
  chat:
    parallel: true
    states:
      mouth:
        states:
          talk: {interruptible: false, transitions: [{after: 30ms, to: listen}]}
          listen: {transitions: [{after: 0s, to: talk}]}
      feet:
        history: shallow
        states:
          shuffle: {transitions: [{every: 62.5ms, do: heard += 0}]}
  shocked:
    enter: raise gasp(heat = event.heat)
    transitions:
      - {on: gasp, do: "emit gasp(heat = event.heat); log 'heard', heard, other"}
      - {after: 30ms, pop: true}
)yaml";

void expect_no_allocation_with_events(const WorldOptions& options, std::size_t agents) {
    World world(options);
    world.set_tracing(true);
    Population& population = *world.add(program(gossip));
    const std::vector<Agent> all = *population.create(agents);
    std::copy(all.rbegin(), all.rend(), population.column<Agent>("other")->span().begin());
    const EventId nudge = *population.event("nudge");
    const EventId rumour = *population.event("rumour");

    std::size_t emitted = 0;
    std::size_t logged = 0;
    const auto play = [&](int rounds) {
        for (int tick = 0; tick < 16 * rounds; ++tick) {
            if (tick % 16 == 0) *population.broadcast(nudge);
            if (tick % 16 == 8) *population.send(all.front(), rumour, {{"heat", 5}}, {.delay = 0.05});
            *world.tick(1.0 / 64);
            emitted += world.emitted().size();
            logged += world.logged().size();
        }
    };
    play(6);
    const std::size_t warmed_up = allocations;
    emitted = logged = 0;
    play(6);
    EXPECT_EQ(allocations - warmed_up, 0U) << agents << " agents";
    EXPECT_EQ(emitted, 6 * (agents + 1));
    EXPECT_EQ(logged, emitted);
    expect_no_allocation_in_rollbacks(world, [&] { play(1); });
}

TEST(SteadyState, EventsMailStacksAndReportsAllocateNothing) {
    CountedAllocator allocator;
    expect_no_allocation_with_events({}, 10);
    expect_no_allocation_with_events({.allocator = &allocator}, 1000);
    expect_no_allocation_with_events({.threads = 2}, 20'000);
}

// Each round of 16 ticks starts and halts the same tasks, and changes the same squads.
constexpr std::string_view ranger = R"yaml(
behavior: ranger
members: ranger
events: {rally: }
inputs: {chief: agent<ranger>, position: vec2}
vars: {seen: 0, closest: agent<ranger>, centre: vec2, rallies: 0, news: 0}
host: {walk_to: {task: [vec2]}}
update: |
  seen = count_near(ranger, 2)
  closest = nearest(ranger, 2)
  centre = avg(members, position)
transitions:
  - {on: rally, do: rallies += 1}
  - {on: [member_joined, member_left], do: news += 1}
states:
  range:
    transitions: [{after: 0.25s, to: range}]
    tree:
      sequence:
        - do: join chief
        - task: walk_to(centre)
        - do: send rally to members
        - parallel: [task: walk_to(position), {repeat: {machine: scan}}, wait: 50ms]
          needs: 2
        - do: leave
        - round_robin: [{repeat: {task: walk_to(centre)}}, wait: 1s]
    states:
      scan: {states: {look: {transitions: [{after: 0s, to: looked}]}, looked: {final: true}}}
)yaml";

void expect_no_allocation_with_trees(const WorldOptions& options, std::size_t agents) {
    struct Walk {
        void start(Task<Vec2> task, Vec2 goal) const { task.data() = goal; }
        void update(Task<Vec2> task) const { task.token().succeed(); }
    };
    World world(options);
    Population& population = *world.add(program(ranger));
    *population.bind_task("walk_to", Walk{}, Threading::ThreadSafe);
    const std::vector<Agent> all = *population.create(agents);
    for (const Agent agent : all) {
        *population.set(agent, "chief", all[agent.row % 10 == 0 ? agent.row + 1 : agent.row / 10 * 10]);
        *population.set(agent, "position", Vec2{static_cast<float>(agent.row), 0});
    }
    const auto play = [&](int rounds) {
        for (int tick = 0; tick < 16 * rounds; ++tick) *world.tick(1.0 / 64);
    };
    play(4);
    const std::size_t warmed_up = allocations;
    play(3);
    EXPECT_EQ(allocations - warmed_up, 0U) << agents << " agents";
    expect_no_allocation_in_rollbacks(world, [&] { play(1); });
    EXPECT_EQ(*population.get(all[5], "seen"), Value(4.0F));
    EXPECT_EQ(*population.get(all[5], "rallies"), Value(7.0F));
    EXPECT_GE(*population.get(all[0], "news")->as<float>(), 7 * 2 * 9);
}

TEST(SteadyState, TreesTasksSquadsAndSensingAllocateNothing) {
    CountedAllocator allocator;
    expect_no_allocation_with_trees({}, 10);
    expect_no_allocation_with_trees({.allocator = &allocator}, 1000);
    expect_no_allocation_with_trees({.threads = 2}, 20'000);
}

constexpr std::string_view hoarder = R"yaml(
behavior: hoarder
inputs: {position: vec2, noises: {type: "list<float, 4>", when_full: drop_oldest}}
vars:
  threat: {type: "map<agent, float, 4>", when_full: drop_least}
  cover: vec2
  loudest: 0
host: {cover_near: {query: [vec2], returns: "list<vec2, 8>"}}
update: |
  for other in near(hoarder, 2.5) { threat[other] += size(other.noises) }
  let spots = cover_near(position)
  cover = best(p in spots, p.y + count(a in threat, threat[a] > p.y))
  loudest = max(n in noises, n)
)yaml";

void expect_no_allocation_with_lists(const WorldOptions& options, std::size_t agents) {
    World world(options);
    Population& population = *world.add(program(hoarder));
    const auto cover_near = [](Agent, Vec2 place, List<Vec2> spots) {
        spots.assign({place, place + Vec2{0, 9}});
    };
    *population.bind("cover_near", cover_near, Threading::ThreadSafe);
    const ListColumn<float> noises = *population.list_column<float>("noises");
    const std::vector<Agent> all = *population.create(agents);
    for (const Agent agent : all) *population.set(agent, "position", Vec2{static_cast<float>(agent.row), 0});
    const auto play = [&](int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            for (const Agent agent : all) noises[agent].push_back(static_cast<float>(world.ticks()));
            *world.tick(1.0 / 64);
        }
    };
    play(5);
    const std::size_t warmed_up = allocations;
    play(3);
    EXPECT_EQ(allocations - warmed_up, 0U) << agents << " agents";
    expect_no_allocation_in_rollbacks(world, [&] { play(1); });
    EXPECT_EQ(*population.get(all[5], "cover"), Value(Vec2{5, 9}));
    EXPECT_EQ(*population.get(all[5], "loudest"), Value(7.0F));
    EXPECT_EQ(population.get_items(all[5], "threat")->keys.size(), 4U);
}

TEST(SteadyState, ListsLoopsAndListQueriesAllocateNothing) {
    CountedAllocator allocator;
    expect_no_allocation_with_lists({.allocator = &allocator}, 10);
    expect_no_allocation_with_lists({.threads = 2}, 20'000);
}

void expect_no_allocation_in_coordination(const WorldOptions& options, std::size_t agents) {
    Workshop workshop(options, agents);
    workshop.play(24);
    const std::array names{"made", "rested", "bells", "orders", "put_down"};
    std::array<std::int32_t, names.size()> earlier{};
    std::ranges::transform(names, earlier.begin(), [&](const char* name) { return workshop.total(name); });
    const std::size_t warmed_up = allocations;
    workshop.play(12);
    EXPECT_EQ(allocations - warmed_up, 0U) << agents << " agents";
    for (std::size_t i = 0; i < names.size(); ++i)
        EXPECT_GT(workshop.total(names[i]), earlier[i]) << names[i];
    expect_no_allocation_in_rollbacks(workshop.world, [&] { workshop.play(3); });
}

TEST(SteadyState, ClaimsInterruptionsAndTaskResultsAllocateNothing) {
    CountedAllocator allocator;
    expect_no_allocation_in_coordination({.allocator = &allocator}, 12);
    expect_no_allocation_in_coordination({.threads = 2}, 17'000);
}

}  // namespace
}  // namespace formic::testing
