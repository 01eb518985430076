#pragma once

#include <cstdint>

#include "compiler/operand.hpp"
#include "compiler/step_emitter.hpp"
#include "program/program_data.hpp"

namespace formic::compiler {

/// Operations on whole values, whose types have been checked.
class Calculator {
public:
    Calculator(StepEmitter& emitter, runtime::ProgramData& program) : emit_(emitter), program_(program) {}

    Operand constant(const Value& value);
    /// Turns an int into a float if `type` asks for one.
    Operand convert(const Operand& value, const StaticType& type);
    Operand to_float(const Operand& scalar);

    /// One node, with the words as they are.
    Operand node(Type result, Op op, std::initializer_list<Word> operands = {});
    /// A float operation, part by part. A number beside a vector stands for each part.
    Operand each(Op op, const Operand& a);
    Operand each(Op op, const Operand& a, const Operand& b);
    /// `for_ints` if both are ints, else as `each`.
    Operand arithmetic(Op for_floats, Op for_ints, const Operand& a, const Operand& b);
    Operand negate(const Operand& a);

    Operand less(const Operand& a, const Operand& b);
    Operand less_or_equal(const Operand& a, const Operand& b);
    Operand equal(const Operand& a, const Operand& b);
    Operand not_equal(const Operand& a, const Operand& b);
    /// `a` and `b` are of one type.
    Operand select(const Operand& condition, const Operand& a, const Operand& b);

    Operand now() { return {{Type::Moment}, {emit_.compute({Op::Now, 0}), emit_.compute({Op::Now, 1})}}; }
    /// `later - earlier`, of two moments.
    Operand seconds_between(const Operand& later, const Operand& earlier);
    Operand moved(const Operand& moment, const Operand& seconds);
    /// For an enum whose word may be 0, which stands for its first value. Anything else is left as it is.
    Operand or_first_value(const Operand& value);

    Operand in_state(runtime::StateIndex state) {
        return {{Type::Bool}, {emit_.compute({.op = Op::InState, .index = state})}};
    }
    Operand cell(std::uint32_t index) {
        return {{Type::Int}, {emit_.compute({.op = Op::Cell, .index = index})}};
    }
    /// The next number of the agent's stream.
    Operand random();

private:
    Word float_part(const Operand& value, std::uint32_t index);
    /// Takes the words as unsigned.
    Word is_below(Word a, Word b);
    Operand is_earlier(const Operand& a, const Operand& b);
    Operand compare(Op for_floats, Op for_words, Op across_parts, const Operand& a, const Operand& b);

    StepEmitter& emit_;
    runtime::ProgramData& program_;
};

inline Operand part_of(const Operand& vector, std::uint32_t index) {
    return {{Type::Float}, {vector.words[index]}};
}

/// Adds the variables, unless the program has them.
runtime::RandomVariables provide_random_stream(runtime::ProgramData& program);

}  // namespace formic::compiler
