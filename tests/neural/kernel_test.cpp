#include <algorithm>
#include <cmath>
#include <random>

#include "neural/networks.hpp"
#include "neural/operations.hpp"
#include "runtime/world/tool_access.hpp"

namespace formic::testing {
namespace {

using neural::Op;

struct alignas(64) Lane {
    std::array<float, Calculation::most_rows> values;
};

/// As `neural::evaluate`, on one target and in one batch, with rubbish wherever it is allowed.
Floats run_batch(const Calculation& calculation, std::span<const float> rows, std::int64_t target) {
    const std::size_t inputs = calculation.inputs();
    const std::size_t count = rows.size() / inputs;
    const std::size_t arrays = inputs + calculation.outputs();
    Lane rubbish{};
    rubbish.values.fill(NAN);
    std::vector<Lane> memory(arrays + calculation.scratch_floats() / Calculation::most_rows + 1, rubbish);
    std::vector<float*> starts(arrays + 1);
    for (std::size_t i = 0; i <= arrays; ++i) starts[i] = memory[i].values.data();
    for (std::size_t i = 0; i < rows.size(); ++i) starts[i % inputs][i / inputs] = rows[i];
    calculation.evaluate({starts.data(), starts.data() + inputs, count, starts.back(), target});
    Floats results;
    for (std::size_t row = 0; row < count; ++row) {
        for (std::size_t i = inputs; i < arrays; ++i) results.push_back(starts[i][row]);
    }
    return results;
}

/// A step of this kind on the input and, if it takes more, on the input in other orders.
neural::Network network_around(Op op, std::uint32_t inputs, std::uint32_t free_width, std::mt19937& random) {
    using Width = neural::Operation::Width;
    const neural::Operation& kind = neural::operation(op);
    neural::Network network{{{Op::Input, inputs}}};
    const auto add = [&](neural::Step step) {
        for (const neural::Part& part : neural::operation(step.op).parts()) {
            for (std::size_t i = part.count(step, network.steps); i > 0; --i) {
                step.numbers.push_back(step.op == Op::Pick ? static_cast<float>(random() % inputs)
                                                           : static_cast<float>(random() % 2001) / 999 - 1);
            }
        }
        network.steps.push_back(step);
    };
    add({Op::Pick, inputs, {0}});
    add({Op::Pick, inputs, {0}});
    neural::Step step{op, inputs, {0, 1, 2}};
    step.from.resize(std::min<std::size_t>(kind.sources, 3));
    if (kind.width == Width::Any) step.width = free_width;
    if (kind.width == Width::Total) step.width = 3 * inputs;
    if (kind.width == Width::One) step.width = 1;
    add(step);
    return network;
}

void expect_same_bits(const neural::Network& network, std::mt19937& random) {
    constexpr std::array odd{0.0F, -0.0F, INFINITY, -INFINITY, NAN, -NAN, 1e-42F, 3e38F, -100.0F, 2.5F};
    Floats rows(network.inputs() * 70);
    for (float& value : rows)
        value =
            random() % 12 == 0 ? odd[random() % odd.size()] : static_cast<float>(random() % 8001) / 997 - 4;
    const auto calculation = neural::compile(std::make_shared<const neural::Network>(network));
    Floats alone;
    for (std::size_t first = 0; first < rows.size(); first += network.inputs()) {
        for (const float result : neural::evaluate(network, std::span(rows).subspan(first, network.inputs())))
            alone.push_back(result);
    }
    for (const std::int64_t target : runtime::vector_targets()) {
        for (const std::size_t count : {1, 4, 5, 16, 17, 33, 48, 70}) {
            const Floats expected(alone.data(), alone.data() + count * network.outputs());
            const Floats results =
                run_batch(*calculation, std::span(rows).first(count * network.inputs()), target);
            ASSERT_EQ(bits_of(results), bits_of(expected))
                << runtime::vector_target_name(target) << ", " << count;
        }
    }
}

TEST(NetworkKernels, EveryStepHasTheSameBitsOnEachTargetAndInAnyBatch) {
    std::mt19937 random(7);
    for (const std::string_view name : neural::operation_names()) {
        SCOPED_TRACE(name);
        const Op op = *neural::find_operation(name);
        if (op != Op::Input) expect_same_bits(network_around(op, 5, 3, random), random);
    }
    for (const std::uint32_t width : {1, 15, 16, 64, 87})
        expect_same_bits(network_around(Op::Dense, 7, width, random), random);
}

TEST(NetworkKernels, ADenseLayerAddsToItsBiasInTheOrderOfItsInputs) {
    std::mt19937 random(3);
    const neural::Network network = network_around(Op::Dense, 4, 87, random);
    const Floats& numbers = network.steps.back().numbers;
    const Floats row{0.3F, -1.7F, 1e4F, 0.001F};
    Floats expected(numbers.end() - 87, numbers.end());
    for (std::size_t i = 0; i < row.size() * 87; ++i) expected[i % 87] += row[i / 87] * numbers[i];
    EXPECT_EQ(neural::evaluate(network, row), expected);
}

TEST(NetworkKernels, ActivationsAreAccurate) {
    const std::vector<std::pair<neural::Step, double (*)(double)>> cases{
        {{Op::Tanh}, [](double x) { return std::tanh(x); }},
        {{Op::Sigmoid}, [](double x) { return 1 / (1 + std::exp(-x)); }},
        {{Op::Swish}, [](double x) { return x / (1 + std::exp(-x)); }},
        {{Op::Elu, 1, {}, {2}}, [](double x) { return x < 0 ? 2 * std::expm1(x) : x; }},
        {{Op::Softplus}, [](double x) { return x > 50 ? x : std::log1p(std::exp(x)); }},
        {{Op::Softsign}, [](double x) { return x / (1 + std::abs(x)); }},
        {{Op::Erf}, [](double x) { return std::erf(x); }},
        {{Op::Gelu}, [](double x) { return x / 2 * std::erfc(-x / std::sqrt(2.0)); }},
        {{Op::Floor}, [](double x) { return std::floor(x); }},
        {{Op::Round}, [](double x) { return std::nearbyint(x); }},
    };
    Floats points{1e-20F, 90, -90, 1e30F, -1e30F, 8'388'609, -8'388'607.5};
    for (int i = -1280; i <= 1280; ++i) points.push_back(static_cast<float>(i) / 64);
    for (auto [step, exact] : cases) {
        step.width = 1;
        step.from = {0};
        const neural::Network network{{{Op::Input, 1}, step}};
        const Floats results = neural::evaluate(network, points);
        for (std::size_t i = 0; i < points.size(); ++i) {
            const double expected = exact(points[i]);
            ASSERT_NEAR(results[i], expected, 5e-7 * std::max(1.0, std::abs(expected)))
                << neural::operation(step.op).name << " of " << points[i];
        }
        EXPECT_TRUE(std::isnan(neural::evaluate(network, Floats{NAN})[0])) << neural::operation(step.op).name;
    }
}

TEST(NetworkKernels, ArgmaxTakesTheFirstOfEqualsAndPassesOverNaN) {
    const neural::Network network{{{Op::Input, 3}, {Op::Argmax, 1, {0}}}};
    EXPECT_TRUE(network.gives_index());
    EXPECT_EQ(neural::evaluate(network, Floats{1, 2, 2, NAN, -5, -4, NAN, NAN, NAN}), (Floats{1, 2, 0}));
}

TEST(NetworkKernels, SoftmaxDoesNotOverflow) {
    const neural::Network network{{{Op::Input, 3}, {Op::Softmax, 3, {0}}}};
    EXPECT_EQ(neural::evaluate(network, Floats{1e30F, -INFINITY, 1e30F}), (Floats{0.5, 0, 0.5}));
}

}  // namespace
}  // namespace formic::testing
