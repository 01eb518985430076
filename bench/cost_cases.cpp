#include <algorithm>
#include <array>
#include <new>

#include <fmt/core.h>

#include "cases.hpp"
#include "sentry_inputs.hpp"

namespace formic::bench {
namespace {

constexpr std::size_t crowd_size = 100'000;
constexpr double declared_bytes = 7 * sizeof(float);  // Two inputs and five variables.

void create_at_once(World& world, Population& sentries) {
    *sentries.create(crowd_size);
    *world.start();
}

void spawn_each(World& /*world*/, Population& sentries) {
    for (std::size_t i = 0; i < crowd_size; ++i) *sentries.spawn();
}

void reserve_and_spawn_each(World& world, Population& sentries) {
    *sentries.reserve(crowd_size);
    spawn_each(world, sentries);
}

struct Filling {
    std::string_view name;
    void (*fill)(World&, Population&);
    bool exact = true;  ///< Whether the population is told how many agents will come.
};

constexpr std::array fillings{Filling{"create and start", create_at_once},
                              Filling{"reserve, then spawn each", reserve_and_spawn_each},
                              Filling{"spawn each", spawn_each, false}};

/// For a world with one thread.
struct CountingAllocator final : Allocator {
    void* allocate(std::size_t bytes, std::size_t alignment) override {
        held += bytes;
        peak = std::max(peak, held);
        return ::operator new(bytes, std::align_val_t(alignment));
    }
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
        held -= bytes;
        ::operator delete(memory, std::align_val_t(alignment));
    }

    std::size_t held = 0;
    std::size_t peak = 0;
};

double overhead(std::size_t bytes) {
    return static_cast<double>(bytes) / crowd_size - declared_bytes;
}

void run_workload(World& world, Population& sentries) {
    const std::span<float> dist = sentries.column<float>("dist")->span();
    const std::span<float> hp = sentries.column<float>("hp")->span();
    for (std::uint32_t tick = 0; tick < sentry::ticks; ++tick) {
        sentry::write_inputs(tick, dist, hp);
        *world.tick(sentry::dt);
    }
}

auto measure_memory(Variant variant, double goal) {
    return [=](const Settings& settings, Report& report) {
        fmt::print("  {:<28}{:>10}{:>10}{:>14}\n", "", "held", "peak", "held in all");
        for (const Filling& filling : fillings) {
            CountingAllocator allocator;
            World world = make_world({.allocator = &allocator}, settings.target);
            Population& sentries = *world.add(load_sentry(variant));
            filling.fill(world, sentries);
            run_workload(world, sentries);
            const double held = overhead(allocator.held);
            fmt::print("  {:<28}{:>10.2f}{:>10.2f}{:>14.2f}{}\n", filling.name, held,
                       overhead(allocator.peak), held + declared_bytes,
                       filling.exact ? "" : "  with spare rows, as the columns double");
            if (filling.exact) report.at_most(goal, held, fmt::format("bytes an agent: {}", filling.name));
        }
    };
}

void measure_spawning(const Settings& settings, Report& report) {
    const Program program = load_sentry(Variant::Plain);
    Samples switch_times;
    std::array<Samples, fillings.size()> spawn_times;
    for (std::size_t run = 0; run < settings.runs; ++run) {
        switch_times.push_back(time_switch(crowd_size));
        for (std::size_t i = 0; i < fillings.size(); ++i) {
            World world = make_world({}, settings.target);
            Population& sentries = *world.add(program);
            spawn_times[i].push_back(nanoseconds_for([&] { fillings[i].fill(world, sentries); }) /
                                     crowd_size);
        }
    }
    fmt::print("  {:<28}{:>12}{:>14}\n", "", "ns an agent", "switch ticks");
    for (std::size_t i = 0; i < fillings.size(); ++i) {
        const double ticks = median_ratio(spawn_times[i], switch_times);
        fmt::print("  {:<28}{:>12.2f}{:>14.2f}\n", fillings[i].name, median(spawn_times[i]), ticks);
        report.at_most(5, ticks, fmt::format("switch ticks an agent: {}", fillings[i].name));
    }
}

}  // namespace

std::vector<Case> cost_cases() {
    return {
        {"memory/100k", "bytes an agent beyond its inputs and variables, after the whole workload",
         measure_memory(Variant::Plain, 24)},
        {"memory/tree", "the same for 100,000 agents that run a behaviour tree",
         measure_memory(Variant::Tree, 64)},
        {"spawn/100k", "the time to fill an empty population with 100,000 agents", measure_spawning},
    };
}

}  // namespace formic::bench
