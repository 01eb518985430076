// Plots with axes, side by side in an SVG document.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <pugixml.hpp>

namespace formic::graph {

// In pixels. A panel has a plot on its left and a legend on its right, and there are two panels to a row.
inline constexpr double panel_width = 560;
inline constexpr double plot_left = 64;
inline constexpr double plot_width = 330;
inline constexpr double plot_top = 52;
inline constexpr double plot_height = 200;
inline constexpr double plot_bottom = plot_top + plot_height;
inline constexpr double legend_left = plot_left + plot_width + 16;
inline constexpr double line_height = 16;
inline constexpr double letter_width = 7;

inline constexpr std::size_t curve_points = 331;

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

class Panel {
public:
    Panel(pugi::xml_node svg, const std::string& title);

    pugi::xml_node text(double x, double y, const std::string& words, const char* anchor = "start");
    void box(double x, double y, double width, double height, const std::string& colour);
    void line(const std::string& path, const char* colour, const char* dashes = "none", double width = 2);
    void axes(const Axis& across, const Axis& up);
    /// The values are evenly spaced across the plot. There is a gap where one is not a number.
    void curve(const std::vector<double>& values, const Axis& up, const char* colour,
               const char* dashes = "none");

    void place(double x, double y);
    [[nodiscard]] double width() const { return width_; }
    [[nodiscard]] double height() const { return height_; }

private:
    pugi::xml_node group_;
    double width_ = panel_width;
    double height_ = 0;
};

/// Gives the element that takes the panels.
pugi::xml_node begin_svg(pugi::xml_document& document, const std::string& title);
/// Places the panels, of which each row has one or two, and gives the text.
std::string finish_svg(pugi::xml_document& document, std::vector<std::vector<Panel>>& rows);

}  // namespace formic::graph
