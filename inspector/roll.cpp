#include "inspector/roll.hpp"

#include <set>
#include <sstream>

#include <nlohmann/json.hpp>

#include "base/unicode.hpp"

namespace formic::inspector {
namespace {

constexpr std::size_t matches_a_page = 50;
constexpr std::size_t most_words = 8;

std::vector<std::u32string> words_of(std::string_view text) {
    std::vector<std::u32string> words;
    std::istringstream stream{std::string(text)};
    for (std::string word; stream >> word;) words.push_back(lower_case(word));
    if (words.size() > most_words)
        throw RequestError{RequestError::BadRequest,
                           fmt::format("a search can have at most {} words", most_words)};
    return words;
}

/// A bit for each word that the text has.
unsigned words_within(std::string_view text, std::span<const std::u32string> words) {
    const std::u32string lower = lower_case(text);
    unsigned found = 0;
    for (std::size_t i = 0; i < words.size(); ++i)
        found |= lower.find(words[i]) != std::u32string::npos ? 1U << i : 0;
    return found;
}

}  // namespace

Roll::Roll(Lens& lens) {
    for (const runtime::AgentTable* const table : lens.simulation().agents().tables()) {
        const runtime::Storage& storage = table->storage();
        const std::uint32_t* const generations = storage.roster().generations;
        populations_.push_back({&lens.chart_of(*table), {generations, generations + storage.rows()}});
        for (std::uint32_t region = 0; region < storage.slots().region_count(); ++region) {
            const StateIndex* const states = storage.values<StateIndex>(storage.slots().regions + region);
            populations_.back().regions.emplace_back(states, states + storage.rows());
        }
    }
}

std::vector<std::string> Roll::Population::leaves(std::uint32_t row) const {
    std::set<StateIndex> tips;
    for (const std::vector<StateIndex>& region : regions) tips.insert(region[row]);
    std::vector<std::string> paths;
    for (auto tip = tips.upper_bound(runtime::root_state); tip != tips.end(); ++tip) {
        if (std::next(tip) == tips.end() || !chart->program.contains(*tip, *std::next(tip)))
            paths.push_back(chart->paths[*tip]);
    }
    return paths;
}

Json Roll::search(std::string_view text, std::size_t offset, const Naming& naming) const {
    const std::vector<std::u32string> words = words_of(text);
    const unsigned all = (1U << words.size()) - 1;
    Json agents = Json::array();
    std::size_t total = 0;
    for (const Population& population : populations_) {
        const std::string& behavior = population.chart->program.name;
        std::vector<unsigned> by_state;
        for (const std::string& path : population.chart->paths) by_state.push_back(words_within(path, words));
        unsigned by_kinds = words_within(behavior, words);
        for (const std::string& kind : population.chart->program.kinds) by_kinds |= words_within(kind, words);
        for (std::uint32_t row = 0; row < population.generations.size(); ++row) {
            const Agent agent{row, population.generations[row]};
            if (!runtime::is_living(agent.generation)) continue;
            unsigned found = by_kinds;
            for (const std::vector<StateIndex>& region : population.regions) found |= by_state[region[row]];
            if (found != all && (found | words_within(naming(behavior, agent), words)) != all) continue;
            if (total++ < offset || agents.size() == matches_a_page) continue;
            Json match = json_of(agent, naming(behavior, agent));
            match["behavior"] = behavior;
            match["states"] = population.leaves(row);
            agents.push_back(std::move(match));
        }
    }
    return {{"total", total}, {"agents", std::move(agents)}};
}

}  // namespace formic::inspector
