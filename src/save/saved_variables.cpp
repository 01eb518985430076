#include "save/saved_variables.hpp"

#include "base/random.hpp"

namespace formic::runtime {
namespace {

Value saved_value(const SavedVariable& saved, std::uint32_t row) {
    return value_at(saved.column.bytes().data() + std::size_t{row} * bytes_in(saved.shared.type()),
                    saved.shared.type());
}

void put_back_column(AgentTable& table, std::uint32_t index, const SavedVariable& saved) {
    const Storage& storage = table.storage();
    const Value& initial = table.program().variables[index].initial;
    if (saved.shared.type() == initial.type())
        return void(saved.column.bytes().copy(storage.values<char>(index), saved.column.bytes().size()));
    for (std::uint32_t row = 0; row < storage.rows(); ++row)
        storage.write(index, row, convert(saved_value(saved, row), initial.type()).value_or(initial));
}

Status put_back_overrides(AgentTable& table, std::uint32_t index, const SavedVariable& saved,
                          Matching& matching) {
    for (std::uint32_t row = 0; row < saved.overridden.size(); ++row) {
        if (saved.overridden[row] == 0 || table.storage().agent_at(row) == Agent{}) continue;
        if (Status made = table.variables().make_per_agent(index); !made) return made;
        const auto value = accept_value(table.program().variables[index], saved_value(saved, row));
        if (value) {
            table.variables().set(index, row, *value);
        } else {
            matching.reset_variable(index, value.error().diagnostics().front().text);
        }
    }
    return {};
}

void start_random_streams(const AgentTable& table, RandomVariables variables, std::uint64_t seed) {
    const Storage& storage = table.storage();
    for (std::uint32_t row = 0; row < storage.rows(); ++row) {
        const RandomStream stream = random_stream(seed, storage.agent_at(row));
        storage.values<Word>(variables.key)[row] = stream.key;
        storage.values<Word>(variables.counter)[row] = stream.counter;
    }
}

}  // namespace

Status put_back_variables(AgentTable& table, Globals& globals, const SavedPopulation& saved,
                          Matching& matching, std::uint64_t seed) {
    const ProgramData& program = table.program();
    for (std::uint32_t index = 0; index < program.variables.size(); ++index) {
        const Variable& variable = program.variables[index];
        const auto source = matching.source_of(index);
        const bool shared = variable.role == Role::Param || variable.role == Role::Global;
        if (source && !shared) {
            put_back_column(table, index, saved.variables[*source]);
            continue;
        }
        if (variable.role != Role::Global)
            table.variables().set_shared(index, variable.initial);  // Fills its column.
        if (!source) continue;
        const SavedVariable& before = saved.variables[*source];
        if (before.shared != saved.description.variables[*source].initial) {
            const Status kept = variable.role == Role::Global
                                    ? globals.set(variable.name, before.shared)
                                    : table.variables().set_param(index, before.shared);
            if (!kept) matching.reset_variable(index, kept.error().diagnostics().front().text);
        }
        if (Status done =
                variable.role == Role::Param ? put_back_overrides(table, index, before, matching) : Status();
            !done)
            return done;
    }
    if (program.random && !matching.source_of(program.random->key))
        start_random_streams(table, *program.random, seed);
    return {};
}

}  // namespace formic::runtime
