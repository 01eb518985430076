#include "models.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/calculate_rows.hpp"
#include "base/maths.hpp"
#include "base/output_file.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "eval_rows.hpp"
#include "formats/files.hpp"
#include "formats/fuzzy/fuzzy.hpp"
#include "fuzzy/engine.hpp"
#include "loader/attachments.hpp"
#include "neural/weights.hpp"
#include "tools/graph/graph.hpp"
#include "tools/onnx/import.hpp"

namespace formic::cli {
namespace {

using loader::attachment_kind;
using loader::AttachmentKind;

struct EvalModel {
    std::shared_ptr<const Calculation> calculation;
    std::size_t memories = 0;  ///< The last outputs of a row, which are the last inputs of the next.
    std::vector<std::string> input_names{};
    std::vector<std::string> output_names{};
};

template <class T>
Result<T> read_with(std::optional<T> (*read)(const std::shared_ptr<const SourceFile>&, Diagnostics&),
                    const std::string& path) {
    const auto file = formats::read_file(path);
    if (!file) return file.error();
    Diagnostics diagnostics;
    std::optional<T> value = read(*file, diagnostics);
    if (!value || diagnostics.failed()) return diagnostics.to_error();
    return std::move(*value);
}

Result<EvalModel> model_of(const fuzzy::System& system) {
    Diagnostics diagnostics;
    EvalModel model{fuzzy::compile(system, diagnostics)};
    if (!model.calculation) return diagnostics.to_error();
    model.memories = model.calculation->inputs() - system.inputs.size();
    for (const auto& input : system.inputs) model.input_names.push_back(input.name.value);
    for (const auto& output : system.outputs) model.output_names.push_back(output.name.value);
    return model;
}

Result<EvalModel> read_model(const EvalCommand& command) {
    const AttachmentKind kind = attachment_kind(command.model);
    if (kind == AttachmentKind::None)
        return error_in(command.model,
                        "eval takes a fuzzy system or a network: .fll, .fcl, .weights or .onnx");
    if (command.tensor && kind != AttachmentKind::Onnx)
        return error_in(command.model, "--output names a tensor, which only an ONNX file has");
    if (kind == AttachmentKind::Fuzzy) {
        const auto system = read_with(formats::read_fuzzy_file, command.model);
        return system ? model_of(*system) : system.error();
    }
    auto network = kind == AttachmentKind::Onnx ? onnx::import_network(command.model, command.tensor)
                                                : read_with(neural::read_weights, command.model);
    if (!network) return network.error();
    return EvalModel{neural::compile(std::make_shared<const neural::Network>(std::move(*network)))};
}

std::vector<float> evaluate(const EvalModel& model, std::span<const float> rows) {
    if (model.memories == 0) return calculate_rows(*model.calculation, rows);
    const std::size_t inputs = model.calculation->inputs() - model.memories;
    const auto memories = static_cast<std::ptrdiff_t>(model.memories);
    std::vector<float> all;
    for (std::vector<float> row(model.calculation->inputs(), maths::stored_nan); !rows.empty();
         rows = rows.subspan(inputs)) {
        std::copy_n(rows.begin(), inputs, row.begin());
        const std::vector<float> results = calculate_rows(*model.calculation, row);
        all.insert(all.end(), results.begin(), results.end() - memories);
        std::copy(results.end() - memories, results.end(), row.end() - memories);
    }
    return all;
}

void print_rows(std::span<const float> values, std::size_t width, bool json) {
    std::string text = json ? "[" : "";
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (json) text += i % width != 0 ? ", " : i > 0 ? ", [" : "[";
        text += json && !std::isfinite(values[i]) ? "null" : fmt::format("{}", maths::canonical(values[i]));
        const bool ends_row = (i + 1) % width == 0;
        text += json ? (ends_row ? "]" : "") : (ends_row ? "\n" : " ");
    }
    write_output(json ? text + "]\n" : text);
}

Status draw(const fuzzy::System& system) {
    if (const auto checked = model_of(system); !checked) return checked.error();
    write_output(graph::fuzzy_svg(system));
    return {};
}

Status draw_fuzzy_system(const model::Behavior& behavior, const std::optional<std::string>& name) {
    std::vector<std::string> names;
    for (const model::Fuzzy& declared : behavior.fuzzy) {
        if (name ? declared.name.value == *name : behavior.fuzzy.size() == 1) return draw(*declared.system);
        names.push_back(declared.name.value);
    }
    return error_at(behavior.name.where,
                    names.empty()
                        ? fmt::format("'{}' has no fuzzy system", behavior.name.value)
                        : fmt::format("choose a fuzzy system with --fuzzy: {}", fmt::join(names, ", ")));
}

Status draw_curves(const model::Behavior& behavior, const std::optional<std::string>& name) {
    std::vector<model::Function> chosen;
    std::vector<std::string> names;
    for (const model::Function& function : behavior.functions) {
        if (!function.curve) continue;
        names.push_back(function.name.value);
        if (!name || function.name.value == *name) chosen.push_back(function);
    }
    if (names.empty())
        return error_at(behavior.name.where, fmt::format("'{}' has no {}", behavior.name.value,
                                                         name ? "curve" : "fuzzy system or curve"));
    if (chosen.empty())
        return error_at(behavior.name.where,
                        fmt::format("there is no curve '{}'; choose one with --curve: {}", name.value_or(""),
                                    fmt::join(names, ", ")));
    const Result<std::string> svg = graph::curves_svg(behavior.name.value, chosen);
    if (!svg) return svg.error();
    write_output(*svg);
    return {};
}

}  // namespace

Status execute(const EvalCommand& command) {
    const auto model = read_model(command);
    if (!model) return model.error();
    const auto file = formats::read_file(command.rows == "-" ? "/dev/stdin" : command.rows);
    if (!file) return file.error();
    const auto rows =
        read_eval_rows(*file, model->calculation->inputs() - model->memories, model->input_names);
    if (!rows) return rows.error();
    if (!command.json && !model->output_names.empty())
        write_output(fmt::format("{}\n", fmt::join(model->output_names, " ")));
    print_rows(evaluate(*model, *rows), model->calculation->outputs() - model->memories, command.json);
    return {};
}

Status draw_fuzzy_file(const std::string& path) {
    const auto system = read_with(formats::read_fuzzy_file, path);
    return system ? draw(*system) : system.error();
}

Status draw_plots(const model::Behavior& behavior, const std::optional<std::string>& fuzzy,
                  const std::optional<std::string>& curve) {
    if (curve || (!fuzzy && behavior.fuzzy.empty())) return draw_curves(behavior, curve);
    return draw_fuzzy_system(behavior, fuzzy);
}

}  // namespace formic::cli
