#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "base/calculate_rows.hpp"
#include "fuzzy/engine.hpp"
#include "fuzzy/names.hpp"
#include "fuzzy/terms.hpp"
#include "tools/graph/graph.hpp"
#include "tools/graph/plot.hpp"

namespace formic::graph {
namespace {

constexpr std::size_t map_cells = 48;

constexpr std::array term_colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                  "#e69f00", "#56b4e9", "#555555"};
constexpr std::array term_dashes{"none", "7 3", "2 3"};
constexpr const char* no_value_colour = "#dddddd";

Axis axis_of(const fuzzy::Variable& variable) {
    const auto [low, high] = fuzzy::extent(variable);
    return {variable.name.value, low, high};
}

/// From dark blue through green to yellow, growing lighter all the way.
std::string heat_colour(double share) {
    constexpr std::array<std::array<double, 3>, 5> stops{
        {{50, 20, 100}, {50, 90, 150}, {30, 150, 140}, {110, 205, 90}, {250, 230, 60}}};
    if (!std::isfinite(share)) return no_value_colour;
    const double place = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    const auto part = [&](std::size_t i) {
        return std::lround(std::lerp(stops[stop][i], stops[stop + 1][i], place - static_cast<double>(stop)));
    };
    return fmt::format("#{:02x}{:02x}{:02x}", part(0), part(1), part(2));
}

/// For a term that depends on the inputs.
std::string formula_of(const fuzzy::Term& term, const fuzzy::System& system) {
    if (term.shape == fuzzy::Shape::Function) return term.formula.value;
    if (term.shape != fuzzy::Shape::Linear)
        return fmt::format("a {} that follows the inputs", fuzzy::keyword_of(fuzzy::shape_names, term.shape));
    std::string sum;
    for (std::size_t i = 0; i < term.parameters.size(); ++i) {
        const double factor = term.parameters[i];
        sum += i == 0 ? fmt::format("{:.4g}", factor)
                      : fmt::format(" {} {:.4g}", factor < 0 ? '-' : '+', std::abs(factor));
        if (i < system.inputs.size()) sum += " " + system.inputs[i].name.value;
    }
    return sum;
}

Panel draw_terms(pugi::xml_node svg, std::string_view role, const fuzzy::Variable& variable,
                 const fuzzy::System& system) {
    Panel panel(svg, fmt::format("{} {}", role, variable.name.value));
    Axis across = axis_of(variable);
    Axis up{"degree"};
    for (const fuzzy::Term& term : variable.terms) {
        if (term.shape == fuzzy::Shape::Constant) across.include(term.parameters);
    }
    std::vector<std::optional<std::vector<double>>> curves;
    for (const fuzzy::Term& term : variable.terms) {
        Diagnostics reads_inputs;
        curves.push_back(fuzzy::degrees_at(term, across.places(), reads_inputs, system.dialect));
        if (curves.back() && term.shape != fuzzy::Shape::Constant) up.include(*curves.back());
    }
    const bool has_plot = std::ranges::any_of(curves, [](const auto& curve) { return curve.has_value(); });
    if (has_plot) panel.axes(across, up);
    for (std::size_t i = 0; i < curves.size(); ++i) {
        const fuzzy::Term& term = variable.terms[i];
        const double y = plot_top + line_height * static_cast<double>(i);
        if (!curves[i]) {
            panel.text(has_plot ? legend_left : plot_left, y + 4,
                       fmt::format("{} = {}", term.name.value, formula_of(term, system)));
            continue;
        }
        const char* const colour = term_colours[i % term_colours.size()];
        const char* const dashes = term_dashes[i / term_colours.size() % term_dashes.size()];
        if (term.shape != fuzzy::Shape::Constant) {
            panel.curve(*curves[i], up, colour, dashes);
        } else if (std::isfinite(term.parameters[0])) {
            panel.line(
                fmt::format("M{:.1f} {}V{}", plot_left + across.share_of(term.parameters[0]) * plot_width,
                            plot_bottom, plot_top),
                colour, dashes);
        }
        panel.line(fmt::format("M{} {}h20", legend_left, y), colour, dashes);
        panel.text(legend_left + 26, y + 4, term.name.value);
    }
    return panel;
}

/// What each output gives along the first input, or on a grid of the first two.
class Surfaces {
public:
    Surfaces(const fuzzy::System& system, const Calculation& engine)
        : system_(system), stride_(engine.outputs()) {
        std::vector<float> row(engine.inputs(), static_cast<float>(fuzzy::no_value));
        for (const fuzzy::Variable& input : system.inputs) {
            axes_.push_back(axis_of(input));
            row[axes_.size() - 1] = static_cast<float>(axes_.back().at(0.5));
        }
        std::vector<float> rows;
        const auto add = [&](double first) {
            row[0] = static_cast<float>(first);
            rows.insert(rows.end(), row.begin(), row.end());
        };
        if (axes_.size() == 1) std::ranges::for_each(axes_[0].places(), add);
        for (std::size_t up = 0; up < map_cells && axes_.size() > 1; ++up) {
            row[1] = static_cast<float>(axes_[1].at(middle_of(up)));
            for (std::size_t across = 0; across < map_cells; ++across) add(axes_[0].at(middle_of(across)));
        }
        results_ = calculate_rows(engine, rows);
    }

    [[nodiscard]] Panel draw(pugi::xml_node svg, std::size_t output) const {
        std::vector<double> values;
        for (std::size_t i = output; i < results_.size(); i += stride_) values.push_back(results_[i]);
        Axis scale = axis_of(system_.outputs[output]);
        scale.include(values);
        Panel panel(svg, "Control surface of " + scale.name);
        const bool has_gaps = std::ranges::any_of(values, [](double value) { return !std::isfinite(value); });
        if (axes_.size() == 1) {
            panel.axes(axes_[0], scale);
            panel.curve(values, scale, term_colours[0]);
            if (has_gaps) panel.text(plot_left, 41, "no value where there is a gap");
        } else {
            draw_map(panel, values, scale, has_gaps);
        }
        return panel;
    }

private:
    static double middle_of(std::size_t cell) { return (static_cast<double>(cell) + 0.5) / map_cells; }

    void draw_map(Panel& panel, const std::vector<double>& values, const Axis& scale, bool has_gaps) const {
        constexpr double width = plot_width / map_cells;
        constexpr double height = plot_height / map_cells;
        for (std::size_t up = 0; up < map_cells; ++up) {
            const double y = plot_bottom - height * static_cast<double>(up + 1);
            for (std::size_t across = 0; across < map_cells; ++across) {
                panel.box(plot_left + width * static_cast<double>(across), y, width + 0.1, height + 0.1,
                          heat_colour(scale.share_of(values[up * map_cells + across])));
            }
            panel.box(legend_left, y, 14, height + 0.1, heat_colour(middle_of(up)));
        }
        panel.axes(axes_[0], axes_[1]);
        for (const double share : {0.0, 0.5, 1.0})
            panel.text(legend_left + 20, plot_bottom - share * plot_height + 4,
                       fmt::format("{:.4g}", scale.at(share)));
        if (has_gaps) {
            panel.box(legend_left, plot_bottom + 22, 14, 14, no_value_colour);
            panel.text(legend_left + 20, plot_bottom + 33, "no value");
        }
        std::vector<std::string> held;
        for (std::size_t i = 2; i < axes_.size(); ++i)
            held.push_back(fmt::format("{} = {:.4g}", axes_[i].name, axes_[i].at(0.5)));
        if (!held.empty())
            panel.text(plot_left, 41, fmt::format("held at mid-range: {}", fmt::join(held, ", ")));
    }

    const fuzzy::System& system_;
    std::size_t stride_;
    std::vector<Axis> axes_;
    std::vector<float> results_;
};

}  // namespace

std::string fuzzy_svg(const fuzzy::System& system) {
    Diagnostics diagnostics;
    const std::shared_ptr<const Calculation> engine = fuzzy::compile(system, diagnostics);
    if (!engine) return {};
    pugi::xml_document document;
    const pugi::xml_node svg = begin_svg(document, system.name.value);

    std::vector<std::vector<Panel>> rows;
    for (const fuzzy::Variable& input : system.inputs) {
        if (rows.empty() || rows.back().size() == 2) rows.emplace_back();
        rows.back().push_back(draw_terms(svg, "Input", input, system));
    }
    const Surfaces surfaces(system, *engine);
    for (std::size_t i = 0; i < system.outputs.size(); ++i)
        rows.push_back({draw_terms(svg, "Output", system.outputs[i], system), surfaces.draw(svg, i)});
    return finish_svg(document, rows);
}

}  // namespace formic::graph
