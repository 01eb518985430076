// The examples of docs/tuning.md.
#include <formic/formic.hpp>
#include <formic/tune.hpp>

#include "tune/tuning.hpp"

namespace {

formic::Tuned tune_as_a_game() {
#include "tuning_page.inc"
    return tuned;  // NOLINT(performance-no-automatic-move)
}

}  // namespace

namespace formic::testing {
namespace {

TEST_F(Tuning, TheManualsExamplesWork) {
    const std::string page = read_text_file(FORMIC_SOURCE_DIR "/docs/tuning.md");
    for (const std::string file : {"archer.yaml", "range.yaml"}) {
        const std::size_t start = page.find("# " + file);
        write(file, page.substr(start, page.find("```", start) - start));
    }
    const auto summary = last_json(formic("tune range.yaml --json -o out"));
    EXPECT_LT(summary["start"]["unseen"], -40);
    EXPECT_GT(summary["winner"]["unseen"], -4);

    const std::filesystem::path before = std::filesystem::current_path();
    std::filesystem::current_path(lines_of(shell("pwd").out).at(0));
    EXPECT_GT(tune_as_a_game().winner.unseen, -0.1);
    std::filesystem::current_path(before);
    EXPECT_THAT(contents("archer.tuned.yaml"), ::testing::HasSubstr("angle: "));
}

}  // namespace
}  // namespace formic::testing
