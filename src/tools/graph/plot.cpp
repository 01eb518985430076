#include "tools/graph/plot.hpp"

#include <initializer_list>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "base/unicode.hpp"

namespace formic::graph {
namespace {

using SvgAttributes = std::initializer_list<std::pair<const char*, std::string>>;

pugi::xml_node add_element(pugi::xml_node parent, const char* name, SvgAttributes attributes) {
    pugi::xml_node element = parent.append_child(name);
    for (const auto& [key, value] : attributes) element.append_attribute(key) = value.c_str();
    return element;
}

std::string pixels(double value) {
    return fmt::format("{:.5g}", value);
}

}  // namespace

Panel::Panel(pugi::xml_node svg, const std::string& title) : group_(svg.append_child("g")) {
    text(plot_left, 24, title).append_attribute("font-weight") = "bold";
}

pugi::xml_node Panel::text(double x, double y, const std::string& words, const char* anchor) {
    pugi::xml_node element =
        add_element(group_, "text", {{"x", pixels(x)}, {"y", pixels(y)}, {"text-anchor", anchor}});
    element.text() = words.c_str();
    if (*anchor == 's')
        width_ = std::max(width_, x + letter_width * static_cast<double>(display_width(words)));
    height_ = std::max(height_, y + line_height);
    return element;
}

void Panel::box(double x, double y, double width, double height, const std::string& colour) {
    add_element(group_, "rect",
                {{"x", pixels(x)},
                 {"y", pixels(y)},
                 {"width", pixels(width)},
                 {"height", pixels(height)},
                 {"fill", colour},
                 {"shape-rendering", "crispEdges"}});
}

void Panel::line(const std::string& path, const char* colour, const char* dashes, double width) {
    add_element(group_, "path",
                {{"d", path},
                 {"fill", "none"},
                 {"stroke", colour},
                 {"stroke-width", pixels(width)},
                 {"stroke-dasharray", dashes}});
}

void Panel::axes(const Axis& across, const Axis& up) {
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
    text(-plot_top - plot_height / 2, 16, up.name, "middle").append_attribute("transform") = "rotate(-90)";
}

void Panel::curve(const std::vector<double>& values, const Axis& up, const char* colour, const char* dashes) {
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

void Panel::place(double x, double y) {
    group_.append_attribute("transform") = fmt::format("translate({} {})", x, y).c_str();
}

pugi::xml_node begin_svg(pugi::xml_document& document, const std::string& title) {
    pugi::xml_node svg = add_element(document, "svg",
                                     {{"xmlns", "http://www.w3.org/2000/svg"},
                                      {"font-family", "Helvetica, Arial, sans-serif"},
                                      {"font-size", "12"}});
    svg.append_child("title").text() = title.c_str();
    add_element(svg, "rect", {{"width", "100%"}, {"height", "100%"}, {"fill", "white"}});
    return svg;
}

std::string finish_svg(pugi::xml_document& document, std::vector<std::vector<Panel>>& rows) {
    pugi::xml_node svg = document.document_element();
    double second_column = 0;
    for (const std::vector<Panel>& row : rows) second_column = std::max(second_column, row.front().width());
    double width = 0;
    double top = 0;
    for (std::vector<Panel>& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) row[i].place(i == 0 ? 0 : second_column, top);
        width = std::max(width, (row.size() > 1 ? second_column : 0) + row.back().width());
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
