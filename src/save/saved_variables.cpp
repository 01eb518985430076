#include "save/saved_variables.hpp"

#include <fmt/core.h>

#include "base/random.hpp"

namespace formic::runtime {
namespace {

Value saved_value(const SavedVariable& saved, std::uint32_t row) {
    return value_at(saved.column.bytes().data() + std::size_t{row} * bytes_in(saved.shared.type()),
                    saved.shared.type());
}

double number_in(const Value& value) {
    const auto whole = value.as<std::int32_t>();
    return whole ? *whole : double{value.as<float>().value_or(0)};
}

/// The value as the variable's type. A number that this changes is reported, for so many agents.
Value converted(const Value& value, const Variable& variable, std::uint32_t index, Matching& matching,
                std::size_t agents) {
    if (value.type() == variable.type()) return value;
    const Value result = convert_number(value, variable.type());
    if (number_in(result) != number_in(value))
        matching.reset_variable(
            index, fmt::format("rounded to {}", variable.type() == Type::Int ? "an int" : "a float"), agents);
    return result;
}

void put_back_column(AgentTable& table, std::uint32_t index, const SavedVariable& saved, Matching& matching) {
    const Storage& storage = table.storage();
    const Variable& variable = table.program().variables[index];
    if (saved.shared.type() == variable.type())
        return void(saved.column.bytes().copy(storage.values<char>(index), saved.column.bytes().size()));
    for (std::uint32_t row = 0; row < storage.rows(); ++row) {
        const bool lives = storage.agent_at(row) != Agent{};
        storage.write(
            index, row,
            lives ? converted(saved_value(saved, row), variable, index, matching, 1) : variable.initial);
    }
}

Status put_back_overrides(AgentTable& table, std::uint32_t index, const SavedVariable& saved,
                          Matching& matching) {
    const Variable& variable = table.program().variables[index];
    for (std::uint32_t row = 0; row < saved.overridden.size(); ++row) {
        if (saved.overridden[row] == 0 || table.storage().agent_at(row) == Agent{}) continue;
        if (Status made = table.variables().make_per_agent(index); !made) return made;
        const auto value =
            accept_value(variable, converted(saved_value(saved, row), variable, index, matching, 1));
        if (value) {
            table.variables().set(index, row, *value);
        } else {
            matching.reset_variable(index, value.error().diagnostics().front().text, 1);
        }
    }
    return {};
}

// A save of version 1 shows only by a value other than the default that the host has set it.
void put_back_shared(AgentTable& table, Globals& globals, std::uint32_t index, const SavedVariable& saved,
                     const Value& earlier_default, Matching& matching) {
    const Variable& variable = table.program().variables[index];
    if (!saved.is_set && saved.shared == earlier_default) {
        const bool is_same = saved.shared.type() == variable.type()
                                 ? saved.shared == variable.initial
                                 : number_in(saved.shared) == number_in(variable.initial);
        if (!is_same) matching.reset_variable(index, "has a new default");
        return;
    }
    const Value value = converted(saved.shared, variable, index, matching, 0);
    const Status kept = variable.role == Role::Global ? globals.set(variable.name, value)
                                                      : table.variables().set_param(index, value);
    if (!kept) matching.reset_variable(index, kept.error().diagnostics().front().text);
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
            put_back_column(table, index, saved.variables[*source], matching);
            continue;
        }
        if (variable.role != Role::Global)
            table.variables().set_shared(index, variable.initial);  // Fills its column.
        if (!source) continue;
        const SavedVariable& before = saved.variables[*source];
        put_back_shared(table, globals, index, before, saved.description.variables[*source].initial,
                        matching);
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
