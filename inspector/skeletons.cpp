#include "inspector/skeletons.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <formic/reflection.hpp>

namespace formic::inspector {
namespace {

model::State bare_state(const runtime::ProgramData& program, runtime::StateIndex index) {
    const runtime::State& state = program.states[index];
    model::State bare{.name = {state.name}, .parallel = state.parallel, .restores = state.restores};
    for (runtime::StateIndex child = index + 1; child < state.end; child = program.states[child].end)
        bare.children.push_back(bare_state(program, child));
    return bare;
}

std::vector<model::Literal> literals_of(const std::vector<ReflectedValue>& values) {
    std::vector<model::Literal> literals;
    literals.reserve(values.size());
    for (const auto& [value, symbol] : values) literals.push_back({value, Text{std::string(symbol)}});
    return literals;
}

bool declares_alike(const runtime::AgentTable& table, const ReflectedVariable& variable) {
    return std::ranges::any_of(table.handle().reflection().variables, [&](const ReflectedVariable& own) {
        return own.name == variable.name && own.type == variable.type && own.resource == variable.resource;
    });
}

class SkeletonMaker {
public:
    explicit SkeletonMaker(const runtime::Simulation& simulation) : tables_(simulation.agents().tables()) {}

    [[nodiscard]] model::Behavior of_population(const runtime::AgentTable& table) const {
        const runtime::ProgramData& program = table.program();
        model::Behavior bare{.name = {program.name}, .root = bare_state(program, runtime::root_state)};
        for (const std::string& kind : program.kinds) bare.kinds.push_back({kind});
        for (const ReflectedVariable& variable : table.handle().reflection().variables)
            bare.variables.push_back(bare_variable(variable, program));
        if (program.position) bare.position = Text{program.variables[*program.position].name};
        if (has_kind(program.members)) bare.members = Text{program.members};
        for (const runtime::AgentTable* const other : tables_) {
            if (program.is_a(other->program().members)) bare.leader = Text{other->program().name};
        }
        return bare;
    }

    /// `example` is a population of the kind.
    [[nodiscard]] model::Behavior of_kind(const std::string& kind, const runtime::AgentTable& example) const {
        const auto all_of_kind = [&](const auto& test) {
            return std::ranges::all_of(tables_, [&](const runtime::AgentTable* table) {
                return !table->program().is_a(kind) || test(*table);
            });
        };
        model::Behavior bare{.name = {kind}};
        for (const std::string& other : example.program().kinds) {
            if (other != kind &&
                all_of_kind([&](const runtime::AgentTable& table) { return table.program().is_a(other); }))
                bare.kinds.push_back({other});
        }
        for (const ReflectedVariable& variable : example.handle().reflection().variables) {
            if (all_of_kind(
                    [&](const runtime::AgentTable& table) { return declares_alike(table, variable); }))
                bare.variables.push_back(bare_variable(variable, example.program()));
        }
        return bare;
    }

private:
    [[nodiscard]] bool has_kind(std::string_view kind) const {
        return std::ranges::any_of(
            tables_, [&](const runtime::AgentTable* table) { return table->program().is_a(kind); });
    }

    [[nodiscard]] model::TypeName bare_type(const ReflectedType& type,
                                            const runtime::ProgramData& program) const {
        model::TypeName bare{.type = type.base, .capacity = type.capacity};
        if (has_kind(type.behavior)) bare.behavior = Text{std::string(type.behavior)};
        for (const SharedEnumeration& enumeration : program.enumerations) {
            if (enumeration->name != type.enumeration) continue;
            bare.enum_name = Text{enumeration->name};
            bare.enumeration = enumeration;
        }
        for (const ReflectedType& part : type.parts) bare.parts.push_back(bare_type(part, program));
        return bare;
    }

    [[nodiscard]] model::Variable bare_variable(const ReflectedVariable& variable,
                                                const runtime::ProgramData& program) const {
        return {.name = {std::string(variable.name)},
                .role = static_cast<Role>(variable.kind),
                .type = bare_type(variable.type, program),
                .initial = variable.default_value,
                .symbol = std::string(variable.default_symbol),
                .default_keys = literals_of(variable.default_keys),
                .default_items = literals_of(variable.default_items),
                .is_resource = variable.resource,
                .is_of_subtree = variable.name.find('.') != std::string_view::npos};
    }

    std::span<runtime::AgentTable* const> tables_;
};

}  // namespace

std::map<std::string_view, model::Behavior> skeletons_of(const runtime::Simulation& simulation) {
    const SkeletonMaker maker(simulation);
    std::map<std::string_view, model::Behavior> skeletons;
    for (const runtime::AgentTable* const table : simulation.agents().tables())
        skeletons.emplace(table->program().name, maker.of_population(*table));
    for (const runtime::AgentTable* const table : simulation.agents().tables()) {
        for (const std::string& kind : table->program().kinds) {
            if (!skeletons.contains(kind)) skeletons.emplace(kind, maker.of_kind(kind, *table));
        }
    }
    return skeletons;
}

}  // namespace formic::inspector
