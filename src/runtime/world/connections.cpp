#include "runtime/world/connections.hpp"

#include <fmt/core.h>

namespace formic::runtime {
namespace {

std::optional<std::uint32_t> expect_variable(const AgentTable& owner, const std::string& name, Type type,
                                             const Location& where, Diagnostics& diagnostics) {
    const auto variable = owner.variables().find(name);
    if (variable && owner.program().variables[*variable].type() == type) return *variable;
    diagnostics.error(where, fmt::format("the '{}' in this world has no {} called '{}'", owner.program().name,
                                         name_of(type), name));
    return std::nullopt;
}

void check_spawn(const Effect& effect, const AgentTable& spawned, Diagnostics& diagnostics) {
    for (const Field& field : effect.event.fields) {
        const auto variable =
            expect_variable(spawned, field.name, field.initial.type(), effect.event.where, diagnostics);
        if (variable && spawned.program().variables[*variable].role == Role::Param)
            diagnostics.error(effect.event.where, fmt::format("'{}' is a param of the '{}' in this world",
                                                              field.name, effect.behavior));
    }
}

void check_message(const Event& sent, const ProgramData& receiver, Diagnostics& diagnostics) {
    const auto event = receiver.match_event(sent.name);
    if (!event) return;
    for (const Field& field : sent.fields) {
        for (const Field& other : receiver.events[*event].fields) {
            if (other.name != field.name || other.initial.type() == field.initial.type()) continue;
            diagnostics.error(sent.where,
                              fmt::format("this sends '{}' with the {} '{}', which '{}' declares as {}",
                                          sent.name, name_of(field.initial.type()), field.name, receiver.name,
                                          name_of(other.initial.type())));
        }
    }
}

}  // namespace

void check_references(const ProgramData& user, AgentTable& other, Diagnostics& diagnostics) {
    const std::string& name = other.program().name;
    if (const Status made = user.members == name ? other.make_members() : Status(); !made)
        diagnostics.add(made.error());
    for (const Remote& remote : user.remotes) {
        if (remote.behavior != name) continue;
        const auto variable =
            expect_variable(other, remote.variable, remote.initial.type(), remote.where, diagnostics);
        if (const Status made = variable ? other.variables().make_public(*variable) : Status(); !made)
            diagnostics.add(made.error());
    }
    for (const Effect& effect : user.effects) {
        if (!effect.behavior.empty() && effect.behavior != name) continue;
        if (effect.kind == Effect::Kind::Spawn) check_spawn(effect, other, diagnostics);
        if (effect.is_message()) check_message(effect.event, other.program(), diagnostics);
    }
}

void connect(PopulationRunner& user, PopulationRunner& other) {
    const ProgramData& program = user.program();
    for (std::uint32_t index = 0; index < program.remotes.size(); ++index) {
        const Remote& remote = program.remotes[index];
        if (remote.behavior == other.program().name)
            user.connect_remote(index, other, *other.table().variables().find(remote.variable));
    }
    for (std::uint32_t index = 0; index < program.effects.size(); ++index) {
        const Effect& effect = program.effects[index];
        Connection& connection = user.connection(index);
        if (effect.behavior != other.program().name || connection.runner != nullptr) continue;
        connection.runner = &other;
        if (effect.kind != Effect::Kind::Spawn) continue;
        for (const Field& field : effect.event.fields)
            connection.variables.push_back(*other.table().variables().find(field.name));
    }
}

}  // namespace formic::runtime
