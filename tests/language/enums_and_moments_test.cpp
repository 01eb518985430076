#include <gmock/gmock.h>

#include "language/marked_errors.hpp"
#include "language/stage.hpp"

namespace formic::testing {
namespace {

constexpr std::string_view moods = R"(enums: {mood: [calm, wary, angry], side: [red, blue]}
vars: {temper: mood, usual: {type: mood, default: wary}, team: side, word: symbol, x: 0}
)";

TEST(Enums, TakeTheirOwnLiterals) {
    for (const auto& [code, lines] : std::vector<Report>{
             {"log temper, usual, temper == 'calm', 'wary' != usual", "calm wary true false"},
             {"temper = if(x > 0, 'calm', if(x < 0, usual, 'angry')); word = temper; log word, word == "
              "temper",
              "angry true"},
             {"let m = 'calm'; if x == 0 { m = 'angry' }; temper = m; log temper", "angry"},
         })
        EXPECT_EQ(first_tick(moods, code), lines) << code;
}

TEST(Enums, KeepTheHostToTheirValues) {
    Stage stage{{"bull", std::string(moods) +
                             "host: {ask: {query: [], returns: mood}}\nupdate: usual = ask(); log usual"}};
    *stage["bull"].bind("ask", [](Agent) { return Symbol("red"); });
    const Agent bull = stage.spawn("bull", {{"temper", Symbol("angry")}});
    EXPECT_THAT(stage["bull"].set(bull, "temper", Symbol("red")).error().message(),
                ::testing::HasSubstr("calm, wary, angry"));
    EXPECT_EQ(stage.tick(), "calm; bull#0 has faulted: 'ask' gave a symbol that is not of the enum 'mood'");
}

TEST(Enums, AWorldRefusesASenderThatCouldGiveAnotherValue) {
    const auto refusal = [](const std::string& declared) {
        Stage stage{{"bull", std::string(moods) + "events: {told: {how: mood}}"},
                    {"boy", declared + "\ninputs: {other: agent}\nenter: send told to other"}};
        stage["bull"];
        const auto added = stage.world.add(*stage.load("boy"));
        return added ? "" : added.error().message();
    };
    EXPECT_EQ(refusal("enums: {feeling: [angry, calm]}\nevents: {told: {how: feeling}}"), "");
    for (const char* declared :
         {"events: {told: {how: symbol}}", "enums: {mood: [calm, sad]}\nevents: {told: {how: mood}}"})
        EXPECT_THAT(refusal(declared),
                    ::testing::HasSubstr("'how' can have a value that is not of the enum 'mood'"));
}

TEST(EnumErrors, AreLocated) {
    const std::string data = std::string(moods) + "update: |\n  ";
    expect_in_file({
        {data + "if temper == @'agnry' { x = 1 }",
         "'agnry' is not a value of the enum 'mood'; did you mean 'angry'?"},
        {data + "if @'red' != temper { x = 1 }", "its values are calm, wary, angry"},
        {data + "temper = if(x > 0, 'calm', @'clam')", "did you mean 'calm'?"},
        {data + "if if(x > 0, usual, @'clam') == temper { x = 1 }", "did you mean 'calm'?"},
        {data + "temper = @angry", "a value of the enum 'mood' is written in quotes"},
        {data + "temper = @word", "but this is a symbol, which can have any value"},
        {data + "temper = @team", "but this is a value of the enum 'side'"},
        {data + "if temper @== team { x = 1 }", "'==' does not work on"},
        {data + "let m = 'calm'; for i in range(2) { temper = @m; m = word }", "which can have any value"},
        {std::string(moods) + "params: {@p: {type: mood, default: clam}}", "did you mean 'calm'?"},
        {std::string(moods) + "params: {p: {type: \"list<mood, 2>\", default: [calm, @red]}}",
         "is not a value"},
    });
}

TEST(Moments, CompareAndSubtract) {
    for (const auto& [code, lines] : std::vector<Report>{
             {"log m, since(m), m == never, m < now, m + 1s", "never inf true true never"},
             {"m = now; log m, since(m), m <= now, m < now, m > never", "0.25s 0 true false true"},
             {"log now + 100s - now, now - (3s + now), now - 9s, now + 7s > now + 6s", "100 -3 0s true"},
             {"log never - now, now - never, never - never", "-inf inf 0"},
         })
        EXPECT_EQ(first_tick("vars: {m: moment}", code), lines) << code;
}

TEST(Moments, AreExactAfterAYear) {
    Stage stage{{"clock", "vars: {last: moment}\nupdate: log since(last) == dt; last = now"}};
    stage.spawn("clock");
    stage.tick(365.0 * 24 * 3600);
    // Long enough for the low word to wrap.
    for (int tick = 0; tick < 400; ++tick) ASSERT_EQ(stage.tick(1.0 / 60), "true");
}

TEST(MomentErrors, AreLocated) {
    const std::string data = "vars: {m: moment, x: 0}\nupdate: |\n  ";
    expect_in_file({
        {data + "x = @now", "take the seconds since(...) it"},
        {data + "m = @3s", "count from the present"},
        {data + "if m @> 3s { x = 1 }", "since(...) gives the seconds"},
        {data + "m = m @+ m", "'+' does not work on a moment and a moment"},
        {data + "x = since(@x)", "'since' needs a moment"},
    });
}

TEST(NewWords, AreHiddenByDeclaredNames) {
    EXPECT_EQ(first_tick("vars: {now: 3, never: 4, for: 1, in: 2, size: 5}",
                         "for = now + never; log for, in, size"),
              "7 2 5");
}

}  // namespace
}  // namespace formic::testing
