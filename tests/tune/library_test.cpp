// Tuning with a fitness of the host's.
#include <cmath>
#include <set>
#include <stdexcept>

#include <gmock/gmock.h>
#include <formic/formic.hpp>
#include <formic/tune.hpp>

#include "support/temporary_folder.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;
using Numbers = std::vector<double>;
using Function = std::function<double(const Numbers&)>;

std::vector<Program> with_params(std::size_t count,
                                 const std::string& declaration = "{default: -1, min: -2, max: 2}") {
    std::string text = "params:\n";
    for (std::size_t i = 0; i < count; ++i) text += "  x" + std::to_string(i) + ": " + declaration + '\n';
    return {*load_text({"f.yaml", text})};
}

Numbers params_of(const Program& program, std::size_t count) {
    World world;
    Population& population = *world.add(program);
    const Agent agent = *population.spawn();
    Numbers numbers;
    for (std::size_t i = 0; i < count; ++i) {
        const Value value = *population.get(agent, "x" + std::to_string(i));
        numbers.push_back(value.type() == Type::Int ? static_cast<double>(*value.as<int>())
                                                    : *value.as<float>());
    }
    return numbers;
}

Fitness minimizing(std::size_t count, const Function& function) {
    return [=](std::span<const Program> candidate, std::uint64_t) {
        return -function(params_of(candidate[0], count));
    };
}

TuneOptions options_for(TuneMethod method, std::uint32_t generations, std::uint32_t population) {
    return {.settings = {.method = method,
                         .generations = generations,
                         .population = population,
                         .seeds = 1,
                         .unseen_seeds = 1}};
}

double sphere(const Numbers& x) {
    double sum = 0;
    for (const double part : x) sum += (part - 0.5) * (part - 0.5);
    return sum;
}

double rosenbrock(const Numbers& x) {
    double sum = 0;
    for (std::size_t i = 0; i + 1 < x.size(); ++i)
        sum += 100 * std::pow(x[i + 1] - x[i] * x[i], 2) + std::pow(1 - x[i], 2);
    return sum;
}

double rastrigin(const Numbers& x) {
    double sum = 0;
    for (const double part : x) sum += part * part + 10 - 10 * std::cos(2 * M_PI * part);
    return sum;
}

TEST(TuneLibrary, CmaEsFollowsACurvedValley) {
    const Tuned tuned =
        *tune(with_params(6), minimizing(6, rosenbrock), options_for(TuneMethod::CmaEs, 350, 12));
    EXPECT_GT(tuned.winner.training, -1e-8);
    EXPECT_THAT(params_of(tuned.programs[0], 6), ::testing::Each(::testing::DoubleNear(1, 1e-3)));
}

TEST(TuneLibrary, CmaEsCopesWithManyGenes) {
    const Tuned tuned =
        *tune(with_params(101), minimizing(101, sphere), options_for(TuneMethod::CmaEs, 200, 12));
    EXPECT_EQ(tuned.start.training, -101 * 2.25);
    EXPECT_GT(tuned.winner.training, -1);
}

TEST(TuneLibrary, TheGeneticAlgorithmLeavesLocalOptima) {
    const Tuned tuned =
        *tune(with_params(2), minimizing(2, rastrigin), options_for(TuneMethod::Genetic, 40, 40));
    EXPECT_NEAR(tuned.start.training, -2, 1e-6);
    EXPECT_GT(tuned.winner.training, -0.01);
    for (std::size_t i = 1; i < tuned.history.size(); ++i)
        EXPECT_EQ(tuned.history[i].best, tuned.history[i].best_so_far)
            << "an elite is lost in generation " << i;
}

TEST(TuneLibrary, CrossoverAndMutationEachMakeProgress) {
    const auto gain = [](double crossover, double mutation) {
        TuneOptions options = options_for(TuneMethod::Genetic, 10, 16);
        options.settings.crossover = crossover;
        options.settings.mutation = mutation;
        const Tuned tuned = *tune(with_params(4), minimizing(4, sphere), options);
        return tuned.winner.training - tuned.history[1].best_so_far;
    };
    EXPECT_EQ(gain(0, 0), 0);
    EXPECT_GT(gain(1, 0), 0);
    EXPECT_GT(gain(0, 1), 0);
}

class EachMethod : public ::testing::TestWithParam<TuneMethod> {};
INSTANTIATE_TEST_SUITE_P(TuneLibrary, EachMethod, ::testing::Values(TuneMethod::CmaEs, TuneMethod::Genetic),
                         [](const auto& method) { return method.index == 0 ? "CmaEs" : "Genetic"; });

TEST_P(EachMethod, IntsReachBothEndsOfTheirRangeAndStayInIt) {
    std::set<double> seen;
    const Function apart = [&](const Numbers& x) {
        seen.insert(x.begin(), x.end());
        return x[0] - x[1];
    };
    const Tuned tuned = *tune(with_params(2, "{type: int, default: 0, min: -2, max: 3}"),
                              minimizing(2, apart), options_for(GetParam(), 15, 16));
    EXPECT_EQ(params_of(tuned.programs[0], 2), (Numbers{-2, 3}));
    EXPECT_EQ(seen, (std::set<double>{-2, -1, 0, 1, 2, 3}));
    EXPECT_EQ(tuned.values[1].name, "f.x1");
    EXPECT_EQ(tuned.values[1].start, Numbers{0});
    EXPECT_EQ(tuned.values[1].winner, Numbers{3});
}

TEST_P(EachMethod, CandidatesWithNoFitnessRankLast) {
    const Function patchy = [](const Numbers& x) {
        return x[0] < 0 ? NAN : x[1] > 1 ? -INFINITY : sphere(x);
    };
    const Tuned tuned = *tune(with_params(2), minimizing(2, patchy), options_for(GetParam(), 30, 16));
    EXPECT_TRUE(std::isnan(tuned.start.training));
    EXPECT_GT(tuned.history[1].failed, 0U);
    EXPECT_NEAR(tuned.winner.training, 0, 1e-3);
}

TEST_P(EachMethod, TheStartWinsUnlessItIsBeaten) {
    const Function flat = [](const Numbers&) { return 0; };
    const Tuned tuned = *tune(with_params(2), minimizing(2, flat), options_for(GetParam(), 300, 4));
    EXPECT_EQ(params_of(tuned.programs[0], 2), (Numbers{-1, -1}));
    EXPECT_EQ(tuned.history.back().failed, 0U);
}

TEST_P(EachMethod, TheSeedDecidesTheWinnerAndThreadsDoNot) {
    const auto winner = [](std::uint64_t seed, std::uint32_t threads) {
        TuneOptions options = options_for(GetParam(), 5, 8);
        options.settings.seed = seed;
        options.threads = threads;
        return params_of(tune(with_params(3), minimizing(3, sphere), options)->programs[0], 3);
    };
    EXPECT_EQ(winner(1, 1), winner(1, 3));
    EXPECT_NE(winner(1, 1), winner(2, 1));
}

TEST(TuneLibrary, FitnessIsAMeanOverSeedsAndTheUnseenOnesAreOthers) {
    const Fitness seed_itself = [](std::span<const Program>, std::uint64_t seed) {
        return static_cast<double>(seed);
    };
    const Tuned tuned = *tune(with_params(1), seed_itself,
                              {.settings = {.seed = 10, .generations = 1, .seeds = 3, .unseen_seeds = 2}});
    EXPECT_EQ(tuned.winner.training, 11);
    EXPECT_EQ(tuned.winner.unseen, 13.5);
    EXPECT_EQ(tuned.start.unseen, 13.5);
}

TEST(TuneLibrary, OnlyTheNamedValuesChangeAndProgressCanStop) {
    TuneOptions options = options_for(TuneMethod::CmaEs, 50, 8);
    options.values = {"f.x1"};
    options.progress = [](std::span<const Generation> history) { return history.back().number < 3; };
    const Tuned tuned = *tune(with_params(2), minimizing(2, sphere), options);
    EXPECT_EQ(tuned.history.size(), 4U);
    EXPECT_THAT(params_of(tuned.programs[0], 2), ::testing::ElementsAre(-1, ::testing::Gt(0)));
}

TEST(TuneLibrary, AResumedSearchGoesByTheFitnessAsItIsThen) {
    const TemporaryFolder folder;
    TuneOptions options = options_for(TuneMethod::CmaEs, 1, 8);
    options.checkpoint = folder / "search";
    ASSERT_TRUE(tune(with_params(2), minimizing(2, sphere), options));
    options.resume = true;
    options.settings.generations = 40;
    const Function lowered = [](const Numbers& x) { return sphere(x) + 100; };
    EXPECT_NEAR(tune(with_params(2), minimizing(2, lowered), options)->winner.training, -100, 1e-3);
}

TEST(TuneLibrary, AFitnessThatThrowsFailsItsCandidate) {
    const Function touchy = [](const Numbers& x) {
        return x[0] < 0 ? throw std::range_error("x") : sphere(x);
    };
    TuneOptions options = options_for(TuneMethod::CmaEs, 30, 16);
    options.threads = 2;
    const Tuned tuned = *tune(with_params(2), minimizing(2, touchy), options);
    EXPECT_TRUE(std::isnan(tuned.start.training));
    EXPECT_NEAR(tuned.winner.training, 0, 1e-3);
}

TEST(TuneLibrary, ABehaviourMayReadOneThatIsNotTuned) {
    const std::vector<SourceText> others{{"other.yaml", "behavior: wolf\nvars: {hp: 3}"}};
    const std::vector programs{*load_text(
        {"f.yaml",
         "params: {x0: {default: 0, min: 0, max: 1}}\nvars: {w: agent<wolf>, y: 0}\nenter: y = w.hp"},
        others)};
    EXPECT_GT(tune(programs, minimizing(1, sphere), options_for(TuneMethod::CmaEs, 5, 8))->winner.training,
              -0.01);
}

TEST(TuneLibrary, RefusesWhatItCannotDo) {
    const auto refusal = [](const std::vector<Program>& programs, const TuneOptions& options) {
        const Result<Tuned> tuned = tune(programs, minimizing(1, sphere), options);
        return tuned ? "accepted" : tuned.error().message();
    };
    const std::vector<Program> one = with_params(1);
    EXPECT_THAT(refusal({}, {}), HasSubstr("nothing to tune"));
    EXPECT_THAT(refusal(with_params(1, "3"), {}), HasSubstr("nothing to tune"));
    EXPECT_THAT(refusal({one[0], one[0]}, {}), HasSubstr("two of the programs are called 'f'"));
    EXPECT_THAT(refusal(one, {.values = {"f.x00"}}), HasSubstr("did you mean 'f.x0'?"));
    EXPECT_THAT(refusal(one, {.settings = {.population = 1}}), HasSubstr("'population' must be from 4"));
    EXPECT_THAT(refusal(one, {.settings = {.spread = NAN}}), HasSubstr("'spread' must be from"));
    EXPECT_THAT(refusal(one, {.resume = true}), HasSubstr("no checkpoint"));
    EXPECT_THAT(refusal(tune(one, minimizing(1, sphere), {.settings = {.generations = 0}})->programs, {}),
                HasSubstr("comes from a search"));
    EXPECT_FALSE(tune(one, nullptr));
}

}  // namespace
}  // namespace formic::testing
