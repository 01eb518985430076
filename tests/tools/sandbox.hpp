// Runs the built command as a user would, in a folder of its own.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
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
