#include <cstdint>

#include <fmt/core.h>

#include "cases.hpp"

namespace formic::bench {
namespace {

Entrant formic_entrant(const Settings& settings, Variant variant, std::uint32_t threads = 1) {
    return {threads == 1 ? "Formic" : fmt::format("Formic, {} threads", threads), [=](std::size_t agents) {
                return make_formic(agents, variant, make_world({.threads = threads}, settings.target));
            }};
}

/// The times of a race of Formic and all its peers.
struct Times {
    Samples hand_written;
    Samples state_pattern;
    Samples formic;
};

using Goal = std::function<void(const Times&, Report&)>;

auto against_peers(Variant variant, std::size_t agents, const Goal& goal = {}) {
    return [=](const Settings& settings, Report& report) {
        const auto standings = race({{"switch", make_switch},
                                     {"State pattern", make_state_pattern},
                                     {"Boost.MSM", make_boost_msm},
                                     formic_entrant(settings, variant)},
                                    agents, settings.runs, sentry::expected_totals(agents));
        report.standings(standings);
        if (goal) goal({standings[0].tick_times, standings[1].tick_times, standings[3].tick_times}, report);
    };
}

// The peers' 15 MB would push both out of the cache between their turns.
auto against_switch(std::size_t agents, const Goal& goal) {
    return [=](const Settings& settings, Report& report) {
        const auto standings = race({{"switch", make_switch}, formic_entrant(settings, Variant::Plain)},
                                    agents, settings.runs, sentry::expected_totals(agents));
        report.standings(standings);
        goal({.hand_written = standings[0].tick_times, .formic = standings[1].tick_times}, report);
    };
}

Goal faster_than_switch(double factor) {
    return [=](const Times& times, Report& report) {
        report.at_least(factor, median_ratio(times.hand_written, times.formic), "speed vs the switch");
    };
}

Goal close_to_switch(double factor) {
    return [=](const Times& times, Report& report) {
        report.at_most(factor, median_ratio(times.formic, times.hand_written), "time vs the switch");
    };
}

void as_fast_as_state_pattern(const Times& times, Report& report) {
    report.at_least(1, median_ratio(times.state_pattern, times.formic), "speed vs the State pattern");
}

auto with_events(std::size_t agents, const Goal& goal = {}) {
    return [=](const Settings& settings, Report& report) {
        const Schedule schedule = make_schedule(agents);
        const auto hand_written = [&](std::size_t count) { return make_event_switch(count, schedule); };
        const auto formic = [&](std::size_t count) {
            return make_formic(count, schedule, make_world({}, settings.target));
        };
        const auto standings =
            race({{"switch", hand_written}, {"Formic", formic}}, agents, settings.runs, std::nullopt);
        report.standings(standings);
        if (goal) goal({.hand_written = standings[0].tick_times, .formic = standings[1].tick_times}, report);
    };
}

auto as_a_tree(std::size_t agents, const Goal& goal = {}) {
    return [=](const Settings& settings, Report& report) {
        Entrant formic = formic_entrant(settings, Variant::Tree);
        formic.own_totals = recursive_tree_totals(agents);
        const auto standings =
            race({{"switch", make_switch}, formic}, agents, settings.runs, sentry::expected_totals(agents));
        report.standings(standings);
        if (goal) goal({.hand_written = standings[0].tick_times, .formic = standings[1].tick_times}, report);
    };
}

void two_threads(const Settings& settings, Report& report) {
    const auto standings = race({{"switch", make_switch},
                                 formic_entrant(settings, Variant::Plain, 1),
                                 formic_entrant(settings, Variant::Plain, 2)},
                                1'000'000, settings.runs, std::nullopt);
    report.standings(standings);
    report.at_least(1.5, median_ratio(standings[1].tick_times, standings[2].tick_times),
                    "speed of two threads vs one");
}

}  // namespace

std::vector<Case> speed_cases() {
    return {
        {"sentry/16", "16 agents", against_peers(Variant::Plain, 16, close_to_switch(6))},
        {"sentry/1k", "1,000 agents", against_peers(Variant::Plain, 1'000)},
        {"sentry/100k", "100,000 agents", against_switch(100'000, faster_than_switch(3))},
        {"peers/100k", "the same, in turns with two more", against_peers(Variant::Plain, 100'000)},
        {"sentry/1m", "1,000,000 agents", against_peers(Variant::Plain, 1'000'000, faster_than_switch(1.5))},
        {"distinct/1k", "1,000 agents; Formic's are spread over 32 machines that all differ",
         against_peers(Variant::Distinct, 1'000)},
        {"distinct/100k", "100,000 agents; Formic's are spread over 32 machines that all differ",
         against_peers(Variant::Distinct, 100'000)},
        {"tree/1k", "1,000 agents; Formic's run a behaviour tree", as_a_tree(1'000)},
        {"tree/100k", "100,000 agents; Formic's run a behaviour tree",
         as_a_tree(100'000, faster_than_switch(1))},
        {"host/1k", "1,000 agents; each of Formic's updates is a C++ lambda",
         against_peers(Variant::Host, 1'000)},
        {"host/100k", "100,000 agents; each of Formic's updates is a C++ lambda",
         against_peers(Variant::Host, 100'000, as_fast_as_state_pattern)},
        {"events/1k", "1,000 agents that poll nothing; in each tick one in 20 gets an event",
         with_events(1'000)},
        {"events/100k", "100,000 agents that poll nothing; in each tick one in 20 gets an event",
         with_events(100'000, faster_than_switch(1.3))},
        {"threads/1m", "1,000,000 agents on one thread and on two", two_threads},
    };
}

}  // namespace formic::bench
