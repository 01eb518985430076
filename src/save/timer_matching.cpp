#include "save/timer_matching.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

namespace formic::runtime {
namespace {

constexpr unsigned by_trigger = 1;
constexpr unsigned by_targets = 2;
constexpr unsigned by_actions = 4;
constexpr unsigned by_id = 8;
using TimerKey = std::tuple<std::string, std::string, std::vector<StateIndex>, std::uint32_t, std::string>;

TimerKey key_of(const MemoryField& timer, unsigned likeness) {
    return {timer.name, (likeness & by_trigger) != 0 ? timer.text : "",
            (likeness & by_targets) != 0 ? timer.targets : std::vector<StateIndex>(),
            (likeness & by_actions) != 0 ? timer.actions.id : 0, (likeness & by_id) != 0 ? timer.id : ""};
}

bool ids_agree(const MemoryField& earlier, const MemoryField& present) {
    return earlier.id.empty() || present.id.empty() || earlier.id == present.id;
}

/// `when`, `after` and the like, or `on` with its first event.
std::string_view kind_of_trigger(std::string_view text) {
    return text.substr(0, text.find(' ', text.starts_with("on ") ? 3 : 0));
}

// Several that are alike pair up in order, if they are quite the same or as many as before.
void pair_like_timers(std::span<const MemoryField> before, std::span<const MemoryField> after,
                      unsigned likeness, ListPairing& pairs) {
    std::map<TimerKey, std::array<std::vector<std::uint32_t>, 2>> alike;
    for (std::uint32_t i = 0; i < before.size(); ++i) {
        if (pairs.present_of(i) == ListPairing::none) alike[key_of(before[i], likeness)][0].push_back(i);
    }
    for (std::uint32_t i = 0; i < after.size(); ++i) {
        if (pairs.earlier_of(i) == ListPairing::none) alike[key_of(after[i], likeness)][1].push_back(i);
    }
    const bool exact = likeness == (by_trigger | by_targets | by_actions);
    for (const auto& [key, sides] : alike) {
        const auto& [earlier, present] = sides;
        if (!exact && (key == TimerKey{std::get<0>(key), {}, {}, 0, {}} || earlier.size() != present.size()))
            continue;
        for (std::size_t i = 0; i < std::min(earlier.size(), present.size()); ++i) {
            if (ids_agree(before[earlier[i]], after[present[i]])) pairs.pair(earlier[i], present[i]);
        }
    }
}

}  // namespace

ListPairing match_timers(std::span<const MemoryField> earlier, std::span<const MemoryField> present) {
    ListPairing pairs(earlier.size(), present.size());
    // From the most that two can have in common to the least.
    for (const unsigned likeness :
         {by_id, by_trigger | by_targets | by_actions, by_trigger | by_targets, by_trigger | by_actions,
          by_targets | by_actions, by_trigger, by_targets, by_actions})
        pair_like_timers(earlier, present, likeness, pairs);
    pairs.pair_neighbours([&](std::uint32_t i, std::uint32_t j) {
        const MemoryField& before = earlier[i];
        const MemoryField& after = present[j];
        // A cooldown that started anew could repeat what its transition has done, so less is asked of it.
        const bool leads_alike = before.kind == MemoryField::Kind::Cooldown
                                     ? before.targets.empty() == after.targets.empty()
                                     : before.targets == after.targets;
        const bool is_same_kind = before.name == after.name && leads_alike &&
                                  kind_of_trigger(before.text) == kind_of_trigger(after.text);
        return is_same_kind && ids_agree(before, after) ? likeness_of(before.text, after.text) : 0;
    });
    return pairs;
}

Flicks lengthening(const MemoryField& earlier, const MemoryField& present) {
    if (earlier.length == longest_time && present.length == MemoryField::computed)
        return -longest_time;  // It would never end.
    const bool are_known = earlier.length != MemoryField::computed && present.length != MemoryField::computed;
    return are_known ? present.length - earlier.length : 0;
}

}  // namespace formic::runtime
