// What an agent knows of others without a handle: its squad, and who is near.
#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "compiler/expressions.hpp"
#include "compiler/passes.hpp"

namespace formic::compiler {
namespace {

using Kind = Expression::Kind;
using runtime::Reduction;

constexpr auto reducers =
    std::to_array<std::string_view>({"count", "any", "all", "sum", "avg", "min", "max", "best"});

Reduction reduction_for(std::string_view function, bool ints) {
    if (function == "avg") return Reduction::Average;
    if (function == "best") return Reduction::Best;
    if (function == "min") return ints ? Reduction::IntMin : Reduction::Min;
    if (function == "max") return ints ? Reduction::IntMax : Reduction::Max;
    return ints ? Reduction::IntSum : Reduction::Sum;
}

const model::Variable* position_of(const model::Behavior& behavior) {
    const std::string_view name = behavior.position ? std::string_view(behavior.position->value) : "position";
    const auto found = std::find_if(
        behavior.variables.begin(), behavior.variables.end(), [&](const model::Variable& variable) {
            return variable.name.value == name && StaticType::of(variable.type).is_vector() &&
                   (variable.role == Role::Input || variable.role == Role::Var);
        });
    return found == behavior.variables.end() ? nullptr : &*found;
}

}  // namespace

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
    if (leader != nullptr && (!leader->members || leader->members->value != own.name.value))
        unit.diagnostics.error(own.leader->where, fmt::format("'{}' does not have 'members: {}'",
                                                              leader->name.value, own.name.value));
}

bool ExpressionCompiler::is_members(const Expression& expression) const {
    const std::string& word = expression.name;
    return expression.kind == Kind::Name && word == "members" && !locals_.find(word) && !is_argument(word) &&
           !unit_.declarations.variable(word);
}

const model::Behavior* ExpressionCompiler::members(std::uint32_t offset) {
    if (unit_.behavior.members) return unit_.declarations.behavior(unit_.behavior.members->value);
    fail(offset, "this behaviour has no members; name their behaviour at the top, as in 'members: guard'");
    return nullptr;
}

std::nullopt_t ExpressionCompiler::refuse_among_members(const Expression& word) {
    return fail(word.offset, fmt::format("'{}' would be the leader's here, not the member's; have the member "
                                         "keep it in a var, or use 'let' first",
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

bool ExpressionCompiler::reduces(std::string_view function) {
    return std::find(reducers.begin(), reducers.end(), function) != reducers.end();
}

bool ExpressionCompiler::asks_members(const Expression& call) const {
    return reduces(call.name) && !call.operands.empty() && is_members(call.operands[0]);
}

Checked ExpressionCompiler::ask_members(const Expression& call) {
    const std::string& function = call.name;
    const bool counts = function == "count" || function == "any" || function == "all";
    const std::size_t condition = counts ? 1 : 2;
    if (call.operands.size() > condition + 1 || (call.operands.size() < 2 && function != "count"))
        return fail(call.offset, fmt::format("'{}' takes the members and {}", function,
                                             counts ? "a condition" : "a value, and perhaps a condition"));
    if (in_loop_)
        return fail(call.offset, "the members cannot be asked while they are being asked; use 'let' first");
    const model::Behavior* const behavior = members(call.operands[0].offset);
    if (behavior == nullptr) return std::nullopt;
    if (call.operands.size() == 1) return calculator_.node(Type::Int, Op::MemberCount);

    const MemberLoop loop = emit_.begin_loop();
    const StaticType member_type{Type::Agent, behavior->name.value};
    member_ = Operand{member_type, loop.member};
    in_loop_ = true;
    Checked value = counts ? calculator_.constant(1) : evaluate(call.operands[1]);
    Checked included = call.operands.size() > condition ? evaluate_as(call.operands[condition], {Type::Bool},
                                                                      fmt::format("'{}'", function))
                                                        : calculator_.constant(true);
    in_loop_ = false;
    member_.reset();
    const bool adds = function == "sum" || function == "avg";
    if (value && !value->type.is_number() && !(adds && value->type.is_vector()))
        value = mismatch(call.operands[1], fmt::format("'{}'", function),
                         adds ? "a number or a vector" : "a number", value->type);
    if (!value || !included) {
        emit_.end_loop(loop, Reduction::IntSum, {}, 1);
        return std::nullopt;
    }

    const Reduction reduction = reduction_for(function, value->type.base == Type::Int);
    if (reduction >= Reduction::Sum && value->type.is_number()) value = calculator_.to_float(*value);
    if (function == "all") included = calculator_.node(Type::Bool, Op::Not, {included->words[0]});
    std::vector<Word> words(value->words.begin(), value->words.begin() + value->type.words());
    words.push_back(included->words[0]);
    Operand result{reduction == Reduction::Best ? member_type : value->type};
    result.words = emit_.end_loop(loop, reduction, words, result.type.words());
    if (function == "any") return calculator_.not_equal(result, calculator_.constant(0));
    return function == "all" ? calculator_.equal(result, calculator_.constant(0)) : result;
}

bool ExpressionCompiler::senses(const Expression& call) {
    return call.name == "nearest" || call.name == "count_near";
}

Checked ExpressionCompiler::sense(const Expression& call) {
    if (call.operands.size() != 2 ||
        (call.operands[0].kind != Kind::Name && call.operands[0].kind != Kind::Symbol))
        return fail(call.offset,
                    fmt::format("'{0}' takes a behaviour and a radius, as in {0}(wolf, 10)", call.name));
    const Expression& named = call.operands[0];
    const model::Behavior* const sensed = behavior(named.name, named.offset);
    const Checked radius = evaluate_as(call.operands[1], {Type::Float}, "the radius");
    if (sensed == nullptr || !radius) return std::nullopt;
    const model::Variable* const own = position_of(unit_.behavior);
    const model::Variable* const other = position_of(*sensed);
    if (own == nullptr || other == nullptr) {
        return fail(call.offset, fmt::format("'{}' has no position; give it a vec2 or vec3 called "
                                             "'position', or name one under 'position'",
                                             (own == nullptr ? unit_.behavior : *sensed).name.value));
    }
    if (own->type.type != other->type.type) {
        return fail(call.offset, fmt::format("the position of '{}' is {}, but this one's is {}", named.name,
                                             StaticType::of(other->type).describe(),
                                             StaticType::of(own->type).describe()));
    }
    const Operand position = variable(static_cast<std::uint32_t>(own - unit_.behavior.variables.data()));
    std::vector<Word> words(position.words.begin(), position.words.begin() + position.type.words());
    words.push_back(radius->words[0]);
    const std::uint32_t remote = unit_.declarations.remote(sensed->name.value, *other, *text_, call.offset);
    unit_.program.remotes[remote].sensed = true;

    using Callee = runtime::CallHost::Callee;
    const bool nearest = call.name == "nearest";
    const StaticType type = nearest ? StaticType{Type::Agent, sensed->name.value} : StaticType{Type::Int};
    return Operand{type,
                   emit_.call({nearest ? Callee::Nearest : Callee::CountNear, remote}, words, type.words())};
}

}  // namespace formic::compiler
