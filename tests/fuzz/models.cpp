// Fuzzy systems, networks and their rows.
#include <array>
#include <limits>

#include "base/calculate_rows.hpp"
#include "cli/eval_rows.hpp"
#include "formats/files.hpp"
#include "formats/fuzzy/fuzzy.hpp"
#include "fuzz/input.hpp"
#include "fuzz/targets.hpp"
#include "fuzzy/engine.hpp"
#include "neural/weights.hpp"
#include "tools/onnx/import.hpp"

namespace formic::fuzz {
namespace {

void evaluate(const Calculation& calculation) {
    using Limits = std::numeric_limits<float>;
    constexpr std::array samples{0.0F, 0.5F, -3.0F, 40.0F, Limits::infinity(), Limits::quiet_NaN()};
    if (calculation.inputs() == 0) return;
    std::vector<float> rows;
    for (const float sample : samples) rows.insert(rows.end(), calculation.inputs(), sample);
    insist(calculate_rows(calculation, rows).size() == samples.size() * calculation.outputs(),
           "each row has its results");
}

void evaluate_and_rewrite(const neural::Network& network) {
    evaluate(*neural::compile(std::make_shared<const neural::Network>(network)));
    const std::string text = neural::write_weights(network);
    Diagnostics diagnostics;
    const auto again = neural::read_weights(*formats::decode_file("again.weights", text), diagnostics);
    insist(again && neural::write_weights(*again) == text, "written weights read as the same network");
}

}  // namespace

void fuzzy_system(std::string_view input) {
    const char* const name = pick(input, 2) == 0 ? "main.fll" : "main.fcl";
    const auto file = formats::decode_file(name, input);
    if (!accepted(file)) return;
    Diagnostics diagnostics;
    const auto system = formats::read_fuzzy_file(*file, diagnostics);
    const auto calculation = system && !diagnostics.failed() ? fuzzy::compile(*system, diagnostics) : nullptr;
    insist(calculation || diagnostics.failed(), "a refusal has a message");
    if (calculation) evaluate(*calculation);
}

void numbers(std::string_view input) {
    enum Format : std::uint8_t { Weights, Onnx, Rows, Count };
    const std::size_t format = pick(input, Count);
    if (format == Onnx) {
        const std::string path = scratch_file("main.onnx", input);
        if (const auto network = onnx::import_network(path, std::nullopt); accepted(network))
            evaluate_and_rewrite(*network);
        onnx::policy_tensors(path);
        return;
    }
    const auto file = formats::decode_file("main", input);
    if (!accepted(file)) return;
    if (format == Rows) {
        const std::vector<std::string> names{"hp", "dist"};
        if (const auto rows = cli::read_eval_rows(*file, names.size(), names); accepted(rows))
            insist(rows->size() % names.size() == 0, "rows are whole");
        return;
    }
    Diagnostics diagnostics;
    if (const auto network = neural::read_weights(*file, diagnostics)) evaluate_and_rewrite(*network);
}

}  // namespace formic::fuzz
