#include "race.hpp"

#include <algorithm>
#include <cstdint>
#include <span>

#include "sentry_inputs.hpp"

namespace formic::bench {
namespace {

// One tick of a smaller crowd is too short for the clock, so a turn is then a whole run, and a sample many.
constexpr std::size_t smallest_crowd_timed_by_tick = 1'000;
constexpr std::size_t small_crowd_repeats = 64;

/// The inputs for the ticks of one turn.
class Turn {
public:
    Turn(std::size_t agents, std::uint32_t ticks)
        : agents_(agents), ticks_(ticks), dist_(agents * ticks), hp_(agents * ticks) {}

    void prepare(std::uint32_t first_tick) {
        for (std::uint32_t i = 0; i < ticks_; ++i) {
            sentry::write_inputs(first_tick + i, part(dist_, i), part(hp_, i));
        }
    }

    void play(Contender& contender) {
        for (std::uint32_t i = 0; i < ticks_; ++i) contender.tick(part(dist_, i).data(), part(hp_, i).data());
    }

private:
    [[nodiscard]] std::span<float> part(std::span<float> all, std::uint32_t tick) const {
        return all.subspan(tick * agents_, agents_);
    }

    std::size_t agents_;
    std::uint32_t ticks_;
    std::vector<float> dist_;
    std::vector<float> hp_;
};

/// Takes fresh crowds through the workload, and adds each one's nanoseconds to its latest sample.
void run_once(const std::vector<Entrant>& entrants, std::size_t agents, std::uint32_t ticks_a_turn,
              const std::optional<sentry::Totals>& known, std::vector<Standing>& standings) {
    std::vector<std::unique_ptr<Contender>> crowds;
    crowds.reserve(entrants.size());
    for (const Entrant& entrant : entrants) crowds.push_back(entrant.make(agents));

    Turn turn(agents, ticks_a_turn);
    for (std::uint32_t tick = 0; tick < sentry::ticks; tick += ticks_a_turn) {
        turn.prepare(tick);
        for (std::size_t place = 0; place < crowds.size(); ++place) {
            const std::size_t i = (place + tick) % crowds.size();  // The first finds the inputs in the cache.
            standings[i].tick_times.back() += nanoseconds_for([&] { turn.play(*crowds[i]); });
        }
    }

    const sentry::Totals right = known.value_or(crowds.front()->totals());
    for (std::size_t i = 0; i < crowds.size(); ++i) {
        if (crowds[i]->totals() != entrants[i].own_totals.value_or(right)) standings[i].totals_right = false;
    }
}

}  // namespace

std::vector<Standing> race(const std::vector<Entrant>& entrants, std::size_t agents, std::size_t runs,
                           const std::optional<sentry::Totals>& known) {
    const bool small = agents < smallest_crowd_timed_by_tick;
    const std::size_t repeats = small ? small_crowd_repeats : 1;
    std::vector<Standing> standings;
    standings.reserve(entrants.size());
    for (const Entrant& entrant : entrants) standings.push_back({entrant.name});

    for (std::size_t run = 0; run < runs; ++run) {
        for (Standing& standing : standings) standing.tick_times.push_back(0);
        for (std::size_t i = 0; i < repeats; ++i)
            run_once(entrants, agents, small ? sentry::ticks : 1, known, standings);
        for (Standing& standing : standings) {
            standing.tick_times.back() /= static_cast<double>(repeats * agents * sentry::ticks);
        }
    }
    return standings;
}

double time_switch(std::size_t agents) {
    return race({{"switch", make_switch}}, agents, 1, std::nullopt).front().tick_times.front();
}

double median(Samples samples) {
    std::sort(samples.begin(), samples.end());
    return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

double median_ratio(const Samples& top, const Samples& bottom) {
    Samples ratios(top.size());
    std::transform(top.begin(), top.end(), bottom.begin(), ratios.begin(), std::divides());
    return median(ratios);
}

}  // namespace formic::bench
