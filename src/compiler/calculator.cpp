#include "compiler/calculator.hpp"

#include <limits>

namespace formic::compiler {
namespace {

std::uint32_t add_hidden_int(runtime::ProgramData& program, const char* name) {
    program.variables.push_back({.name = name, .role = Role::Hidden, .initial = Value(0)});
    return static_cast<std::uint32_t>(program.variables.size() - 1);
}

}  // namespace

runtime::RandomVariables provide_random_stream(runtime::ProgramData& program) {
    if (!program.random)
        program.random = {add_hidden_int(program, "random key"), add_hidden_int(program, "random counter")};
    return *program.random;
}

Operand Calculator::constant(const Value& value) {
    Operand result{{value.type()}};
    for (std::uint32_t i = 0; i < result.type.words(); ++i) result.words[i] = emit_.constant(value.bits()[i]);
    return result;
}

Operand Calculator::convert(const Operand& value, const StaticType& type) {
    if (type.base == Type::Float) return to_float(value);
    Operand converted{.type = type, .words = value.words, .stored = value.stored};
    if (type.enumeration == nullptr) converted.symbols = value.symbols;
    return converted;
}

Operand Calculator::to_float(const Operand& scalar) {
    if (scalar.type.base == Type::Float) return scalar;
    if (scalar.large != nullptr) scalar.large->made_float = true;
    const auto bits = emit_.constant_bits(scalar.words[0]);
    if (bits) return constant(static_cast<float>(static_cast<std::int32_t>(*bits)));
    return node(Type::Float, Op::ToFloat, {scalar.words[0]});
}

Operand Calculator::node(Type result, Op op, std::initializer_list<Word> operands) {
    return {{result}, {emit_.compute(op, operands)}};
}

Word Calculator::float_part(const Operand& value, std::uint32_t index) {
    return value.type.is_vector() ? value.words[index] : to_float(value).words[0];
}

Operand Calculator::each(Op op, const Operand& a) {
    Operand result{a.type.is_vector() ? a.type : StaticType{Type::Float}};
    for (std::uint32_t i = 0; i < result.type.words(); ++i) {
        result.words[i] = emit_.compute(op, {float_part(a, i)});
    }
    return result;
}

Operand Calculator::each(Op op, const Operand& a, const Operand& b) {
    const StaticType& wider = a.type.is_vector() ? a.type : b.type;
    Operand result{wider.is_vector() ? wider : StaticType{Type::Float}};
    for (std::uint32_t i = 0; i < result.type.words(); ++i) {
        result.words[i] = emit_.compute(op, {float_part(a, i), float_part(b, i)});
    }
    return result;
}

Operand Calculator::arithmetic(Op for_floats, Op for_ints, const Operand& a, const Operand& b) {
    if (a.type.base != Type::Int || b.type.base != Type::Int) return each(for_floats, a, b);
    return node(Type::Int, for_ints, {a.words[0], b.words[0]});
}

Operand Calculator::negate(const Operand& a) {
    if (a.type.base != Type::Int) return each(Op::Negate, a);
    return node(Type::Int, Op::IntSubtract, {emit_.constant(0), a.words[0]});
}

Operand Calculator::less(const Operand& a, const Operand& b) {
    if (a.type.base == Type::Moment) return is_earlier(a, b);
    return compare(Op::Less, Op::IntLess, Op::And, a, b);
}

Operand Calculator::less_or_equal(const Operand& a, const Operand& b) {
    if (a.type.base == Type::Moment) return node(Type::Bool, Op::Not, {is_earlier(b, a).words[0]});
    return compare(Op::LessEqual, Op::IntLessEqual, Op::And, a, b);
}

Operand Calculator::equal(const Operand& a, const Operand& b) {
    return compare(Op::Equal, Op::IntEqual, Op::And, a, b);
}

Operand Calculator::not_equal(const Operand& a, const Operand& b) {
    return compare(Op::NotEqual, Op::IntNotEqual, Op::Or, a, b);
}

Operand Calculator::compare(Op for_floats, Op for_words, Op across_parts, const Operand& a,
                            const Operand& b) {
    const auto compare_part = [&](std::uint32_t i) {
        const bool floats = holds_floats(a.type.base) || holds_floats(b.type.base);
        return floats ? emit_.compute(for_floats, {float_part(a, i), float_part(b, i)})
                      : emit_.compute(for_words, {a.words[i], b.words[i]});
    };
    Word result = compare_part(0);
    for (std::uint32_t i = 1; i < a.type.words(); ++i) {
        result = emit_.compute(across_parts, {result, compare_part(i)});
    }
    return {{Type::Bool}, {result}};
}

Operand Calculator::select(const Operand& condition, const Operand& a, const Operand& b) {
    Operand result{a.type};
    for (std::uint32_t i = 0; i < a.type.words(); ++i) {
        result.words[i] = emit_.compute(Op::Select, {condition.words[0], a.words[i], b.words[i]});
    }
    return result;
}

Word Calculator::is_below(Word a, Word b) {
    const Word sign = emit_.constant(1U << 31U);
    return emit_.compute(Op::IntLess,
                         {emit_.compute(Op::IntAdd, {a, sign}), emit_.compute(Op::IntAdd, {b, sign})});
}

Operand Calculator::is_earlier(const Operand& a, const Operand& b) {
    const Word same_high = emit_.compute(Op::IntEqual, {a.words[1], b.words[1]});
    return node(
        Type::Bool, Op::Select,
        {same_high, is_below(a.words[0], b.words[0]), emit_.compute(Op::IntLess, {a.words[1], b.words[1]})});
}

Operand Calculator::seconds_between(const Operand& later, const Operand& earlier) {
    const Word low = emit_.compute(Op::IntSubtract, {later.words[0], earlier.words[0]});
    const Word high = emit_.compute(Op::IntSubtract, {later.words[1], earlier.words[1]});
    const Word borrow = is_below(later.words[0], earlier.words[0]);
    const Operand seconds =
        node(Type::Float, Op::Seconds, {low, emit_.compute(Op::IntSubtract, {high, borrow})});

    constexpr float endless = std::numeric_limits<float>::infinity();
    const Operand unset = constant(Moment{});
    const Operand from_never = equal(earlier, unset);
    Operand to_a_time = select(from_never, constant(endless), seconds);
    if (later.words == now().words) return to_a_time;
    return select(equal(later, unset), select(from_never, constant(0.0F), constant(-endless)), to_a_time);
}

Operand Calculator::moved(const Operand& moment, const Operand& seconds) {
    Operand result{{Type::Moment}};
    const Word change = to_float(seconds).words[0];
    for (Node part{Op::MovedMoment}; part.word < 2; ++part.word)
        result.words[part.word] = emit_.compute(part, {moment.words[0], moment.words[1], change});
    return result;
}

Operand Calculator::or_first_value(const Operand& value) {
    const Enumeration* const enumeration = value.type.enumeration;
    if (enumeration == nullptr || enumeration->values.empty()) return value;
    return select(not_equal(value, constant(Symbol())), value, constant(Symbol(enumeration->values[0])));
}

Operand Calculator::random() {
    const auto [key, counter] = provide_random_stream(program_);
    const Word count = emit_.load(counter, 0);
    emit_.store(counter, 0, emit_.compute(Op::IntAdd, {count, emit_.constant(1)}));
    return node(Type::Float, Op::Random, {emit_.load(key, 0), count});
}

}  // namespace formic::compiler
