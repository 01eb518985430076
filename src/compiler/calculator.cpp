#include "compiler/calculator.hpp"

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
    return type.base == Type::Float ? to_float(value) : Operand{type, value.words};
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
    return compare(Op::Less, Op::IntLess, Op::And, a, b);
}

Operand Calculator::less_or_equal(const Operand& a, const Operand& b) {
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

Operand Calculator::random() {
    const auto [key, counter] = provide_random_stream(program_);
    const Word count = emit_.load(counter, 0);
    emit_.store(counter, 0, emit_.compute(Op::IntAdd, {count, emit_.constant(1)}));
    return node(Type::Float, Op::Random, {emit_.load(key, 0), count});
}

}  // namespace formic::compiler
