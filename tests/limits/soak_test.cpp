// A world in which agents, mail and versions come and go must not grow. FORMIC_SOAK_TICKS makes the run
// longer.
#include <gtest/gtest.h>
#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <iostream>
#include <string>
#include <vector>

#include "support/behaviors.hpp"

namespace formic::testing {
namespace {

class MeasuredAllocator final : public Allocator {
public:
    void* allocate(std::size_t bytes, std::size_t alignment) override {
        held += bytes;
        return std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
    }
    void deallocate(void* memory, std::size_t bytes, std::size_t /*alignment*/) override {
        held -= bytes;
        std::free(memory);
    }

    std::size_t held = 0;
};

// glibc counts as in use the few freed blocks of each small size that it keeps at hand. With all those caches
// full, they weigh the same in every measurement.
void fill_caches_of_the_heap() {
    for (std::size_t size = 24; size <= 1032; size += 16) {
        const std::vector<std::string> blocks(8, std::string(size - 1, ' '));
    }
}

std::size_t heap_in_use() {
    fill_caches_of_the_heap();
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

// Each version has a variable and a state that the other lacks.
Program mayfly(bool later_version) {
    const std::string extra = later_version ? "wings" : "legs";
    return program(R"(
behavior: mayfly
members: mayfly
events: {ping: {hops: int}, never: , stun: , hatched: }
host: {fly: {task: []}}
vars: {parent: agent<mayfly>, heir: false, pings: int, )" +
                   extra + R"(: 0}
enter: |
  emit hatched
  send never after 1e6s
  if alive(parent) { send ping(hops = 3) to parent after 0.1s }
exit: cancel never
transitions:
  - {on: stun, push: stunned}
  - on: ping
    do: |
      pings += 1
      if event.hops > 0 { send ping(hops = event.hops - 1) to event.sender after 50ms }
  - after: 0.25s
    when: not heir
    do: spawn mayfly(parent = self, heir = true)
  - {after: 1s, when: heir, do: "log 'gone'; despawn"}
states:
  flying: {tree: {timeout: {task: fly()}, after: 0.2s}, on: {failed: )" +
                   extra + R"(}}
  stunned: {transitions: [{after: 0.1s, pop: true}]}
  )" + extra + R"(: {transitions: [{after: 0.1s, to: flying}]}
)");
}

struct Flight {
    void start(Task<Vec2> /*task*/) const {}
};

struct Peaks {
    std::size_t lent = 0;
    std::size_t heap = 0;
};

class Soak : public ::testing::Test {
protected:
    static constexpr std::uint64_t ticks_between_reloads = 100;

    Soak() {
        *flies.bind_task("fly", Flight{});
        world.set_tracing(true);
    }

    void play_tick() {
        const std::uint64_t tick = world.ticks();
        const Agent youngest = hosted.emplace_back(*flies.spawn());
        *flies.send(hosted.front(), *flies.event("ping"), {{"hops", 2}}, {.sender = youngest, .delay = 0.5});
        if (tick % 4 != 0) *world.join(youngest, hosted[hosted.size() - 1 - tick % 4]);
        if (tick % 16 == 0) *flies.broadcast(*flies.event("stun"));
        if (tick % 8 == 0) *flies.set_paused(hosted[hosted.size() / 4], true);
        if (hosted.size() > 40) {
            *flies.despawn(hosted.front());
            hosted.pop_front();
        }
        if (tick % ticks_between_reloads == 0) *world.reload(mayfly(++reloads % 2 != 0));
        *world.tick(1.0 / 64);
        hatched += world.emitted().size();
    }

    Peaks play(std::uint64_t ticks) {
        Peaks peaks;
        for (std::uint64_t i = 0; i < ticks; ++i) {
            play_tick();
            peaks.lent = std::max(peaks.lent, allocator.held);
            if (i % 10 == 0) peaks.heap = std::max(peaks.heap, heap_in_use());
        }
        std::cout << "to tick " << world.ticks() << ": " << hatched << " spawns, " << reloads
                  << " reloads, at most " << peaks.lent << " bytes from the allocator and " << peaks.heap
                  << " on the heap\n";
        return peaks;
    }

    MeasuredAllocator allocator;
    World world{{.allocator = &allocator}};
    Population& flies = *world.add(mayfly(false));
    std::deque<Agent> hosted;
    std::size_t reloads = 0;
    std::size_t hatched = 0;
};

TEST_F(Soak, MemoryStaysFlat) {
    constexpr std::size_t play_of_the_heap = 8 << 10;  // A block may be a little larger than was asked for.
    const char* const wanted = std::getenv("FORMIC_SOAK_TICKS");
    const std::uint64_t ticks = wanted != nullptr ? std::stoull(wanted) : 2'400;
    const Peaks early = play(ticks / 3);
    const Peaks late = play(ticks - ticks / 3);
    EXPECT_GT(hatched, ticks * 3 / 2);
    EXPECT_GT(early.lent, 0U);
    EXPECT_LE(late.lent, early.lent);
    EXPECT_LE(late.heap, early.heap + play_of_the_heap);
}

}  // namespace
}  // namespace formic::testing
