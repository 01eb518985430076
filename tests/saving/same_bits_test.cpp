// Every build, on every instruction set and in any order of jobs, must end each example with the hash that is
// pinned in example_hashes.txt. scripts/compare-builds runs this under both compilers and build types.
// If a change is meant to alter results, renew that file with the text that the failing test prints.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "formats/files.hpp"
#include "runtime/world/tool_access.hpp"
#include "support/shuffling_executor.hpp"
#include "support/temporary_folder.hpp"
#include "tools/scenario/find.hpp"
#include "tools/scenario/read.hpp"
#include "tools/scenario/run.hpp"

namespace formic::scenario {
namespace {

// It passes over failures, since a crowd fails what is expected of a few.
struct Silence final : Listener {
    void refused(const Error& error) override { ADD_FAILURE() << error.message(); }
};

const std::string examples = FORMIC_SOURCE_DIR "/examples/";

std::string line_for(const std::string& path, const RunOptions& options,
                     std::optional<std::size_t> crowd = {}) {
    Silence silence;
    std::ostringstream line;
    line << std::hex << run(*read_scenario(*formats::read_file(path), crowd), options, silence)->hash
         << std::dec << ' ' << path.substr(examples.size());
    if (crowd) line << " --agents " << *crowd;
    return line.str() + '\n';
}

void expect_pinned_hashes(const RunOptions& options) {
    std::vector<std::string> paths = *find_scenarios(std::vector{examples});
    std::ranges::sort(paths);
    std::string lines;
    for (const std::string& path : paths) lines += line_for(path, options);
    // The others are too small to be shared among jobs.
    lines += line_for(examples + "parade/parade.yaml", options, 17'000);
    EXPECT_TRUE(lines == testing::contents_of(FORMIC_SOURCE_DIR "/tests/saving/example_hashes.txt"))
        << "they are:\n"
        << lines;
}

TEST(TheExamples, EndWithTheirPinnedHashesOnEveryVectorTarget) {
    for (const std::int64_t target : runtime::vector_targets()) {
        SCOPED_TRACE(runtime::vector_target_name(target));
        expect_pinned_hashes({.vector_target = target});
    }
}

TEST(TheExamples, EndWithTheirPinnedHashesWhenJobsAreShuffled) {
    testing::ShufflingExecutor executor;
    expect_pinned_hashes({.threads = 4, .executor = &executor});
    EXPECT_GT(executor.runs_out_of_order, 0U);
}

}  // namespace
}  // namespace formic::scenario
