// Scenarios, with their `tune` sections, and automata.
#include <algorithm>
#include <cctype>
#include <filesystem>

#include "formats/files.hpp"
#include "fuzz/input.hpp"
#include "fuzz/targets.hpp"
#include "tools/automaton_files/files.hpp"
#include "tools/scenario/read.hpp"
#include "tools/scenario/run.hpp"
#include "tools/tune/arena/arena.hpp"

namespace formic::fuzz {
namespace {

constexpr std::size_t most_scenario_agents = 200;
constexpr int most_scenario_ticks = 12;

// A path could lead out of the folder by `..`, by a slash at its start, or by an escape for either.
bool stays_in_its_folder(std::string_view input) {
    const auto is_word = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; };
    for (std::size_t i = 0; i + 1 < input.size(); ++i) {
        if (input[i] == '/' && input[i + 1] != ' ' && (i == 0 || !is_word(input[i - 1]))) return false;
    }
    return input.find("..") == std::string_view::npos && input.find('\\') == std::string_view::npos;
}

void run_briefly(scenario::Scenario brief) {
    std::size_t agents = 0;
    for (const scenario::AgentEntry& entry : brief.agents) agents += entry.count;
    if (agents > most_scenario_agents) return;
    for (scenario::Step& step : brief.steps) {
        if (auto* advance = std::get_if<scenario::Advance>(&step))
            advance->ticks = std::min<std::uint64_t>(advance->ticks, 2);
    }
    scenario::Listener listener;
    const auto goes_on = [ticks = 0](scenario::Stage&) mutable { return ++ticks <= most_scenario_ticks; };
    accepted(
        scenario::run(brief, {.trace = true, .before_tick = goes_on, .saves_in_memory = true}, listener));
}

}  // namespace

void scenario_file(std::string_view input) {
    if (!stays_in_its_folder(input)) return;
    std::vector<std::string> paths;
    for (const auto& [name, text] : files_in(input, "main.yaml")) {
        if (name.find('/') == std::string_view::npos) paths.push_back(scratch_file(name, text));
    }
    if (input.find("\ntune:") != std::string_view::npos) {
        if (const auto arena = tuning::TuneScenario::read(paths.front()); accepted(arena))
            run_briefly(arena->scenario);
    } else if (const auto file = formats::read_file(paths.front()); accepted(file)) {
        if (const auto read = scenario::read_scenario(*file); accepted(read)) run_briefly(*read);
    }
    for (const std::string& path : paths) {
        if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored))
            std::filesystem::remove(path, ignored);
    }
}

void automaton(std::string_view input) {
    constexpr automata::Budget budget{.states = 2'000, .steps = 100'000};
    const auto format = static_cast<automaton_files::Format>(pick(input, 3));
    const auto file = formats::decode_file("main", input);
    if (!accepted(file)) return;
    automaton_files::format_of(*file);
    automaton_files::Doubts doubts;
    const auto machine = automaton_files::read(*file, format, doubts, budget);
    if (!accepted(machine)) return;
    accepted(automata::minimize(*machine, budget));
    const auto text = automaton_files::write(*machine, format);
    if (!accepted(text)) return;
    const auto again = automaton_files::read(*formats::decode_file("again", *text), format, doubts);
    const auto difference = automata::difference(*machine, *again, budget);
    insist(!accepted(difference) || !*difference, "a written automaton reads as an equivalent one");
}

}  // namespace formic::fuzz
