#include "formats/neural/declaration.hpp"

#include <cmath>

#include "formats/yaml_emitter.hpp"
#include "neural/networks.hpp"

namespace formic::testing {
namespace {

Result<model::Network> declared(const std::string& yaml) {
    Diagnostics diagnostics;
    const auto document =
        formats::parse_document(std::make_shared<const SourceFile>("n.yaml", yaml), diagnostics);
    const auto result = formats::read_network_declaration(document.value().entries.at(0), diagnostics);
    EXPECT_NE(result.has_value(), diagnostics.failed()) << yaml;
    if (!result) return diagnostics.to_error();
    return *result;
}

Floats through(const std::string& layers, const Floats& row) {
    return neural::evaluate(*declared("f: {inputs: 2, layers: [" + layers + "]}")->network, row);
}

TEST(NetworkDeclaration, LayersRunInOrder) {
    EXPECT_EQ(through("{dense: 3, weights: [[1, 2], [3, 4], [-5, 0]], biases: [1, 0, 0]}, relu", {1, 10}),
              (Floats{22, 43, 0}));
    EXPECT_EQ(through("clip: [-1, 2], leaky_relu: 0.5", {-4, 4}), (Floats{-0.5, 2}));
    EXPECT_EQ(through("clip: {max: 2, min: -1}, leaky_relu, pick: 0", {-4, 4}), (Floats{-0.01F}));
    EXPECT_EQ(through("normalize: {means: [1, 2], deviations: [2, 4]}, pick: [1, 0]", {3, 10}),
              (Floats{2, 1}));
    EXPECT_THAT(through("layer_norm, rescale: {scales: [2, 3], shifts: [0, 1]}", {0, 10}), near({-2, 4}));
    EXPECT_EQ(through("softmax, argmax", {0, 1}), (Floats{1}));
}

TEST(NetworkDeclaration, WeightsThatAreLeftOutAreSmallAndFollowTheSeed) {
    const auto weights = [](const std::string& seed) {
        return declared("f: {inputs: 4, layers: [dense: 8]" + seed + "}")->network->weights();
    };
    EXPECT_EQ(weights(""), weights(", seed: 0"));
    EXPECT_NE(weights(""), weights(", seed: 1"));
    for (const float weight : weights("")) EXPECT_LE(std::abs(weight), 0.5F);
}

TEST(NetworkDeclaration, EachFormIsWrittenAndReadBack) {
    for (const char* const yaml :
         {"f: 'a: b.weights'", "f: {file: x.weights, outputs: {move: vec2, jump: float}}",
          "f: {inputs: 3, layers: [dense: 4, tanh, argmax], outputs: {choice: int}}"}) {
        const model::Network first = *declared(yaml);
        formats::YamlEmitter out;
        out.begin_map();
        formats::write_network_declaration(first, out);
        out.end_map();
        const model::Network second = *declared(out.finish());
        EXPECT_EQ(second.file.value_or(Text()).value, first.file.value_or(Text()).value);
        EXPECT_TRUE(first.file || *second.network == *first.network);
        ASSERT_EQ(second.results.size(), first.results.size());
        for (std::size_t i = 0; i < first.results.size(); ++i) {
            EXPECT_EQ(second.results[i].name.value, first.results[i].name.value);
            EXPECT_EQ(second.results[i].type, first.results[i].type);
        }
    }
}

TEST(NetworkDeclaration, MistakesAreNamedAtTheirPlace) {
    const auto layers = [](const std::string& text) { return "f:\n inputs: 2\n layers: [" + text + "]"; };
    const std::vector<std::pair<std::string, std::string>> cases{
        {"f:", "expected the name of a weights file"},
        {"f: {file: a, layers: [tanh]}", "1:1: error: network 'f' needs exactly one of"},
        {"f: {layers: [tanh]}", "needs 'inputs'"},
        {"f: {file: a, seed: 1}", "cannot have 'inputs' or 'seed'"},
        {"f: {flie: a}", "did you mean 'file'?"},
        {"f: {file: a, outputs: {b: bool}}", "1:27: error: expected float, vec2, vec3 or int"},
        {"f: {file: a, outputs: 2}", "expected names with types"},
        {"f:\n weights: |\n  formic-weights 1\n  step 0 input x\n", "4:16: error: expected how many values"},
        {"f: {weights: ''}", "1:14: error: expected a weights file"},
        {layers(""), "expected a list of layers"},
        {layers("tahn"), "3:11: error: unknown layer 'tahn'; did you mean 'tanh'?"},
        {layers("add"), "unknown layer 'add'"},
        {layers("dense"), "needs a width"},
        {layers("dense: 0"), "expected a whole number from 1 to 16384"},
        {layers("dense: 16384, dense: 16384"), "3:32: error: a network may have at most 1500000 numbers"},
        {layers("{dense: 1, bias: 1}"), "unknown key 'bias'"},
        {layers("{dense: 2, weights: [[1, 2]]}"), "a list of weights for each of the 2 outputs"},
        {layers("{dense: 1, weights: [[1, 2, 3]]}"), "3:32: error: expected 2 numbers"},
        {layers("{tanh: , relu: }"), "expected one layer"},
        {layers("tanh: 3"), "'tanh' takes no value"},
        {layers("clip"), "'clip' needs 'min' and 'max'"},
        {layers("normalize: {means: [0, 0]}"), "'normalize' needs 'means' and 'deviations'"},
        {layers("clip: [1, -1]"), "the 'min' of a clip, 1, is above its 'max', -1"},
        {layers("normalize: {means: [0, 0], deviations: [1, 0]}"), "a deviation cannot be 0"},
        {layers("layer_norm: -1"), "'epsilon' cannot be negative"},
        {layers("pick: [2]"), "a position must be a whole number from 0 to 1"},
    };
    for (const auto& [yaml, message] : cases) {
        const auto result = declared(yaml);
        ASSERT_FALSE(result) << yaml;
        EXPECT_THAT(result.error().message(), ::testing::HasSubstr(message));
    }
}

}  // namespace
}  // namespace formic::testing
