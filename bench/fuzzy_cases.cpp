// fuzzylite is under the GPL, so nothing but this benchmark links it.
#include <algorithm>
#include <cmath>
#include <memory>
#include <string>

#include <fl/Headers.h>
#include <fmt/core.h>

#include "cases.hpp"
#include "sentry_inputs.hpp"

namespace formic::bench {
namespace {

constexpr int fuzzy_ticks = 50;         // So that both take about as long, and meet the same disturbances.
constexpr double fuzzy_margin = 0.001;  // Of the output's range, which is 1.

class Runners {
public:
    Runners(const std::string& stem, std::size_t agents, VectorTarget target)
        : world_(make_world({}, target)),
          runners_(*world_.add(*load(stem + ".yaml"))),
          peer_(fl::FllImporter().fromFile(stem + ".fll")),
          peer_paces_(agents) {
        *runners_.create(agents);
        const std::span<float> speeds = column("speed");
        const std::span<float> distances = column("distance");
        for (std::uint32_t row = 0; row < agents; ++row) {
            speeds[row] = static_cast<float>(sentry::hash(2 * row) % 10'000) / 1000;
            distances[row] = static_cast<float>(sentry::hash(2 * row + 1) % 10'000) / 100;
        }
        *world_.start();
    }

    double time_formic() {
        const auto run_ticks = [&] {
            for (int tick = 0; tick < fuzzy_ticks; ++tick) *world_.tick(sentry::dt);
        };
        return nanoseconds_for(run_ticks) / fuzzy_ticks / static_cast<double>(peer_paces_.size());
    }

    double time_peer() {
        const std::span<const float> speeds = column("speed");
        const std::span<const float> distances = column("distance");
        fl::InputVariable& speed = *peer_->getInputVariable("speed");
        fl::InputVariable& distance = *peer_->getInputVariable("distance");
        const fl::OutputVariable& pace = *peer_->getOutputVariable("pace");
        const auto run_rows = [&] {
            for (std::size_t row = 0; row < peer_paces_.size(); ++row) {
                speed.setValue(speeds[row]);
                distance.setValue(distances[row]);
                peer_->process();
                peer_paces_[row] = pace.getValue();
            }
        };
        return nanoseconds_for(run_rows) / static_cast<double>(peer_paces_.size());
    }

    bool agree() {
        return std::ranges::equal(column("pace"), peer_paces_, [](double ours, double theirs) {
            return std::abs(ours - theirs) <= fuzzy_margin;
        });
    }

private:
    std::span<float> column(std::string_view name) { return runners_.column<float>(name)->span(); }

    World world_;
    Population& runners_;
    std::unique_ptr<fl::Engine> peer_;
    std::vector<double> peer_paces_;
};

auto against_fuzzylite(const char* system, std::size_t agents, bool has_goal) {
    return [=](const Settings& settings, Report& report) {
        Runners runners(std::string(FORMIC_BENCH_DIR "/") + system, agents, settings.target);
        Samples times;
        Samples peer_times;
        for (std::size_t run = 0; run < settings.runs; ++run) {
            peer_times.push_back(runners.time_peer());
            times.push_back(runners.time_formic());
        }
        report.check(runners.agree(), "each result is fuzzylite's, within 0.1% of the range");
        const double ratio = median_ratio(peer_times, times);
        fmt::print("  {:.2f} ns an agent, and {:.0f} ns in fuzzylite: {:.0f} times as fast\n", median(times),
                   median(peer_times), ratio);
        if (has_goal) report.at_least(50, ratio, "times as fast as fuzzylite");
    };
}

}  // namespace

std::vector<Case> fuzzy_cases() {
    return {
        {"mamdani/1k", "1,000 agents ask a Mamdani system of 2 inputs and 9 rules",
         against_fuzzylite("pace_mamdani", 1'000, false)},
        {"mamdani/100k", "100,000 agents ask a Mamdani system of 2 inputs and 9 rules",
         against_fuzzylite("pace_mamdani", 100'000, true)},
        {"sugeno/1k", "1,000 agents ask a Takagi-Sugeno system of 2 inputs and 9 rules",
         against_fuzzylite("pace_sugeno", 1'000, false)},
        {"sugeno/100k", "100,000 agents ask a Takagi-Sugeno system of 2 inputs and 9 rules",
         against_fuzzylite("pace_sugeno", 100'000, true)},
    };
}

}  // namespace formic::bench
