#include "tools/scenario/names.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/number_text.hpp"
#include "program/program_data.hpp"
#include "tools/scenario/numbers.hpp"

namespace formic::scenario {
namespace {

template <class Map>
std::string nearest_key(const Diagnostics& diagnostics, std::string_view wrong, const Map& map) {
    if (diagnostics.full()) return {};
    NearestName nearest(wrong);
    for (const auto& item : map) nearest.consider(item.first);
    return nearest.hint();
}

template <class Declared>
const Declared* find_declared(const std::vector<Declared>& all, const Text& name, std::string_view complaint,
                              Diagnostics& diagnostics) {
    NearestName nearest(name.value);
    for (const Declared& declared : all) {
        if (declared.name == name.value) return &declared;
        nearest.consider(declared.name);
    }
    diagnostics.error(name.where, fmt::format("{} '{}'{}", complaint, name.value, nearest.hint()));
    return nullptr;
}

bool has_same_types(const ReflectedVariable& a, const ReflectedVariable& b) {
    return a.type == b.type;
}

bool has_same_types(const ReflectedEvent& a, const ReflectedEvent& b) {
    return std::ranges::all_of(a.fields, [&](const ReflectedVariable& field) {
        const auto other = std::ranges::find(b.fields, field.name, &ReflectedVariable::name);
        return other == b.fields.end() || has_same_types(field, *other);
    });
}

bool has_same_types(const ReflectedFunction& a, const ReflectedFunction& b) {
    return a.kind == b.kind && a.arguments == b.arguments && a.result == b.result;
}

}  // namespace

template <class Find>
auto NameScope::find_in_each(const AgentRef& who, const Text& name, const Find& find) {
    using Found = decltype(find(behaviors_.front()));
    Found first = nullptr;
    for (const std::size_t index : scenario_.agents[who.entry].behaviors()) {
        const Found found = find(behaviors_[index]);
        if (found == nullptr) return Found();
        if (first == nullptr) first = found;
        if (has_same_types(*first, *found)) continue;
        diagnostics_.error(name.where, fmt::format("'{}' and '{}' do not declare '{}' alike",
                                                   behavior_of(who), programs_[index].name(), name.value));
        return Found();
    }
    return first;
}

void NameScope::report(const Location& where, const Error& error) {
    diagnostics_.error(where, error.diagnostics().front().text);
}

std::size_t NameScope::add_behavior(const Program& program, const Location& where) {
    const auto population = world_.add(program);
    if (!population) {
        report(where, population.error());
        return unknown_behavior;
    }
    learn(*population);
    scenario_.behaviors.push_back(program);
    return behaviors_.size() - 1;
}

void NameScope::learn(Population& population) {
    Behavior added{&population};
    for (const ReflectedVariable& variable : population.program().reflection().variables) {
        Variables& scope = variable.kind == ReflectedVariable::Kind::Global ? globals_ : added.variables;
        scope.emplace(variable.name, &variable);
    }
    behaviors_.push_back(std::move(added));
    programs_.push_back(population.program());
}

Status NameScope::replace(std::span<const Program> versions) {
    std::vector<Program> programs = programs_;
    for (const Program& version : versions) {
        auto old = std::ranges::find(programs, version.name(), &Program::name);
        for (const std::string_view earlier : version.reflection().states[0].renamed_from) {
            if (old == programs.end()) old = std::ranges::find(programs, earlier, &Program::name);
        }
        (old != programs.end() ? *old : programs.emplace_back(version)) = version;
    }
    World world;
    for (const Program& program : programs) {
        if (const auto population = world.add(program); !population) return population.error();
    }
    for (const std::string& text : scenario_.symbols) {
        if (const auto symbol = world.symbol(text); !symbol) return symbol.error();
    }
    behaviors_.clear();
    programs_.clear();
    globals_.clear();
    world_ = std::move(world);
    for (Population* population : world_.populations()) learn(*population);
    add_populations();
    return {};
}

void NameScope::add_entry(AgentEntry entry, const std::optional<Text>& name) {
    complete_ = complete_ && entry.behavior != unknown_behavior;
    if (name) {
        entry.name = name->value;
        if (entry.name.empty() || entry.name == "none" || entry.name.find('.') != std::string::npos) {
            diagnostics_.error(name->where, "a name cannot be empty, be 'none' or contain a dot");
        } else if (!entries_.emplace(entry.name, scenario_.agents.size()).second) {
            diagnostics_.error(name->where, fmt::format("an earlier entry is called '{}' too", entry.name));
        }
    }
    scenario_.agents.push_back(std::move(entry));
}

void NameScope::add_populations() {
    // A reload may have changed who is of which kind.
    std::erase_if(entries_, [&](const auto& named) { return !scenario_.agents[named.second].kind.empty(); });
    for (std::size_t i = 0; i < behaviors_.size(); ++i) {
        const std::string name(programs_[i].name());
        if (is_global(name) || !entries_.emplace(name, scenario_.agents.size()).second) continue;
        scenario_.agents.push_back(
            {.name = name, .behavior = i, .count = 0, .is_group = true, .is_population = true});
    }
    add_kinds();
}

void NameScope::add_kinds() {
    std::map<std::string, std::vector<std::size_t>> kinds;
    for (std::size_t i = 0; i < programs_.size(); ++i) {
        const runtime::ProgramData& program = runtime::ProgramData::of(programs_[i]);
        kinds[program.name].push_back(i);
        for (const std::string& kind : program.kinds) kinds[kind].push_back(i);
    }
    for (const auto& [kind, kin] : kinds) {
        for (const std::string& name : {kind, "all " + kind}) {
            if (is_global(name) || !entries_.emplace(name, scenario_.agents.size()).second) continue;
            scenario_.agents.push_back({.name = name,
                                        .behavior = kin.front(),
                                        .count = 0,
                                        .is_group = true,
                                        .is_population = true,
                                        .kind = kind,
                                        .kin = kin});
        }
    }
}

void NameScope::add_symbol(const Text& text) {
    if (const auto symbol = world_.symbol(text.value); !symbol) report(text.where, symbol.error());
    scenario_.symbols.push_back(text.value);
}

const NameScope::Behavior& NameScope::behavior(const AgentRef& who) const {
    return behaviors_[scenario_.agents[who.entry].behavior];
}

const Program& NameScope::program(const AgentRef& who) const {
    return behavior(who).population->program();
}

const Program& NameScope::program_with_global(std::string_view name) const {
    const auto declares_it = [&](const Program& program) {
        return std::ranges::any_of(program.reflection().variables, [&](const ReflectedVariable& variable) {
            return &variable == globals_.at(name);
        });
    };
    return *std::ranges::find_if(programs_, declares_it);
}

bool NameScope::is_global_collection(std::string_view name) const {
    const auto found = globals_.find(name);
    return found != globals_.end() && is_collection(found->second->type.base);
}

bool NameScope::declares(const AgentRef& who, std::string_view name) const {
    return behavior(who).variables.contains(name);
}

std::size_t NameScope::end_of_variable(const AgentRef& who, std::string_view key) const {
    std::size_t end = std::string_view::npos;
    std::size_t longest = 0;
    bool starts_with_place = false;  // That of a subtree's vars, so the whole key may be a misspelt one.
    const std::size_t dot = key.find('.');
    if (dot == std::string_view::npos || declares(who, key)) return end;
    for (const auto& [name, variable] : behavior(who).variables) {
        starts_with_place = starts_with_place || name.starts_with(key.substr(0, dot + 1));
        if (name.size() > longest && key.starts_with(name) && key[name.size()] == '.')
            end = longest = name.size();
    }
    return longest > 0 || starts_with_place ? end : dot;
}

std::string_view NameScope::behavior_of(const AgentRef& who) const {
    return program(who).name();
}

std::optional<AgentRef> NameScope::select(const Text& name) {
    const std::size_t dot = name.value.find('.');
    const std::string first = name.value.substr(0, dot);
    const auto found = entries_.find(first);
    if (found == entries_.end()) {
        if (!complete_) return std::nullopt;  // It may be a behaviour that did not load.
        diagnostics_.error(name.where, fmt::format("unknown agent '{}'{}", first,
                                                   nearest_key(diagnostics_, first, entries_)));
        return std::nullopt;
    }
    const AgentEntry& entry = scenario_.agents[found->second];
    if (entry.behavior == unknown_behavior) return std::nullopt;
    if (dot == std::string::npos) {
        return AgentRef{name, found->second, entry.is_group ? std::nullopt : std::optional<std::size_t>(0)};
    }
    const std::string rest = name.value.substr(dot + 1);
    const std::optional<std::size_t> member = number_from<std::size_t>(rest);
    if (entry.is_group && member && *member < entry.count) return AgentRef{name, found->second, member};
    if (entry.is_population) {
        diagnostics_.error(
            name.at(dot + 1),
            fmt::format("'{}' is a behaviour; only a group with a name has numbered members", first));
        return std::nullopt;
    }
    diagnostics_.error(
        name.at(dot + 1),
        entry.is_group
            ? fmt::format("'{}' has no member '{}': it has {}, numbered from 0", first, rest, entry.count)
            : fmt::format("'{}' is one agent, so it has no member '{}'", first, rest));
    return std::nullopt;
}

const ReflectedVariable* NameScope::variable(const AgentRef& who, const Text& name,
                                             std::span<const std::string_view> keywords) {
    return find_in_each(who, name, [&](const Behavior& owner) { return variable(owner, name, keywords); });
}

const ReflectedVariable* NameScope::variable(const Behavior& owner, const Text& name,
                                             std::span<const std::string_view> keywords) {
    const Variables& variables = owner.variables;
    if (const auto found = variables.find(name.value); found != variables.end()) return found->second;
    std::string hint = nearest_key(diagnostics_, name.value, variables);
    if (hint.empty()) hint = did_you_mean(name.value, keywords);
    if (!keywords.empty() && (name.value == "state" || name.value == "states"))
        hint = "; expect a state with 'in'";
    if (is_global(name.value)) hint = "; that is a global, which is named without an agent";
    diagnostics_.error(name.where, fmt::format("'{}' has no param, input or var '{}'{}",
                                               owner.population->program().name(), name.value, hint));
    return nullptr;
}

const ReflectedVariable* NameScope::global(const Text& name) {
    if (const auto found = globals_.find(name.value); found != globals_.end()) return found->second;
    if (!complete_) return nullptr;
    diagnostics_.error(name.where, fmt::format("no behaviour here has a global '{}'{}", name.value,
                                               nearest_key(diagnostics_, name.value, globals_)));
    return nullptr;
}

const ReflectedEvent* NameScope::event(const AgentRef& who, const Text& name) {
    if (diagnostics_.full()) return nullptr;
    return find_in_each(who, name, [&](const Behavior& owner) -> const ReflectedEvent* {
        const Program& receiver = owner.population->program();
        const Result<std::uint32_t> index = runtime::ProgramData::of(receiver).find_event(name.value);
        if (index) return &receiver.reflection().events[*index];
        report(name.where, index.error());
        return nullptr;
    });
}

const ReflectedEvent* NameScope::emitted_event(const AgentRef& who, const Text& name) {
    if (diagnostics_.full()) return nullptr;
    return find_in_each(who, name, [&](const Behavior& owner) -> const ReflectedEvent* {
        const Reflection& emitter = owner.population->program().reflection();
        NearestName nearest(name.value);
        for (const ReflectedEvent& declared : emitter.events) {
            if (!declared.emitted) continue;
            if (declared.name == name.value) return &declared;
            nearest.consider(declared.name);
        }
        diagnostics_.error(name.where,
                           fmt::format("'{}' never emits '{}'{}", emitter.name, name.value, nearest.hint()));
        return nullptr;
    });
}

const ReflectedVariable* NameScope::field(const ReflectedEvent& event, const Text& name) {
    return find_declared(event.fields, name, fmt::format("the event '{}' has no field", event.name),
                         diagnostics_);
}

const ReflectedFunction* NameScope::host_function(const AgentRef& who, const Text& name) {
    if (diagnostics_.full()) return nullptr;
    return find_in_each(who, name, [&](const Behavior& owner) {
        const Reflection& caller = owner.population->program().reflection();
        return find_declared(caller.host_functions, name,
                             fmt::format("'{}' has no host function", caller.name), diagnostics_);
    });
}

bool NameScope::check_squad(const AgentRef& who, const AgentRef& leader) {
    const Reflection& squad = program(leader).reflection();
    const AgentEntry& joining = scenario_.agents[who.entry];
    bool leads_itself = who.entry == leader.entry && (!who.member || who.member == leader.member);
    for (const std::size_t index : joining.behaviors()) {
        const runtime::ProgramData& member = runtime::ProgramData::of(programs_[index]);
        leads_itself = leads_itself || (joining.is_population && member.name == squad.name);
        if (member.is_a(squad.members)) continue;
        diagnostics_.error(leader.name.where, runtime::wrong_member(squad.name, squad.members, member.name));
        return false;
    }
    if (!leads_itself) return true;
    diagnostics_.error(leader.name.where, fmt::format("'{}' cannot join its own squad", leader.name.value));
    return false;
}

bool NameScope::check_state(const AgentRef& who, const Text& name) {
    if (diagnostics_.full()) return false;
    return std::ranges::all_of(scenario_.agents[who.entry].behaviors(), [&](std::size_t index) {
        const auto state = behaviors_[index].population->state(name.value);
        if (!state) report(name.where, state.error());
        return static_cast<bool>(state);
    });
}

void NameScope::check_param(const AgentRef& who, const Text& name, const Value& value) {
    const Status status = behavior(who).population->set_param(name.value, value);
    if (!status) report(name.where, status.error());
}

void NameScope::check_param(const AgentRef& who, const Text& name, const Items& items) {
    const Status status = behavior(who).population->set_param_items(name.value, items);
    if (!status) report(name.where, status.error());
}

}  // namespace formic::scenario
