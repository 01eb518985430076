#include <random>

#include "neural/onnx_files.hpp"

namespace formic::testing {
namespace {

using OnnxRefusals = OnnxFiles;
using ::testing::HasSubstr;

const char* const sampling_policy = R"((float[N, 2] x) => (float version, float action, float best)
    <float version = {3}, float[2, 2] w = {1, 2, 3, 4}, int64[2] shape = {1, -1}> {
        flat = Reshape(x, shape)
        mean = Gemm<transB = 1>(flat, w)
        noise = RandomNormalLike(mean)
        action = Add(mean, noise)
        best = ArgMax<axis = 1>(mean)
    })";

TEST_F(OnnxRefusals, ARandomOperatorIsNamedWithWhatToChooseInstead) {
    auto model = parse(sampling_policy);
    model.mutable_graph()->mutable_node(2)->set_name("sampler");
    EXPECT_THAT(
        convert(model, "action").error().message(),
        ::testing::AllOf(HasSubstr("模型.onnx"), HasSubstr("'RandomNormalLike' in node 'sampler' is random"),
                         HasSubstr("instead: 'best'"), HasSubstr("its mean: 'mean'")));
    EXPECT_THAT(convert(model, "bets").error().message(), HasSubstr("did you mean 'best'?"));
}

TEST_F(OnnxRefusals, AConstantOutputWorksAndCanBeTold) {
    const std::string path = save(parse(sampling_policy).SerializeAsString());
    const neural::Network network = *onnx::import_network(path, {});
    EXPECT_EQ(neural::evaluate(network, Floats{1, 2}), (Floats{3}));
    EXPECT_FALSE(network.uses_input());
    EXPECT_TRUE(onnx::import_network(path, "best")->uses_input());
    EXPECT_EQ(onnx::policy_tensors(path), (std::vector<std::string>{"best", "mean"}));
}

TEST_F(OnnxRefusals, BadNodesAreNamed) {
    const std::vector<std::array<std::string, 3>> cases{
        {"", "y = LSTM(x)", "operator 'LSTM' in the node that gives 'y' is not supported"},
        {"", "y = Add(x)", "input 2 is missing"},
        {"", "y = Add(x, y)", "tensor 'y' is needed, but no earlier node can give it"},
        {"", "y = Tanh(x) y = Relu(x)", "tensor 'y' is made twice"},
        {"", "y = Softmax<axis = 2>(x)", "shape [1, 4] has no axis 2"},
        {"", "y = Reshape(x, x)", "a setting depends on the model's input"},
        {"", "y = Transpose<perm = [0, 0]>(x)", "each once"},
        {"float[3] k = {1, 2, 3}", "y = Add(x, k)", "shapes [1, 4] and [3] do not fit"},
        {"float[3, 1] k = {1, 2, 3}", "y = MatMul(x, k)", "shapes [1, 4] and [3, 1] cannot be multiplied"},
        {"float[4] k = {1, 2, 3}", "y = Add(x, k)", "tensor 'k': its data does not have the 4 numbers"},
        {"float[4000000000, 4000000000] k = {1}", "y = Add(x, k)", "is too large"},
        {"int64[3] k = {4000000000, 4000000000, 4}", "y = Expand(x, k)", "is too large"},
        {"int64[2] k = {3, -1}", "y = Reshape(x, k)", "shape [1, 4] cannot become [3, 1]"},
        {"int64 k = {4}", "y = Gather<axis = 1>(x, k)", "there is no position 4 among 4"},
        {"int64[1, 1] k = {4}", "y = GatherElements<axis = 1>(x, k)", "there is no position 4 among 4"},
        {"int64[2, 1] k = {0, 0}", "y = GatherElements<axis = 1>(x, k)", "reach beyond data of shape [1, 4]"},
        {"", "y = Cast<to = 8>(x)", "the type with the number 8 is not supported"},
        {"int64[2] k = {5, -1}", "y, z = Split<axis = 1>(x, k)", "cannot be split"},
        {"int64[1] k = {0}", "y = Slice(x, k, k)", "a tensor is empty"},
    };
    for (const auto& [constants, nodes, message] : cases) {
        const auto result = convert(around(constants, nodes));
        ASSERT_FALSE(result) << nodes;
        EXPECT_THAT(result.error().message(), HasSubstr(message));
    }
}

TEST_F(OnnxRefusals, SoAreEmptyForeignAndShortenedFiles) {
    const auto error = [&](const std::string& bytes) {
        const auto result = onnx::import_network(save(bytes), "mean");
        return result ? "" : result.error().message();
    };
    EXPECT_THAT(error(""), HasSubstr("the file is empty"));
    EXPECT_THAT(error("behavior: ant\n"), HasSubstr("this is not an ONNX model"));
    EXPECT_THAT(error("version https://git-lfs.github.com/spec/v1\n"), HasSubstr("Git LFS"));
    const std::string whole = parse(sampling_policy).SerializeAsString();
    for (std::size_t length = 1; length < whole.size(); ++length)
        EXPECT_THAT(error(whole.substr(0, length)), HasSubstr("cut short")) << length;
    EXPECT_THAT(onnx::import_network(save("") + ".absent", {}).error().message(),
                HasSubstr("cannot read the file"));
}

TEST_F(OnnxRefusals, ADamagedFileIsRefusedOrGivesASoundNetwork) {
    const std::string whole = parse(sampling_policy).SerializeAsString();
    std::mt19937 random(5);
    for (int round = 0; round < 500; ++round) {
        std::string bytes = whole;
        bytes[random() % bytes.size()] = static_cast<char>(random());
        const auto network = onnx::import_network(save(bytes), "best");
        EXPECT_TRUE(!network || from_weights(neural::write_weights(*network))) << round;
    }
}

}  // namespace
}  // namespace formic::testing
