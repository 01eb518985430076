#include "runtime/agents/globals.hpp"

#include <fmt/core.h>

namespace formic::runtime {
namespace {

bool are_same_enums(const SharedEnumeration& a, const SharedEnumeration& b) {
    return a && b ? *a == *b : a == b;
}

bool have_same_type(const Variable& a, const Variable& b) {
    if (a.type() != b.type() || !are_same_enums(a.enumeration, b.enumeration)) return false;
    return !a.collection || !b.collection ||
           (a.collection->shape == b.collection->shape &&
            are_same_enums(a.collection->key_enumeration, b.collection->key_enumeration));
}

bool have_same_default(const Variable& a, const Variable& b) {
    return a.collection && b.collection ? a.collection->initial == b.collection->initial
                                        : a.initial == b.initial;
}

}  // namespace

void Globals::check(const ProgramData& program, Diagnostics& diagnostics) const {
    for (const Variable& variable : program.variables) {
        const auto known = globals_.find(variable.name);
        if (variable.role != Role::Global || known == globals_.end()) continue;
        const Variable& first = *known->second.declaration;
        if (have_same_type(first, variable) && have_same_default(first, variable)) continue;
        const Diagnostic there = first.where.diagnose({});
        diagnostics.error(
            variable.where,
            fmt::format("the global '{}' has another {} at {}:{}; make them the same", variable.name,
                        have_same_type(first, variable) ? "default" : "type", there.file, there.line));
    }
}

void Globals::declare(const ProgramData& program) {
    for (const Variable& variable : program.variables) {
        if (variable.role == Role::Global)
            globals_.try_emplace(variable.name, Global{&variable, variable.initial});
    }
}

void Globals::add(const ProgramData& program, Variables& variables) {
    declare(program);
    for (std::uint32_t index = 0; index < program.variables.size(); ++index) {
        const Variable& variable = program.variables[index];
        if (variable.role != Role::Global) continue;
        Global& global = globals_.find(variable.name)->second;
        global.copies.emplace_back(&variables, index);
        if (variable.collection) {
            variables.set_shared(index, collection(variable.name));
        } else {
            variables.set_shared(index, global.value);
        }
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

Result<const Variable&> Globals::declaration(std::string_view name) const {
    const auto found = globals_.find(name);
    if (found == globals_.end()) return unknown(name);
    return *found->second.declaration;
}

Collection Globals::collection(std::string_view name) const {
    const auto& [variables, index] = globals_.find(name)->second.copies.front();
    return variables->shared_collection(index);
}

Status Globals::set(std::string_view name, const Collection& contents) {
    const auto found = globals_.find(name);
    if (found == globals_.end()) return unknown(name);
    Global& global = found->second;
    if (Status accepted = accept_collection(*global.declaration, contents); !accepted) return accepted;
    global.is_set = true;
    for (const auto& [variables, index] : global.copies) variables->set_shared(index, contents);
    return {};
}

Error Globals::unknown(std::string_view name) const {
    NearestName nearest(name);
    for (const auto& [known, global] : globals_) nearest.consider(known);
    return Error(fmt::format("no behaviour in the world declares a global '{}'{}", name, nearest.hint()));
}

}  // namespace formic::runtime
