#include "save/matching.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

namespace formic::runtime {
namespace {

using Part = Change::Part;
using Fate = Change::Fate;

// Inputs and vars differ only in who writes them.
Role family_of(Role role) {
    return role == Role::Input ? Role::Var : role;
}

std::string was(const std::string& before, const std::string& after) {
    return before == after ? "" : fmt::format("was '{}'", before);
}

constexpr unsigned by_trigger = 1;
constexpr unsigned by_targets = 2;
constexpr unsigned by_actions = 4;
using TimerKey = std::tuple<std::string, std::string, std::vector<StateIndex>, std::uint32_t>;

TimerKey key_of(const MemoryField& timer, unsigned likeness) {
    return {timer.name, (likeness & by_trigger) != 0 ? timer.text : "",
            (likeness & by_targets) != 0 ? timer.targets : std::vector<StateIndex>(),
            (likeness & by_actions) != 0 ? timer.actions.id : 0};
}

/// How much later a running timer ends, now that its length has been edited.
Flicks lengthening(Flicks before, Flicks after) {
    if (before == longest_time && after == MemoryField::computed)
        return -longest_time;  // It would never end.
    return before == MemoryField::computed || after == MemoryField::computed ? 0 : after - before;
}

// Several that are alike pair up in order, if they are quite the same or as many as before.
void pair_like_timers(std::span<const MemoryField> before, std::span<const MemoryField> after,
                      unsigned likeness, std::vector<Matching::Field>& matches, std::vector<bool>& taken) {
    std::map<TimerKey, std::array<std::vector<std::size_t>, 2>> alike;
    for (std::size_t i = 0; i < before.size(); ++i) {
        if (before[i].is_timer() && matches[before[i].index].now == nullptr)
            alike[key_of(before[i], likeness)][0].push_back(i);
    }
    for (std::size_t i = 0; i < after.size(); ++i) {
        if (after[i].is_timer() && !taken[i]) alike[key_of(after[i], likeness)][1].push_back(i);
    }
    const bool exact = likeness == (by_trigger | by_targets | by_actions);
    for (const auto& [key, sides] : alike) {
        const auto& [earlier, present] = sides;
        if (!exact && (key == TimerKey{std::get<0>(key), {}, {}, 0} || earlier.size() != present.size()))
            continue;
        for (std::size_t i = 0; i < std::min(earlier.size(), present.size()); ++i) {
            const MemoryField& then = before[earlier[i]];
            const MemoryField& now = after[present[i]];
            matches[then.index] = {&now, lengthening(then.length, now.length)};
            taken[present[i]] = true;
        }
    }
}

const MemoryField* find_namesake(const MemoryField& field, std::span<const MemoryField> others) {
    const auto found = std::ranges::find_if(others, [&](const MemoryField& other) {
        return other.kind == field.kind && other.name == field.name;
    });
    return found != others.end() ? &*found : nullptr;
}

/// The states by their names. A name that several have leads to `no_state`.
std::unordered_map<std::string_view, StateIndex> by_unique_name(const MemoryDescription& description) {
    std::unordered_map<std::string_view, StateIndex> found;
    for (std::size_t index = root_state + 1; index < description.states.size(); ++index) {
        const auto [entry, added] = found.try_emplace(description.states[index].name, index);
        if (!added) entry->second = no_state;
    }
    return found;
}

}  // namespace

Matching::Matching(const MemoryDescription& earlier, const ProgramData& program)
    : earlier_(earlier),
      program_(program),
      present_(program.memory),
      states_(earlier.states.size()),
      fields_(earlier.field_count) {
    match_variables();
    match_states();
    for (StateIndex index = root_state; index < earlier_end(); ++index) {
        State& state = states_[index];
        if (state.now == no_state) continue;
        const StateMemory& before = earlier_.states[index];
        const StateMemory& after = present_.states[state.now];
        state.new_fields = match_fields(before.while_active, after.while_active, state.now);
        match_fields(before.lasting, after.lasting, state.now);
        state.keeps_tree = is_same_tree(index);
        if (!state.keeps_tree && !before.tree.empty()) lose(Part::Tree, index, 0);
        for (std::size_t node = 0; state.keeps_tree && node < before.tree.size(); ++node) {
            for (const MemoryField& field : before.tree[node].while_running) {
                if (const MemoryField* const now = find_namesake(field, after.tree[node].while_running))
                    fields_[field.index] = {now, lengthening(field.length, now->length)};
            }
        }
    }
}

std::size_t Matching::report(Part part, Fate fate, std::string name, std::string detail) {
    changes_.push_back({program_.name, part, fate, std::move(name), std::move(detail)});
    return changes_.size() - 1;
}

void Matching::match_variables() {
    std::map<std::pair<bool, std::string_view>, std::uint32_t> unclaimed;
    for (std::uint32_t index = 0; const VariableMemory& variable : earlier_.variables)
        unclaimed.try_emplace({variable.role == Role::Hidden, variable.name}, index++);
    for (const Variable& variable : program_.variables) {
        const bool hidden = variable.role == Role::Hidden;
        auto found = unclaimed.find({hidden, variable.name});
        for (const std::string& name : variable.renamed_from) {
            if (found == unclaimed.end()) found = unclaimed.find({hidden, name});
        }
        auto& source = sources_.emplace_back();
        variable_changes_.push_back(hidden ? 0 : report(Part::Variable, Fate::Added, variable.name));
        if (found == unclaimed.end()) continue;
        const VariableMemory& before = earlier_.variables[found->second];
        const bool converts = convert(before.initial, variable.type()).has_value();
        if (converts && family_of(before.role) == family_of(variable.role)) source = found->second;
        unclaimed.erase(found);
        if (hidden) continue;
        changes_.back().fate = source ? Fate::Kept : Fate::Reset;
        changes_.back().detail = source     ? was(before.name, variable.name)
                                 : converts ? "was declared under another key"
                                            : fmt::format("had the type {}", name_of(before.initial.type()));
    }
    for (const auto& [key, index] : unclaimed) {
        if (!key.first) report(Part::Variable, Fate::Dropped, earlier_.variables[index].name);
    }
}

void Matching::reset_variable(std::uint32_t variable, std::string why) {
    changes_[variable_changes_[variable]].fate = Fate::Reset;
    changes_[variable_changes_[variable]].detail = std::move(why);
}

// Those that stand where they stood go first, so that a state which has moved cannot take their place.
void Matching::match_states() {
    std::vector<StateIndex> sources(present_.states.size());
    sources[root_state] = states_[root_state].now = root_state;
    match_by_parent(sources, false);
    if (std::count(sources.begin(), sources.end(), no_state) > 1) match_by_parent(sources, true);

    for (StateIndex index = root_state + 1; index < program_.states_end(); ++index) {
        if (program_.states[index].restores != History::None && sources[index] != no_state)
            states_[sources[index]].now = no_state;  // Nobody can be in it.
        const std::string path = program_.path(index);
        sources[index] == no_state
            ? report(Part::State, Fate::Added, path)
            : report(Part::State, Fate::Kept, path, was(earlier_.path(sources[index]), path));
    }
    std::vector<bool> claimed(states_.size());
    for (const StateIndex source : sources) claimed[source] = true;
    for (StateIndex index = root_state + 1; index < earlier_end(); ++index) {
        if (!claimed[index]) lose(Part::State, index, 0);
    }
}

void Matching::match_by_parent(std::vector<StateIndex>& sources, bool movers) {
    std::map<std::pair<StateIndex, std::string_view>, StateIndex> children;
    std::unordered_map<std::string, StateIndex> paths;
    for (StateIndex index = root_state + 1; index < earlier_end(); ++index) {
        if (states_[index].now != no_state) continue;
        children.try_emplace({earlier_.states[index].parent, earlier_.states[index].name}, index);
        if (movers) paths.try_emplace(earlier_.path(index), index);
    }
    auto named_before = by_unique_name(earlier_);
    auto named_now = by_unique_name(present_);
    for (StateIndex index = root_state + 1; index < program_.states_end(); ++index) {
        const runtime::State& state = program_.states[index];
        const auto claim = [&](StateIndex source) {
            if (sources[index] != no_state || source == no_state || states_[source].now != no_state) return;
            sources[index] = source;
            states_[source].now = index;
        };
        claim(children[{sources[state.parent], state.name}]);
        for (const std::string& name : state.renamed_from) claim(children[{sources[state.parent], name}]);
        if (!movers) continue;
        for (const std::string& name : state.renamed_from) {
            claim(paths[name]);
            claim(named_before[name]);
        }
        if (named_now[state.name] == index) claim(named_before[state.name]);
    }
}

std::vector<const MemoryField*> Matching::match_fields(std::span<const MemoryField> before,
                                                       std::span<const MemoryField> after, StateIndex state) {
    std::vector<const MemoryField*> added;
    if (before.empty() && after.empty()) return added;
    std::vector<MemoryField> renumbered(before.begin(), before.end());
    for (MemoryField& field : renumbered) {
        for (StateIndex& target : field.targets)
            target = target < states_.size() ? states_[target].now : no_state;
    }
    std::vector<bool> taken(after.size());
    // From the most that two can have in common to the least.
    for (const unsigned likeness :
         {by_trigger | by_targets | by_actions, by_trigger | by_targets, by_trigger | by_actions,
          by_targets | by_actions, by_trigger, by_targets, by_actions})
        pair_like_timers(renumbered, after, likeness, fields_, taken);

    for (const MemoryField& field : before) {
        if (!field.is_timer()) {
            fields_[field.index].now = find_namesake(field, after);
        } else if (fields_[field.index].now == nullptr) {
            report(Part::Timer, Fate::Dropped, program_.path(state), field.text);
        }
    }
    for (std::size_t i = 0; i < after.size(); ++i) {
        if (after[i].is_timer() ? taken[i] : find_namesake(after[i], before) != nullptr) continue;
        if (after[i].is_timer()) report(Part::Timer, Fate::Added, program_.path(state), after[i].text);
        added.push_back(&after[i]);
    }
    return added;
}

bool Matching::is_same_tree(StateIndex earlier) const {
    const auto& before = earlier_.states[earlier].tree;
    const auto& after = present_.states[states_[earlier].now].tree;
    return !before.empty() && std::equal(before.begin(), before.end(), after.begin(), after.end(),
                                         [&](const auto& a, const auto& b) {
                                             return a.kind == b.kind && a.size == b.size &&
                                                    a.task == b.task && states_[a.machine].now == b.machine;
                                         });
}

std::vector<StateIndex> Matching::states() const {
    std::vector<StateIndex> all;
    all.reserve(states_.size());
    for (const State& state : states_) all.push_back(state.now);
    return all;
}

void Matching::lose(Part part, StateIndex earlier, std::size_t agents) {
    const auto [entry, added] = losses_.try_emplace({part, earlier});
    if (added) {
        const StateIndex now = states_[earlier].now;
        const bool remains =
            now != no_state && (part == Part::State || (part == Part::Tree && program_.states[now].tree));
        entry->second = report(part, remains ? Fate::Reset : Fate::Dropped,
                               now != no_state ? program_.path(now) : earlier_.path(earlier));
    }
    changes_[entry->second].agents += agents;
}

}  // namespace formic::runtime
