#include <cmath>
#include <random>

#include "neural/networks.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

std::string version_1() {
    return file_bytes(FORMIC_SOURCE_DIR "/tests/neural/version_1.weights");
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

TEST(Weights, Version1IsStillRead) {
    const neural::Network network = *from_weights(version_1());
    EXPECT_EQ(
        neural::evaluate(network, Floats{3, 10, -1, 2}),
        (Floats{5.25, -0.25, -0.75, -1.5, 5.25F * 0.1F, 0, -0.09375, 3, -1, -1.5, -0.09375F * 0.1F, 1}));
}

TEST(Weights, WritingAndReadingKeepsEveryBit) {
    neural::Step constant{neural::Op::Constant, 4096, {}, {0.0F, -0.0F, INFINITY, -INFINITY, NAN, 0x1p-149F}};
    std::mt19937 random(1);
    while (constant.numbers.size() < constant.width) {
        const auto number = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
        if (!std::isnan(number)) constant.numbers.push_back(number);
    }
    const std::string text = neural::write_weights({{{neural::Op::Input, 1}, constant}});
    EXPECT_EQ(bits_of(from_weights(text)->steps[1].numbers), bits_of(constant.numbers));

    const neural::Network sample = *from_weights(version_1());
    EXPECT_EQ(*from_weights(neural::write_weights(sample)), sample);
}

TEST(Weights, SpacingAndLineEndsDoNotMatter) {
    const neural::Network sample = *from_weights(version_1());
    for (const auto& [from, to] : {std::pair{"\n", "\r\n"},
                                   {"\n", "\r"},
                                   {"\n", " # вес\n\n"},
                                   {" ", " \t"},
                                   {"end\n", "end"},
                                   {"biases 0.25", "biases +.25"}}) {
        EXPECT_EQ(*from_weights(replaced(version_1(), from, to)), sample) << to;
    }
}

TEST(Weights, ATextThatIsCutShortIsRefused) {
    const std::string text = version_1();
    for (std::size_t length = 0; length + 1 < text.size(); ++length)
        EXPECT_FALSE(from_weights(text.substr(0, length))) << length;
    EXPECT_THAT(from_weights(replaced(text, "end\n", "")).error().message(), HasSubstr("cut short"));
}

TEST(Weights, MistakesAreNamedAtTheirLine) {
    const std::vector<std::array<std::string, 3>> cases{
        {"formic-weights 1", "formic-weights 2", ":1:16: error: these weights are in version 2"},
        {"formic-weights 1", "behavior: ant", ":1:1: error: expected a weights file"},
        {"0 input 2", "0 tanh 2", ":3:1: error: the first step, and no other, must be 'input'"},
        {"0 input 2", "0 input 4000000000", ":3:1: error: a step must have from 1 to 16384 values"},
        {"normalize 2", "normalize 3", ":4:1: error: this 'normalize' has 3 values, but step 0 has 2"},
        {"step 2", "step 3", ":7:6: error: expected 2, the number of this step"},
        {"dense 3", "dence 3", ":7:8: error: unknown kind of step 'dence'; did you mean 'dense'?"},
        {"3 from 1", "3 from 2", ":7:1: error: step 2 does not come before this one"},
        {"3 from 1", "3", ":7:1: error: 'dense' is made from 1 step, not 0"},
        {"-3 0.5", "-3", ":9:13: error: expected number 2 of 2, found the end of the line"},
        {"-3 0.5", "-3 0,5", ":9:14: error: expected number 2 of 2, found '0,5'"},
        {"-3 0.5", "-3 1e60", ":9:14: error: '1e60' does not fit in a float"},
        {"-3 0.5", "-3 0.5 7", ":9:18: error: expected the end of the line after number 2"},
        {"  weights 0 1\n", "", ":10:3: error: expected line 3 of 3 with 'weights', found 'biases'"},
        {"positions 2", "positions 3", ":14:1: error: a position must be a whole number from 0 to 2, not 3"},
        {"positions 2", "positions nan", ":14:1: error: a position must be"},
        {"deviations 2 4", "deviations 2 -0", ":4:1: error: a deviation cannot be 0"},
        {"deviations 2 4", "deviations nan 4", ":4:1: error: a number of 'normalize' cannot be NaN"},
        {"max inf", "max -2", ":19:1: error: the 'min' of a clip, -1.5, is above its 'max', -2"},
        {"argmax 1", "argmax 3", ":22:1: error: 'argmax' has 1 value, not 3"},
        {"concat 6", "concat 5", ":23:1: error: this 'concat' has 5 values, but its sources have 6"},
        {"end\n", "end\nstep", ":25:1: error: expected nothing after 'end'"},
    };
    for (const auto& [from, to, message] : cases) {
        const auto result = from_weights(replaced(version_1(), from, to));
        ASSERT_FALSE(result) << to;
        EXPECT_THAT(result.error().message(), HasSubstr("n.weights" + message));
    }
    EXPECT_THAT(
        from_weights("formic-weights 1\nstep 0 input 16384\nstep 1 dense 16384 from 0\n").error().message(),
        HasSubstr("at most 1500000 numbers"));
}

TEST(Weights, TheTrainedOnesFormOneList) {
    neural::Network network = *from_weights(version_1());
    Floats weights = network.weights();
    ASSERT_EQ(weights.size(), 9U);
    weights.back() = 10;
    network.set_weights(weights);
    EXPECT_EQ(network, *from_weights(replaced(version_1(), "0 -8", "0 10")));
}

}  // namespace
}  // namespace formic::testing
