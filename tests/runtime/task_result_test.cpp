// Tasks that return a value, as docs/trees.md describes them.
#include <gmock/gmock.h>

#include <array>
#include <bit>
#include <limits>

#include <formic/builder.hpp>

#include "runtime/searcher.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

enum class Way : std::uint8_t { Start, Update, Token };
constexpr std::array every_way{Way::Start, Way::Update, Way::Token};

/// Gives what the tick in which the node takes the value has refused.
std::string deliver(Searcher& searcher, Way way, const Value& value) {
    if (way != Way::Start) searcher.tick();
    if (way == Way::Token) {
        searcher.token.succeed(value);
    } else {
        searcher.answer = value;
    }
    return refusal(searcher.world.tick(0.25));
}

TEST(TaskResults, OfEveryTypeAreAssignedHoweverTheTaskEnds) {
    const std::vector<std::pair<std::string, Value>> samples{{"float", 2.5F},
                                                             {"int", -7},
                                                             {"bool", true},
                                                             {"vec2", Vec2{1, 2}},
                                                             {"vec3", Vec3{1, 2, 3}},
                                                             {"symbol", Symbol("gold")},
                                                             {"mood", Symbol("angry")},
                                                             {"moment", Moment::at(0.25)}};
    for (const Way way : every_way) {
        for (const auto& [type, value] : samples) {
            Searcher searcher(Searcher::text(type, "found: " + type));
            EXPECT_EQ(deliver(searcher, way, value), "") << type;
            EXPECT_EQ(searcher.get("found"), value) << type;
            EXPECT_EQ(searcher.get("wins"), Value(1)) << type;
        }
        Searcher searcher(Searcher::text("agent", "found: agent"));
        EXPECT_EQ(deliver(searcher, way, searcher.agent), "");
        EXPECT_EQ(searcher.get("found"), Value(searcher.agent));
    }
}

TEST(TaskResults, AnIntBecomesAFloatInTheTaskAndInTheAssignment) {
    for (const char* const returns : {"float", "int"}) {
        Searcher searcher(Searcher::text(returns, "found: float"));
        deliver(searcher, Way::Token, 3);
        EXPECT_EQ(searcher.get("found"), Value(3.0F));
    }
}

TEST(TaskResults, ThereIsOneNaN) {
    Searcher searcher(Searcher::text("vec2", "found: vec2"));
    deliver(searcher, Way::Update, Vec2{1, std::bit_cast<float>(0xFFC01234U)});
    EXPECT_EQ(searcher.get("found"), Value(Vec2{1, std::numeric_limits<float>::quiet_NaN()}));
}

TEST(TaskResults, AreAssignedOnceAndBeforeFinally) {
    Searcher searcher(
        Searcher::text("int", "found: int, seen: int",
                       "sequence: [{task: found = search(), finally: seen = found; found = 1}, wait: 9s]"));
    deliver(searcher, Way::Token, 5);
    searcher.tick();
    EXPECT_EQ(searcher.get("seen"), Value(5));
    EXPECT_EQ(searcher.get("found"), Value(1));
}

TEST(TaskResults, FailureAndAHaltAssignNothing) {
    Searcher failing(Searcher::text("int", "found: {type: int, default: 9}"));
    failing.tick();
    failing.token.fail();
    failing.token.succeed(5);
    failing.tick();
    EXPECT_EQ(failing.get("found"), Value(9));
    EXPECT_EQ(failing.get("ends"), Value(1));

    Searcher halted(Searcher::text("int", "found: {type: int, default: 9}"));
    halted.tick();
    *halted.population.send(halted.agent, *halted.population.event("quit"));
    halted.token.succeed(5);
    halted.tick();
    EXPECT_EQ(halted.get("found"), Value(9));
    EXPECT_EQ(states_of(halted.population, halted.agent), "away");
}

TEST(TaskResults, TheIndexOfAnItemIsEvaluatedWhenTheTaskSucceeds) {
    Searcher searcher(Searcher::text(
        "float",
        R"(at: int, first: vec2, second: vec2, spots: {type: "list<vec2, 2>", default: [[1, 2], [3, 4]]})",
        "task: 'spots[at].y = search()', finally: 'first = spots[0]; second = spots[1]'"));
    searcher.tick();
    *searcher.population.set(searcher.agent, "at", 1);
    searcher.token.succeed(8);
    searcher.tick();
    EXPECT_EQ(searcher.get("first"), Value(Vec2{1, 2}));
    EXPECT_EQ(searcher.get("second"), Value(Vec2{3, 8}));
}

TEST(TaskResults, CanGoToAVarOrAnOutputOfASubtree) {
    Searcher searcher(Searcher::text("int", "found: int", "subtree: twice, with: {sum: found}", R"yaml(
trees:
  twice:
    params: {sum: int}
    vars: {first: int}
    tree: {sequence: [task: first = search(), task: sum = search(), do: sum += first * 10]}
)yaml"));
    deliver(searcher, Way::Start, 4);
    deliver(searcher, Way::Token, 2);
    EXPECT_EQ(searcher.get("found"), Value(42));
}

TEST(TaskResults, MayBeIgnored) {
    for (const char* const returns : {"int", ""}) {
        for (const Way way : every_way) {
            Searcher searcher(Searcher::text(returns, "found: {type: int, default: 9}", "task: search()"));
            EXPECT_EQ(deliver(searcher, way, 5), "");
            EXPECT_EQ(searcher.get("wins"), Value(1));
        }
    }
}

TEST(TaskResults, OneThatDoesNotFitFaultsTheAgentAndEndsNothing) {
    for (const Way way : every_way) {
        Searcher searcher(Searcher::text("int", "found: {type: int, default: 9}"));
        EXPECT_THAT(deliver(searcher, way, 2.5F),
                    HasSubstr("the task 'search' returns int, but it succeeded with a value of type float"));
        EXPECT_EQ(searcher.population.status(searcher.agent), AgentStatus::Faulted);
        EXPECT_EQ(searcher.get("found"), Value(9));
        EXPECT_EQ(searcher.get("ends"), Value(0));

        Searcher moody(Searcher::text("mood", "found: mood"));
        EXPECT_THAT(deliver(moody, way, Symbol("sad")),
                    HasSubstr("'search' gave a symbol that is not of the enum 'mood'"));
    }
    Searcher searcher(Searcher::text("int", "found: {type: int, default: 9}"));
    searcher.tick();
    searcher.token.succeed();
    EXPECT_THAT(refusal(searcher.world.tick(0.25)), HasSubstr("it succeeded with no value"));
    EXPECT_EQ(searcher.get("found"), Value(9));
}

TEST(TaskResults, EachAgentOfABatchGetsItsOwn) {
    struct Double {
        static void start(Tasks<> tasks, std::span<const std::int32_t> numbers) {
            for (std::size_t i = 0; i < tasks.size(); ++i) {
                if (numbers[i] % 3 == 0) tasks[i].succeed(2 * numbers[i]);
                if (numbers[i] % 3 == 1) tasks[i].token().succeed(2 * numbers[i]);
                if (numbers[i] % 3 == 2) tasks[i].fail();
            }
        }
    };
    Troop troop(R"yaml(
behavior: doubler
inputs: {number: int}
vars: {found: -1.0}
host: {twice: {task: [int], returns: int}}
tree: {sequence: [task: found = twice(number), wait: 9s]}
)yaml",
                6);
    *troop.population.bind_task("twice", Double{});
    for (std::int32_t i = 0; i < 6; ++i) troop.set(static_cast<std::size_t>(i), "number", i);
    troop.tick(2);
    EXPECT_EQ(troop.values("found"), (std::vector<float>{0, 2, -1, 6, 8, -1}));
}

TEST(TaskResults, AreKnownToTheBuilderAndToReflection) {
    Builder builder("searcher");
    builder.var("found", Vec2{}).task("search", {}, "vec2");
    builder.state("busy").tree(tree::task("found = search()"));
    const Program built = *builder.build();
    const ReflectedFunction& search = built.reflection().host_functions[0];
    EXPECT_EQ(search.kind, ReflectedFunction::Kind::Task);
    EXPECT_EQ(search.result.value_or(ReflectedType{}).base, Type::Vec2);
}

TEST(TaskResults, MistakesAreRefused) {
    const std::vector<std::array<std::string, 3>> cases{
        {"", "task: found = search()", "the task 'search' returns nothing; declare its 'returns'"},
        {"vec2", "task: found = search()", "'found' needs an int, but this is a vec2"},
        {"int", "task: fuond = search()", "did you mean 'found'"},
        {"int", "task: 3 = search()", "only a var or a local can be assigned to"},
        {"int", "task: found += search()", "the result of a task is assigned with a plain '='"},
        {"int", "task: found = search() + 1", "'task' takes a call of a host task"},
        {"int", "do: found = search()", "'search' is a task, which only a tree can start"},
        {"\"list<int, 2>\"", "task: search()", "the task 'search' cannot return a list or a map"}};
    for (const auto& [returns, tree, message] : cases) {
        const std::string yaml = Searcher::text(returns, "found: int", tree);
        EXPECT_THAT(refusal(load_text({"searcher.yaml", yaml})), HasSubstr(message));
    }
}

}  // namespace
}  // namespace formic::testing
