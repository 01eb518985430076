#include "tools/sandbox.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace formic::testing {

namespace fs = std::filesystem;

std::string read_text_file(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

std::vector<std::string> lines_of(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
}

std::vector<std::string> errors(const Outcome& outcome) {
    std::vector<std::string> lines = lines_of(outcome.err);
    std::erase_if(lines, [](const std::string& line) { return line.find("error: ") == std::string::npos; });
    return lines;
}

void expect_refusals(const Outcome& outcome, std::size_t first_line,
                     const std::vector<std::pair<std::string, std::string>>& cases) {
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "");
    const std::vector<std::string> found = errors(outcome);
    ASSERT_EQ(found.size(), cases.size()) << outcome.err;
    for (std::size_t i = 0; i < cases.size(); ++i) {
        EXPECT_THAT(found[i], ::testing::StartsWith("s.yaml:" + std::to_string(first_line + i) + ":"));
        EXPECT_THAT(found[i], ::testing::HasSubstr(cases[i].second));
    }
}

void Sandbox::SetUp() {
    std::string name = (fs::temp_directory_path() / "formic-test-XXXXXX").string();
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder_ = name;
    fs::copy(FORMIC_SOURCE_DIR "/examples", folder_ / "examples", fs::copy_options::recursive);
}

void Sandbox::TearDown() {
    fs::remove_all(folder_);
}

void Sandbox::write(const std::string& name, std::string_view text) const {
    fs::create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name, std::ios::binary) << text;
}

Outcome Sandbox::shell(const std::string& command) const {
    const int status =
        std::system(("cd '" + folder_.string() + "' && (" + command + ") >.out 2>.err").c_str());
    return {WEXITSTATUS(status), read_text_file(folder_ / ".out"), read_text_file(folder_ / ".err")};
}

Outcome Sandbox::formic(const std::string& arguments) const {
    return shell("'" FORMIC_COMMAND "' " + arguments);
}

}  // namespace formic::testing
