// What all kernels share. Like the other -inl files, kernels.cpp includes it once for each instruction set.

namespace hn = hwy::HWY_NAMESPACE;

#include "runtime/memory/compress-inl.hpp"

template <class T>
using Tag = hn::CappedTag<T, max_lanes>;
/// Lists take one row at a time where they write, as scattering is slower than that on many processors.
template <class T>
using Single = hn::CappedTag<T, 1>;

template <class T = Word>
HWY_INLINE T* column_of(const Frame& frame, Operand operand) {
    return static_cast<T*>(frame.table[operand.slot]);
}

/// An operand's values for the current chunk.
template <class T>
class Input {
public:
    HWY_INLINE Input(const Frame& frame, Operand operand)
        : values_(column_of<T>(frame, operand) + (frame.first & operand.chunk_mask)),
          mask_(operand.lane_mask) {}

    [[nodiscard]] HWY_INLINE const T* at(std::size_t i) const { return values_ + (i & mask_); }
    HWY_INLINE auto operator()(std::size_t i) const { return hn::Load(Tag<T>(), at(i)); }

private:
    const T* values_;
    std::size_t mask_;
};

template <class V>
HWY_INLINE V canonical(V v) {
    return hn::IfThenElse(hn::Eq(v, v), v, hn::Set(hn::DFromV<V>(), maths::stored_nan));
}

// Highway's own Min and Max treat NaN differently from one processor to the next.
template <class V>
HWY_INLINE V lesser(V a, V b) {
    return hn::IfThenElse(hn::Lt(b, a), b, a);
}

template <class V>
HWY_INLINE V greater(V a, V b) {
    return hn::IfThenElse(hn::Lt(a, b), b, a);
}

template <Comparison C>
using Compared = std::conditional_t<(C < Comparison::IntLess), float, std::int32_t>;

template <Comparison C, class V>
HWY_INLINE auto compare(V a, V b) {
    using enum Comparison;
    if constexpr (C == Less || C == IntLess)
        return hn::Lt(a, b);
    else if constexpr (C == Greater || C == IntGreater)
        return hn::Lt(b, a);
    else if constexpr (C == LessEqual)
        return hn::Le(a, b);
    else if constexpr (C == GreaterEqual)
        return hn::Le(b, a);
    else if constexpr (C == IntLessEqual)
        return hn::Not(hn::Lt(b, a));
    else if constexpr (C == IntGreaterEqual)
        return hn::Not(hn::Lt(a, b));
    else if constexpr (C == Equal || C == IntEqual)
        return hn::Eq(a, b);
    else
        return hn::Not(hn::Eq(a, b));
}

template <Comparison C, class T>
HWY_INLINE bool holds(T a, T b) {
    using enum Comparison;
    if constexpr (C == Less || C == IntLess) return a < b;
    if constexpr (C == LessEqual || C == IntLessEqual) return a <= b;
    if constexpr (C == Greater || C == IntGreater) return a > b;
    if constexpr (C == GreaterEqual || C == IntGreaterEqual) return a >= b;
    return (a == b) == (C == Equal || C == IntEqual);
}

template <Fusion F>
using Fused =
    std::conditional_t<F == Fusion::Set || F == Fusion::IntAdd || F == Fusion::IntSubtract, Word, float>;

template <Fusion F>
constexpr bool takes_two_columns = F == Fusion::AddProduct || F == Fusion::SubtractProduct;

template <Fusion F, class V>
HWY_INLINE V fuse(V to, V a, V b, V c) {
    using enum Fusion;
    if constexpr (F == Set)
        return b;
    else if constexpr (F == SetFloat)
        return canonical(b);
    else if constexpr (F == IntAdd)
        return hn::Add(to, b);
    else if constexpr (F == IntSubtract)
        return hn::Sub(to, b);
    else if constexpr (F == Add)
        return canonical(hn::Add(to, b));
    else if constexpr (F == Subtract)
        return canonical(hn::Sub(to, b));
    else if constexpr (F == Multiply)
        return canonical(hn::Mul(to, b));
    else if constexpr (F == AddScaled || F == AddProduct)
        return canonical(hn::Add(to, hn::Mul(a, b)));
    else if constexpr (F == SubtractScaled || F == SubtractProduct)
        return canonical(hn::Sub(to, hn::Mul(a, b)));
    else if constexpr (F == AddScaledUpTo)
        return canonical(lesser(hn::Add(to, hn::Mul(a, b)), c));
    else if constexpr (F == SubtractScaledDownTo)
        return canonical(greater(hn::Sub(to, hn::Mul(a, b)), c));
    else if constexpr (F == AddUpTo)
        return canonical(lesser(hn::Add(to, b), c));
    else
        return canonical(greater(hn::Sub(to, b), c));
}

template <Layout L>
using Stored = std::conditional_t<L == Layout::Bytes, std::uint8_t, Word>;

template <Layout L>
constexpr std::size_t stride_of = L == Layout::Bytes ? 1 : static_cast<std::size_t>(L) + 1;

inline constexpr bool has_mask_registers = HWY_TARGET <= HWY_AVX3;

/// Calls `visit(i, mask)` for each vector of 64 rows, with the bits of the word from the `i`th on.
template <class D, class Visit>
HWY_INLINE void each_mask_in(D d, const std::uint64_t* word, const Visit& visit) {
    if constexpr (has_mask_registers) {
        for (std::size_t i = 0; i < mask_bits; i += hn::Lanes(d))
            visit(i, hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(word) + i / 8));
    } else {
        static constexpr auto single_bits = [] {
            std::array<std::uint32_t, 32> bits{};
            for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = 1U << i;
            return bits;
        }();
        const hn::RebindToUnsigned<D> du;
        for (std::size_t half = 0; half < mask_bits; half += single_bits.size()) {
            const auto bits = hn::Set(du, static_cast<std::uint32_t>(*word >> half));
            for (std::size_t i = 0; i < single_bits.size(); i += hn::Lanes(d))
                visit(half + i, hn::RebindMask(d, hn::TestBit(bits, hn::LoadU(du, single_bits.data() + i))));
        }
    }
}

template <class D, class M>
HWY_INLINE std::uint64_t bits_in(D d, M mask) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(d, mask, reinterpret_cast<std::uint8_t*>(&bits));
    return bits;
}

/// A bit for each of 64 rows from `test(i)`, a mask for the rows from `i`.
template <class D, class Test>
HWY_INLINE std::uint64_t bits_of(D d, const Test& test) {
    std::uint64_t word = 0;
    for (std::size_t i = 0; i < mask_bits; i += hn::Lanes(d)) word |= bits_in(d, test(i)) << i;
    return word;
}

/// Writes the same, without shifts where a vector gives whole bytes.
template <class D, class Test>
HWY_INLINE void store_bits(D d, const Test& test, std::uint64_t* word) {
    if constexpr (hn::MaxLanes(d) < 8) {
        *word = bits_of(d, test);
    } else {
        for (std::size_t i = 0; i < mask_bits; i += hn::Lanes(d)) {
            const std::uint64_t bits = bits_in(d, test(i));
            std::memcpy(reinterpret_cast<std::byte*>(word) + i / 8, &bits, hn::MaxLanes(d) / 8);
        }
    }
}

/// Without masks of its own, a processor is quicker to write the other lanes back as they were.
template <class D, class V, class M, class T>
HWY_INLINE void store_masked(D d, M mask, V value, T* at) {
    if constexpr (has_mask_registers)
        hn::BlendedStore(value, mask, d, at);
    else
        hn::Store(hn::IfThenElse(mask, value, hn::Load(d, at)), d, at);
}

/// Writes the rows that `keep` marks, and possibly more after them. Gives how many it kept.
template <class V, class M>
HWY_INLINE std::size_t keep_rows(V rows, M keep, Row* out) {
    const hn::Rebind<Row, Tag<std::int32_t>> narrow;
    hn::StoreU(hn::DemoteTo(narrow, compress(rows, keep)), narrow, out);
    return hn::CountTrue(Tag<std::int32_t>(), keep);
}
