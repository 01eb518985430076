// Response curves: their values, and mistakes in them.
#include <cmath>
#include <limits>
#include <random>

#include <fmt/core.h>

#include "language/marked_errors.hpp"
#include "language/stage.hpp"
#include "support/behaviors.hpp"

namespace formic::testing {
namespace {

class Plotter {
public:
    explicit Plotter(const std::string& curve)
        : solo_("inputs: {x: 0}\nvars: {y: 0}\nupdate: y = f(x)\ncurves: {f: {" + curve + "}}") {}

    float operator()(float x) {
        solo_.set("x", x);
        solo_.tick();
        return solo_.get("y");
    }

private:
    Solo solo_;
};

TEST(Curves, HaveTheirShapes) {
    EXPECT_EQ(Plotter("linear: [20, 100]")(40), 0.25F);
    EXPECT_EQ(Plotter("linear: [20, 100], output: [8, -8]")(40), 4);
    EXPECT_EQ(Plotter("linear: [1s, 500ms]")(0.625F), 0.75F);
    EXPECT_EQ(Plotter("power: [0, 10], exponent: 3")(5), 0.125F);
    EXPECT_EQ(Plotter("power: [4, 0], exponent: 0.5")(3), 0.5F);
    EXPECT_NEAR(Plotter("logistic: [-3, 5]")(1), 0.5, 1e-6);
    Plotter pieces("piecewise: [[-2, 1], [0, 3], [1, 3], [5, -1]]");
    for (const auto& [x, y] : {std::pair{-1, 2}, {0, 3}, {1, 3}, {2, 2}, {4, 0}}) EXPECT_EQ(pieces(x), y);

    Plotter logistic("logistic: [0, 100], midpoint: 70, steepness: 6");
    const auto plain = [](double x) { return 1 / (1 + std::exp(-0.06 * (x - 70))); };
    for (int x = 0; x <= 100; x += 5)
        EXPECT_NEAR(logistic(x), (plain(x) - plain(0)) / (plain(100) - plain(0)), 1e-6) << x;
}

void expect_between_ends(const std::string& curve, std::pair<float, float> first,
                         std::pair<float, float> last) {
    SCOPED_TRACE(curve);
    Plotter f(curve);
    const float outwards = std::copysign(std::numeric_limits<float>::infinity(), last.first - first.first);
    for (const float x : {first.first, -outwards, std::numeric_limits<float>::quiet_NaN()})
        EXPECT_EQ(f(x), first.second) << x;
    for (const float x : {last.first, outwards}) EXPECT_EQ(f(x), last.second) << x;
    for (const float x : {std::nextafter(first.first, outwards), (first.first + last.first) / 2,
                          std::nextafter(last.first, -outwards)}) {
        EXPECT_GE(f(x), std::min(first.second, last.second)) << x;
        EXPECT_LE(f(x), std::max(first.second, last.second)) << x;
    }
}

TEST(Curves, MeetTheirEndsExactlyAndStayBetweenThem) {
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat.
    const auto number = [&] {
        const float digits = static_cast<float>(random() % 2'000'001) - 1'000'000.5F;
        return std::ldexp(digits, static_cast<int>(random() % 140) - 80);
    };
    for (int trial = 0; trial < 12; ++trial) {
        const auto [a, b, p, q] = std::array{number(), number(), number(), number()};
        for (const char* shape : {"linear", "exponent: 0.3, power", "exponent: 40, power",
                                  "steepness: 1, logistic", "steepness: 1000, logistic"})
            expect_between_ends(fmt::format("{}: [{}, {}], output: [{}, {}]", shape, a, b, p, q), {a, p},
                                {b, q});
        const auto [low, high] = std::minmax(a, b);
        expect_between_ends(fmt::format("piecewise: [[{}, {}], [{}, {}]]", low, p, high, q), {low, p},
                            {high, q});
    }
    expect_between_ends("logistic: [-1e30, 1e30], midpoint: 1e30, steepness: 1000", {-1e30F, 0}, {1e30F, 1});
}

std::string points_of_a_parabola(int count) {
    std::string points;
    for (int i = 0; i < count; ++i)
        points += fmt::format("{}[{}{}, {}]", i > 0 ? ", " : "", i == 64 ? "@" : "", i, i * i);
    return "piecewise: [" + points + "]";
}

TEST(Curves, PassThroughEveryPoint) {
    Plotter f(points_of_a_parabola(64));
    for (int i = 0; i < 63; ++i) {
        EXPECT_EQ(f(i), i * i);
        EXPECT_EQ(f(i + 0.5F), i * i + i + 0.5F);
    }
}

TEST(Curves, KeepTheirMeaningWhateverTheBehaviourDeclares) {
    EXPECT_EQ(first_tick(R"(
vars: {x: 7}
functions: {lerp: {value: 9}, exp: {do: log 'no'}, pow: {value: random()}}
curves:
  ramp: {power: [0, 4], exponent: 2, output: [0, 8]}
  step: {logistic: [0, 1]})",
                         "log ramp(2), step(1), ramp(ramp(2))"),
              "2 1 2");
}

TEST(Curves, CanBeAskedOfMembers) {
    Stage stage{
        {"chief", "members: cub\ncurves: {urge: {linear: [0, 4]}}\nupdate: log sum(members, urge(hunger))"},
        {"cub", "vars: {hunger: 1}"}};
    const Agent chief = stage.spawn("chief");
    for (int i = 0; i < 3; ++i) *stage.world.join(stage.spawn("cub"), chief);
    EXPECT_EQ(stage.tick(), "0.75");
}

TEST(Curves, EachMistakeIsOneLocatedError) {
    const std::vector<Case> cases{
        {"f: @linear", "expected a curve, such as"},
        {"@f: {output: [0, 1]}", "a curve needs 'linear'"},
        {"f: {@lineer: [0, 1]}", "did you mean 'linear'?"},
        {"f: {linear: [0, 1], @logistic: [0, 1]}", "cannot be both"},
        {"f: {linear: @100}", "the range of inputs, such as"},
        {"f: {linear: @[0,5, 1]}", "found a list of 3"},
        {"f: {linear: [0, @top]}", "expected a number"},
        {"f: {linear: [3, @3]}", "the range of inputs is empty"},
        {"f: {linear: [1, @1.00000001]}", "the range of inputs is empty"},
        {"f: {linear: [@.nan, 1]}", "from -1e30 to 1e30"},
        {"f: {linear: [0, 1], output: [0, @.inf]}", "from -1e30 to 1e30"},
        {"f: {linear: [0, @1e39]}", "does not fit in a float"},
        {"f: {linear: [0, 1], @exponent: 2}", "belongs beside 'power'"},
        {"f: {@power: [0, 1]}", "needs 'exponent'"},
        {"f: {power: [0, 1], exponent: @0}", "above 0"},
        {"f: {power: [0, 1], exponent: 2, @midpoint: 1}", "belongs beside 'logistic'"},
        {"f: {logistic: [10, 20], midpoint: @0.5}", "between 10 and 20"},
        {"f: {logistic: [0, 100], steepness: @0.2}", "from 1 to 1000"},
        {"@f: {piecewise: [[0, 0]]}", "at least 2 points"},
        {"f: {piecewise: @[0, 1]}", "a list of points"},
        {"f: {piecewise: [[0, 0], @[1]]}", "as [input, output]"},
        {"f: {piecewise: [[0, 0], [2, 1], [@1, 0]]}", "but 1 comes after 2"},
        {"f: {piecewise: [[0, 0], [2, 1], [@2, 0]]}", "a point at 2 already"},
        {"f: {piecewise: [[0, 0], [1, 1]], @output: [0, 2]}", "belongs beside 'linear'"},
        {"f: {" + points_of_a_parabola(65) + "}", "at most 64 points"},
    };
    for (const auto& [curve, message] : cases)
        expect_errors("update: log f(1)\ncurves: {" + curve + "}", message);
    expect_in_file({
        {"curves: {f: {linear: [0, 1]}}\nupdate: log f(@true)", "needs a float"},
        {"curves: {f: {linear: [0, 1]}}\nupdate: log @f(1, 2)", "1 argument"},
        {"vars: {f: 0}\ncurves: {@f: {linear: [0, 1]}}", "already declared as a var"},
    });
}

}  // namespace
}  // namespace formic::testing
