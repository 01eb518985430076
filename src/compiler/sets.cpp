// The sets that loops and questions go through, and what else is asked of a kind.
#include <algorithm>

#include <fmt/core.h>

#include "compiler/expressions.hpp"

namespace formic::compiler {
namespace {

using runtime::Set;

bool names_kind(const Expression& word) {
    return word.kind == Expression::Kind::Name || word.kind == Expression::Kind::Symbol;
}

}  // namespace

const model::Variable* position_of(const model::Behavior& behavior) {
    const std::string_view name = behavior.position ? std::string_view(behavior.position->value) : "position";
    const auto found = std::find_if(
        behavior.variables.begin(), behavior.variables.end(), [&](const model::Variable& variable) {
            return variable.name.value == name && StaticType::of(variable.type).is_vector() &&
                   (variable.role == Role::Input || variable.role == Role::Var);
        });
    return found == behavior.variables.end() ? nullptr : &*found;
}

bool ExpressionCompiler::makes_set(const Expression& expression) const {
    const std::string& name = expression.name;
    if (expression.kind != Expression::Kind::Call) return is_members(expression);
    return (name == "near" || name == "agents" || name == "range") && !unit_.declarations.is_callable(name);
}

bool ExpressionCompiler::senses(const Expression& call) {
    return call.name == "nearest" || call.name == "count_near";
}

const model::Behavior* ExpressionCompiler::kind_named(const Expression& word) {
    return behavior(word.name, word.offset);
}

std::optional<ExpressionCompiler::CheckedSet> ExpressionCompiler::evaluate_set(const Expression& set,
                                                                               std::string_view user) {
    if (!makes_set(set)) {
        const Checked value = evaluate(set);
        if (!value) return std::nullopt;
        if (!value->stored && (user == "'min'" || user == "'max'"))
            return mismatch(set, user, "a set, or at least 2 arguments", value->type);
        if (!value->stored)
            return mismatch(
                set, user, "a set", value->type,
                value->type.base == Type::Int
                    ? "; to count up to it, write range(...)"
                    : "; the sets are lists, maps, members, near(...), agents(...) and range(...)");
        const StaticType element = value->type.element();
        return CheckedSet{
            {{Set::Kind::Stored, element.base}, {}, value->placed(), value->stored->place.shape.capacity},
            element};
    }
    if (set.name == "range") return range_set(set);
    if (site_.is_initial) return refuse_in_initial(set, "other agents");
    if (member_) return refuse_among_members(set);
    if (set.name == "near") return near_set(set);
    if (set.name == "agents") return agents_set(set);
    const model::Behavior* const kind = members(set.offset);
    if (kind == nullptr) return std::nullopt;
    return CheckedSet{{{Set::Kind::Members}}, {Type::Agent, kind->name.value}};
}

std::optional<ExpressionCompiler::CheckedSet> ExpressionCompiler::range_set(const Expression& call) {
    if (call.operands.size() != 1)
        return fail(call.offset, "'range' takes one int, and counts from 0 up to that, as in range(3)");
    const Checked count = evaluate_as(call.operands[0], {Type::Int}, "'range'");
    if (!count) return std::nullopt;
    const auto known = static_cast<std::int32_t>(emit_.constant_bits(count->words[0]).value_or(1));
    return CheckedSet{{{Set::Kind::Range, Type::Int},
                       {count->words[0]},
                       {},
                       static_cast<std::uint64_t>(std::max(known, 0))},
                      {Type::Int}};
}

std::optional<ExpressionCompiler::CheckedSet> ExpressionCompiler::agents_set(const Expression& call) {
    if (call.operands.size() != 1 || !names_kind(call.operands[0]))
        return fail(call.offset, "'agents' takes a behaviour, as in agents(wolf)");
    const model::Behavior* const kind = kind_named(call.operands[0]);
    if (kind == nullptr) return std::nullopt;
    const std::uint32_t asked =
        unit_.declarations.ask_kind(kind->name.value, std::nullopt, locate(call.offset));
    return CheckedSet{{{Set::Kind::Agents, Type::Agent, asked}}, {Type::Agent, kind->name.value}};
}

std::optional<ExpressionCompiler::CheckedSet> ExpressionCompiler::near_set(const Expression& call) {
    if (call.operands.size() != 2 || !names_kind(call.operands[0]))
        return fail(call.offset,
                    fmt::format("'{0}' takes a behaviour and a radius, as in {0}(wolf, 10){1}", call.name,
                                call.operands.size() > 2
                                    ? "; for a condition, write best(u in near(wolf, 10), score, condition)"
                                    : ""));
    const model::Behavior* const sensed = kind_named(call.operands[0]);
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
        return fail(call.offset, fmt::format("the position of '{}' is {}, but this one's is {}",
                                             sensed->name.value, StaticType::of(other->type).describe(),
                                             StaticType::of(own->type).describe()));
    }
    const Operand position = variable(static_cast<std::uint32_t>(own - unit_.behavior.variables.data()));
    std::vector<Word> words(position.used_words().begin(), position.used_words().end());
    words.push_back(radius->words[0]);
    const std::uint32_t asked =
        unit_.declarations.ask_kind(sensed->name.value, other->type.type, locate(call.offset));
    return CheckedSet{{{Set::Kind::Near, Type::Agent, asked}, std::move(words)},
                      {Type::Agent, sensed->name.value}};
}

// The index answers these two without listing the set.
Checked ExpressionCompiler::sense(const Expression& call) {
    const std::optional<CheckedSet> set = near_set(call);
    if (!set) return std::nullopt;
    if (call.name == "count_near") return size_of(*set);
    return Operand{set->element, emit_.call({runtime::CallHost::Callee::Nearest, set->operand.set.asked},
                                            set->operand.arguments, set->element.words())};
}

Operand ExpressionCompiler::size_of(const CheckedSet& set) {
    const SetOperand& operand = set.operand;
    if (operand.stored)
        return {{Type::Int}, emit_.access(runtime::Access::Operation::Size, *operand.stored, {}, 0)};
    if (operand.set.kind == Set::Kind::Members) return calculator_.node(Type::Int, Op::MemberCount);
    if (operand.set.kind == Set::Kind::Range)
        return calculator_.node(Type::Int, Op::IntMax, {operand.arguments[0], emit_.constant(0)});
    return {{Type::Int},
            emit_.call({runtime::CallHost::Callee::CountNear, operand.set.asked}, operand.arguments, 1)};
}

Checked ExpressionCompiler::is_of_kind(const Expression& call) {
    if (call.operands.size() != 2 || !names_kind(call.operands[1]))
        return fail(call.offset, "'is' takes an agent and a behaviour, as in is(target, wolf)");
    const Checked agent = evaluate_as(call.operands[0], {Type::Agent}, "'is'");
    const model::Behavior* const kind = kind_named(call.operands[1]);
    if (!agent || kind == nullptr) return std::nullopt;
    const Node test{
        .op = Op::IsOfKind,
        .index = unit_.declarations.ask_kind(kind->name.value, std::nullopt, locate(call.offset))};
    return Operand{{Type::Bool}, {emit_.compute(test, {agent->words[0], agent->words[1]})}};
}

ExpressionCompiler::Walk ExpressionCompiler::begin_walk(const CheckedSet& set, std::uint32_t offset) {
    const bool had_room = emit_.known_rounds() <= runtime::most_loop_rounds;
    OpenLoop loop = emit_.begin_loop(set.operand, unit_.add_site(site_.state, locate(offset), {}));
    if (had_room && emit_.known_rounds() > runtime::most_loop_rounds)
        fail(offset,
             fmt::format("{} more than {} rounds",
                         loop.outer_rounds > 1 ? "with the loops around it, this can take" : "this takes",
                         runtime::most_loop_rounds));
    const Operand element{set.element, loop.element};
    return {std::move(loop), element};
}

void ExpressionCompiler::name_element(const Expression& each, const Checked& element) {
    if (auto objection = objection_to_word(each.name)) fail(each.offset, std::move(*objection));
    locals_.declare(each.name, element, true);
}

}  // namespace formic::compiler
