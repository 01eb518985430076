// What an agent knows of its squad.
#include <fmt/core.h>

#include "compiler/expressions.hpp"
#include "compiler/passes.hpp"

namespace formic::compiler {

void check_squad(Unit& unit) {
    const model::Behavior& own = unit.behavior;
    if (own.position && position_of(own) == nullptr)
        unit.diagnostics.error(
            own.position->where,
            fmt::format("there is no input or var '{}' that is a vec2 or a vec3", own.position->value));
    if (const model::Variable* const position = position_of(own))
        unit.program.position = static_cast<std::uint32_t>(position - own.variables.data());
    if (own.members) {
        unit.program.members = own.members->value;
        unit.program.members_where = own.members->where;
    }
    for (const auto* name : {&own.members, &own.leader}) {
        if (!*name || unit.declarations.behavior((*name)->value) != nullptr) continue;
        unit.diagnostics.error((*name)->where, behavior_not_found((*name)->value));
    }
    const model::Behavior* const leader =
        own.leader ? unit.declarations.behavior(own.leader->value) : nullptr;
    if (leader != nullptr && (!leader->members || !own.is_a(leader->members->value)))
        unit.diagnostics.error(own.leader->where, fmt::format("'{}' does not have 'members: {}'",
                                                              leader->name.value, own.name.value));
}

bool ExpressionCompiler::is_members(const Expression& expression) const {
    const std::string& word = expression.name;
    return expression.kind == Expression::Kind::Name && word == "members" && !locals_.find(word) &&
           !is_argument(word) && !unit_.declarations.variable(word);
}

const model::Behavior* ExpressionCompiler::members(std::uint32_t offset) {
    if (unit_.behavior.members) return unit_.declarations.behavior(unit_.behavior.members->value);
    fail(offset, "this behaviour has no members; name their behaviour at the top, as in 'members: guard'");
    return nullptr;
}

std::nullopt_t ExpressionCompiler::refuse_among_members(const Expression& word) {
    return fail(word.offset, fmt::format("'{}' would be the leader's here, not the member's; have the member "
                                         "keep it in a var, or name the member, as in 'm in members'",
                                         word.name));
}

Checked ExpressionCompiler::squad_name(const std::string& name) {
    if (name == "member") return member_;
    if (name == "slot")
        return calculator_.arithmetic(Op::Subtract, Op::IntSubtract,
                                      calculator_.node(Type::Int, Op::SlotFromOne), calculator_.constant(1));
    if (name != "leader") return std::nullopt;
    const auto& leader = unit_.behavior.leader;
    return Operand{{Type::Agent, leader ? std::string_view(leader->value) : ""},
                   {emit_.compute({Op::Leader, 0}), emit_.compute({Op::Leader, 1})}};
}

}  // namespace formic::compiler
