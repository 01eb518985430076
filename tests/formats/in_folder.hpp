#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include <gtest/gtest.h>

namespace formic::testing {

/// A test with a folder of its own.
class InFolder : public ::testing::Test {
protected:
    void TearDown() override {
        std::filesystem::current_path(start);
        std::filesystem::remove_all(folder);
    }

    // NOLINTNEXTLINE(modernize-use-nodiscard): many files are only found by the loader.
    std::string write(const std::string& name, const std::string& text) const {
        const std::filesystem::path path = folder / name;
        std::filesystem::create_directories(path.parent_path());
        std::ofstream(path) << text;
        return path.string();
    }

    std::filesystem::path start = std::filesystem::current_path();
    std::filesystem::path folder =
        start / "scratch" / ::testing::UnitTest::GetInstance()->current_test_info()->name();
};

}  // namespace formic::testing
