#include "runtime/world/connections.hpp"

#include <fmt/core.h>

namespace formic::runtime {
namespace {

/// `shape` is null for a single value.
std::optional<std::uint32_t> expect_variable(const AgentTable& owner, const std::string& name, Type type,
                                             const CollectionShape* shape, const Location& where,
                                             Diagnostics& diagnostics) {
    if (const auto index = owner.variables().find(name)) {
        const Variable& variable = owner.program().variables[*index];
        if (shape != nullptr ? variable.collection && variable.collection->shape.has_layout_of(*shape)
                             : variable.type() == type)
            return *index;
    }
    diagnostics.error(where,
                      fmt::format("the '{}' in this world has no {} called '{}'", owner.program().name,
                                  shape != nullptr ? shape->spell() : std::string(name_of(type)), name));
    return std::nullopt;
}

void add_failure(const Status& status, Diagnostics& diagnostics) {
    if (!status) diagnostics.add(status.error());
}

// Each was compiled against the other as it was then, or against its own declaration of an event.
void check_enums(const SharedEnumeration& given, const SharedEnumeration& wanted, std::string_view name,
                 const ProgramData& other, const Location& where, Diagnostics& diagnostics) {
    if (!wanted || (given && wanted->covers(*given))) return;
    diagnostics.error(
        where,
        fmt::format("'{}' can have a value that is not of the enum '{}'; declare it here as the '{}' in this "
                    "world does",
                    name, wanted->name, other.name));
}

/// Of a `Variable` or a `Remote`.
SharedEnumeration keys_of(const auto& declared) {
    return declared.collection ? declared.collection->key_enumeration : nullptr;
}

// A param that a spawn sets gets its column now, so that no tick has to add one.
void check_spawn(const Effect& effect, AgentTable& spawned, Diagnostics& diagnostics) {
    const Location& where = effect.event.where;
    const auto expect = [&](const std::string& name, Type type, const CollectionShape* shape,
                            const SharedEnumeration& keys, const SharedEnumeration& items) {
        const auto index = expect_variable(spawned, name, type, shape, where, diagnostics);
        if (!index) return;
        add_failure(spawned.variables().make_per_agent(*index), diagnostics);
        const Variable& variable = spawned.program().variables[*index];
        check_enums(keys, keys_of(variable), name, spawned.program(), where, diagnostics);
        check_enums(items, variable.enumeration, name, spawned.program(), where, diagnostics);
    };
    for (auto enumeration = effect.enumerations.begin(); const Field& field : effect.event.fields)
        expect(field.name, field.initial.type(), nullptr, nullptr, *enumeration++);
    for (const auto& [name, shape, keys, items] : effect.collections)
        expect(name, shape.type(), &shape, keys, items);
}

void check_sensing(const AskedKind& kind, AgentTable& sensed, Diagnostics& diagnostics) {
    if (!kind.position) return;
    const ProgramData& program = sensed.program();
    if (program.position && program.variables[*program.position].type() == *kind.position)
        return add_failure(sensed.variables().make_public(*program.position), diagnostics);
    diagnostics.error(kind.where, fmt::format("the '{}' in this world has no position that is a {}",
                                              program.name, name_of(*kind.position)));
}

/// `variable` is the owner's of that name.
std::uint32_t column_read(const Remote& remote, const ProgramData& owner, std::uint32_t variable) {
    return remote.of_resource == Remote::OfResource::Holders
               ? owner.variables[variable].holders.value_or(variable)
               : variable;
}

/// Whether an effect can concern agents of this behaviour.
bool reaches(const Effect& effect, const ProgramData& other) {
    if (effect.kind == Effect::Kind::Spawn) return effect.behavior == other.name;
    return effect.behavior.empty() || other.is_a(effect.behavior);
}

void check_message(const Effect& effect, const ProgramData& receiver, Diagnostics& diagnostics) {
    const Event& sent = effect.event;
    const auto event = receiver.match_event(sent.name);
    if (!event) return;
    for (std::size_t i = 0; i < sent.fields.size(); ++i) {
        const Field& field = sent.fields[i];
        for (const Variable& other : receiver.events[*event].declared_fields) {
            if (other.name != field.name) continue;
            if (other.type() == field.initial.type()) {
                check_enums(effect.enumerations[i], other.enumeration, field.name, receiver, sent.where,
                            diagnostics);
                continue;
            }
            diagnostics.error(
                sent.where,
                fmt::format("this sends '{}' with the {} '{}', which '{}' declares as {}", sent.name,
                            name_of(field.initial.type()), field.name, receiver.name, name_of(other.type())));
        }
    }
}

}  // namespace

void check_references(const ProgramData& user, AgentTable& other, Diagnostics& diagnostics) {
    const ProgramData& program = other.program();
    if (!user.members.empty() && program.is_a(user.members)) add_failure(other.make_members(), diagnostics);
    for (const Remote& remote : user.remotes) {
        if (!program.is_a(remote.behavior)) continue;
        if (program.name != remote.behavior && !other.variables().find(remote.variable)) {
            if (remote.is_for_scripts) continue;
            diagnostics.error(remote.where,
                              fmt::format("this reads '{1}' of any '{2}', but '{0}' has none; if it gives "
                                          "that under 'with', declare it again under 'params' instead",
                                          program.name, remote.variable, remote.behavior));
            continue;
        }
        const auto variable = expect_variable(other, remote.variable, remote.initial.type(),
                                              remote.collection ? &remote.collection->shape : nullptr,
                                              remote.where, diagnostics);
        if (!variable) continue;
        if (remote.of_resource != Remote::OfResource::None && !remote.is_for_scripts &&
            !program.variables[*variable].holders) {
            diagnostics.error(remote.where, fmt::format("the '{}' in this world has no resource called '{}'",
                                                        program.name, remote.variable));
            continue;
        }
        add_failure(other.variables().make_public(column_read(remote, program, *variable)), diagnostics);
        if (remote.is_for_scripts) continue;
        const Variable& read = program.variables[*variable];
        check_enums(keys_of(read), keys_of(remote), remote.variable, program, remote.where, diagnostics);
        check_enums(read.enumeration, remote.enumeration, remote.variable, program, remote.where,
                    diagnostics);
    }
    for (const AskedKind& kind : user.kinds_asked) {
        if (program.is_a(kind.behavior)) check_sensing(kind, other, diagnostics);
    }
    for (const Effect& effect : user.effects) {
        if (!reaches(effect, program)) continue;
        if (effect.kind == Effect::Kind::Spawn) check_spawn(effect, other, diagnostics);
        if (effect.is_message()) check_message(effect, program, diagnostics);
    }
}

void connect(PopulationRunner& user, PopulationRunner& other) {
    const ProgramData& program = user.program();
    const Variables& variables = other.table().variables();
    for (std::uint32_t index = 0; index < program.remotes.size(); ++index) {
        const Remote& remote = program.remotes[index];
        if (!other.program().is_a(remote.behavior)) continue;
        if (const auto variable = variables.find(remote.variable))
            user.connect_remote(index, other, column_read(remote, other.program(), *variable));
    }
    for (std::uint32_t index = 0; index < program.kinds_asked.size(); ++index) {
        if (other.program().is_a(program.kinds_asked[index].behavior)) user.connect_kind(index, other);
    }
    for (std::uint32_t index = 0; index < program.effects.size(); ++index) {
        const Effect& effect = program.effects[index];
        if (!reaches(effect, other.program())) continue;
        Connection& connection = user.connection(index);
        if (effect.kind == Effect::Kind::Broadcast) connection.receivers.push_back(&other.table());
        if (effect.kind != Effect::Kind::Spawn) continue;
        connection.runner = &other;
        for (const Field& field : effect.event.fields)
            connection.variables.push_back(*variables.find(field.name));
        for (const Effect::GivenCollection& given : effect.collections)
            connection.variables.push_back(*variables.find(given.name));
    }
}

}  // namespace formic::runtime
