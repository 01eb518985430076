#include "tools/analysis/combinations.hpp"

#include "check/findings.hpp"

namespace formic::testing {
namespace {

using analysis::Combinations;

Combinations combinations_of(const std::vector<Program>& programs,
                             const analysis::CombinationOptions& options = {}) {
    std::vector<analysis::Condition> conditions;
    for (const Program& each : programs) {
        const runtime::ProgramData& data = runtime::ProgramData::of(each);
        for (const runtime::Transition& transition : data.transitions)
            conditions.push_back({&data, &*transition.guard});
    }
    return analysis::combinations(conditions, options);
}

std::string rows_of(const Combinations& all) {
    std::string rows;
    for (const analysis::Combination& combination : all.found) {
        for (const bool holds : combination.holds) rows += holds ? '1' : '0';
        rows += combination.shown ? " " : "? ";
    }
    return rows;
}

TEST(Combinations, ShareInputsByNameAndHaveExamplesThatRun) {
    const std::string head = "inputs: {x: 0}\nvars: {held: false}\ntransitions: [{do: held = true, when: ";
    const std::vector<std::string> texts{"params: {edge: 1}\n" + head + "x < edge}]", head + "2 * x >= 2}]"};
    const std::vector programs{program(texts[0]), program(texts[1])};
    const Combinations all = combinations_of(programs);
    EXPECT_EQ(rows_of(all), "00 01 10 ");
    for (const analysis::Combination& combination : all.found) {
        for (std::size_t i = 0; i < texts.size(); ++i) {
            Solo solo(texts[i]);
            for (const analysis::Example& example : combination.examples)
                solo.set(example.name, example.value);
            solo.tick();
            EXPECT_EQ(solo.get<bool>("held"), combination.holds[i]);
        }
    }
    EXPECT_EQ(rows_of(combinations_of(programs, {.with_nan = false})), "01 10 ");
    EXPECT_EQ(rows_of(combinations_of(programs, {.free_params = true, .with_nan = false})), "00 01 10 11 ");
    EXPECT_EQ(combinations_of(programs, {.most = 2}).end, Combinations::End::TooMany);
    EXPECT_EQ(combinations_of(programs, {.budget = {1}}).end, Combinations::End::OutOfBudget);
}

TEST(Combinations, MarkWhatNoInputsCanShow) {
    const Program asking =
        program("host: {sees: {query: [], returns: bool}}\ntransitions: [{when: sees(), do: []}]");
    EXPECT_EQ(rows_of(combinations_of({asking})), "0? 1? ");
}

}  // namespace
}  // namespace formic::testing
