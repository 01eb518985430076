#include "base/time.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "base/platform/float_mode.hpp"

namespace formic {
namespace {

// For numbers that are not negative. It avoids a library call.
Flicks nearest_whole(double value) {
    return static_cast<Flicks>(value + 0.5);  // NOLINT(bugprone-incorrect-roundings)
}

}  // namespace

Flicks to_flicks(double seconds) {
    if (!(seconds > 0)) return 0;
    if (seconds >= to_seconds(longest_time)) return longest_time;
    const double exact = seconds * flicks_per_second;
    if (exact < 1) return 1;

    // The rounding error that the number may carry, as a float or else as a double.
    const bool came_as_float = static_cast<float>(seconds) == seconds;
    const double error = came_as_float ? 0x1p-23 : 0x1p-50;

    // One frame at a whole rate. Rounding up keeps `rate` frames from falling short of a second.
    const Flicks rate = seconds < 1 ? nearest_whole(1 / seconds) : 0;
    if (std::abs(static_cast<double>(rate) * seconds - 1) <= error)
        return (flicks_per_second + rate - 1) / rate;

    // The roundest time within that error: seconds, their decimals, then frames at the usual rates.
    for (const Flicks parts : {1, 10, 100, 64, 1000, 14'400, 64'000}) {
        const Flicks round =
            nearest_whole(seconds * static_cast<double>(parts)) * (flicks_per_second / parts);
        if (std::abs(static_cast<double>(round) - exact) <= exact * error) return round;
    }
    return nearest_whole(exact);
}

Moment moved(Moment moment, float seconds) {
    if (moment == Moment{}) return moment;
    const Flicks time = std::clamp<Flicks>(time_of(moment), 0, longest_time);
    const Flicks change = seconds < 0 ? -to_flicks(-seconds) : to_flicks(seconds);
    return moment_at(std::clamp<Flicks>(time + change, 0, longest_time));
}

Moment Moment::at(double seconds) {
    const platform::StandardFloats floats;
    return seconds >= 0 ? moment_at(to_flicks(seconds)) : Moment{};
}

double Moment::seconds() const {
    const platform::StandardFloats floats;
    return *this == Moment{} ? -std::numeric_limits<double>::infinity() : to_seconds(time_of(*this));
}

}  // namespace formic
