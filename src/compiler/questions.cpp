// `count`, `best` and the other questions that can be asked of a set.
#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "compiler/expressions.hpp"

namespace formic::compiler {
namespace {

using runtime::Reduction;

constexpr auto questions =
    std::to_array<std::string_view>({"count", "any", "all", "sum", "avg", "min", "max", "best"});

bool takes_value(std::string_view question) {
    return question != "count" && question != "any" && question != "all";
}

/// Null if the call has none.
const Expression* condition_of(const Expression& call) {
    const std::size_t place = takes_value(call.name) ? 2 : 1;
    return place < call.operands.size() ? &call.operands[place] : nullptr;
}

Reduction reduction_for(std::string_view question, bool ints) {
    if (question == "avg") return Reduction::Average;
    if (question == "best") return ints ? Reduction::IntBest : Reduction::Best;
    if (question == "min") return ints ? Reduction::IntMin : Reduction::Min;
    if (question == "max") return ints ? Reduction::IntMax : Reduction::Max;
    return ints ? Reduction::IntSum : Reduction::Sum;
}

std::optional<std::string> objection_to_form(const Expression& call, bool names_element, bool of_members) {
    const std::string& question = call.name;
    const std::size_t count = call.operands.size();
    const bool may_stand_alone =
        question == "count" || (takes_value(question) && question != "best" && !of_members);
    const bool fits = count == 1 ? may_stand_alone : count > 1 && count <= (takes_value(question) ? 3 : 2);
    if (fits && (count == 1 || names_element || of_members)) return std::nullopt;
    const char* const rest = takes_value(question) ? "a value, and perhaps a condition" : "a condition";
    if (of_members) return fmt::format("'{}' takes the members and {}", question, rest);
    return fmt::format("'{0}' takes a set with a name for its element, and {1}, as in {0}(x in SET, ...)",
                       question, rest);
}

}  // namespace

bool ExpressionCompiler::is_question(std::string_view function) {
    return std::ranges::count(questions, function) > 0;
}

// `min` and `max` also take plain numbers.
bool ExpressionCompiler::asks_set(const Expression& call) const {
    if (call.name != "min" && call.name != "max") return is_question(call.name);
    if (call.operands.empty()) return false;
    const Expression& first = call.operands[0];
    const bool may_be_list = first.kind == Expression::Kind::Name || first.kind == Expression::Kind::Field ||
                             first.kind == Expression::Kind::Call;
    return first.kind == Expression::Kind::Each || makes_set(first) ||
           (call.operands.size() == 1 && may_be_list);
}

Checked ExpressionCompiler::ask_set(const Expression& call) {
    const Expression* const first = call.operands.empty() ? nullptr : call.operands.data();
    const bool names_element = first != nullptr && first->kind == Expression::Kind::Each;
    const bool of_members = first != nullptr && is_members(*first);
    if (auto objection = objection_to_form(call, names_element, of_members))
        return fail(call.offset, std::move(*objection));
    if (of_members && member_)
        return fail(
            call.offset,
            "the members cannot be asked while they are being asked; name each, as in 'm in members'");
    const Expression& written = names_element ? call.operands[0].operands[0] : call.operands[0];
    const std::optional<CheckedSet> set = evaluate_set(written, fmt::format("'{}'", call.name));
    if (!set) return std::nullopt;
    if (call.operands.size() == 1 && call.name == "count") return size_of(*set);
    if (call.operands.size() == 1 && !names_element && set->operand.stored &&
        set->operand.stored->place.shape.key)
        return fail(
            call.offset,
            fmt::format("say what to take from each key of a map, as in {0}(k in xs, xs[k])", call.name));

    Walk walk = begin_walk(*set, call.offset);
    const Locals::Scope scope = locals_.open();
    if (names_element) name_element(call.operands[0], walk.element);
    show_round(call, walk.element, true);
    const Contribution given =
        of_members ? contribution_of_member(call, walk.element) : contribution(call, walk.element);
    show_round(call, given.counts, false);
    locals_.close(scope);
    // An onlooker is told of every element that decides, not only of the first.
    return reduce(call, walk, given, !of_members && !(site_.narrated && unit_.onlooker != nullptr));
}

// The condition comes first, and a value with effects is evaluated only where that holds.
ExpressionCompiler::Contribution ExpressionCompiler::contribution(const Expression& call,
                                                                  const Operand& element) {
    const Expression* const condition = condition_of(call);
    const Checked counts = condition != nullptr
                               ? evaluate_as(*condition, {Type::Bool}, fmt::format("'{}'", call.name))
                               : calculator_.constant(true);
    if (!takes_value(call.name)) return {calculator_.constant(1), counts};
    if (call.operands.size() == 1) return {element, counts};
    const Expression& written = call.operands[1];
    if (condition == nullptr || !counts || !has_effects(written)) return {evaluate(written), counts};

    Checked value;
    Fork fork = emit_.fork(counts->words[0]);
    emit_.in_arm(fork, 0, [&] { value = evaluate(written); });
    emit_.join(fork);
    if (!value) return {};
    Operand merged{value->type};
    for (std::uint32_t i = 0; i < merged.type.words(); ++i)
        merged.words[i] = emit_.merge(fork, value->words[i], emit_.constant(0));
    return {merged, counts};
}

// The short form evaluates all its arguments, from left to right.
ExpressionCompiler::Contribution ExpressionCompiler::contribution_of_member(const Expression& call,
                                                                            const Operand& member) {
    member_ = member;
    Contribution given{takes_value(call.name) ? evaluate(call.operands[1]) : calculator_.constant(1),
                       calculator_.constant(true)};
    if (const Expression* const condition = condition_of(call))
        given.counts = evaluate_as(*condition, {Type::Bool}, fmt::format("'{}'", call.name));
    member_.reset();
    return given;
}

Checked ExpressionCompiler::reduce(const Expression& call, Walk& walk, const Contribution& given,
                                   bool stops_early) {
    const std::string& question = call.name;
    Checked value = given.value;
    Checked counts = given.counts;
    const bool adds = question == "sum" || question == "avg";
    if (value && !value->type.is_number() && !(adds && value->type.is_vector()))
        value = mismatch(call.operands[call.operands.size() > 1 ? 1 : 0], fmt::format("'{}'", question),
                         adds ? "a number or a vector" : "a number", value->type,
                         value->type.base == Type::Moment ? "; take the seconds since(...) it" : "");
    if (!value || !counts) {
        emit_.end_loop(walk.loop, Reduction::None, {}, 0);
        return std::nullopt;
    }

    const bool decides = question == "any" || question == "all";
    const Reduction reduction =
        decides && stops_early ? Reduction::Any : reduction_for(question, value->type.base == Type::Int);
    if (takes_floats(reduction) && value->type.is_number()) value = calculator_.to_float(*value);
    if (question == "all") counts = calculator_.node(Type::Bool, Op::Not, {counts->words[0]});
    std::vector<Word> words(value->used_words().begin(), value->used_words().end());
    words.push_back(counts->words[0]);
    Operand result{gives_element(reduction) ? walk.element.type : value->type};
    result.words = emit_.end_loop(walk.loop, reduction, words, result.type.words());
    if (question == "any") return calculator_.not_equal(result, calculator_.constant(0));
    if (question == "all") return calculator_.equal(result, calculator_.constant(0));
    return calculator_.or_first_value(result);
}

}  // namespace formic::compiler
