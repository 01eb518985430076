// Many archetypes from one pak, against each with only the files that it needs.
#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <fmt/core.h>

#include <formic/load.hpp>

#include "cases.hpp"

namespace formic::bench {
namespace {

constexpr std::size_t archetypes = 160;

// Each archetype uses a common file, and reads a field of the player.
std::string archetype_yaml(std::size_t number) {
    std::string yaml =
        fmt::format("behavior: kind{}\nuse: creature.yaml\nvars: {{foe: agent<player>}}\nstates:\n", number);
    for (std::size_t state = 0; state < 12; ++state) {
        yaml += fmt::format(
            "  s{}:\n    update: stamina = max(stamina - dt * {}, 0)\n    transitions:\n"
            "      - {{when: foe != none and foe.hp < {}, to: s{}}}\n      - {{after: 2s, to: s0}}\n",
            state, number + 1, state * 8, (state + 1) % 12);
    }
    return yaml;
}

void measure_loading(const Settings& settings, Report& report) {
    std::map<std::string, std::string> pak{{"creature.yaml",
                                            "vars: {hp: 100, stamina: 10}\nevents: {hit: {damage: "
                                            "float}}\non: {hit: {do: hp -= event.damage}}\n"},
                                           {"player.yaml", "use: creature.yaml\n"}};
    std::vector<std::string> paths;
    for (std::size_t i = 0; i < archetypes; ++i) {
        paths.push_back(fmt::format("kind{}.yaml", i));
        pak[paths.back()] = archetype_yaml(i);
    }
    std::vector<SourceText> all;
    all.reserve(pak.size());
    for (const auto& [name, text] : pak) all.push_back({name, text});
    const std::array needed{all.front(), all.back()};
    const FileReader read = [&](const std::string& path) -> std::optional<std::string> {
        if (!pak.contains(path)) return std::nullopt;
        return pak.at(path);
    };
    const auto each_among = [&](std::span<const SourceText> others) {
        for (const std::string& path : paths) static_cast<void>(*load_text({path, pak.at(path)}, others));
    };

    Samples least;
    Samples singly;
    Samples together;
    Samples texts;
    for (std::size_t run = 0; run < settings.runs; ++run) {
        least.push_back(nanoseconds_for([&] { each_among(needed); }));
        singly.push_back(nanoseconds_for([&] {
            Loader source(read);
            for (const std::string& path : paths) static_cast<void>(*source.load(path));
        }));
        together.push_back(nanoseconds_for([&] { static_cast<void>(*Loader(read).load_all(paths)); }));
        texts.push_back(nanoseconds_for([&] { each_among(all); }));
    }
    fmt::print("  {:<28}{:>10.1f} ms\n", "each with what it needs", median(least) / 1e6);
    report.at_most(1.2, median_ratio(singly, least), "a loader's load of each, against what they need");
    report.at_most(1.2, median_ratio(together, least), "a loader's load_all, against what they need");
    report.at_most(1.5, median_ratio(texts, least), "load_text among all, against what they need");
}

}  // namespace

std::vector<Case> loading_cases() {
    return {
        {"pak/160", "loading archetypes from a pak, against each with only its own files", measure_loading}};
}

}  // namespace formic::bench
