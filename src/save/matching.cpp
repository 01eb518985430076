#include "save/matching.hpp"

#include <algorithm>
#include <set>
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

/// Their cooldowns and bookmarks, by node.
std::vector<const MemoryField*> lasting_fields_of_nodes(const StateMemory& state) {
    std::vector<const MemoryField*> fields(state.tree.size());
    for (const MemoryField& field : state.lasting) {
        if (field.place) fields[*field.place] = &field;
    }
    return fields;
}

/// Cooldowns and bookmarks. An id that several have leads to null.
std::map<std::string_view, const MemoryField*> lasting_fields_by_id(const MemoryDescription& description) {
    std::map<std::string_view, const MemoryField*> found;
    for (const StateIndex index : description.with_lasting) {
        for (const MemoryField& field : description.states[index].lasting) {
            if (!field.id.empty() && !found.try_emplace(field.id, &field).second) found[field.id] = nullptr;
        }
    }
    return found;
}

bool is_period(const MemoryField& field) {
    return field.name == "period";
}

/// That of an `every` that reads the event, which stands ahead of its timer. Null for any other timer.
const MemoryField* period_of(const MemoryField& timer, std::span<const MemoryField> fields) {
    for (std::size_t i = timer.index - fields[0].index; i-- > 0 && !fields[i].is_timer();) {
        if (is_period(fields[i])) return &fields[i];
    }
    return nullptr;
}

/// What a subtree calls its var.
std::string_view last_part_of(std::string_view name) {
    return name.substr(name.rfind('.') + 1);
}

/// For the report, such as `wait: 2s`.
std::string spell(const NodeMemory& node) {
    const std::string_view code = own_code_of(node);
    return fmt::format("{}{}{}", info_of(node.kind).name, code.empty() ? "" : ": ", code);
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
    const std::vector<StateIndex> predecessors = match_states();
    const std::vector<StateIndex> successors = states();
    for (StateIndex index = root_state; index < earlier_end(); ++index)
        states_[index].tree =
            TreeMatching::of(earlier_.states[index].tree, present_.states[states_[index].now].tree,
                             successors, program_, earlier_.fingerprint != 0);
    match_variables();
    report_states(predecessors);
    for (StateIndex index = root_state; index < earlier_end(); ++index) {
        const StateMemory& before = earlier_.states[index];
        const StateMemory& after = present_.states[states_[index].now];
        match_fields(before.while_active, after.while_active);
        match_fields(before.lasting, after.lasting);
        match_fields_of_nodes(index);
    }
    match_moved_fields();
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

// The name of such a var tells where its subtree is used, so it changes with a state's name or a use's id.
Matching::Names Matching::follow_vars_of_subtrees() const {
    std::map<std::string_view, const Variable*> declared;
    for (const Variable& variable : program_.variables) declared.emplace(variable.name, &variable);
    Names earlier_names;
    const auto follow = [&](const std::string& earlier, const NodeMemory& body) {
        const auto is_alike = [&](const std::string& name) {
            return last_part_of(name) == last_part_of(earlier);
        };
        for (const std::string& name : body.variables) {
            const Variable* const variable = declared[name];
            const bool is_heir = is_alike(name) || (variable != nullptr &&
                                                    std::ranges::any_of(variable->renamed_from, is_alike));
            if (is_heir && earlier_names.try_emplace(name, earlier).second) return;
        }
    };
    for (StateIndex index = root_state; index < earlier_end(); ++index) {
        const State& state = states_[index];
        for (std::size_t place = 0; const NodeMemory& node : earlier_.states[index].tree) {
            const std::uint32_t now = state.tree.nodes[place++].now;
            if (now == TreeMatching::none) continue;
            for (const std::string& name : node.variables) follow(name, present_.states[state.now].tree[now]);
        }
    }
    return earlier_names;
}

void Matching::match_variables() {
    std::map<std::pair<bool, std::string_view>, std::uint32_t> unclaimed;
    for (std::uint32_t index = 0; const VariableMemory& variable : earlier_.variables)
        unclaimed.try_emplace({variable.role == Role::Hidden, variable.name}, index++);
    const Names followed = follow_vars_of_subtrees();
    std::set<std::string_view> reserved;
    for (const auto& [name, earlier] : followed) reserved.insert(earlier);
    const auto find_source = [&](const Variable& variable) {
        const bool hidden = variable.role == Role::Hidden;
        if (const auto entry = followed.find(variable.name); entry != followed.end())
            return unclaimed.find({hidden, entry->second});
        const auto find = [&](std::string_view name) {
            return reserved.contains(name) ? unclaimed.end() : unclaimed.find({hidden, name});
        };
        auto found = find(variable.name);
        for (const std::string& name : variable.renamed_from) {
            if (found == unclaimed.end()) found = find(name);
        }
        return found;
    };
    for (const Variable& variable : program_.variables) {
        const bool hidden = variable.role == Role::Hidden;
        const auto found = find_source(variable);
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
    match_givens();
    for (const auto& [key, index] : unclaimed) {
        if (!key.first) report(Part::Variable, Fate::Dropped, earlier_.variables[index].name);
    }
}

// A `given` goes with its variable, whatever the two are called.
void Matching::match_givens() {
    for (std::uint32_t index = 0; const Variable& variable : program_.variables) {
        const std::optional<std::uint32_t> source = sources_[index++];
        if (variable.given)
            sources_[*variable.given] = source ? earlier_.variables[*source].given : std::nullopt;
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
std::vector<StateIndex> Matching::match_states() {
    std::vector<StateIndex> sources(present_.states.size());
    sources[root_state] = states_[root_state].now = root_state;
    match_by_parent(sources, false);
    if (std::count(sources.begin(), sources.end(), no_state) > 1) match_by_parent(sources, true);

    for (StateIndex index = root_state + 1; index < program_.states_end(); ++index) {
        if (program_.states[index].restores != History::None && sources[index] != no_state)
            states_[sources[index]].now = no_state;  // Nobody can be in it.
    }
    return sources;
}

void Matching::report_states(std::span<const StateIndex> sources) {
    for (StateIndex index = root_state + 1; index < program_.states_end(); ++index) {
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
        if (field.place || is_period(field)) continue;
        if (!field.is_timer()) {
            if (const MemoryField* const now = find_namesake(field, after)) pair(field, *now);
        } else {
            for (StateIndex& target : earlier_timers.emplace_back(field).targets)
                target = target < states_.size() ? states_[target].now : no_state;
        }
    }
    std::vector<MemoryField> timers;
    std::ranges::copy_if(after, std::back_inserter(timers),
                         [](const MemoryField& field) { return field.is_timer() && !field.place; });
    const ListPairing pairs = match_timers(earlier_timers, timers);
    for (std::uint32_t i = 0; i < earlier_timers.size(); ++i) {
        const std::uint32_t now = pairs.present_of(i);
        if (now == ListPairing::none) continue;
        pair(earlier_timers[i], after[timers[now].index - after[0].index]);
        const MemoryField* const earlier_period = period_of(earlier_timers[i], before);
        const MemoryField* const period = period_of(timers[now], after);
        if (earlier_period != nullptr && period != nullptr) pair(*earlier_period, *period);
    }
}

void Matching::match_fields_of_nodes(StateIndex earlier) {
    const State& state = states_[earlier];
    const StateMemory& before = earlier_.states[earlier];
    const StateMemory& after = present_.states[state.now];
    if (before.tree.empty()) return;
    const std::vector<const MemoryField*> earlier_lasting = lasting_fields_of_nodes(before);
    const std::vector<const MemoryField*> lasting = lasting_fields_of_nodes(after);
    for (std::size_t place = 0; place < before.tree.size(); ++place) {
        const TreeMatching::Node& match = state.tree.nodes[place];
        if (match.now == TreeMatching::none) continue;
        if (earlier_lasting[place] != nullptr && lasting[match.now] != nullptr)
            pair(*earlier_lasting[place], *lasting[match.now]);
        if (!match.kept) continue;
        if (const StateIndex machine = before.tree[place].machine) states_[machine].is_kept_machine = true;
        match_fields_of_node(before.tree[place], after.tree[match.now], state.tree.unchanged);
    }
    if (state.now == no_state || state.tree.unchanged) return;
    count({.part = Part::Tree,
           .fate = after.tree.empty() ? Fate::Dropped : Fate::Kept,
           .name = program_.path(state.now),
           .detail = after.tree.empty() ? "" : "its nodes have changed"});
}

// In a tree that has changed, `TreeProgress` sets the cells: a counter goes by the node's children, and a
// node that does not go on must leave none set.
void Matching::match_fields_of_node(const NodeMemory& before, const NodeMemory& after, bool with_cells) {
    using enum MemoryField::Kind;
    const std::optional<Claim>& claim = program_.tree_nodes[after.source].claim;
    for (const MemoryField& field : before.while_running) {
        if (!with_cells && (field.kind == Number || field.kind == Handle)) continue;
        if (field.kind == Number && claim && claim->priority.empty()) continue;  // Nothing would renew it.
        if (const MemoryField* const now = find_namesake(field, after.while_running)) pair(field, *now);
    }
}

void Matching::match_moved_fields() {
    auto present = lasting_fields_by_id(present_);
    for (const auto& [id, field] : lasting_fields_by_id(earlier_)) {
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
    count({.part = Part::Tree,
           .fate = Fate::Reset,
           .name = program_.path(now),
           .detail = fmt::format("{} '{}'", how, spell(node)),
           .agents = 1});
}

void Matching::lose_part(StateIndex earlier, const NodeMemory& node, std::string_view part) {
    const StateIndex now = states_[earlier].now;
    count({.part = Part::Tree,
           .fate = Fate::Reset,
           .name = now != no_state ? program_.path(now) : earlier_.path(earlier),
           .detail = fmt::format("drops {} of '{}'", part, node.id.empty() ? spell(node) : node.id),
           .agents = 1});
}

}  // namespace formic::runtime
