// fuzzylite's example engines with its results for them, which are kept outside the project.
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "fuzzy/systems.hpp"

namespace formic::testing {
namespace {

std::vector<std::string> cells_of(const std::string& line, char separator) {
    std::vector<std::string> cells;
    std::istringstream stream(line);
    for (std::string cell; std::getline(stream, cell, separator);) cells.push_back(cell);
    return cells;
}

double margin_for(const fuzzy::Output& output) {
    return (output.max - output.min) / 1000;
}

/// fuzzylite 6 does not take the true inverses of these shapes.
bool is_recorded_wrongly(const fuzzy::Output& output) {
    return !fuzzy::looks_across_range(output.defuzzifier) &&
           std::ranges::any_of(output.terms, [](const fuzzy::Term& term) {
               return term.shape == fuzzy::Shape::Concave || term.shape == fuzzy::Shape::SShape ||
                      term.shape == fuzzy::Shape::ZShape;
           });
}

fuzzy::System system_at(const std::string& path) {
    return system_in(path, (*formats::read_file(path))->text());
}

void expect_recorded_results(const fuzzy::System& system, const std::string& table) {
    std::vector<float> rows;
    std::vector<float> expected;
    const std::vector<std::string> lines = cells_of((*formats::read_file(table))->text(), '\n');
    for (std::size_t line = 1; line < lines.size(); ++line) {
        const std::vector<std::string> cells = cells_of(lines[line], ' ');
        for (std::size_t i = 0; i < cells.size(); ++i)
            (i < system.inputs.size() ? rows : expected).push_back(std::stof(cells[i]));
    }
    const std::vector<float> results = results_of(system, rows);
    ASSERT_EQ(results.size(), expected.size());
    ASSERT_FALSE(results.empty());
    for (std::size_t i = 0; i < results.size(); ++i) {
        const fuzzy::Output& output = system.outputs[i % system.outputs.size()];
        if (is_recorded_wrongly(output)) continue;
        ASSERT_THAT(results[i], ::testing::NanSensitiveFloatNear(expected[i], margin_for(output)))
            << output.name.value << " in row " << i / system.outputs.size();
    }
}

TEST(FuzzyCorpus, EveryEngineGivesItsRecordedResults) {
    const char* const corpus = std::getenv("FORMIC_CORPUS");
    const std::string folder =
        std::string(corpus != nullptr ? corpus : FORMIC_SOURCE_DIR "/../shared/corpus") + "/fuzzy/";
    if (!std::filesystem::exists(folder))
        GTEST_SKIP() << folder << " is absent; FORMIC_CORPUS names the folder";
    const std::vector<std::string> lines =
        cells_of((*formats::read_file(folder + "features.tsv"))->text(), '\n');
    const std::vector<std::string> header = cells_of(lines.at(0), '\t');
    const std::size_t fcl_column = std::ranges::find(header, "diff_fcl") - header.begin();
    EXPECT_GT(lines.size(), 1U);
    for (std::size_t line = 1; line < lines.size(); ++line) {
        const std::vector<std::string> cells = cells_of(lines[line], '\t');
        const std::string stem = folder + cells.at(0);
        SCOPED_TRACE(stem);
        const fuzzy::System fll = system_at(stem + ".fll");
        expect_recorded_results(fll, stem + ".fld");
        expect_recorded_results(system_in("written.yaml", yaml_of(fll)), stem + ".fld");
        // FCL drops the resolution, which moves some results too far.
        const fuzzy::System fcl = system_at(stem + ".fcl");
        const auto allows = [&](const fuzzy::Output& output) {
            return std::stod(cells.at(fcl_column)) < margin_for(output);
        };
        if (std::ranges::all_of(fcl.outputs, allows)) expect_recorded_results(fcl, stem + ".fld");
    }
}

}  // namespace
}  // namespace formic::testing
