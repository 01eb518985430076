#include "report.hpp"

#include <algorithm>
#include <cstdio>

#include <fmt/core.h>

namespace formic::bench {

void Report::begin(std::string_view name, std::string_view summary) {
    case_name_ = name;
    fmt::print("\n{}: {}\n", name, summary);
    std::fflush(stdout);
}

void Report::standings(const std::vector<Standing>& standings) {
    fmt::print("  {:<20}{:>18}{:>16}{:>18}  totals\n", "", "ns an agent-tick", "range",
               "speed vs " + standings.front().name);
    for (const Standing& standing : standings) {
        const Samples& times = standing.tick_times;
        const auto [least, most] = std::minmax_element(times.begin(), times.end());
        fmt::print("  {:<20}{:>18.2f}{:>16}{:>17.2f}x  {}\n", standing.name, median(times),
                   fmt::format("{:.2f}-{:.2f}", *least, *most),
                   median_ratio(standings.front().tick_times, times),
                   standing.totals_right ? "right" : "WRONG");
        totals_right_ = totals_right_ && standing.totals_right;
    }
}

void Report::relative_time(const RunTimes& times, std::string_view baseline) {
    fmt::print("  {:.2f} ns an agent-tick, or {:.2f} times the {:.2f} ns of {}\n", median(times.subject),
               times.time(), median(times.baseline), baseline);
}

void Report::check(bool holds, std::string_view what) {
    if (!holds) fmt::print("  WRONG: it is not true that {}\n", what);
    totals_right_ = totals_right_ && holds;
}

void Report::at_least(double goal, double measured, std::string_view what) {
    add_goal("at least", goal, measured, measured >= goal, what);
}

void Report::at_most(double goal, double measured, std::string_view what) {
    add_goal("at most", goal, measured, measured <= goal, what);
}

void Report::add_goal(std::string_view bound, double goal, double measured, bool met, std::string_view what) {
    goals_ += fmt::format("  {:<24}{:<48}{:>7.2f}  {:<14}{}\n", case_name_, what, measured,
                          fmt::format("{} {}", bound, goal), met ? "met" : "MISSED");
}

void Report::print_goals() const {
    if (!goals_.empty()) fmt::print("\nGoals\n{}", goals_);
}

}  // namespace formic::bench
