#include "runtime/agents/globals.hpp"

#include <fmt/core.h>

namespace formic::runtime {

void Globals::check(const ProgramData& program, Diagnostics& diagnostics) const {
    for (const Variable& variable : program.variables) {
        const auto known = globals_.find(variable.name);
        if (variable.role != Role::Global || known == globals_.end()) continue;
        const Variable& first = *known->second.declaration;
        if (first.initial == variable.initial) continue;
        const Diagnostic there = first.where.diagnose({});
        diagnostics.error(
            variable.where,
            fmt::format("the global '{}' has another {} at {}:{}; make them the same", variable.name,
                        first.type() == variable.type() ? "default" : "type", there.file, there.line));
    }
}

void Globals::add(const ProgramData& program, Variables& variables) {
    for (std::uint32_t index = 0; index < program.variables.size(); ++index) {
        const Variable& variable = program.variables[index];
        if (variable.role != Role::Global) continue;
        Global& global =
            globals_.try_emplace(variable.name, Global{&variable, variable.initial}).first->second;
        global.copies.emplace_back(&variables, index);
        variables.set_shared(index, global.value);
    }
}

Result<Value> Globals::get(std::string_view name) const {
    const auto found = globals_.find(name);
    if (found == globals_.end()) return unknown(name);
    return found->second.value;
}

Status Globals::set(std::string_view name, const Value& value) {
    const auto found = globals_.find(name);
    if (found == globals_.end()) return unknown(name);
    Global& global = found->second;
    const auto accepted = accept_value(*global.declaration, value);
    if (!accepted) return accepted.error();
    global.value = *accepted;
    global.is_set = true;
    for (const auto& [variables, index] : global.copies) variables->set_shared(index, global.value);
    return {};
}

Error Globals::unknown(std::string_view name) const {
    NearestName nearest(name);
    for (const auto& [known, global] : globals_) nearest.consider(known);
    return Error(fmt::format("no behaviour in the world declares a global '{}'{}", name, nearest.hint()));
}

}  // namespace formic::runtime
