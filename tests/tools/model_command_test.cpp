// `eval`, and what `graph` and `convert` do with fuzzy systems and networks.
#include <filesystem>
#include <string>

#include "tools/sandbox.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

class ModelCommand : public Sandbox {
protected:
    void SetUp() override {
        Sandbox::SetUp();
        write("mix.fll", R"(Engine: mix
InputVariable: a
  range: 0 10
  term: some Rectangle 1 10
InputVariable: b
  range: 0 10
OutputVariable: y
  range: 0 100
  defuzzifier: WeightedAverage TakagiSugeno
  default: nan
  term: sum Linear 10 1 0
RuleBlock:
  rule: if a is some then y is sum
)");
    }
};

TEST_F(ModelCommand, EvalPrintsALineOrAnArrayForEachRow) {
    write("rows.txt", "1 2\n0 5\n");
    EXPECT_EQ(formic("eval mix.fll rows.txt").out, "y\n12\nnan\n");
    EXPECT_EQ(formic("eval mix.fll - --json < rows.txt").out, "[[12], [null]]\n");
}

TEST_F(ModelCommand, EvalReadsRowsAsPeopleSaveThem) {
    for (const char* rows : {"1.5 2\n3 4",
                             "\uFEFF1.5,2\r\n\r\n3, 4\r\n",
                             "1,5;2\n3;4;\n",
                             "1,5\t2\n3\t4\n",
                             "Run 7 of the test\n\nA,B\n\"1.5\",\"2\"\n+3,4e0 # last\n",
                             "y b a\n0 2 1.5\n0 4 3\n",
                             "[1.5, 2],\n[3, 4]\n",
                             "# b,a\n2,1.5\n4,3",
                             "b (m/s),'a'\n2,1.5\n4,3",
                             "name,a,b,note\nant #1,1.5,2,\nx,3,4,\"y, z\"",
                             "  1.5   2\r3 4\r",
                             "1.5 \t2\n3\t4 # last",
                             "name,a,b\n#1,1.5,2\n# 9,9,9\n#2,3,4",
                             "#,a,b\n1,1.5,2\n2,3,4",
                             "name,a,b\nant,1.5,2\n#1,3,4",
                             "1.5,2\n#9,9\n3,4",
                             "name,a,b\nAnn; Bo,1.5,2\nCy\tDi,3,4",
                             "name\ta\tb\nAnna Lee\t1,500\t2\nBo\t3,0\t4",
                             "1,500;2\n3;4",
                             "Test report\t\na\tb\n1.5\t2\n\t\n3\t4",
                             "\"Test\" of a and b\nb;a\n2;1,5\n4;3",
                             "1.5 2\n# \"open\n3 4\n# shut\""}) {
        write("rows.txt", rows);
        EXPECT_EQ(formic("eval mix.fll rows.txt --json").out, "[[17], [34]]\n") << rows;
    }
}

TEST_F(ModelCommand, EvalReadsOneColumn) {
    write("one.fll",
          "InputVariable: a\n range: 0 9\n term: some Rectangle 0 9\nOutputVariable: y\n range: 0 9\n"
          " defuzzifier: WeightedAverage TakagiSugeno\n term: same Linear 1 0\n"
          "RuleBlock:\n rule: if a is some then y is same\n");
    write("rows.txt", "a (m/s)\n2\n3\n");
    EXPECT_EQ(formic("eval one.fll rows.txt").out, "y\n2\n3\n");
    write("rows.txt", "1,5\n");
    EXPECT_THAT(formic("eval one.fll rows.txt").err, HasSubstr("expected 1 number"));
}

TEST_F(ModelCommand, EvalRefusesRowsThatItCouldMisread) {
    for (const auto& [rows, message] :
         {std::pair("1 2\n3\n", "rows.txt:2:1: error: expected 2 numbers in this row, found 1"),
          std::pair("1,5 2,5\n", "expected 2 numbers"),
          std::pair("x 2\n", "'x' is not a number"),
          std::pair(",2\n", "a number is missing"),
          std::pair("b c\n1 2\n", "names only some"),
          std::pair("a,b\n#N/A,5\n1,2", "is not a number"),
          std::pair("a,b\nNA,NA\n1,2", "is not a number"),
          std::pair("b;a\n1,5;1.200", "thousands"),
          std::pair("a,b\n\"1,5\"", "found 1"),
          std::pair("N/A,N/A\n1,2", "is not a number"),
          std::pair("１,２\n1,2", "is not a number"),
          std::pair("a\tb\n1,200\t3", "decimals or thousands"),
          std::pair("a,b\n\"1,200\",3", "decimals or thousands"),
          std::pair("name,a,b\nx,1,2\nTotal:,1,2", "sum up the others"),
          std::pair("1 2\n3,4", "found 1"),
          std::pair("1,2\n3;4", "found 1"),
          std::pair("t,a,b\n0,1,2\n#1,3,4", "a comment or a row"),
          std::pair("name,a,b\n#Bo,3,4", "a comment or a row"),
          std::pair("\"1,2\n3,4", "never closed"),
          std::pair("a,b,b\n1,2,3", "called 'b' too"),
          std::pair("just words here\n", "no row of numbers")}) {
        write("rows.txt", rows);
        const Outcome outcome = formic("eval mix.fll rows.txt");
        EXPECT_EQ(outcome.status, 2) << rows;
        EXPECT_THAT(outcome.err, HasSubstr(message));
        EXPECT_EQ(outcome.out, "");
    }
}

TEST_F(ModelCommand, GraphDrawsAFuzzyFileOrABehavioursSystem) {
    write("user.yaml", "fuzzy: {mix: mix.fll}\n");
    const Outcome drawn = formic("graph mix.fll");
    EXPECT_THAT(drawn.out, HasSubstr("<svg"));
    EXPECT_EQ(formic("graph user.yaml --format svg").out, drawn.out);
    EXPECT_EQ(formic("graph user.yaml --fuzzy mix").out, drawn.out);
    EXPECT_THAT(formic("graph user.yaml --fuzzy max").err,
                HasSubstr("choose a fuzzy system with --fuzzy: mix"));
    EXPECT_THAT(formic("run mix.fll").err, HasSubstr("this file is a fuzzy system"));
}

TEST_F(ModelCommand, ConvertedWeightsGiveWhatTheirOnnxFileGives) {
    const std::string model = FORMIC_SOURCE_DIR "/../shared/corpus/onnx/godot/3DCarParking.onnx";
    if (!std::filesystem::exists(model)) GTEST_SKIP() << "the public test files are absent";
    std::string row;
    for (int i = 0; i < 26; ++i) row += std::to_string(i % 3 - 1) + " ";
    write("rows.txt", row);
    ASSERT_EQ(formic("convert " + model + " -o car.weights").status, 0);
    const Outcome direct = formic("eval " + model + " rows.txt");
    EXPECT_EQ(lines_of(direct.out).size(), 1);
    EXPECT_EQ(formic("eval car.weights rows.txt").out, direct.out);
    EXPECT_THAT(formic("convert " + model + " -o car.yaml").err, HasSubstr("the ending .weights"));
}

}  // namespace
}  // namespace formic::testing
