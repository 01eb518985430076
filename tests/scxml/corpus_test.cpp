// The W3C's and SCION's test suites, which are kept outside the project.
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <vector>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "scxml/session.hpp"

namespace formic::testing {
namespace {

std::string folder(const std::string& suite) {
    const char* const corpus = std::getenv("FORMIC_CORPUS");
    return std::string(corpus != nullptr ? corpus : FORMIC_SOURCE_DIR "/../shared/corpus") + "/" + suite +
           "/";
}

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

using Check = void (*)(const Program& program, const std::string& stem);

// A case that is not `core` may be refused, with a place. Any that loads must be right, also as YAML.
void check_case(const std::string& stem, bool core, Check check) {
    SCOPED_TRACE(stem);
    const std::string name = stem + ".scxml";
    const auto program = load(name);
    if (!program) {
        EXPECT_FALSE(core) << program.error().message();
        const Diagnostic& first = program.error().diagnostics().front();
        EXPECT_EQ(first.file, name);
        EXPECT_GT(first.line, 0U);
        return;
    }
    check(*program, stem);
    const std::string yaml = as_yaml({name, contents(name)});
    SCOPED_TRACE("as YAML");
    const auto converted = load_text({"converted.yaml", yaml});
    ASSERT_TRUE(converted) << converted.error().message();
    check(*converted, stem);
}

void check_suite(const std::string& suite, Check check) {
    const std::string table = folder(suite) + "features.tsv";
    if (!std::filesystem::exists(table))
        GTEST_SKIP() << table << " is absent; FORMIC_CORPUS names the folder";
    const std::vector<std::string> rows = split(contents(table), '\n');
    ASSERT_GT(rows.size(), 1U);
    const std::vector<std::string> header = split(rows[0], '\t');
    const auto core = std::find(header.begin(), header.end(), "core") - header.begin();
    for (std::size_t i = 1; i < rows.size(); ++i) {
        const std::vector<std::string> cells = split(rows[i], '\t');
        check_case(folder(suite) + cells.at(0), cells.at(core) == "1", check);
    }
}

void ends_in_pass(const Program& program, const std::string& /*stem*/) {
    Session session(program);
    for (int second = 0; second < 60 && session.running(); ++second) session.wait(1000);
    EXPECT_EQ(session.configuration(), std::set<std::string>{"pass"}) << session.log();
    EXPECT_FALSE(session.running());
}

void follows_its_script(const Program& program, const std::string& stem) {
    auto script = nlohmann::json::parse(contents(stem + ".json"));
    // In these two, SCION's newer answer departs from the W3C algorithm.
    if (stem.ends_with("more-parallel/test10") || stem.ends_with("more-parallel/test10b")) {
        script = nlohmann::json(script.at("legacySemantics"));
    }
    Session session(program);
    EXPECT_EQ(session.configuration(), script.at("initialConfiguration").get<std::set<std::string>>());
    for (const auto& step : script.at("events")) {
        const auto event = step.at("event").at("name").get<std::string>();
        session.wait(step.value("after", 0));
        session.send(event);
        EXPECT_EQ(session.configuration(), step.at("nextConfiguration").get<std::set<std::string>>())
            << "after " << event << ": " << session.log();
    }
}

TEST(ScxmlCorpus, W3c) {
    check_suite("scxml-w3c", ends_in_pass);
}

TEST(ScxmlCorpus, Scion) {
    check_suite("scxml-scion", follows_its_script);
}

}  // namespace
}  // namespace formic::testing
