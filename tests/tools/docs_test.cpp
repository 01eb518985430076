// Every whole behaviour in the manual loads, and every whole scenario passes.
#include <algorithm>
#include <set>

#include "tools/sandbox.hpp"

namespace formic::testing {
namespace {

namespace fs = std::filesystem;

struct Block {
    std::string file;
    std::string text;
    bool is_behavior = false;
    bool is_scenario = false;
};

void add_line(Block& block, const std::string& line) {
    const std::size_t space = line.rfind(' ');
    const bool names_file = (line.starts_with("# ") && line.ends_with(".yaml") && space == 1) ||
                            (line.starts_with("-- ") && line.ends_with(".lua") && space == 2);
    if (block.text.empty() && names_file) block.file = line.substr(space + 1);
    block.is_behavior = block.is_behavior || line.starts_with("behavior:") ||
                        (block.file.ends_with(".lua") && line.starts_with("  behavior ="));
    block.is_scenario = block.is_scenario || line.starts_with("scenario:");
    block.text += line + '\n';
}

std::vector<Block> code_blocks(const fs::path& page) {
    std::vector<Block> blocks;
    std::size_t indent = std::string::npos;  // Of the open block's fence.
    std::size_t number = 0;
    for (const std::string& line : lines_of(read_text_file(page))) {
        ++number;
        if (line.ends_with("```yaml") || line.ends_with("```lua")) {
            indent = line.find('`');
            blocks.push_back({"line_" + std::to_string(number) + ".yaml"});
        } else if (line.ends_with("```")) {
            indent = std::string::npos;
        } else if (indent != std::string::npos) {
            add_line(blocks.back(), line.substr(std::min(indent, line.size())));
        }
    }
    return blocks;
}

std::vector<fs::path> pages() {
    std::vector<fs::path> found{FORMIC_SOURCE_DIR "/README.md"};
    for (const auto& entry : fs::directory_iterator(FORMIC_SOURCE_DIR "/docs")) {
        if (entry.path().extension() == ".md") found.push_back(entry.path());
    }
    return found;
}

using Docs = Sandbox;

TEST_F(Docs, WholeExamplesWork) {
    std::set<std::string> covered;
    for (const fs::path& page : pages()) {
        const std::string folder = page.stem().string() + "/";
        const std::vector<Block> blocks = code_blocks(page);
        for (const Block& block : blocks) write(folder + block.file, block.text);
        for (const Block& block : blocks) {
            if (!block.is_behavior && !block.is_scenario) continue;
            covered.insert(page.filename().string());
            const Outcome outcome =
                formic((block.is_scenario ? "test '" : "graph '") + folder + block.file + "'");
            EXPECT_EQ(outcome.status, 0) << page << '\n' << outcome.err;
        }
    }
    EXPECT_THAT(covered, ::testing::IsSupersetOf({"README.md", "events.md", "lua.md", "scenarios.md",
                                                  "squads.md", "states.md", "trees.md"}));
}

}  // namespace
}  // namespace formic::testing
