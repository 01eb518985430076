// What the benchmarks print.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "race.hpp"
#include "turns.hpp"

namespace formic::bench {

class Report {
public:
    /// Starts the part for one case.
    void begin(std::string_view name, std::string_view summary);
    /// Prints a race's times, compared with those of its first entrant.
    void standings(const std::vector<Standing>& standings);
    /// Prints the subject's time, and what multiple that is of the time of `baseline`.
    static void relative_time(const RunTimes& times, std::string_view baseline);

    /// A check of a case that is no race. It counts as totals do.
    void check(bool holds, std::string_view what);

    /// Records how a figure of the current case compares with its goal.
    void at_least(double goal, double measured, std::string_view what);
    void at_most(double goal, double measured, std::string_view what);
    void print_goals() const;

    [[nodiscard]] bool totals_right() const { return totals_right_; }

private:
    void add_goal(std::string_view bound, double goal, double measured, bool met, std::string_view what);

    std::string case_name_;
    std::string goals_;
    bool totals_right_ = true;
};

}  // namespace formic::bench
