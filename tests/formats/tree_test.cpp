// Trees, subtrees and the keys of squads, as files have them.
#include <string>
#include <vector>

#include "formats/refusals.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

/// The node starts on line 2, column 7.
std::string tree(const std::string& node) {
    return "vars: {n: 0}\ntree: " + node + "\n";
}

/// The subtrees start on line 3, column 8.
std::string with_subtrees(const std::string& node, const std::string& subtrees) {
    return tree(node) + "trees: " + subtrees + "\n";
}

/// `t0` to `tN`, where each but the last is `node` with the next for each `@`.
std::string chain(int count, const std::string& node) {
    std::string text = "trees:\n";
    for (int i = 0; i < count; ++i) {
        text += "  t" + std::to_string(i) + ": ";
        for (const char c : node)
            text += c == '@' ? "{subtree: t" + std::to_string(i + 1) + "}" : std::string{c};
        text += '\n';
    }
    return text + "  t" + std::to_string(count) + ": {do: n += 1}\n";
}

std::string errors_of(const std::string& text, const std::vector<SourceText>& files) {
    const auto result = load_text({"user.yaml", text}, files);
    if (result) return "";
    EXPECT_EQ(result.error().diagnostics().size(), 1U) << result.error().message();
    return result.error().message();
}

float n_after_a_tick(const std::string& text, const std::vector<SourceText>& files = {}) {
    World world;
    Population& population = *world.add(*load_text({"user.yaml", text}, files));
    const Agent agent = *population.spawn();
    *world.tick(1);
    return population.get(agent, "n")->as<float>().value_or(-1);
}

TEST(TreeReader, EachSpellingOfANodeRuns) {
    for (const char* node : {
             "{do: [n = 2, n *= 3]}",
             "{selector: [fail, {fail: }, {invert: succeed}, {do: n = 6}]}",
             "{sequence: [succeed, {succeed: [{do: n = 2}, fail, {do: n = 9}]}, {do: n *= 3}]}",
             "{times: 1, repeat: [{do: n = 2}, {do: n *= 3}]}",
             "{sequence: [{parallel: [{wait: 9s}, succeed], needs: any}, {do: n = 6}]}",
             "{sequence: [{parallel: [succeed, fail, succeed], needs: 2}, {do: n = 6}]}",
             "{selector: [{parallel: [succeed, fail], needs: all}, {do: n = 6}]}",
             "{random: [{fail: , weight: 0}, {do: n = 6}]}",
             "{best: [{do: n = 1, score: 1}, {do: n = 6, score: 2}], inertia: 5}",
             "{cooldown: {timeout: {do: n = 6}, after: 1s}, for: 1s}",
             R"({"sequence": ["succeed", {"check": true}, {"succeed": null}, {"do": "n = 6"}]})",
         }) {
        SCOPED_TRACE(node);
        ASSERT_EQ(load_error(tree(node)), "");
        EXPECT_EQ(n_after_a_tick(tree(node)), 6);
    }
}

TEST(TreeReader, AMalformedNodeGivesOneError) {
    expect_refused({
        {tree("{}"), "2:7", "expected a node"},
        {tree(""), "2:6", "expected a node"},
        {tree("[succeed, fail]"), "2:7", "{sequence: [NODE, NODE]}"},
        {tree("suceed"), "2:7", "did you mean 'succeed'?"},
        {tree("n = 1"), "2:7", "such as 'do:'"},
        {tree("wait"), "2:7", "{wait: 2s}"},
        {tree("{sequnce: [succeed]}"), "2:8", "did you mean 'sequence'?"},
        {tree("{times: 3, repaet: succeed}"), "2:18", "did you mean 'repeat'?"},
        {tree("{check: true, do: n = 1}"), "2:21", "both 'check' and 'do'"},
        {tree("{repeat: 3, do: n = 1}"), "2:19", "{repeat: NODE, times: 3}"},
        {tree("{wait: 9s, timeout: 2s}"), "2:18", "{timeout: NODE, after: 2s}"},
        {tree("{repeat: 3}"), "2:16", "{repeat: NODE, times: 3}"},
        {tree("{timeout: 2s}"), "2:17", "{timeout: NODE, after: 2s}"},
        {tree("{succeed: true}"), "2:17", "bare word"},
        {tree("{sequence: []}"), "2:18", "a list of nodes"},
        {tree("{sequence: {do: n = 1}}"), "2:18", "a list of nodes"},
        {tree("{invert: []}"), "2:16", "a node under 'invert'"},
        {tree("{do: }"), "2:12", "statements"},
        {tree("{wait: [1s]}"), "2:14", "{wait: 2s}"},
        {tree("{check: !n }"), "2:15", "tag"},
        {tree("{timeout: succeed}"), "2:8", "needs 'after'"},
        {tree("{timeout: succeed, after: }"), "2:33", "an expression"},
        {tree("{timeout: {wait: 9s, after: 1s}}"), "2:28", "belongs beside 'timeout'"},
        {tree("{timeout: {timeout: fail, after: 1s}}"), "2:8", "needs 'after'"},
        {tree("{cooldown: succeed}"), "2:8", "needs 'for'"},
        {tree("{cooldown: succeed, after: 1s}"), "2:27", "belongs beside 'timeout'"},
        {tree("{repeat: succeed, time: 2}"), "2:25", "did you mean 'times'?"},
        {tree("{repeat: {times: 2}}"), "2:17", "belongs beside 'repeat'"},
        {tree("{sequence: [{wait: 1s, weight: 2}]}"), "2:30", "child of 'random'"},
        {tree("{best: [succeed]}"), "2:15", "needs a 'score'"},
        {tree("{best: [{wait: 1s, weight: 2}]}"), "2:26", "child of 'random'"},
        {tree("{parallel: [succeed], needs: 2}"), "2:36", "from 1 to 1"},
        {tree("{parallel: [succeed], needs: one}"), "2:36", "all, any, first or a number"},
        {tree("{sequnce: [{machine: m}]}") + "states: {m: {states: {a: }}}", "2:8", "did you mean"},
        {"host: {f: {action: [], returns: bool}}", "1:8", "an action returns nothing"},
        {"host: {f: {task: [], action: []}}", "1:8", "either"},
        {"members: [a, b]", "1:10", "one behaviour"},
        {"position: {x: 1}", "1:11", "an input or var"},
    });
}

TEST(Subtrees, ArgumentsAreExpressionsAndTheRestKeepTheirDefaults) {
    EXPECT_EQ(n_after_a_tick(
                  with_subtrees("{sequence: [{subtree: add}, {subtree: twice, with: {digit: n + 1}}]}",
                                "\n  add: {params: {digit: 1, base: 10}, tree: {do: n = n * base + digit}}"
                                "\n  twice:\n    params: {digit: float}"
                                "\n    tree: {subtree: add, with: {digit: 2 * digit}}")),
              14);
}

TEST(Subtrees, AMistakeGivesOneError) {
    const std::string dash = "{dash: {params: {pace: 1}, tree: {do: n = pace}}}";
    expect_refused({
        {with_subtrees("{subtree: dahs}", dash), "2:17", "did you mean 'dash'?"},
        {with_subtrees("{subtree: dash, with: {pase: 2}}", dash), "2:30", "did you mean 'pace'?"},
        {with_subtrees("{subtree: dash, with: {pace: ''}}", dash), "2:36", "an expression"},
        {with_subtrees("{subtree: dash, from: gone}", dash), "2:29", "no file 'gone'"},
        {with_subtrees("succeed", "{a: {subtree: gone}}"), "3:22", "no subtree 'gone'"},
        {with_subtrees("{subtree: a}", "{a: {invert: {subtree: a}}}"), "3:31", "itself: a -> a"},
        {with_subtrees("succeed", "{a: {subtree: b}, b: {subtree: a}}"), "3:39", "itself: a -> b -> a"},
        {with_subtrees("{subtree: a}", "{a: {params: {x: 1}}}"), "3:9", "needs a 'tree'"},
        {with_subtrees("{subtree: a}", "{a: {params: {x: 1}, wait: x}}"), "3:29", "under 'tree'"},
        {with_subtrees("{subtree: a, with: {x: 1}}", "{a: {params: {x: flaot}, tree: {wait: x}}}"), "3:25",
         "did you mean 'float'?"},
        {with_subtrees("{subtree: a}", "[a]"), "3:8", "expected subtrees"},
    });
}

TEST(Subtrees, LimitsAreRefusedWithoutBuildingTheTree) {
    const std::string start = tree("{subtree: t0}");
    EXPECT_EQ(n_after_a_tick(start + chain(98, "@")), 1);
    EXPECT_THAT(errors_of(start + chain(99, "@"), {}), HasSubstr("more than 100 deep"));
    EXPECT_THAT(errors_of(start + chain(20'000, "@"), {}), HasSubstr("more than 100 deep"));
    EXPECT_THAT(errors_of(start + chain(45, "{sequence: [@, @, @, @]}"), {}), HasSubstr("100000 nodes"));
    const std::string wordy = "{sequence: [@, @, {check: " + std::string(100'000, 'x') + "}]}";
    EXPECT_THAT(errors_of(start + chain(12, wordy), {}), HasSubstr("64 MiB"));
}

TEST(Subtrees, FromBringsInDeclarationsAndKeepsToThatFilesNames) {
    const std::vector<SourceText> files{
        {"lib/moves.yaml",
         "use: base\nvars: {n: 1}\ntree: {do: n = 100}\n"
         "trees: {go: {sequence: [{subtree: step}, {subtree: back, from: ../user}]}}"},
        {"lib/base.yaml", "params: {stride: 2}\nvars: {n: 0}\ntrees: {step: {do: n += stride}}"}};
    const std::string user =
        "tree: {subtree: go, from: lib/moves}\ntrees: {step: fail, back: {do: n *= 5}}\n";
    EXPECT_EQ(n_after_a_tick(user, files), 15);
    EXPECT_THAT(errors_of(user + "vars: {stride: 1}", files), HasSubstr("under params in lib/base.yaml"));
    EXPECT_THAT(errors_of("tree: {subtree: setp, from: lib/base}", files), HasSubstr("did you mean 'step'?"));
    EXPECT_THAT(errors_of("trees: {back: {subtree: go, from: lib/moves}}", files),
                HasSubstr("back -> go -> back"));
}

TEST(Subtrees, UseBringsTheTreeAndTheSubtrees) {
    const std::vector<SourceText> files{
        {"job.yaml", "params: {by: 1}\nvars: {n: 0}\ntree: {subtree: add}\ntrees: {add: {do: n += by}}"},
        {"one.yaml", "vars: {n: 0}\ntrees: {add: {do: n += 1}}"}};
    EXPECT_EQ(n_after_a_tick("states: {a: {use: job, with: {by: 3}}}", files), 3);
    EXPECT_EQ(n_after_a_tick("use: one\ntree: {subtree: add}", files), 1);
    EXPECT_THAT(errors_of("use: job\ntree: fail", files), HasSubstr("has a 'tree' already"));
    EXPECT_THAT(errors_of("states: {a: {use: job}, b: {use: one}, c: {tree: {subtree: add}}}", files),
                HasSubstr("choose one with 'from'"));
}

TEST(SquadKeys, UseBringsThemUnlessTheUserHasItsOwn) {
    const std::vector<SourceText> files{
        {"drill.yaml", "members: ant\nleader: queen\nposition: at\nvars: {at: vec2}"},
        {"hive.yaml", "members: bee"},
        {"ant.yaml", "vars: {legs: 6}"},
        {"bee.yaml", "vars: {wings: 4}"},
        {"queen.yaml", "members: user\nvars: {eggs: 1}"}};
    EXPECT_EQ(
        errors_of("use: drill\nupdate: log sum(members, legs) + leader.eggs + count_near(user, 1)", files),
        "");
    const std::string both = "states: {a: {use: drill}, b: {use: hive}}\n";
    EXPECT_THAT(errors_of(both, files), HasSubstr("differ in 'members'"));
    EXPECT_EQ(errors_of(both + "members: bee\nupdate: log sum(members, wings)", files), "");
}

TEST(SquadKeys, TheOnlyCommanderIsTheLeader) {
    const std::string user = "update: log leader.rank\n";
    const SourceText chief{"chief.yaml", "members: user\nvars: {rank: 1}"};
    const SourceText rival{"rival.yaml", "members: user\nvars: {rank: 2}"};
    EXPECT_EQ(errors_of(user, {chief, {"other.yaml", "members: chief"}}), "");
    EXPECT_THAT(errors_of(user, {}), HasSubstr("user.yaml:1:"));
    EXPECT_THAT(errors_of(user, {chief, rival}), HasSubstr("user.yaml:1:"));
    EXPECT_EQ(errors_of(user + "leader: rival", {chief, rival}), "");
}

}  // namespace
}  // namespace formic::testing
