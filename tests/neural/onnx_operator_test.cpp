#include <cmath>

#include "neural/onnx_files.hpp"

namespace formic::testing {
namespace {

using OnnxOperators = OnnxFiles;

const Floats usual_row{1, -2, 3, 0.5};

struct OperatorCase {
    std::string constants;
    std::string nodes;
    Floats expected;
    int opset = 17;
};

std::vector<OperatorCase> layer_cases() {
    const std::string weights = "float[4, 2] w = {1, 0, 0, 1, 1, 1, 2, 0}, float[2] b = {10, 20}";
    const std::string square = "int64[3] s = {0, 2, -1}";
    return {
        {weights, "y = Gemm<alpha = 2.0, beta = 0.5>(x, w, b)", {15, 12}},
        {weights, "t = Transpose(w) y = Gemm<transB = 1>(x, t)", {5, 1}},
        {weights, "y = Gemm<transA = 1, transB = 1>(w, x)", {5, 1}},
        {weights, "p = MatMul(x, w) q = Add(b, p) y = Sub(q, p)", {10, 20}},
        {weights, "v = Squeeze(x) p = MatMul(v, w) y = Add(p, b)", {15, 21}},
        {square, "m = Reshape(x, s) y = MatMul(m, m)", {-5, -3, 4.5, -5.75}},
        {"", "y = Softmax(x)", {0.110554, 0.005504, 0.816888, 0.067054}},
        {"", "y = LogSoftmax(x)", {-2.202253, -5.202253, -0.202253, -2.702253}},
        {square, "m = Reshape(x, s) y = Softmax<axis = 1>(m)", {0.119203, 0.075858, 0.880797, 0.924142}},
        {square, "m = Reshape(x, s) y = Softmax(m)", {0.110554, 0.005504, 0.816888, 0.067054}, 11},
        {"", "y = ArgMin<axis = 1>(x)", {1}},
        {"", "s = Sign(x) y = ArgMax<axis = 1, select_last_index = 1>(s)", {3}},
        {square, "m = Reshape(x, s) y = ReduceMean<axes = [1]>(m)", {2, -0.75}},
        {"int64[1] a = {-1}", "n = ReduceL1(x, a) y = ReduceMax(n, a)", {6.5}, 18},
        {"",
         "a = ReduceMin(x) b = ReduceProd(x) c = ReduceL2(x) y = Concat<axis = 1>(a, b, c)",
         {-2, -3, 3.774917}},
        {"float[4] g = {1, 1, 2, 2}",
         "y = LayerNormalization<epsilon = 0.828125>(x, g, g)",
         {1.1875, -0.3125, 4.375, 1.875}},
        {"float[4] a = {1, 2, 1, 2}, float[4] v = {3, 3, 3, 0}",
         "y = BatchNormalization<epsilon = 1.0>(x, a, v, a, v)",
         {3, -1, 4, -3}},
        {"int64 n = {4}, float[2] v = {0, 5}", "i = ArgMax<axis = 1>(x) y = OneHot(i, n, v)", {0, 0, 5, 0}},
    };
}

std::vector<OperatorCase> layout_cases() {
    return {
        {"", "y = Slice<starts = [1], ends = [9223372036854775807], axes = [1]>(x)", {-2, 3, 0.5}, 9},
        {"int64[1] m = {-1}, int64[1] e = {-99}, int64[1] s = {-2}", "y = Slice(x, m, e, m, s)", {0.5, -2}},
        {"int64[2] s = {1, 3}", "a, b = Split<axis = 1>(x, s) y = Concat<axis = -1>(b, a)", {-2, 3, 0.5, 1}},
        {"",
         "a, b = Split<axis = 1>(x) c = Tanh(a) y = Concat<axis = 1>(b, c)",
         {3, 0.5, 0.761594, -0.964028}},
        {"int64[2] i = {-1, 0}", "y = Gather<axis = 1>(x, i)", {0.5, 1}},
        {"", "i = ArgMin<axis = 1>(x) y = GatherElements<axis = 1>(x, i)", {-2}},
        {"int64[2] s = {2, 2}, int64[1, 1] i = {-1}", "m = Reshape(x, s) y = GatherElements(m, i)", {3}},
        {"int64[2] s = {2, 2}, int64[2, 3] i = {1, 0, 1, 0, 0, -1}",
         "m = Reshape(x, s) y = GatherElements<axis = 1>(m, i)",
         {-2, 1, -2, 3, 3, 0.5}},
        {"int64[2] s = {2, 2}", "m = Reshape(x, s) i = ArgMin<axis = 1>(x) y = GatherElements(m, i)", {3}},
        {"float[3, 2] table = {1, 2, 3, 4, 5, 6}",
         "i = Cast<to = 7>(x) y = Gather(table, i)",
         {3, 4, 3, 4, 0, 0, 1, 2}},
        {"int64[2] r = {1, 2}, int64[2] i = {0, 1}",
         "g = Gather<axis = 1>(x, i) y = Tile(g, r)",
         {1, -2, 1, -2}},
        {"int64 one = {1}, int64 three = {3}, int64[1] zero = {0}, float[1, 1] k = {7}",
         "s = Shape(x) n = Gather(s, one) h = Div(n, three) u = Unsqueeze(h, zero) e = Expand(k, u) "
         "y = Concat<axis = 1>(e, x)",
         {7, 1, -2, 3, 0.5}},
        {"int64 one = {1}", "n = Size(x) y = Range(one, n, one)", {1, 2, 3}},
        {"",
         "s = Shape(x) c = ConstantOfShape<value = float[1] {2}>(s) d = Dropout(x) y = Mul(c, d)",
         {2, -4, 6, 1}},
    };
}

std::vector<OperatorCase> elementwise_cases() {
    return {
        {"", "y = Clip<min = -1.0, max = 2.0>(x)", {1, -1, 2, 0.5}, 9},
        {"", "y = Clip<min = 3.0, max = 2.0>(x)", {2, 2, 2, 2}, 9},
        {"float lo = {0}", "y = Clip(x, lo)", {1, 0, 3, 0.5}},
        {"", "y = Selu(x)", {1.050701, -1.520166, 3.152103, 0.525351}},
        {"", "y = Celu<alpha = 2.0>(x)", {1, -1.264241, 3, 0.5}},
        {"", "y = HardSwish(x)", {0.666667, -0.333333, 3, 0.291667}},
        {"", "y = Mish(x)", {0.865098, -0.252501, 2.986535, 0.375245}, 18},
        {"", "y = Gelu<approximate = \"tanh\">(x)", {0.841192, -0.045402, 2.996363, 0.345714}, 20},
        {"float[1] s = {0.25}", "y = PRelu(x, s)", {1, -0.5, 3, 0.5}},
        {"float two = {2}", "p = Pow(x, two) r = Sqrt(p) y = Mean(r, x)", {1, 0, 3, 0.5}},
        {"float one = {1}", "t = GreaterOrEqual(x, one) n = Neg(x) y = Where(t, x, n)", {1, 2, 3, -0.5}},
        {"float k = {0.75}", "m = Mul(x, k) y = Cast<to = 7>(m)", {0, -1, 2, 0}},
        {"float k = {2}", "c = Ceil(x) y = Mod<fmod = 1>(c, k)", {1, 0, 1, 1}},
        {"int64 k = {-3}", "i = Cast<to = 7>(x) y = Mod(i, k)", {-2, -2, 0, 0}},
        {"int64 k = {3}", "i = Cast<to = 7>(x) y = Mod(i, k)", {1, 1, 0, 0}},
        {"bool like = {1}", "b = CastLike(x, like) y = CastLike(b, x)", {1, 1, 1, 1}},
        {"", "like = Less(x, x) r = Relu(x) y = CastLike(r, like)", {1, 0, 1, 1}},
        {"int64 k = {100}", "i = Cast<to = 7>(x) m = Mul(i, k) y = Cast<to = 3>(m)", {100, 56, 44, 0}},
        {"uint8 k = {2}", "a = Abs(x) i = CastLike(a, k) y = Sub(i, k)", {255, 0, 1, 254}},
        {"float k = {0.5}", "a = Abs(x) i = Cast<to = 7>(a) y = Pow(i, k)", {1, 1, 1, 0}},
        {"", "y = Celu<alpha = -2.0>(x)", {1, -3.436564, 3, 0.5}},
    };
}

TEST_F(OnnxOperators, GiveTheResultsOfTheStandard) {
    for (const auto& cases : {layer_cases(), layout_cases(), elementwise_cases()}) {
        for (const OperatorCase& each : cases) {
            SCOPED_TRACE(each.nodes);
            const auto network = convert(around(each.constants, each.nodes, each.opset));
            ASSERT_TRUE(network) << network.error().message();
            EXPECT_THAT(neural::evaluate(*network, usual_row), near(each.expected));
            EXPECT_EQ(*from_weights(neural::write_weights(*network)), *network);
        }
    }
}

TEST_F(OnnxOperators, APolicyBecomesItsLayersAndNothingElse) {
    const neural::Network network = *convert(
        around("float[4, 2] w = {1, 0, 0, 1, 1, 1, 2, 0}, float[2] b = {10, 20}",
               "f = Flatten(x) p = MatMul(f, w) h = Add(p, b) s = Sigmoid(h) a = Mul(h, s) unused = LSTM(a) "
               "i = ArgMax<axis = 1>(a) y = Concat<axis = 1>(i)"));
    std::vector<neural::Op> ops;
    for (const neural::Step& step : network.steps) ops.push_back(step.op);
    using enum neural::Op;
    EXPECT_EQ(ops, (std::vector{Input, Dense, Swish, Argmax}));
    EXPECT_TRUE(network.gives_index());
}

TEST_F(OnnxOperators, ARemainderIsExact) {
    const auto network = convert(parse("(float[4] a, float[4] b) => (float y) { y = Mod<fmod = 1>(a, b) }"));
    EXPECT_EQ(neural::evaluate(*network, Floats{1, 1e10F, -7.5, 5, 0.1F, 7, 2, INFINITY}),
              (Floats{std::fmod(1.0F, 0.1F), 4, -1.5, 5}));
}

TEST_F(OnnxOperators, ACastToAShortFloatRounds) {
    EXPECT_EQ(neural::evaluate(*convert(around("", "y = Cast<to = 10>(x)")),
                               Floats{2049, -2051, 0.1F, 0x3p-25F, 65'519, 65'520, -INFINITY, 0}),
              (Floats{2048, -2052, 0x1.998p-4F, 0x1p-23F, 65'504, INFINITY, -INFINITY, 0}));
    EXPECT_EQ(neural::evaluate(*convert(around("", "y = Cast<to = 16>(x)")),
                               Floats{257, 259, 0x1.FDFp126F, -INFINITY}),
              (Floats{256, 260, 0x1.FEp126F, -INFINITY}));
}

TEST_F(OnnxOperators, ASumOfExponentialsTakesInfinities) {
    EXPECT_EQ(neural::evaluate(*convert(around("", "y = ReduceLogSumExp(x)")),
                               Floats{-INFINITY, -INFINITY, -INFINITY, -INFINITY, 0, INFINITY, 0, 0}),
              (Floats{-INFINITY, INFINITY}));
}

TEST_F(OnnxOperators, EveryObservationIsFedInTheOrderOfTheModel) {
    const auto model = parse(R"((float[N, 2] Action_Masks, float[1] k, float[N, 1] obs_0, float[N, 1] obs_1,
                                 float[N, 2] seen_mask, float[N, 1] epsilon, float[N] state_ins, float[N] unused,
                                 float[N, 1] recurrent_in) => (float y, float state_outs, float recurrent_out)
        <float[1] k = {3}> {
            m = Mul(obs_0, k)
            y = Concat<axis = 1>(seen_mask, m, Action_Masks, epsilon)
            state_outs = Identity(state_ins)
            recurrent_out = Add(recurrent_in, m)
        })");
    const Floats row{2, 4, 5, 6, 10};
    EXPECT_EQ(neural::evaluate(*convert(model), row), (Floats{5, 6, 6, 1, 1, 0}));
    EXPECT_EQ(neural::evaluate(*convert(model, "obs_1"), row), (Floats{4}));
    EXPECT_EQ(neural::evaluate(*convert(model, "m,recurrent_out"), row), (Floats{6, 16}));
    EXPECT_THAT(convert(model, "m,recurent_out").error().message(), ::testing::HasSubstr("'recurrent_out'?"));
}

TEST_F(OnnxOperators, AnInputGetsTheValuesOfItsType) {
    const auto model = parse(
        "(int64[1] count, bool[1] seen) => (float y) { n = Cast<to = 1>(count) s = Cast<to = 1>(seen) y = "
        "Add(n, s) }");
    EXPECT_EQ(neural::evaluate(*convert(model), Floats{2.75, 0.5, -1.5, 0}), (Floats{3, -1}));
}

TEST_F(OnnxOperators, DataMayBeRawHalfPrecisionOrInAFileBeside) {
    auto model = around("float[4] k = {0, 0, 0, 0}", "y = Mul(x, k)");
    ::onnx::TensorProto& tensor = *model.mutable_graph()->mutable_initializer(0);
    tensor.clear_float_data();
    tensor.set_data_type(::onnx::TensorProto::FLOAT16);
    const std::string halves("\x00\x3C\x00\xC0\x00\x38\x01\x00", 8);
    const Floats expected{1, 4, 1.5, 0x1p-25F};
    tensor.set_raw_data(halves);
    EXPECT_EQ(neural::evaluate(*convert(model), usual_row), expected);

    tensor.clear_raw_data();
    tensor.set_data_location(::onnx::TensorProto::EXTERNAL);
    for (const auto& [key, value] : {std::pair{"location", "k.data"}, {"offset", "3"}}) {
        auto& entry = *tensor.add_external_data();
        entry.set_key(key);
        entry.set_value(value);
    }
    EXPECT_THAT(convert(model).error().message(), ::testing::HasSubstr("'k.data': cannot read the file"));
    save("..." + halves, "k.data");
    EXPECT_EQ(neural::evaluate(*convert(model), usual_row), expected);
    tensor.mutable_external_data(0)->set_value("a/../../k.data");
    EXPECT_THAT(convert(model).error().message(), ::testing::HasSubstr("not in the model's folder"));
}

}  // namespace
}  // namespace formic::testing
