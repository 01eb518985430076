// Arithmetic on operands. These kernels are the same for lists and sweeps, and may run past `count` to the
// end of a vector. The result never shares its memory with an operand.
#include <bit>
#include <cmath>
#include <cstring>
#include <type_traits>
#include <utility>

#include "base/maths.hpp"
#include "base/random.hpp"
#include "base/transcendental.hpp"
#include "base/types.hpp"
#include "runtime/link/kernels/kernels.hpp"
#include "runtime/social/kind_populations.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/link/kernels/compute.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace formic::runtime::HWY_NAMESPACE {
namespace {

#include "runtime/link/kernels/lanes-inl.hpp"

template <Op O>
using VectorType =
    std::conditional_t<(O < Op::ToFloat) || (O >= Op::Add && O < Op::IntAdd), float,
                       std::conditional_t<O >= Op::IntAdd && O <= Op::IntMultiply, Word, std::int32_t>>;

template <class M>
HWY_INLINE auto flag(M mask) {
    const Tag<std::int32_t> d;
    return hn::IfThenElseZero(hn::RebindMask(d, mask), hn::Set(d, 1));
}

template <Op O, class V>
HWY_INLINE auto apply(V a, V b, V c) {
    using C = Comparison;
    const hn::DFromV<V> d;
    if constexpr (O == Op::Negate)
        return hn::Neg(a);
    else if constexpr (O == Op::Abs)
        return hn::Abs(a);
    else if constexpr (O == Op::Sqrt)
        return hn::Sqrt(a);
    else if constexpr (O == Op::ToFloat)
        return hn::ConvertTo(Tag<float>(), a);
    else if constexpr (O == Op::Not)
        return hn::Xor(a, hn::Set(d, 1));
    else if constexpr (O == Op::Add || O == Op::IntAdd)
        return hn::Add(a, b);
    else if constexpr (O == Op::Subtract || O == Op::IntSubtract)
        return hn::Sub(a, b);
    else if constexpr (O == Op::Multiply || O == Op::IntMultiply)
        return hn::Mul(a, b);
    else if constexpr (O == Op::Divide)
        return hn::Div(a, b);
    else if constexpr (O == Op::Min || O == Op::IntMin)
        return lesser(a, b);
    else if constexpr (O == Op::Max || O == Op::IntMax)
        return greater(a, b);
    else if constexpr (O == Op::Less || O == Op::IntLess)
        return flag(compare<C::Less>(a, b));
    else if constexpr (O == Op::LessEqual)
        return flag(compare<C::LessEqual>(a, b));
    else if constexpr (O == Op::IntLessEqual)
        return flag(compare<C::IntLessEqual>(a, b));
    else if constexpr (O == Op::Equal || O == Op::IntEqual)
        return flag(compare<C::Equal>(a, b));
    else if constexpr (O == Op::NotEqual || O == Op::IntNotEqual)
        return flag(compare<C::NotEqual>(a, b));
    else if constexpr (O == Op::And)
        return hn::And(a, b);
    else if constexpr (O == Op::Or)
        return hn::Or(a, b);
    else
        return hn::IfThenElse(hn::Eq(a, hn::Zero(d)), c, b);
}

template <Op O>
void vectorwise(const Instruction& instruction, Frame& frame) {
    using T = VectorType<O>;
    const Input<T> a(frame, instruction.a);
    const Input<T> b(frame, operand_count(O) > 1 ? instruction.b : instruction.a);
    const Input<T> c(frame, operand_count(O) > 2 ? instruction.c : instruction.a);
    Word* const to = column_of(frame, instruction.to);
    const Tag<Word> d;
    for (std::size_t i = 0, count = frame.count; i < count; i += hn::Lanes(d)) {
        hn::Store(hn::BitCast(d, apply<O>(a(i), b(i), c(i))), d, to + i);
    }
}

template <Op O, class T>
HWY_INLINE auto apply_to_one(T a, T b) {
    if constexpr (O == Op::Floor)
        return std::floor(a);
    else if constexpr (O == Op::Ceil)
        return std::ceil(a);
    else if constexpr (O == Op::Round)
        return maths::round(a);
    else if constexpr (O == Op::Sin)
        return maths::near_sin(a);
    else if constexpr (O == Op::Cos)
        return maths::near_cos(a);
    else if constexpr (O == Op::Exp)
        return maths::exp(a);
    else if constexpr (O == Op::Log)
        return maths::log(a);
    else if constexpr (O == Op::ToInt)
        return maths::to_int(a);
    else if constexpr (O == Op::Atan2)
        return maths::atan2(a, b);
    else if constexpr (O == Op::Pow)
        return maths::pow(a, b);
    else if constexpr (O == Op::IntDivide)
        return maths::divide(a, b);
    else if constexpr (O == Op::Random)
        return random_draw(a, b);
    else
        return maths::remainder(a, b);
}

/// For operations that are defined on one value. The compiler vectorises the inner loop where it can.
template <Op O, class T = float>
void lanewise(const Instruction& instruction, Frame& frame) {
    const Input<T> a(frame, instruction.a);
    const Input<T> b(frame, operand_count(O) > 1 ? instruction.b : instruction.a);
    auto* const HWY_RESTRICT to = column_of<decltype(apply_to_one<O>(T(), T()))>(frame, instruction.to);
    for (std::size_t i = 0, count = frame.count; i < count; i += max_lanes) {
        const T* const HWY_RESTRICT left = a.at(i);
        const T* const HWY_RESTRICT right = b.at(i);
        const std::size_t lanes = HWY_MIN(count - i, max_lanes);
        for (std::size_t lane = 0; lane < lanes; ++lane)
            to[i + lane] = apply_to_one<O>(left[lane], right[lane]);
    }
}

template <Op O>
void of_angle(const Instruction& instruction, Frame& frame) {
    lanewise<O>(instruction, frame);
    const Input<float> angles(frame, instruction.a);
    const Tag<float> d;
    const auto limit = hn::Set(d, maths::series::largest_near_angle);
    auto any_far = hn::Lt(limit, limit);
    const std::size_t count = frame.count;
    for (std::size_t i = 0; i < count; i += hn::Lanes(d))
        any_far = hn::Or(any_far, hn::Lt(limit, hn::Abs(angles(i))));
    if (hn::AllFalse(d, any_far)) return;
    auto* const to = column_of<float>(frame, instruction.to);
    for (std::size_t i = 0; i < count; ++i) {
        const float angle = *angles.at(i);
        if (std::abs(angle) > maths::series::largest_near_angle)
            to[i] = O == Op::Sin ? maths::sin(angle) : maths::cos(angle);
    }
}

/// Gives each lane what `of` makes of the pair of words in `a` and `b`.
template <class Pair, class Of>
HWY_INLINE void of_pairs(const Instruction& instruction, Frame& frame, const Of& of) {
    const Input<Word> first(frame, instruction.a);
    const Input<Word> second(frame, instruction.b);
    Word* const to = column_of(frame, instruction.to);
    for (std::size_t i = 0, count = frame.count; i < count; ++i)
        to[i] = of(Pair{*first.at(i), *second.at(i)}, i);
}

inline void alive(const Instruction& instruction, Frame& frame) {
    const TickContext& context = *frame.context;
    of_pairs<Agent>(instruction, frame,
                    [&](Agent agent, std::size_t) { return context.is_alive(agent) ? 1U : 0U; });
}

inline void is_of_kind(const Instruction& instruction, Frame& frame) {
    const KindPopulations& kind = frame.kinds[instruction.index];
    of_pairs<Agent>(instruction, frame, [&](Agent agent, std::size_t) { return kind.has(agent) ? 1U : 0U; });
}

inline Word word_of(Moment moment, const Instruction& instruction) {
    return instruction.word == 0 ? moment.low : moment.high;
}

inline void now(const Instruction& instruction, Frame& frame) {
    std::fill_n(column_of(frame, instruction.to), frame.count,
                word_of(moment_at(frame.context->now), instruction));
}

inline void seconds(const Instruction& instruction, Frame& frame) {
    of_pairs<std::array<Word, 2>>(instruction, frame, [](std::array<Word, 2> words, std::size_t) {
        const auto flicks = static_cast<Flicks>(std::uint64_t{words[1]} << 32U | words[0]);
        return std::bit_cast<Word>(static_cast<float>(to_seconds(flicks)));
    });
}

inline void moved_moment(const Instruction& instruction, Frame& frame) {
    const Input<float> changes(frame, instruction.c);
    of_pairs<Moment>(instruction, frame, [&](Moment moment, std::size_t i) {
        return word_of(moved(moment, *changes.at(i)), instruction);
    });
}

template <Op O>
constexpr Kernel compute_kernel() {
    using enum Op;
    if constexpr (O == Now)
        return now;
    else if constexpr (operand_count(O) == 0 || O == Remote)
        return nullptr;
    else if constexpr (O == Seconds)
        return seconds;
    else if constexpr (O == MovedMoment)
        return moved_moment;
    else if constexpr (O == IsOfKind)
        return is_of_kind;
    else if constexpr (O == Alive)
        return alive;
    else if constexpr (O == Random)
        return lanewise<O, Word>;
    else if constexpr (O == IntDivide || O == IntRemainder)
        return lanewise<O, std::int32_t>;
    else if constexpr (O == Sin || O == Cos)
        return of_angle<O>;
    else if constexpr ((O >= Floor && O <= ToInt) || O == Remainder || O == Atan2 || O == Pow)
        return lanewise<O>;
    else
        return vectorwise<O>;
}

constexpr std::size_t op_count = static_cast<std::size_t>(Op::Select) + 1;

template <std::size_t... O>
constexpr std::array<Kernel, op_count> compute_kernels(std::index_sequence<O...> /*ops*/) {
    return {compute_kernel<static_cast<Op>(O)>()...};
}

}  // namespace

Kernel kernel_of(Op op) {
    static constexpr auto kernels = compute_kernels(std::make_index_sequence<op_count>());
    return kernels[static_cast<std::size_t>(op)];
}

}  // namespace formic::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
