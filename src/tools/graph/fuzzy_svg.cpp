#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "base/calculate_rows.hpp"
#include "base/unicode.hpp"
#include "fuzzy/engine.hpp"
#include "fuzzy/names.hpp"
#include "fuzzy/terms.hpp"
#include "tools/graph/graph.hpp"

namespace formic::graph {
namespace {

// In pixels. A panel has a plot on its left and a legend on its right, and there are two panels to a row.
constexpr double panel_width = 560;
constexpr double plot_left = 64;
constexpr double plot_width = 330;
constexpr double plot_top = 52;
constexpr double plot_height = 200;
constexpr double plot_bottom = plot_top + plot_height;
constexpr double legend_left = plot_left + plot_width + 16;
constexpr double line_height = 16;
constexpr double letter_width = 7;

constexpr std::size_t curve_points = 331;
constexpr std::size_t map_cells = 48;

constexpr std::array term_colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                  "#e69f00", "#56b4e9", "#555555"};
constexpr std::array term_dashes{"none", "7 3", "2 3"};
constexpr const char* no_value_colour = "#dddddd";

struct Axis {
    std::string name;
    double low = 0;
    double high = 1;

    [[nodiscard]] double at(double share) const { return low + share * (high - low); }
    [[nodiscard]] double share_of(double value) const { return (value - low) / (high - low); }

    void include(const std::vector<double>& values) {
        for (const double value : values) {
            if (!std::isfinite(value)) continue;
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }

    [[nodiscard]] std::vector<double> places() const {
        std::vector<double> all(curve_points);
        for (std::size_t i = 0; i < curve_points; ++i)
            all[i] = at(static_cast<double>(i) / (curve_points - 1));
        return all;
    }
};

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

using SvgAttributes = std::initializer_list<std::pair<const char*, std::string>>;

pugi::xml_node add_element(pugi::xml_node parent, const char* name, SvgAttributes attributes) {
    pugi::xml_node element = parent.append_child(name);
    for (const auto& [key, value] : attributes) element.append_attribute(key) = value.c_str();
    return element;
}

std::string pixels(double value) {
    return fmt::format("{:.5g}", value);
}

class Panel {
public:
    Panel(pugi::xml_node svg, const std::string& title) : group_(svg.append_child("g")) {
        text(plot_left, 24, title).append_attribute("font-weight") = "bold";
    }

    pugi::xml_node text(double x, double y, const std::string& words, const char* anchor = "start") {
        pugi::xml_node element =
            add_element(group_, "text", {{"x", pixels(x)}, {"y", pixels(y)}, {"text-anchor", anchor}});
        element.text() = words.c_str();
        if (*anchor == 's')
            width_ = std::max(width_, x + letter_width * static_cast<double>(display_width(words)));
        height_ = std::max(height_, y + line_height);
        return element;
    }

    void box(double x, double y, double width, double height, const std::string& colour) {
        add_element(group_, "rect",
                    {{"x", pixels(x)},
                     {"y", pixels(y)},
                     {"width", pixels(width)},
                     {"height", pixels(height)},
                     {"fill", colour},
                     {"shape-rendering", "crispEdges"}});
    }

    void line(const std::string& path, const char* colour, const char* dashes = "none", double width = 2) {
        add_element(group_, "path",
                    {{"d", path},
                     {"fill", "none"},
                     {"stroke", colour},
                     {"stroke-width", pixels(width)},
                     {"stroke-dasharray", dashes}});
    }

    void axes(const Axis& across, const Axis& up) {
        std::string path = fmt::format("M{} {}V{}h{}", plot_left, plot_top, plot_bottom, plot_width);
        for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
            const double x = plot_left + share * plot_width;
            const double y = plot_bottom - share * plot_height;
            path += fmt::format("M{} {}v4M{} {}h-4", x, plot_bottom, plot_left, y);
            text(x, plot_bottom + 17, fmt::format("{:.4g}", across.at(share)), "middle");
            text(plot_left - 7, y + 4, fmt::format("{:.3g}", up.at(share)), "end");
        }
        line(path, "#333333", "none", 1);
        text(plot_left + plot_width / 2, plot_bottom + 35, across.name, "middle");
        text(-plot_top - plot_height / 2, 16, up.name, "middle").append_attribute("transform") =
            "rotate(-90)";
    }

    /// The values are evenly spaced across the plot. There is a gap where one is not a number.
    void curve(const std::vector<double>& values, const Axis& up, const char* colour,
               const char* dashes = "none") {
        std::string path;
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (!std::isfinite(values[i])) continue;
            path += fmt::format(
                "{}{:.1f} {:.1f}", i > 0 && std::isfinite(values[i - 1]) ? 'L' : 'M',
                plot_left + plot_width * static_cast<double>(i) / static_cast<double>(values.size() - 1),
                plot_bottom - up.share_of(values[i]) * plot_height);
        }
        line(path, colour, dashes);
    }

    void place(double x, double y) {
        group_.append_attribute("transform") = fmt::format("translate({} {})", x, y).c_str();
    }
    [[nodiscard]] double width() const { return width_; }
    [[nodiscard]] double height() const { return height_; }

private:
    pugi::xml_node group_;
    double width_ = panel_width;
    double height_ = 0;
};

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
    pugi::xml_node svg = add_element(document, "svg",
                                     {{"xmlns", "http://www.w3.org/2000/svg"},
                                      {"font-family", "Helvetica, Arial, sans-serif"},
                                      {"font-size", "12"}});
    svg.append_child("title").text() = system.name.value.c_str();
    add_element(svg, "rect", {{"width", "100%"}, {"height", "100%"}, {"fill", "white"}});

    std::vector<std::vector<Panel>> rows;
    for (const fuzzy::Variable& input : system.inputs) {
        if (rows.empty() || rows.back().size() == 2) rows.emplace_back();
        rows.back().push_back(draw_terms(svg, "Input", input, system));
    }
    const Surfaces surfaces(system, *engine);
    for (std::size_t i = 0; i < system.outputs.size(); ++i)
        rows.push_back({draw_terms(svg, "Output", system.outputs[i], system), surfaces.draw(svg, i)});

    double second_column = 0;
    for (const std::vector<Panel>& row : rows) second_column = std::max(second_column, row.front().width());
    double width = 0;
    double top = 0;
    for (std::vector<Panel>& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) row[i].place(i == 0 ? 0 : second_column, top);
        width = std::max(width, second_column + row.back().width());
        top += std::max(row.front().height(), row.back().height());
    }
    svg.append_attribute("width") = width;
    svg.append_attribute("height") = top;
    svg.append_attribute("viewBox") = fmt::format("0 0 {} {}", width, top).c_str();
    std::ostringstream text;
    document.save(text, "", pugi::format_default | pugi::format_skip_control_chars);
    return text.str();
}

}  // namespace formic::graph
