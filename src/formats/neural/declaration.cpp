#include "formats/neural/declaration.hpp"

#include <array>

#include <fmt/core.h>

#include "formats/neural/layers.hpp"
#include "formats/reading.hpp"
#include "formats/yaml_emitter.hpp"
#include "model/type_name.hpp"
#include "neural/weights.hpp"

namespace formic::formats {
namespace {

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
        out.text("outputs");
        out.begin_map(YamlEmitter::Layout::OneLine);
        for (const model::Network::Result& result : declared.results) {
            out.text(result.name.value);
            out.text(name_of(result.type));
        }
        out.end_map();
    }
    out.text(declared.file ? "file" : "weights");
    out.text(declared.file ? declared.file->value : neural::write_weights(*declared.network));
    out.end_map();
}

}  // namespace formic::formats
