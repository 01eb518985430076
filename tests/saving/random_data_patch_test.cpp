// Random lists, maps and enums are patched at random, and compared with a plain model of docs/patching.md.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <random>

#include "support/behaviors.hpp"

namespace formic::testing {
namespace {

constexpr std::array<std::string_view, 4> moods{"calm", "wary", "angry", "sad"};

struct Holder {
    std::string name = "xs";
    std::string earlier_name{};
    std::string section = "vars";
    std::string key{};  ///< Empty for a list.
    std::string item = "int";
    std::size_t capacity = 4;
    std::string when_full = "fault";
    std::vector<std::string_view> values{moods.begin(), moods.end()};  ///< Of the enum `mood`.

    [[nodiscard]] std::string yaml() const {
        std::string text = "behavior: holder\nenums: {mood: [";
        for (const std::string_view value : values) text += std::string(value) + ", ";
        text += "]}\n" + section + ": {" + name + ": {type: '" +
                (key.empty() ? "list<" : "map<" + key + ", ") + item + ", " + std::to_string(capacity) +
                ">', when_full: " + when_full;
        return text + (earlier_name.empty() ? "" : ", renamed_from: " + earlier_name) + "}}";
    }
    [[nodiscard]] bool allows(const std::string& type, const Value& value) const {
        return type != "mood" || std::ranges::any_of(values, [&](std::string_view text) {
                   return value == Value(Symbol(text));
               });
    }
};

std::string family_of(const std::string& word) {
    const std::map<std::string, std::string> families{
        {"float", "int"}, {"mood", "symbol"}, {"inputs", "vars"}};
    return families.contains(word) ? families.at(word) : word;
}

double amount_in(const Value& value) {
    if (const auto real = value.as<float>()) return *real;
    return value.as<std::int32_t>().value_or(0);
}

struct Outcome {
    Items items{};
    bool has_lost = false;
};

Outcome patched(const Items& before, const Holder& now) {
    Outcome outcome;
    auto& [keys, values] = outcome.items;
    for (std::size_t i = 0; i < before.values.size(); ++i) {
        Value item = before.values[i];
        if (now.item == "int") item = static_cast<std::int32_t>(amount_in(item));
        if (now.item == "float") item = static_cast<float>(amount_in(item));
        if (amount_in(item) != amount_in(before.values[i])) outcome.has_lost = true;
        if (!now.allows(now.item, item) || (!now.key.empty() && !now.allows(now.key, before.keys[i])))
            continue;
        if (values.size() == now.capacity) {
            if (!now.when_full.starts_with("drop")) continue;
            const auto gone = now.when_full == "drop_least"
                                  ? std::ranges::min_element(values, {}, amount_in) - values.begin()
                                  : 0;
            if (now.when_full == "drop_least" && amount_in(item) < amount_in(values[gone])) continue;
            values.erase(values.begin() + gone);
            if (!now.key.empty()) keys.erase(keys.begin() + gone);
        }
        values.push_back(item);
        if (!now.key.empty()) keys.push_back(before.keys[i]);
    }
    outcome.has_lost = outcome.has_lost || values.size() != before.values.size();
    return outcome;
}

class PatchedHolders {
public:
    explicit PatchedHolders(std::uint32_t seed) : random_(seed) {
        holder_.key = pick({"", "", "int", "mood", "agent"});
        holder_.section = pick({"vars", "params", "globals"});
        holder_.item = pick({"int", "float", "mood", "vec2"});
        population_ = &*world_->add(program(holder_.yaml()));
        for (int i = 0; i < 4; ++i) agents_.push_back(*population_->spawn());
    }

    /// Gives how many agents have lost something.
    std::size_t play_round() {
        for (const Agent agent : agents_) {
            *(is_global() ? world_->set_global_items(holder_.name, random_items())
                          : population_->set_items(agent, holder_.name, random_items()));
        }
        const Agent dying = std::exchange(agents_[roll(agents_.size())], *population_->spawn());
        *population_->despawn(dying);
        std::vector<Items> before;
        for (const Agent agent : agents_) before.push_back(items_of(agent));

        const Holder earlier = holder_;
        holder_.earlier_name.clear();
        for (std::size_t edits = 1 + roll(3); edits > 0; --edits) edit(earlier);
        SCOPED_TRACE("from " + earlier.yaml() + "\nto " + holder_.yaml());
        const Change change = patch().changes.at(0);
        const bool converts = family_of(earlier.section) == family_of(holder_.section) &&
                              family_of(earlier.key) == family_of(holder_.key) &&
                              family_of(earlier.item) == family_of(holder_.item);
        std::size_t losers = 0;
        for (std::size_t i = 0; i < agents_.size(); ++i) {
            const Outcome outcome = converts ? patched(before[i], holder_) : Outcome{};
            EXPECT_EQ(items_of(agents_[i]), outcome.items);
            losers += outcome.has_lost ? 1 : 0;
        }
        EXPECT_EQ(change.fate, converts && losers == 0 ? Change::Fate::Kept : Change::Fate::Reset);
        EXPECT_EQ(change.agents, is_global() ? 0 : losers);
        return losers;
    }

private:
    std::size_t roll(std::size_t sides) { return random_() % sides; }
    std::string pick(std::initializer_list<const char*> choices) {
        return choices.begin()[roll(choices.size())];
    }
    [[nodiscard]] bool is_global() const { return holder_.section == "globals"; }
    [[nodiscard]] Items items_of(Agent agent) const {
        return *(is_global() ? world_->global_items(holder_.name)
                             : population_->get_items(agent, holder_.name));
    }

    Value random_value(const std::string& type) {
        if (type == "int") return static_cast<std::int32_t>(roll(6));
        if (type == "float") return static_cast<float>(roll(8)) / 2;
        if (type == "vec2") return Vec2{static_cast<float>(roll(3)), 1};
        if (type == "agent") return agents_[roll(agents_.size())];
        return Symbol(type == "mood" ? holder_.values[roll(holder_.values.size())]
                                     : moods[roll(moods.size())]);
    }
    Items random_items() {
        Items items;
        for (std::size_t left = roll(holder_.capacity + 1); left > 0; --left) {
            if (!holder_.key.empty()) {
                const Value key = random_value(holder_.key);
                if (std::ranges::count(items.keys, key) > 0) continue;
                items.keys.push_back(key);
            }
            items.values.push_back(random_value(holder_.item));
        }
        return items;
    }

    void edit(const Holder& earlier) {
        switch (roll(10)) {
        case 0: holder_.section = pick({"vars", "inputs", "params", "globals"}); break;
        case 1: holder_.key = pick({"", "int", "mood", "symbol", "agent"}); break;
        case 2: holder_.item = pick({"int", "float", "mood", "symbol", "vec2"}); break;
        case 3:
            holder_.item =
                family_of(holder_.item) == "int" ? pick({"int", "float"}) : pick({"mood", "symbol"});
            break;
        case 4: holder_.when_full = pick({"fault", "ignore", "drop_oldest", "drop_least"}); break;
        case 5:
            holder_.earlier_name = earlier.name;
            holder_.name = earlier.name + "s";
            break;
        case 6:
            holder_.values.assign(moods.begin(), moods.end());
            std::shuffle(holder_.values.begin(), holder_.values.end(), random_);
            holder_.values.resize(1 + roll(moods.size()));
            break;
        default: holder_.capacity = 1 + roll(6);
        }
        if (holder_.when_full == "drop_least" && family_of(holder_.item) != "int")
            holder_.when_full = "drop_oldest";
    }

    Migration patch() {
        if (roll(2) == 0) return *world_->reload(program(holder_.yaml()));
        const std::vector<std::byte> save = *world_->save_bytes();
        world_ = std::make_unique<World>();
        population_ = &*world_->add(program(holder_.yaml()));
        return *world_->load_bytes(save);
    }

    std::mt19937 random_;
    Holder holder_;
    std::unique_ptr<World> world_ = std::make_unique<World>();
    Population* population_ = nullptr;
    std::vector<Agent> agents_;
};

TEST(RandomPatches, KeepWhatListsAndMapsHaveRoomForAndReportTheRest) {
    const char* const wanted = std::getenv("FORMIC_SEEDS");  // NOLINT(concurrency-mt-unsafe)
    const auto seeds = static_cast<std::uint32_t>(wanted != nullptr ? std::stoul(wanted) : 60);
    std::size_t losers = 0;
    for (std::uint32_t seed = 0; seed < seeds && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        PatchedHolders game(seed);
        for (int round = 0; round < 10; ++round) losers += game.play_round();
    }
    EXPECT_GT(losers, seeds);
}

}  // namespace
}  // namespace formic::testing
