// Functions and subtrees that replace a used file's, and abstract ones.
#include <optional>
#include <string>
#include <vector>

#include <formic/watcher.hpp>

#include "formats/family.hpp"
#include "formats/in_folder.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

const Family talkers{
    {"base.yaml", "functions: {word: {params: {n: int}, returns: int, value: n}}\nenter: log word(1)"},
    {"twice.yaml", "use: base\nfunctions: {word: {params: {k: int}, value: 2 * k}}"},
    {"thrice.yaml", "use: base\nfunctions: {word: {params: {n: int}, value: 3 * n}}"},
    {"plain.yaml", "use: base"},
    {"hollow.yaml", "functions: {greet: {abstract: true}}\nenter: greet()"},
    {"polite.yaml", "functions: {greet: {do: log 'hello'}}"}};

TEST(ReplacedFunctions, TheNearestToTheUserCounts) {
    const std::string own = "\nfunctions: {word: {params: {n: int}, value: 9}}";
    EXPECT_EQ(Member("use: plain", talkers).tick(), "1");
    EXPECT_EQ(Member("use: [plain, twice]", talkers).tick(), "2");
    EXPECT_EQ(Member("use: [twice, plain]", talkers).tick(), "2");
    EXPECT_EQ(Member("use: [twice, thrice]" + own, talkers).tick(), "9");
    EXPECT_EQ(Member("states: {a: {use: twice}}" + own, talkers).tick(), "9");
    EXPECT_EQ(Member("use: [hollow, polite]", talkers).tick(), "hello");
    EXPECT_EQ(Member("use: [polite, hollow]", talkers).tick(), "hello");
}

TEST(ReplacedFunctions, AMistakeGivesOneError) {
    const std::string start = "use: twice\nfunctions: {word: ";
    expect_one_error_each(
        talkers,
        {{"use: [twice, thrice]", "user.yaml:1:14", "both declare 'word'"},
         {start + "{params: {n: float}, value: 1}}", "user.yaml:2:13", "of (int) in twice.yaml:2"},
         {start + "{params: {n: int}, returns: bool, value: true}}", "user.yaml:2:13", "returns int"},
         {start + "{params: {n: int}, value: true}}", "user.yaml:2:", "bool"},
         {"use: polite\nfunctions: {greet: {value: 1}}", "user.yaml:2:13", "with 'do' in polite.yaml:1"},
         {"use: hollow", "user.yaml:1:6",
          "'user' must replace the abstract function 'greet' of hollow.yaml:1"},
         {"use: hollow\nfunctions: {greeet: {do: log 1}}", "user.yaml:2:13", "did you mean 'greet'?"},
         {"functions: {f: {abstract: true}}", "user.yaml:1:13", "cannot run by itself"}});
}

const Family workers{
    {"job.yaml",
     "tree: {subtree: shift}\ntrees:\n  shift: {subtree: step, with: {n: 2}}\n"
     "  step: {params: {n: 1}, tree: {do: \"log 'job', n\"}}"},
    {"digger.yaml", "use: job\ntrees: {step: {params: {n: 0}, tree: {do: \"log 'dig', n\"}}}"},
    {"baker.yaml", "use: job\ntrees: {step: {params: {n: 0}, tree: {do: \"log 'bake', n\"}}}"},
    {"stranger.yaml", "trees: {step: {params: {n: 0}, tree: succeed}}"},
    {"plain.yaml", "use: job"},
    {"hollow.yaml", "tree: {subtree: act}\ntrees: {act: {abstract: true}}"},
    {"actor.yaml", "trees: {act: {do: log 'act'}}"}};

TEST(ReplacedSubtrees, TheNearestToTheUserCounts) {
    const std::string own = "\ntrees: {step: {params: {n: 0}, tree: {do: log 'own'}}}";
    EXPECT_EQ(Member("use: plain", workers).tick(), "job 2");
    EXPECT_EQ(Member("use: digger", workers).tick(), "dig 2");
    EXPECT_EQ(Member("use: [digger, plain]", workers).tick(), "dig 2");
    EXPECT_EQ(Member("use: [digger, baker]" + own, workers).tick(), "own");
    EXPECT_EQ(Member("states: {a: {use: digger}}" + own, workers).tick(), "own");
    EXPECT_EQ(Member("use: [hollow, actor]", workers).tick(), "act");
}

TEST(ReplacedSubtrees, EachStateHasItsOwnReplacements) {
    EXPECT_EQ(
        Member("parallel: true\nstates: {a: {use: digger}, b: {use: baker}, c: {use: job}}", workers).tick(),
        "dig 2 bake 2 job 2");
}

TEST(ReplacedSubtrees, FromTakesTheOneThatIsReplaced) {
    EXPECT_EQ(
        Member("use: digger\ntrees: {shift: {sequence: [{do: log 'first'}, {subtree: shift, from: job}]}}",
               workers)
            .tick(),
        "first dig 2");
    EXPECT_EQ(Member("tree: {subtree: shift, from: baker}", workers).tick(), "bake 2");
}

TEST(ReplacedSubtrees, AMistakeGivesOneError) {
    expect_one_error_each(
        workers,
        {{"use: [digger, baker]", "user.yaml:1:7", "digger.yaml and baker.yaml both have a subtree 'step'"},
         {"use: [job, stranger]", "user.yaml:1:7", "give this file its own"},
         {"use: job\ntrees: {step: succeed}", "user.yaml:2:9", "in job.yaml:4 has the params {n: float}"},
         {"use: job\ntrees: {step: {params: {n: 0}, tree: {subtree: shift}}}",
          "user.yaml:2:", "cannot contain itself"},
         {"use: hollow", "user.yaml:1:6", "'user' must replace the abstract subtree 'act' of hollow.yaml:2"},
         {"states: {a: {use: hollow}, b: {use: actor}}", "user.yaml:1:", "abstract subtree 'act'"},
         {"use: hollow\ntrees: {acts: succeed}", "user.yaml:2:9", "did you mean 'act'?"},
         {"use: hollow\ntrees: {act: {subtree: act, from: hollow}}", "user.yaml:2:24", "none to take"},
         {"trees: {unused: {abstract: true}}", "user.yaml:1:9", "cannot run by itself"}});
}

class AbstractBase : public InFolder {
protected:
    std::string base =
        write("base.yaml", "vars: {n: 0}\nfunctions: {step: {abstract: true}}\nupdate: n += step()");
    std::string middle = write("middle.yaml", "use: base");
    std::string leaf = write("leaf.yaml", "use: middle\nfunctions: {step: {value: 1}}");
};

TEST_F(AbstractBase, IsLeftOutOfSeveralFiles) {
    const std::vector<Program> programs = *load_all({base, middle, leaf});
    ASSERT_EQ(programs.size(), 1U);
    EXPECT_EQ(programs[0].name(), "leaf");
    EXPECT_THAT(load(base).error().message(), HasSubstr("'base' cannot run by itself"));
    EXPECT_THAT(load_all({base, middle}).error().message(), HasSubstr("'middle' must replace"));
    EXPECT_THAT(load_all({leaf, write("idle.yaml", "use: base")}).error().message(),
                HasSubstr("'idle' must replace"));
}

TEST_F(AbstractBase, ReloadsItsUsersWhenItIsSaved) {
    World world;
    Population& population = *world.add(load_all({base, middle, leaf})->front());
    const Agent agent = *population.spawn();
    Watcher watcher(world);
    const auto outcome = [&]() -> std::string {
        for (int look = 0; look < 5; ++look) {
            if (const std::optional<Result<Migration>> result = watcher.poll())
                return *result ? "reloaded" : result->error().message();
        }
        return "nothing";
    };
    write("base.yaml", "vars: {n: 0}\nfunctions: {step: {abstract: true}}\nupdate: n += 10 * step()");
    EXPECT_EQ(outcome(), "reloaded");
    *world.tick(1);
    EXPECT_EQ(*population.get(agent, "n"), Value(10.0F));
    write("leaf.yaml", "use: middle\nfunctions: {step: {abstract: true}}");
    EXPECT_THAT(outcome(), HasSubstr("'leaf' cannot run by itself"));
}

}  // namespace
}  // namespace formic::testing
