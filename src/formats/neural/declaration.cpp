#include "formats/neural/declaration.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "base/random.hpp"
#include "formats/reading.hpp"
#include "formats/yaml_emitter.hpp"
#include "model/type_name.hpp"
#include "neural/network.hpp"
#include "neural/operations.hpp"
#include "neural/weights.hpp"

namespace formic::formats {
namespace {

using neural::Op;
using neural::Part;
using neural::Step;

std::vector<std::string_view> layer_names() {
    std::vector<std::string_view> names = neural::operation_names();
    std::erase_if(names,
                  [](auto name) { return neural::operation(*neural::find_operation(name)).sources != 1; });
    return names;
}

/// The one number of a layer that is given by its name alone.
std::optional<float> usual_setting(Op op) {
    switch (op) {
    case Op::LeakyRelu: return 0.01F;
    case Op::Elu: return 1.0F;
    case Op::LayerNorm: return 1e-5F;
    default: return std::nullopt;
    }
}

/// Each function is false once it has reported an error.
class LayerReader {
public:
    LayerReader(std::uint32_t inputs, std::uint64_t seed, Diagnostics& diagnostics)
        : random_(random_stream(seed, {})), diagnostics_(diagnostics) {
        assembler_.add({Op::Input, inputs});
    }

    bool read(const Node& layer) {
        const Node* const width = layer.find("dense");
        if (width != nullptr) return read_dense(layer, *width);
        if (layer.kind == Node::Kind::Scalar) return read_other(layer.text, nullptr);
        if (layer.entries.size() == 1) return read_other(layer.entries[0].key, &layer.entries[0].value);
        report_expected(layer, "one layer, such as 'tanh' or 'dense: 8'", diagnostics_);
        return false;
    }

    neural::Network finish() { return assembler_.finish(); }

private:
    [[nodiscard]] std::uint32_t width_so_far() const { return assembler_.steps().back().width; }

    [[nodiscard]] Step next_step(Op op, std::uint32_t width) const {
        return {op, width, {static_cast<std::uint32_t>(assembler_.steps().size() - 1)}};
    }

    bool passes(const std::optional<std::string>& problem, const Location& where) {
        if (problem) diagnostics_.error(where, *problem);
        return !problem;
    }

    /// Fills every `stride`th number from `to` on.
    bool read_numbers(const Node& list, std::size_t count, std::string_view what, float* to,
                      std::size_t stride = 1) {
        const std::span<const Node> items = one_or_many(list);
        if (items.size() != count) {
            report_expected(list, fmt::format("{} {} for {}", count, count == 1 ? "number" : "numbers", what),
                            diagnostics_);
            return false;
        }
        for (std::size_t i = 0; i < count; ++i) {
            const std::optional<Value> value = read_value(items[i], Type::Float, diagnostics_);
            if (!value) return false;
            to[i * stride] = *value->as<float>();
        }
        return true;
    }

    bool read_matrix(const Node& rows, Step& step) {
        if (rows.items.size() != step.width) {
            report_expected(rows, fmt::format("a list of weights for each of the {} outputs", step.width),
                            diagnostics_);
            return false;
        }
        for (std::size_t i = 0; i < step.width; ++i) {
            if (!read_numbers(rows.items[i], width_so_far(), "the layer's inputs", &step.numbers[i],
                              step.width))
                return false;
        }
        return true;
    }

    bool read_dense(const Node& layer, const Node& width) {
        constexpr std::array<std::string_view, 3> keys{"dense", "weights", "biases"};
        const auto outputs = read_whole_number(width, 1, neural::most_width, diagnostics_);
        if (!check_keys(layer, keys, "a dense layer", diagnostics_) || !outputs) return false;
        Step step = next_step(Op::Dense, static_cast<std::uint32_t>(*outputs));
        if (!passes(assembler_.check_shape(step), width.text.where)) return false;
        const std::size_t size = std::size_t{step.width} * width_so_far();
        step.numbers.resize(size + step.width);
        // Scaled so that a layer's sums are about as large as its inputs.
        const float bound = 1 / std::sqrt(static_cast<float>(width_so_far()));
        for (std::size_t i = 0; i < size; ++i)
            step.numbers[i] = (2 * random_draw(random_.key, random_.counter++) - 1) * bound;
        const Node* const weights = layer.find("weights");
        const Node* const biases = layer.find("biases");
        if (weights != nullptr && !read_matrix(*weights, step)) return false;
        if (biases != nullptr &&
            !read_numbers(*biases, step.width, "the layer's outputs", &step.numbers[size]))
            return false;
        assembler_.add(std::move(step));
        return true;
    }

    bool read_other(const Text& name, const Node* value) {
        const std::vector<std::string_view> names = layer_names();
        if (std::ranges::find(names, name.value) == names.end()) {
            const std::string hint = did_you_mean(name.value, names);
            return passes(
                fmt::format("unknown layer '{}'{}", name.value,
                            hint.empty() ? fmt::format("; the layers are {}", fmt::join(names, ", ")) : hint),
                name.where);
        }
        const Op op = *neural::find_operation(name.value);
        if (op == Op::Dense) return passes("a dense layer needs a width, as in 'dense: 8'", name.where);
        const bool gives_one = neural::operation(op).width == neural::Operation::Width::One;
        Step step = next_step(op, gives_one ? 1 : width_so_far());
        if (op == Op::Pick && value != nullptr)
            step.width = static_cast<std::uint32_t>(one_or_many(*value).size());
        if (!passes(assembler_.check_shape(step), name.where) || !read_settings(name, value, step) ||
            !passes(assembler_.check_numbers(step), name.where)) {
            return false;
        }
        assembler_.add(std::move(step));
        return true;
    }

    bool read_settings(const Text& name, const Node* value, Step& step) {
        const std::span<const Part> parts = neural::operation(step.op).parts();
        const bool is_bare = value == nullptr || (value->kind == Node::Kind::Null && !value->rejected);
        if (parts.empty())
            return is_bare || passes(fmt::format("'{}' takes no value", name.value), value->text.where);
        if (const auto usual = usual_setting(step.op); usual && is_bare) {
            step.numbers = {*usual};
            return true;
        }
        std::vector<std::string_view> keys(parts.size());
        std::ranges::transform(parts, keys.begin(), &Part::name);
        const std::string what = fmt::format("'{}'", fmt::join(keys, "' and '"));
        const auto lacks_parts = [&] {
            return passes(fmt::format("'{}' needs {}", name.value, what), name.where);
        };
        if (is_bare) return lacks_parts();
        const std::size_t each = parts[0].count(step, assembler_.steps());
        step.numbers.resize(each * parts.size());
        if (value->kind != Node::Kind::Map) {
            const bool is_one_list = parts.size() == 1 || parts[0].size == Part::Size::One;
            return is_one_list ? read_numbers(*value, step.numbers.size(), what, step.numbers.data())
                               : lacks_parts();
        }
        if (!check_keys(*value, keys, fmt::format("'{}'", name.value), diagnostics_)) return false;
        for (std::size_t i = 0; i < keys.size(); ++i) {
            const Node* const list = value->find(keys[i]);
            if (list == nullptr) return lacks_parts();
            if (!read_numbers(*list, each, fmt::format("'{}'", keys[i]), &step.numbers[i * each]))
                return false;
        }
        return true;
    }

    neural::Assembler assembler_;
    RandomStream random_;
    Diagnostics& diagnostics_;
};

/// `seed` may be null. Stops at the first layer that is wrong, since the shapes of the rest depend on it.
std::optional<neural::Network> read_layers(const Node& inputs, const Node& layers, const Node* seed,
                                           Diagnostics& diagnostics) {
    const auto width = read_whole_number(inputs, 1, neural::most_width, diagnostics);
    const auto start =
        seed == nullptr ? std::optional<std::uint64_t>(0)
                        : read_whole_number(*seed, 0, std::numeric_limits<std::uint64_t>::max(), diagnostics);
    if (layers.items.empty())
        report_expected(layers, "a list of layers, such as [dense: 8, tanh]", diagnostics);
    if (!width || !start || layers.items.empty()) return std::nullopt;
    LayerReader reader(static_cast<std::uint32_t>(*width), *start, diagnostics);
    for (const Node& layer : layers.items) {
        if (!reader.read(layer)) return std::nullopt;
    }
    return reader.finish();
}

bool read_network_results(const Node& outputs, model::Network& declared, Diagnostics& diagnostics) {
    constexpr std::string_view wanted = "names with types, such as {move: vec2, jump: float}";
    const std::size_t errors = diagnostics.count();
    for (const Entry* entry : read_ordered_entries(outputs, wanted, diagnostics)) {
        const auto name = model::parse_type_name(entry->value.text);
        const Type type = name ? name->type : Type::Symbol;
        if (type == Type::Float || type == Type::Vec2 || type == Type::Vec3 || type == Type::Int) {
            declared.results.push_back({entry->key, type});
        } else {
            report_expected(entry->value, "float, vec2, vec3 or int", diagnostics);
        }
    }
    if (declared.results.empty() && diagnostics.count() == errors)
        report_expected(outputs, wanted, diagnostics);
    return !declared.results.empty() && diagnostics.count() == errors;
}

/// Whether the map has just one of the ways to give a network, with the keys that go with it.
bool has_one_network_source(const Entry& entry, Diagnostics& diagnostics) {
    const auto has = [&](std::string_view key) { return entry.value.find(key) != nullptr; };
    std::string problem;
    if (int{has("file")} + int{has("layers")} + int{has("weights")} != 1) {
        problem = "needs exactly one of 'file', 'layers' and 'weights'";
    } else if (has("layers") && !has("inputs")) {
        problem = "needs 'inputs', to say how many it has";
    } else if (!has("layers") && (has("inputs") || has("seed"))) {
        problem = "has no 'layers', so it cannot have 'inputs' or 'seed'";
    }
    if (!problem.empty())
        diagnostics.error(entry.key.where, fmt::format("network '{}' {}", entry.key.value, problem));
    return problem.empty();
}

std::optional<neural::Network> read_inline_network(const Node& map, Diagnostics& diagnostics) {
    if (const Node* const layers = map.find("layers"))
        return read_layers(*map.find("inputs"), *layers, map.find("seed"), diagnostics);
    const auto text = read_text(*map.find("weights"), "the text of a weights file", diagnostics);
    return text ? neural::read_weights(*text, diagnostics) : std::nullopt;
}

}  // namespace

std::optional<model::Network> read_network_declaration(const Entry& entry, Diagnostics& diagnostics) {
    constexpr std::array<std::string_view, 6> keys{"file", "inputs", "layers", "seed", "weights", "outputs"};
    const Node& value = entry.value;
    model::Network declared{entry.key};
    if (value.kind != Node::Kind::Map) {
        declared.file = read_text(value, "the name of a weights file, or 'inputs' and 'layers'", diagnostics);
        return declared.file ? std::optional(declared) : std::nullopt;
    }
    if (!check_keys(value, keys, "a network", diagnostics) || !has_one_network_source(entry, diagnostics))
        return std::nullopt;
    if (const Node* const file = value.find("file")) {
        declared.file = read_text(*file, "the name of a weights file", diagnostics);
    } else if (auto network = read_inline_network(value, diagnostics)) {
        declared.network = std::make_shared<const neural::Network>(std::move(*network));
    }
    const Node* const outputs = value.find("outputs");
    if (outputs != nullptr && !read_network_results(*outputs, declared, diagnostics)) return std::nullopt;
    return declared.file || declared.network ? std::optional(declared) : std::nullopt;
}

void write_network_declaration(const model::Network& declared, YamlEmitter& out) {
    out.text(declared.name.value);
    if (declared.file && declared.results.empty()) return out.text(declared.file->value);
    out.begin_map();
    if (!declared.results.empty()) {
        out.key("outputs").begin_map(YamlEmitter::Layout::OneLine);
        for (const model::Network::Result& result : declared.results)
            out.key(result.name.value).text(name_of(result.type));
        out.end_map();
    }
    out.text(declared.file ? "file" : "weights");
    out.text(declared.file ? declared.file->value : neural::write_weights(*declared.network));
    out.end_map();
}

}  // namespace formic::formats
