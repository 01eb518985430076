// Learned protocol models and the MCNC benchmarks, which are kept outside the project.
#include <cstdlib>
#include <map>
#include <sstream>

#include "automata/brute_force.hpp"
#include "automata/reading.hpp"
#include "tools/sandbox.hpp"

namespace formic::testing {
namespace {

class AutomataCorpus : public Sandbox {
protected:
    using Row = std::map<std::string, std::string>;

    void SetUp() override {
        Sandbox::SetUp();
        const char* const corpus = std::getenv("FORMIC_CORPUS");
        corpus_ =
            std::filesystem::absolute(corpus != nullptr ? corpus : FORMIC_SOURCE_DIR "/../shared/corpus")
                .string() +
            "/";
        for (const char* table : {"kiss2/expected.tsv", "mealy-dot/expected.tsv"}) {
            if (!std::filesystem::exists(corpus_ + table))
                GTEST_SKIP() << corpus_ << table << " is absent; FORMIC_CORPUS names the folder";
        }
    }

    [[nodiscard]] std::vector<Row> rows_of(const std::string& table) const {
        std::vector<std::string> header;
        std::vector<Row> rows;
        for (const std::string& line : lines_of(read_text_file(corpus_ + table))) {
            std::istringstream stream(line);
            std::vector<std::string> cells;
            for (std::string cell; std::getline(stream, cell, '\t');) cells.push_back(cell);
            if (header.empty()) {
                header = cells;
                continue;
            }
            rows.emplace_back();
            for (std::size_t i = 0; i < cells.size(); ++i) rows.back()[header[i]] = cells[i];
        }
        EXPECT_FALSE(rows.empty());
        return rows;
    }

    [[nodiscard]] Automaton load(const std::string& file, Format format) const {
        return *read_automaton(read_text_file(corpus_ + file), format);
    }

    void check_machines(const std::string& folder, Format format) const {
        for (Row& row : rows_of(folder + "expected.tsv")) {
            SCOPED_TRACE(row["case"]);
            const Automaton machine = load(folder + row["files"], format);
            EXPECT_EQ(std::to_string(machine.states.size()), row["states"]);
            EXPECT_EQ(machine.states[run(machine, {})->front().states.front()].name, row["initial"]);
            EXPECT_TRUE(format != Format::Dot || std::to_string(machine.arcs.size()) == row["transitions"]);
            for (const Format other : {format, Format::Csv}) expect_round_trip(machine, other);
            const Outcome outcome =
                formic("automaton minimize --json '" + corpus_ + folder + row["files"] + "'");
            if (row["min_states"] == "-") {
                EXPECT_EQ(outcome.status, 2);
                EXPECT_THAT(outcome.err, ::testing::HasSubstr("incompletely specified"));
                continue;
            }
            EXPECT_THAT(outcome.out, ::testing::EndsWith("{\"states\": " + row["states"] +
                                                         ", \"reachable\": " + row["reachable"] +
                                                         ", \"minimal\": " + row["min_states"] + "}\n"));
            EXPECT_FALSE(*difference(machine, minimize(machine)->automaton));
        }
    }

private:
    std::string corpus_;
};

TEST_F(AutomataCorpus, Dot) {
    check_machines("mealy-dot/", Format::Dot);
}

TEST_F(AutomataCorpus, Kiss2) {
    check_machines("kiss2/", Format::Kiss2);
}

TEST_F(AutomataCorpus, Pairs) {
    for (Row& row : rows_of("mealy-dot/pairs.tsv")) {
        SCOPED_TRACE(row["a"] + " and " + row["b"]);
        const Automaton a = load("mealy-dot/" + row["a"] + ".dot", Format::Dot);
        const Automaton b = load("mealy-dot/" + row["b"] + ".dot", Format::Dot);
        const std::optional<Difference> found = *difference(a, b);
        EXPECT_EQ(found ? std::to_string(found->word.size()) : "-", row["shortest_length"]);
        EXPECT_EQ(isomorphism(a, b)->has_value(), row["equivalent"] == "1") << "all of them are minimal";
        EXPECT_TRUE(!found || run(a, found->word)->back().output != run(b, found->word)->back().output);
    }
}

}  // namespace
}  // namespace formic::testing
