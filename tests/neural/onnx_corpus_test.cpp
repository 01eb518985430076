// Policies from Godot RL and Unity ML-Agents with ONNX Runtime's results, which are kept outside the project.
#include <cstdlib>
#include <filesystem>

#include <nlohmann/json.hpp>

#include "neural/networks.hpp"
#include "tools/onnx/import.hpp"

namespace formic::testing {
namespace {

void check_recorded_outputs(const std::filesystem::path& model) {
    const auto record =
        nlohmann::ordered_json::parse(file_bytes(std::filesystem::path(model).replace_extension(".io.json")));
    const std::string input = record["input_shapes"].begin().key();
    ASSERT_FALSE(record["output_shapes"].empty());
    for (const auto& output : record["output_shapes"].items()) {
        SCOPED_TRACE(model.string() + ": " + output.key());
        Floats rows;
        Floats expected;
        for (const auto& row : record["rows"]) {
            for (const auto& value : row["inputs"][input]) rows.push_back(value);
            for (const auto& value : row["outputs"][output.key()]) expected.push_back(value);
        }
        const auto network = onnx::import_network(model, output.key());
        ASSERT_TRUE(network) << network.error().message();
        const Floats results = neural::evaluate(*network, rows);
        EXPECT_THAT(results, near(expected, 1e-4F));
        EXPECT_EQ(neural::evaluate(*from_weights(neural::write_weights(*network)), rows), results);
    }
}

TEST(OnnxCorpus, EveryRecordedOutputMatches) {
    const char* const corpus = std::getenv("FORMIC_CORPUS");
    const std::string folder =
        std::string(corpus != nullptr ? corpus : FORMIC_SOURCE_DIR "/../shared/corpus") + "/onnx";
    if (!std::filesystem::exists(folder))
        GTEST_SKIP() << folder << " is absent; FORMIC_CORPUS names the folder";
    std::size_t models = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.path().extension() != ".onnx") continue;
        check_recorded_outputs(entry.path());
        ++models;
    }
    EXPECT_GT(models, 0U);
}

}  // namespace
}  // namespace formic::testing
