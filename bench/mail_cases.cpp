#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "cases.hpp"
#include "sentry_inputs.hpp"

namespace formic::bench {
namespace {

constexpr std::uint32_t mail_ticks = 65;  // One to send in, and then a second.
// A prime, so everyone has one pen pal; and large, so that neighbours write to agents that are far apart.
constexpr std::uint64_t pen_pal_stride = 2'654'435'761;

/// With a delay, an agent sends one message in all. Without, it sends one in every tick.
enum class Delay : std::uint8_t { UpToASecond, None };

Program load_writer(Delay delay) {
    return *load(delay == Delay::None ? FORMIC_BENCH_DIR "/chatterer.yaml"
                                      : FORMIC_BENCH_DIR "/courier.yaml");
}

class Couriers {
public:
    Couriers(std::size_t agents, Delay delay, bool writes, VectorTarget target)
        : world_(make_world({}, target)), couriers_(*world_.add(load_writer(delay))) {
        const std::vector<Agent> all = *couriers_.create(agents);
        const Column<Agent> pen_pal = *couriers_.column<Agent>("pen_pal");
        for (const Agent agent : all) pen_pal[agent] = all[(agent.row * pen_pal_stride + 1) % agents];
        if (delay == Delay::UpToASecond) {
            const Column<float> seconds = *couriers_.column<float>("delay");
            for (const Agent agent : all)
                seconds[agent] = static_cast<float>(sentry::hash(agent.row) % 1000 + 1) / 1000;
        }
        const std::span<bool> writers = couriers_.column<bool>("writes")->span();
        std::fill(writers.begin(), writers.end(), writes);
        *world_.start();
    }

    double time_a_tick() {
        return nanoseconds_for([&] { *world_.tick(sentry::dt); });
    }

    bool all_received(float letters) {
        const std::span<float> received = couriers_.column<float>("received")->span();
        return std::all_of(received.begin(), received.end(), [=](float count) { return count == letters; });
    }

private:
    World world_;
    Population& couriers_;
};

/// The nanoseconds that a message adds to the same ticks without any, in a new world.
double time_a_message(std::size_t agents, Delay delay, const Settings& settings, Report& report) {
    Couriers silent(agents, delay, false, settings.target);
    Couriers writing(agents, delay, true, settings.target);
    double added = 0;
    for (std::uint32_t tick = 0; tick < mail_ticks; ++tick) {
        added -= silent.time_a_tick();
        added += writing.time_a_tick();
    }
    const float letters = delay == Delay::None ? mail_ticks - 1 : 1;
    report.check(silent.all_received(0) && writing.all_received(letters),
                 "each agent received all its messages");
    return added / static_cast<double>(agents) / letters;
}

/// `goal` is in switch ticks a message. With `fewer`, another goal compares the case with a crowd of that
/// size.
auto mail(std::size_t agents, Delay delay, std::optional<double> goal = {},
          std::optional<std::size_t> fewer = {}) {
    return [=](const Settings& settings, Report& report) {
        Samples switch_times;
        Samples times;
        Samples times_of_fewer;
        for (std::size_t run = 0; run < settings.runs; ++run) {
            switch_times.push_back(time_switch(agents));
            times.push_back(time_a_message(agents, delay, settings, report));
            if (fewer) times_of_fewer.push_back(time_a_message(*fewer, delay, settings, report));
        }
        const double switch_ticks = median_ratio(times, switch_times);
        fmt::print("  {:.2f} ns a message, or {:.2f} switch ticks\n", median(times), switch_ticks);
        if (goal) report.at_most(*goal, switch_ticks, "switch ticks a message");
        if (!fewer) return;
        report.at_most(2, median_ratio(times, times_of_fewer),
                       fmt::format("cost a message vs {} agents", *fewer));
    };
}

}  // namespace

std::vector<Case> mail_cases() {
    return {
        {"mail/1k", "1,000 agents each send one message, with delays of up to a second",
         mail(1'000, Delay::UpToASecond)},
        {"mail/100k", "100,000 agents each send one message, with delays of up to a second",
         mail(100'000, Delay::UpToASecond)},
        {"mail/1m", "1,000,000 agents each send one message, with delays of up to a second",
         mail(1'000'000, Delay::UpToASecond, 15, 100'000)},
        {"mail/undelayed/1k", "1,000 agents each send a message to another in every tick",
         mail(1'000, Delay::None)},
        {"mail/undelayed/100k", "100,000 agents each send a message to another in every tick",
         mail(100'000, Delay::None, 8)},
    };
}

}  // namespace formic::bench
