// Response curves as plots. Agents work the values out, so a plot has no meaning of its own.
#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <formic/load.hpp>
#include <formic/world.hpp>

#include "formats/yaml/yaml_writer.hpp"
#include "model/curve.hpp"
#include "tools/graph/graph.hpp"
#include "tools/graph/plot.hpp"

namespace formic::graph {
namespace {

constexpr const char* curve_colour = "#0072b2";

Axis inputs_of(const model::Curve& curve) {
    if (!curve.points.empty()) return {"input", curve.points.front()[0].value, curve.points.back()[0].value};
    const auto [low, high] = std::minmax(curve.input[0].value, curve.input[1].value);
    return {"input", low, high};
}

// With the curve's own points, so that no corner is cut.
std::vector<float> samples_of(const model::Curve& curve, const Axis& across) {
    std::vector<float> inputs{static_cast<float>(across.high)};
    for (const double place : across.places()) inputs.push_back(static_cast<float>(place));
    for (const model::Curve::Pair& point : curve.points) inputs.push_back(point[0].value);
    std::ranges::sort(inputs);
    inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
    return inputs;
}

Result<std::vector<double>> values_at(model::Function curve, const std::vector<float>& inputs) {
    curve.name.value = "curve";
    const model::Behavior plotter{.name = {"plotter"},
                                  .functions = {std::move(curve)},
                                  .variables = {{.name = {"x"}}, {.name = {"y"}}},
                                  .root = {.enter = {{"y = curve(x)"}}}};
    const Result<Program> program = Loader().load_text({"plotter.yaml", formats::write_yaml(plotter)});
    if (!program) return program.error();
    World world;
    const auto added = world.add(*program);
    if (!added) return added.error();
    Population& population = *added;
    std::vector<double> values;
    for (const float input : inputs) {
        const Result<Agent> agent = population.spawn({{"x", input}});
        const Result<Value> value = agent ? population.get(*agent, "y") : agent.error();
        if (!value) return value.error();
        values.push_back(value->as<float>().value_or(0));
    }
    return values;
}

Result<Panel> draw_curve(pugi::xml_node svg, const model::Function& function) {
    const model::Curve& curve = *function.curve;
    const Axis across = inputs_of(curve);
    const std::vector<float> inputs = samples_of(curve, across);
    const Result<std::vector<double>> values = values_at(function, inputs);
    if (!values) return values.error();
    Axis up{"output"};
    up.include(*values);
    Panel panel(svg, fmt::format("{} ({})", function.name.value,
                                 model::curve_shapes[static_cast<std::size_t>(curve.shape)]));
    panel.axes(across, up);
    std::string path;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        path += fmt::format("{}{:.2f} {:.2f}", i > 0 ? 'L' : 'M',
                            plot_left + across.share_of(inputs[i]) * plot_width,
                            plot_bottom - up.share_of((*values)[i]) * plot_height);
    }
    panel.line(path, curve_colour);
    return panel;
}

}  // namespace

Result<std::string> curves_svg(const std::string& title, std::span<const model::Function> curves) {
    pugi::xml_document document;
    const pugi::xml_node svg = begin_svg(document, title);
    std::vector<std::vector<Panel>> rows;
    for (const model::Function& function : curves) {
        const Result<Panel> panel = draw_curve(svg, function);
        if (!panel) return panel.error();
        if (rows.empty() || rows.back().size() == 2) rows.emplace_back();
        rows.back().push_back(*panel);
    }
    return finish_svg(document, rows);
}

}  // namespace formic::graph
