#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/core.h>

#include "formats/reading.hpp"
#include "program/program_data.hpp"
#include "tools/scenario/reader.hpp"

namespace formic::scenario {
namespace {

namespace fs = std::filesystem;
using formats::Node;

constexpr std::array<std::string_view, 5> entry_keys{"name", "behavior", "count", "set", "squad"};

// The behaviour files of a scenario. They load together, so that they can refer to each other.
class BehaviorFiles {
public:
    explicit BehaviorFiles(Reader& reader) : reader_(reader) {}

    /// The file's number, however its path is spelt.
    std::optional<std::size_t> add(const Text& written) {
        const std::string path = (reader_.folder / written.value).string();
        std::error_code error;
        const std::string identity = fs::canonical(path, error).string();
        if (const auto found = numbers_.find(identity); found != numbers_.end()) return found->second;
        auto draft = read_named_behavior({path, written.where}, reader_.diagnostics);
        if (!draft) return std::nullopt;
        reader_.cast.push_back(std::move(*draft));
        places_.push_back(written.where);
        return numbers_[identity] = places_.size() - 1;
    }

    /// The behaviour for each file's number.
    std::vector<std::size_t> load() {
        std::vector<std::size_t> behaviors(places_.size(), unknown_behavior);
        const auto programs = load_cast(reader_.cast);
        if (!programs) reader_.diagnostics.add(programs.error());
        for (std::size_t i = 0; programs && i < programs->size(); ++i) {
            const Program& program = (*programs)[i];
            if (i < places_.size()) {
                behaviors[i] = reader_.names.add_behavior(program, places_[i]);
            } else {
                reader_.names.add_behavior(program, runtime::ProgramData::of(program).where);
            }
        }
        return behaviors;
    }

private:
    Reader& reader_;
    std::vector<Location> places_;
    std::unordered_map<std::string, std::size_t> numbers_;
};

std::optional<std::size_t> read_file_number(const Node& entry, BehaviorFiles& files,
                                            Diagnostics& diagnostics) {
    const bool spelt_right = formats::check_keys(entry, entry_keys, "an entry of 'agents'", diagnostics);
    if (const Node* behavior = entry.find("behavior")) {
        const auto path = formats::read_text(*behavior, "the path of a behaviour file", diagnostics);
        return path ? files.add(*path) : std::nullopt;
    }
    if (entry.kind != Node::Kind::Map) {
        formats::report_expected(entry, "an entry such as {name: g, behavior: guard.yaml}", diagnostics);
    } else if (spelt_right) {
        diagnostics.error(entry.text.where, "this entry needs 'behavior', the path of a behaviour file");
    }
    return std::nullopt;
}

void read_entry(Reader& reader, const Node& node, std::size_t behavior) {
    AgentEntry entry{.where = node.text.where, .behavior = behavior};
    if (const Node* count = node.find("count")) {
        entry.is_group = true;
        entry.count = formats::read_whole_number(*count, 0, max_agents, reader.diagnostics).value_or(1);
    }
    const Node* name = node.find("name");
    reader.names.add_entry(std::move(entry), name != nullptr
                                                 ? formats::read_text(*name, "a name", reader.diagnostics)
                                                 : std::nullopt);
}

void resize_crowd(Reader& reader, std::size_t size, const Location& where) {
    std::vector<AgentEntry>& entries = reader.scenario.agents;
    const auto largest = std::ranges::max_element(entries, [](const auto& a, const auto& b) {
        return std::tie(a.is_group, a.count) < std::tie(b.is_group, b.count);
    });
    if (largest != entries.end() && largest->is_group) {
        largest->count = size;
    } else {
        reader.diagnostics.error(where,
                                 "--agents resizes the largest group, but no entry here has a 'count'");
    }
}

void check_total(Reader& reader) {
    std::uint64_t total = 0;
    for (const AgentEntry& entry : reader.scenario.agents) {
        total += entry.count;
        if (total <= max_agents) continue;
        return reader.diagnostics.error(entry.where,
                                        fmt::format("a scenario can have at most {} agents", max_agents));
    }
}

void read_settings(Reader& reader, const Node& node, std::size_t index) {
    const Node* set = node.find("set");
    AgentEntry& entry = reader.scenario.agents[index];
    if (set == nullptr || entry.behavior == unknown_behavior) return;
    for (const auto& [name, value] : formats::read_entries(*set, "names and values", reader.diagnostics)) {
        if (auto setting =
                read_setting(reader, target_for(reader.names, AgentRef{.entry = index}, name, value))) {
            entry.settings.push_back(std::move(*setting));
        }
    }
}

void read_squad(Reader& reader, const Node& node, std::size_t index) {
    const Node* leader = node.find("squad");
    if (leader == nullptr || reader.scenario.agents[index].behavior == unknown_behavior) return;
    if (const auto join = read_join(reader, {.entry = index}, *leader))
        reader.scenario.squads.push_back(*join);
}

}  // namespace

void read_agents(Reader& reader, const Node& list, std::optional<std::size_t> crowd_size) {
    const std::span<const Node> nodes = formats::one_or_many(list);
    if (nodes.empty()) formats::report_expected(list, "at least one agent", reader.diagnostics);
    BehaviorFiles files(reader);
    std::vector<std::optional<std::size_t>> numbers;
    for (const Node& node : nodes) numbers.push_back(read_file_number(node, files, reader.diagnostics));
    const std::vector<std::size_t> behaviors = files.load();
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        read_entry(reader, nodes[i], numbers[i] ? behaviors[*numbers[i]] : unknown_behavior);
    }
    if (crowd_size) resize_crowd(reader, *crowd_size, list.text.where);
    check_total(reader);
    reader.names.add_populations();
    // These come last, because they can name any agent.
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        read_settings(reader, nodes[i], i);
        read_squad(reader, nodes[i], i);
    }
}

}  // namespace formic::scenario
