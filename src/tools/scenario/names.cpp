#include "tools/scenario/names.hpp"

#include <algorithm>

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

}  // namespace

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
    for (std::size_t i = 0; i < behaviors_.size(); ++i) {
        const std::string name(programs_[i].name());
        if (is_global(name) || !entries_.emplace(name, scenario_.agents.size()).second) continue;
        scenario_.agents.push_back(
            {.name = name, .behavior = i, .count = 0, .is_group = true, .is_population = true});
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

bool NameScope::declares(const AgentRef& who, std::string_view name) const {
    return behavior(who).variables.contains(name);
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
    const Variables& variables = behavior(who).variables;
    if (const auto found = variables.find(name.value); found != variables.end()) return found->second;
    std::string hint = nearest_key(diagnostics_, name.value, variables);
    if (hint.empty()) hint = did_you_mean(name.value, keywords);
    if (!keywords.empty() && (name.value == "state" || name.value == "states"))
        hint = "; expect a state with 'in'";
    if (is_global(name.value)) hint = "; that is a global, which is named without an agent";
    diagnostics_.error(name.where, fmt::format("'{}' has no param, input or var '{}'{}", behavior_of(who),
                                               name.value, hint));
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
    const Result<std::uint32_t> index = runtime::ProgramData::of(program(who)).find_event(name.value);
    if (index) return &program(who).reflection().events[*index];
    report(name.where, index.error());
    return nullptr;
}

const ReflectedEvent* NameScope::emitted_event(const AgentRef& who, const Text& name) {
    if (diagnostics_.full()) return nullptr;
    NearestName nearest(name.value);
    for (const ReflectedEvent& declared : program(who).reflection().events) {
        if (!declared.emitted) continue;
        if (declared.name == name.value) return &declared;
        nearest.consider(declared.name);
    }
    diagnostics_.error(name.where,
                       fmt::format("'{}' never emits '{}'{}", behavior_of(who), name.value, nearest.hint()));
    return nullptr;
}

const ReflectedVariable* NameScope::field(const ReflectedEvent& event, const Text& name) {
    return find_declared(event.fields, name, fmt::format("the event '{}' has no field", event.name),
                         diagnostics_);
}

const ReflectedFunction* NameScope::host_function(const AgentRef& who, const Text& name) {
    if (diagnostics_.full()) return nullptr;
    return find_declared(program(who).reflection().host_functions, name,
                         fmt::format("'{}' has no host function", behavior_of(who)), diagnostics_);
}

bool NameScope::check_squad(const AgentRef& who, const AgentRef& leader) {
    const Reflection& squad = program(leader).reflection();
    if (squad.members != behavior_of(who)) {
        diagnostics_.error(leader.name.where,
                           runtime::wrong_member(squad.name, squad.members, behavior_of(who)));
        return false;
    }
    const bool leads_itself = scenario_.agents[who.entry].is_population ||
                              (who.entry == leader.entry && (!who.member || who.member == leader.member));
    if (!leads_itself || squad.name != squad.members) return true;
    diagnostics_.error(leader.name.where, fmt::format("'{}' cannot join its own squad", leader.name.value));
    return false;
}

bool NameScope::check_state(const AgentRef& who, const Text& name) {
    if (diagnostics_.full()) return false;
    const auto state = behavior(who).population->state(name.value);
    if (!state) report(name.where, state.error());
    return static_cast<bool>(state);
}

void NameScope::check_param(const AgentRef& who, const Text& name, const Value& value) {
    const Status status = behavior(who).population->set_param(name.value, value);
    if (!status) report(name.where, status.error());
}

}  // namespace formic::scenario
