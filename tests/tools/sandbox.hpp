// Runs the built command as a user would, in a folder of its own.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

namespace formic::testing {

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
};

std::string read_text_file(const std::filesystem::path& path);
std::vector<std::string> lines_of(const std::string& text);
/// The first line of each diagnostic.
std::vector<std::string> errors(const Outcome& outcome);
/// Each case is a line of s.yaml, and a part of the one error that it must get.
void expect_refusals(const Outcome& outcome, std::size_t first_line,
                     const std::vector<std::pair<std::string, std::string>>& cases);

class Sandbox : public ::testing::Test {
protected:
    /// The folder starts with a copy of `examples`.
    void SetUp() override;
    void TearDown() override;

    void write(const std::string& name, std::string_view text) const;
    [[nodiscard]] Outcome shell(const std::string& command) const;
    [[nodiscard]] Outcome formic(const std::string& arguments) const;

private:
    std::filesystem::path folder_;
};

}  // namespace formic::testing
