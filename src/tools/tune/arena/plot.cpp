#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "base/unicode.hpp"
#include "tools/tune/arena/arena.hpp"

namespace formic::tuning {
namespace {

constexpr double plot_left = 80;
constexpr double plot_right = 690;
constexpr double plot_top = 70;
constexpr double plot_bottom = 370;

struct Curve {
    std::string_view label;
    double Generation::*value;
    std::string_view style;
};

constexpr auto curves = std::to_array<Curve>({
    {"median", &Generation::median, R"(stroke="#777" stroke-width="1.5" stroke-dasharray="5 4")"},
    {"best", &Generation::best, R"(stroke="#e69f00" stroke-width="1.5")"},
    {"best so far", &Generation::best_so_far, R"(stroke="#0072b2" stroke-width="2.5")"},
});

// From one round number to another, in at most about six steps.
struct RoundedAxis {
    RoundedAxis(double least, double most, double least_step) {
        const double rough = std::max((most - least) / 6, least_step);
        const double power = std::pow(10.0, std::floor(std::log10(rough)));
        for (const double factor : {10, 5, 2, 1}) {
            if (factor * power >= rough) step = factor * power;
        }
        first = std::floor(least / step);
        steps = std::max(1, static_cast<int>(std::ceil(most / step) - first));
    }

    [[nodiscard]] double tick(int index) const { return (first + index) * step; }
    [[nodiscard]] double place(double value, double from, double to) const {
        return from + (to - from) * (value / step - first) / steps;
    }

    double step = 1;
    double first = 0;  // In steps.
    int steps = 1;
};

RoundedAxis fitness_axis(std::span<const Generation> history) {
    std::vector<double> values;
    for (const Generation& generation : history) {
        for (const Curve& curve : curves) {
            if (!std::isnan(generation.*curve.value)) values.push_back(generation.*curve.value);
        }
    }
    if (values.empty()) values = {0};
    const auto [least, most] = std::ranges::minmax_element(values);
    return {*least, *most, *least == *most ? std::max(std::abs(*most) / 10, 1.0) : std::abs(*most) * 1e-5};
}

std::string as_xml(std::string_view text) {
    std::string xml;
    for (const char32_t character : decode_utf8(text)) {
        const bool allowed = character >= ' ' && character != 0xFFFE && character != 0xFFFF;
        if (character == '<' || character == '>' || character == '&') {
            xml += fmt::format("&#{};", static_cast<int>(character));
        } else {
            append_utf8(xml, allowed ? character : U' ');
        }
    }
    return xml;
}

std::string label(double x, double y, std::string_view anchor, std::string_view text) {
    return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\">{}</text>\n", x, y, anchor, text);
}

std::string stroke(std::string_view path, std::string_view style) {
    return fmt::format("<path d=\"{}\" fill=\"none\" stroke-linecap=\"round\" {}/>\n", path, style);
}

}  // namespace

std::string plot(std::string_view title, std::span<const Generation> history) {
    const RoundedAxis across(0, history.back().number, 1);
    const RoundedAxis up = fitness_axis(history);
    std::string svg = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="720" height="420" viewBox="0 0 720 420" font-family="sans-serif" font-size="13">
<rect width="720" height="420" fill="white"/>
<text x="{}" y="28" font-size="17">Fitness: {}</text>
)",
        plot_left, as_xml(title));
    for (int i = 0; i <= up.steps; ++i) {
        const double y = up.place(up.tick(i), plot_bottom, plot_top);
        svg += stroke(fmt::format("M{} {:.1f}H{}", plot_left, y, plot_right), R"(stroke="#ddd")");
        svg += label(plot_left - 8, y + 4, "end", fmt::format("{:g}", up.tick(i)));
    }
    for (int i = 0; i <= across.steps; ++i) {
        svg += label(across.place(across.tick(i), plot_left, plot_right), plot_bottom + 20, "middle",
                     fmt::format("{:g}", across.tick(i)));
    }
    svg += label((plot_left + plot_right) / 2, plot_bottom + 40, "middle", "generation");
    for (double legend = plot_left; const Curve& curve : curves) {
        std::string path = fmt::format("M{} 50h24", legend);
        bool joined = false;  // A generation with no fitness leaves a gap.
        for (const Generation& generation : history) {
            const double value = generation.*curve.value;
            if (!std::isnan(value)) {
                path += fmt::format("{}{:.1f} {:.1f}{}", joined ? 'L' : 'M',
                                    across.place(generation.number, plot_left, plot_right),
                                    up.place(value, plot_bottom, plot_top), joined ? "" : "h0");
            }
            joined = !std::isnan(value);
        }
        svg += stroke(path, curve.style) + label(legend + 30, 54, "start", curve.label);
        legend += 100;
    }
    return svg + "</svg>\n";
}

}  // namespace formic::tuning
