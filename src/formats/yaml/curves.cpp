#include "formats/yaml/curves.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include <fmt/core.h>

#include "base/number_text.hpp"
#include "formats/yaml/keys.hpp"
#include "model/curve.hpp"

namespace formic::formats {
namespace {

using model::Curve;

constexpr auto curve_keys = std::to_array<std::string_view>(
    {"linear", "power", "logistic", "piecewise", "output", "exponent", "midpoint", "steepness"});

// These give zeros after an error.
Curve::Number read_curve_number(const Node& node, Diagnostics& diagnostics) {
    const std::optional<Value> value = read_value(node, Type::Float, diagnostics);
    return {value ? value->as<float>().value_or(0) : 0, node.text.where};
}

Curve::Pair read_curve_pair(const Node& node, std::string_view what, Diagnostics& diagnostics) {
    if (node.items.size() == 2)
        return {read_curve_number(node.items[0], diagnostics), read_curve_number(node.items[1], diagnostics)};
    report_expected(node, what, diagnostics);
    return {};
}

void read_curve_inputs(const Node& node, Curve& curve, Diagnostics& diagnostics) {
    if (curve.shape != Curve::Shape::Piecewise) {
        curve.input = read_curve_pair(node, "the range of inputs, such as [0, 100]", diagnostics);
    } else if (node.items.empty() || node.items.front().kind == Node::Kind::Scalar) {
        report_expected(node, "a list of points, such as [[0, 0], [50, 0.1], [100, 1]]", diagnostics);
    } else {
        for (const Node& item : node.items)
            curve.points.push_back(read_curve_pair(item, "a point, as [input, output]", diagnostics));
    }
}

void read_curve_setting(const Entry& entry, Curve& curve, Diagnostics& diagnostics) {
    const std::string& key = entry.key.value;
    const auto belongs = [&](bool is_in_place, std::string_view place) {
        if (!is_in_place)
            diagnostics.error(entry.key.where, fmt::format("'{}' belongs beside {}", key, place));
        return is_in_place;
    };
    if (key == "output") {
        if (belongs(curve.shape != Curve::Shape::Piecewise, "'linear', 'power' or 'logistic'"))
            curve.output = read_curve_pair(entry.value, "the range of outputs, such as [1, 0]", diagnostics);
    } else if (key == "exponent") {
        if (belongs(curve.shape == Curve::Shape::Power, "'power'"))
            curve.exponent = read_curve_number(entry.value, diagnostics);
    } else if (belongs(curve.shape == Curve::Shape::Logistic, "'logistic'")) {
        (key == "midpoint" ? curve.midpoint : curve.steepness) = read_curve_number(entry.value, diagnostics);
    }
}

// The entry that says which shape it has.
const Entry* find_curve_shape(const Entry& named, Curve& curve, Diagnostics& diagnostics) {
    const Entry* found = nullptr;
    for (const Entry& entry : named.value.entries) {
        const auto* const shape = std::ranges::find(model::curve_shapes, entry.key.value);
        if (shape == model::curve_shapes.end()) continue;
        if (found != nullptr) {
            diagnostics.error(entry.key.where, fmt::format("a curve cannot be both '{}' and '{}'",
                                                           found->key.value, entry.key.value));
            return nullptr;
        }
        found = &entry;
        curve.shape = static_cast<Curve::Shape>(shape - model::curve_shapes.begin());
    }
    if (found == nullptr)
        diagnostics.error(named.key.where,
                          "a curve needs 'linear', 'power', 'logistic' or 'piecewise', as in "
                          "{linear: [0, 100]}");
    return found;
}

void write_curve_number(const Curve::Number& number, YamlEmitter& out) {
    out.text(spell_number(shortest_decimal(number.value)));
}

void write_curve_pair(const Curve::Pair& pair, YamlEmitter& out) {
    out.begin_list(YamlEmitter::Layout::OneLine);
    for (const Curve::Number& number : pair) write_curve_number(number, out);
    out.end_list();
}

}  // namespace

std::optional<model::Function> read_curve(const Entry& named, Diagnostics& diagnostics) {
    const Node& body = named.value;
    if (body.kind != Node::Kind::Map) {
        report_expected(body, "a curve, such as {linear: [0, 100]}", diagnostics);
        return std::nullopt;
    }
    if (!check_keys(body, curve_keys, "a curve", diagnostics)) return std::nullopt;
    const std::size_t errors = diagnostics.count();
    Curve curve;
    const Entry* shape = find_curve_shape(named, curve, diagnostics);
    if (shape == nullptr) return std::nullopt;
    read_curve_inputs(shape->value, curve, diagnostics);
    for (const Entry& entry : body.entries) {
        if (&entry != shape) read_curve_setting(entry, curve, diagnostics);
    }
    if (curve.shape == Curve::Shape::Power && body.find("exponent") == nullptr)
        diagnostics.error(shape->key.where,
                          "'power' needs 'exponent' beside it, as in {power: [0, 100], exponent: 2}");
    if (diagnostics.count() > errors || has_rejected_part(body)) return std::nullopt;
    return model::function_of(named.key, std::move(curve), diagnostics);
}

void read_curves(const Node& value, model::Behavior& behavior, Draft& draft) {
    for (const Entry& entry : read_section(value, "curves, each as 'name: {linear: [0, 100]}'", draft))
        declare(entry, read_curve(entry, draft.diagnostics), behavior.functions, draft);
}

void write_curve(const Curve& curve, YamlEmitter& out) {
    out.begin_map(YamlEmitter::Layout::OneLine);
    out.key(model::curve_shapes[static_cast<std::size_t>(curve.shape)]);
    if (curve.shape == Curve::Shape::Piecewise) {
        out.begin_list(YamlEmitter::Layout::OneLine);
        for (const Curve::Pair& point : curve.points) write_curve_pair(point, out);
        out.end_list();
    } else {
        write_curve_pair(curve.input, out);
    }
    if (curve.shape == Curve::Shape::Power) write_curve_number(curve.exponent, out.key("exponent"));
    if (curve.midpoint) write_curve_number(*curve.midpoint, out.key("midpoint"));
    if (curve.steepness) write_curve_number(*curve.steepness, out.key("steepness"));
    if (curve.output) write_curve_pair(*curve.output, out.key("output"));
    out.end_map();
}

}  // namespace formic::formats
