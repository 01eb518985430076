// Makes ONNX files from ONNX's own text syntax.
#pragma once

#include <unistd.h>

#include <filesystem>

#include <onnx/defs/parser.h>

#include "neural/networks.hpp"
#include "tools/onnx/import.hpp"

namespace formic::testing {

class OnnxFiles : public ::testing::Test {
protected:
    void SetUp() override { std::filesystem::create_directories(folder_); }
    void TearDown() override { std::filesystem::remove_all(folder_); }

    static ::onnx::ModelProto parse(const std::string& graph, int opset = 17) {
        ::onnx::ModelProto model;
        const std::string text =
            "<ir_version: 8, opset_import: [\"\": " + std::to_string(opset) + "]> g " + graph;
        const auto status = ::onnx::OnnxParser::Parse(model, text.c_str());
        EXPECT_TRUE(status.IsOK()) << status.ErrorMessage();
        return model;
    }

    /// From `x`, a batch of rows of four, to `y`.
    static ::onnx::ModelProto around(const std::string& constants, const std::string& nodes, int opset = 17) {
        return parse("(float[N, 4] x) => (float y) " + (constants.empty() ? "" : "<" + constants + ">") +
                         "{" + nodes + "}",
                     opset);
    }

    /// Gives the path.
    std::string save(const std::string& bytes, const std::string& name = "模型.onnx") {
        std::ofstream(folder_ / name, std::ios::binary) << bytes;
        return folder_ / name;
    }

    Result<neural::Network> convert(const ::onnx::ModelProto& model,
                                    const std::optional<std::string>& output = {}) {
        return onnx::import_network(save(model.SerializeAsString()), output);
    }

private:
    std::filesystem::path folder_ =
        std::filesystem::temp_directory_path() / ("formic_onnx_" + std::to_string(getpid()));
};

}  // namespace formic::testing
