#include "save/matching.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

#include "save/timer_matching.hpp"
#include "save/value_conversion.hpp"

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

/// Why a variable does not keep its values.
std::string obstacle_for(const VariableMemory& earlier, const Variable& now) {
    if (!converts(earlier, now))
        return "had the type " +
               (earlier.shape ? earlier.shape->spell() : std::string(name_of(earlier.type())));
    return family_of(earlier.role) != family_of(now.role) ? "was declared under another key" : "";
}

bool is_of_node(const MemoryField& field) {
    return field.name == "node's cooldown";
}

/// By node. They are listed in the order of their nodes.
std::vector<const MemoryField*> cooldowns_of_nodes(const StateMemory& state) {
    std::vector<const MemoryField*> cooldowns(state.tree.size());
    auto next = state.lasting.begin();
    for (std::size_t place = 0; place < state.tree.size(); ++place) {
        if (info_of(state.tree[place].kind).value != TreeKindInfo::Meaning::Cooldown) continue;
        next = std::find_if(next, state.lasting.end(), is_of_node);
        if (next != state.lasting.end()) cooldowns[place] = &*next++;
    }
    return cooldowns;
}

/// The cooldowns of transitions and nodes by their ids. An id that several have leads to null.
std::map<std::string_view, const MemoryField*> cooldowns_by_id(const MemoryDescription& description) {
    std::map<std::string_view, const MemoryField*> found;
    const auto add = [&](const std::string& id, const MemoryField* field) {
        if (!id.empty() && field != nullptr && !found.try_emplace(id, field).second) found[id] = nullptr;
    };
    for (const StateIndex index : description.with_lasting) {
        const StateMemory& state = description.states[index];
        for (const MemoryField& field : state.lasting) add(field.id, &field);
        for (std::size_t place = 0; const MemoryField* field : cooldowns_of_nodes(state))
            add(state.tree[place++].id, field);
    }
    return found;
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
      fields_(earlier.field_count),
      matched_fields_(present_.field_count) {
    match_variables();
    match_states();
    const std::vector<StateIndex> successors = states();
    for (StateIndex index = root_state; index < earlier_end(); ++index) {
        const StateMemory& before = earlier_.states[index];
        const StateMemory& after = present_.states[states_[index].now];
        match_fields(before.while_active, after.while_active);
        match_fields(before.lasting, after.lasting);
        match_tree(index, successors);
    }
    match_moved_cooldowns();
    for (StateIndex index = root_state; index < earlier_end(); ++index) {
        if (states_[index].now != no_state) report_fields(index);
    }
    if (earlier_.name != program_.name)
        report(Part::Behavior, Fate::Kept, program_.name, was(earlier_.name, program_.name));
}

bool Matching::is_patch() const {
    if (earlier_.fingerprint != 0) return earlier_.fingerprint != present_.fingerprint;
    return std::ranges::any_of(changes_, [](const Change& change) {
        return change.part != Part::Task && (change.fate != Fate::Kept || !change.detail.empty());
    });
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
        const std::string obstacle = obstacle_for(before, variable);
        if (obstacle.empty()) source = found->second;
        unclaimed.erase(found);
        if (hidden) continue;
        changes_.back().fate = source ? Fate::Kept : Fate::Reset;
        changes_.back().detail = source ? was(before.name, variable.name) : obstacle;
    }
    // A `given` goes with its variable, whatever the two are called.
    for (std::uint32_t index = 0; const Variable& variable : program_.variables) {
        const std::optional<std::uint32_t> source = sources_[index++];
        if (variable.given)
            sources_[*variable.given] = source ? earlier_.variables[*source].given : std::nullopt;
    }
    for (const auto& [key, index] : unclaimed) {
        if (!key.first) report(Part::Variable, Fate::Dropped, earlier_.variables[index].name);
    }
}

void Matching::reset_variable(std::uint32_t variable, std::string why, std::size_t agents) {
    if (program_.variables[variable].role == Role::Hidden) return;
    Change& change = changes_[variable_changes_[variable]];
    change.fate = Fate::Reset;
    change.detail = std::move(why);
    change.agents += agents;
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

void Matching::pair(const MemoryField& earlier, const MemoryField& present) {
    if (earlier.kind != present.kind) return;
    fields_[earlier.index] = {&present, lengthening(earlier, present)};
    matched_fields_[present.index] = true;
}

void Matching::match_fields(std::span<const MemoryField> before, std::span<const MemoryField> after) {
    if (before.empty() || after.empty()) return;
    std::vector<MemoryField> earlier_timers;
    for (const MemoryField& field : before) {
        if (!field.is_timer()) {
            if (const MemoryField* const now = find_namesake(field, after)) pair(field, *now);
        } else if (!is_of_node(field)) {
            for (StateIndex& target : earlier_timers.emplace_back(field).targets)
                target = target < states_.size() ? states_[target].now : no_state;
        }
    }
    std::vector<MemoryField> timers;
    std::ranges::copy_if(after, std::back_inserter(timers),
                         [](const MemoryField& field) { return field.is_timer() && !is_of_node(field); });
    const ListPairing pairs = match_timers(earlier_timers, timers);
    for (std::uint32_t i = 0; i < earlier_timers.size(); ++i) {
        const std::uint32_t now = pairs.present_of(i);
        if (now != ListPairing::none) pair(earlier_timers[i], after[timers[now].index - after[0].index]);
    }
}

void Matching::match_tree(StateIndex earlier, std::span<const StateIndex> successors) {
    State& state = states_[earlier];
    const StateMemory& before = earlier_.states[earlier];
    const StateMemory& after = present_.states[state.now];
    if (before.tree.empty()) return;
    state.tree = TreeMatching::of(before.tree, after.tree, successors, earlier_.fingerprint != 0);
    const std::vector<const MemoryField*> earlier_cooldowns = cooldowns_of_nodes(before);
    const std::vector<const MemoryField*> cooldowns = cooldowns_of_nodes(after);
    for (std::size_t place = 0; place < before.tree.size(); ++place) {
        const TreeMatching::Node& match = state.tree.nodes[place];
        if (match.now == TreeMatching::none) continue;
        if (earlier_cooldowns[place] != nullptr && cooldowns[match.now] != nullptr)
            pair(*earlier_cooldowns[place], *cooldowns[match.now]);
        if (!match.kept) continue;
        if (const StateIndex machine = before.tree[place].machine) states_[machine].is_kept_machine = true;
        for (const MemoryField& field : before.tree[place].while_running) {
            const MemoryField* const now = find_namesake(field, after.tree[match.now].while_running);
            // A counter goes by the node's children, so `TreeProgress` works it out if those have changed.
            if (now != nullptr && (state.tree.unchanged || field.kind != MemoryField::Kind::Number))
                pair(field, *now);
        }
    }
    if (state.now == no_state || state.tree.unchanged) return;
    count({.part = Part::Tree,
           .fate = after.tree.empty() ? Fate::Dropped : Fate::Kept,
           .name = program_.path(state.now),
           .detail = after.tree.empty() ? "" : "its nodes have changed"});
}

void Matching::match_moved_cooldowns() {
    auto present = cooldowns_by_id(present_);
    for (const auto& [id, field] : cooldowns_by_id(earlier_)) {
        const MemoryField* const now = present[id];
        if (field != nullptr && now != nullptr && fields_[field->index].now == nullptr &&
            !matched_fields_[now->index])
            pair(*field, *now);
    }
}

void Matching::report_fields(StateIndex earlier) {
    State& state = states_[earlier];
    const StateMemory& before = earlier_.states[earlier];
    const StateMemory& after = present_.states[state.now];
    for (const auto list : {&StateMemory::while_active, &StateMemory::lasting}) {
        for (const MemoryField& field : before.*list) {
            if (field.is_timer() && fields_[field.index].now == nullptr)
                report(Part::Timer, Fate::Dropped, program_.path(state.now), field.text);
        }
        for (const MemoryField& field : after.*list) {
            if (matched_fields_[field.index]) continue;
            if (field.is_timer()) report(Part::Timer, Fate::Added, program_.path(state.now), field.text);
            if (list == &StateMemory::while_active) state.new_fields.push_back(&field);
        }
    }
}

std::vector<StateIndex> Matching::states() const {
    std::vector<StateIndex> all;
    all.reserve(states_.size());
    for (const State& state : states_) all.push_back(state.now);
    return all;
}

void Matching::count(Change change) {
    const auto [entry, added] = counted_.try_emplace({change.part, change.fate, change.name, change.detail});
    if (added)
        entry->second = report(change.part, change.fate, std::move(change.name), std::move(change.detail));
    changes_[entry->second].agents += change.agents;
}

void Matching::lose(Part part, StateIndex earlier, std::size_t agents) {
    const StateIndex now = states_[earlier].now;
    count({.part = part,
           .fate = now != no_state && part == Part::State ? Fate::Reset : Fate::Dropped,
           .name = now != no_state ? program_.path(now) : earlier_.path(earlier),
           .agents = agents});
}

void Matching::lose_step(StateIndex earlier, const NodeMemory& node, std::string_view how) {
    const StateIndex now = states_[earlier].now;
    if (!program_.states[now].tree) return lose(Part::Tree, earlier, 1);
    const std::string_view own_code = std::string_view(node.code).substr(0, node.code.find(' '));
    count({.part = Part::Tree,
           .fate = Fate::Reset,
           .name = program_.path(now),
           .detail = fmt::format("{} '{}{}{}'", how, info_of(node.kind).name, own_code.empty() ? "" : ": ",
                                 own_code),
           .agents = 1});
}

}  // namespace formic::runtime
