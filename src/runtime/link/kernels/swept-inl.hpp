// Kernels that pass over every row of a chunk, and let a mask decide which results count.

struct Swept {
    /// Calls `visit(word)` for each word of the mask.
    template <class Visit>
    static HWY_INLINE void each_word(const Frame& frame, const Visit& visit) {
        const std::byte* ahead = frame.ahead;
        for (std::size_t word = frame.first / mask_bits, end = word + frame.count / mask_bits; word < end;
             ++word) {
            for (std::size_t line = 0; line < lines_ahead_a_word; ++line, ahead += cache_line)
                __builtin_prefetch(ahead);
            visit(word);
        }
    }

    /// Calls `change(row, mask)` for each vector of rows.
    template <class D, class Change>
    static HWY_INLINE void each_vector(D d, const Frame& frame, const Change& change) {
        const std::uint64_t* const mask = frame.mask;
        each_word(frame, [&](std::size_t word) HWY_ATTR {
            each_mask_in(d, mask + word,
                         [&](std::size_t i, auto marked) HWY_ATTR { change(word * mask_bits + i, marked); });
        });
    }

    /// Marks the rows for which `passes(row)`, a mask for the vector of rows from there.
    template <class D, class Test>
    static HWY_INLINE void test_each(D d, Frame& frame, const Test& passes) {
        std::uint64_t* const out = frame.hit_mask;
        each_word(frame, [&](std::size_t word) HWY_ATTR {
            store_bits(
                d, [&](std::size_t i) HWY_ATTR { return passes(word * mask_bits + i); }, out + word);
        });
    }

    template <Layout L>
    static void load(const Instruction& instruction, Frame& frame) {
        const Stored<L>* const HWY_RESTRICT column =
            column_of<Stored<L>>(frame, instruction.a) + frame.first * stride_of<L>;
        Word* const HWY_RESTRICT to = column_of(frame, instruction.to);
        const std::size_t word = instruction.word;
        const Tag<Word> d;
        for (std::size_t i = 0, count = frame.count; i < count; i += hn::Lanes(d)) {
            auto x = hn::Zero(d);
            auto y = x;
            auto z = x;
            if constexpr (L == Layout::Words) x = hn::Load(d, column + i);
            if constexpr (L == Layout::Pairs) hn::LoadInterleaved2(d, column + 2 * i, x, y);
            if constexpr (L == Layout::Triples) hn::LoadInterleaved3(d, column + 3 * i, x, y, z);
            if constexpr (L == Layout::Bytes)
                x = hn::PromoteTo(d, hn::LoadU(hn::Rebind<std::uint8_t, decltype(d)>(), column + i));
            hn::Store(word == 0 ? x : (word == 1 ? y : z), d, to + i);
        }
    }

    template <Layout L, bool Floats>
    static void store(const Instruction& instruction, Frame& frame) {
        using T = std::conditional_t<Floats, float, std::int32_t>;
        const Tag<T> d;
        const Input<T> values(frame, instruction.a);
        void* const column = frame.table[instruction.to.slot];
        const std::size_t word = instruction.word;
        const std::size_t first = frame.first;
        each_vector(d, frame, [&](std::size_t row, auto mask) HWY_ATTR {
            auto value = values(row - first);
            if constexpr (Floats) value = canonical(value);
            if constexpr (L == Layout::Bytes) {
                const hn::Rebind<std::uint8_t, Tag<T>> narrow;
                std::uint8_t* const at = static_cast<std::uint8_t*>(column) + row;
                const auto old = hn::PromoteTo(d, hn::LoadU(narrow, at));
                hn::StoreU(hn::DemoteTo(narrow, hn::IfThenElse(mask, value, old)), narrow, at);
            } else {
                store_part<L>(d, static_cast<T*>(column) + row * stride_of<L>, word, mask, value);
            }
        });
    }

    template <Layout L, class D, class T, class M, class V>
    static HWY_INLINE void store_part(D d, T* at, std::size_t word, M mask, V value) {
        if constexpr (L == Layout::Words) return store_masked(d, mask, value, at);
        V x = value;
        V y = value;
        V z = value;
        if constexpr (L == Layout::Pairs) hn::LoadInterleaved2(d, at, x, y);
        if constexpr (L == Layout::Triples) hn::LoadInterleaved3(d, at, x, y, z);
        if (word == 0) x = hn::IfThenElse(mask, value, x);
        if (word == 1) y = hn::IfThenElse(mask, value, y);
        if (word == 2) z = hn::IfThenElse(mask, value, z);
        if constexpr (L == Layout::Pairs) hn::StoreInterleaved2(x, y, d, at);
        if constexpr (L == Layout::Triples) hn::StoreInterleaved3(x, y, z, d, at);
    }

    template <Fusion F>
    static void fused(const Instruction& instruction, Frame& frame) {
        using T = Fused<F>;
        const Tag<T> d;
        T* const to = column_of<T>(frame, instruction.to);
        const T* const a = column_of<T>(frame, instruction.a);
        const T* const second = column_of<T>(frame, instruction.b);
        const auto uniform = hn::Load(d, second);
        const auto c = hn::Load(d, column_of<T>(frame, instruction.c));
        each_vector(d, frame, [&](std::size_t row, auto mask) HWY_ATTR {
            const auto b = takes_two_columns<F> ? hn::Load(d, second + row) : uniform;
            store_masked(d, mask, fuse<F>(hn::Load(d, to + row), hn::Load(d, a + row), b, c), to + row);
        });
    }

    template <Comparison C>
    static void test(const Instruction& instruction, Frame& frame) {
        using T = Compared<C>;
        const Tag<T> d;
        const T* const column = column_of<T>(frame, instruction.a);
        const auto limit = hn::Load(d, column_of<T>(frame, instruction.b));
        test_each(d, frame,
                  [&](std::size_t row) HWY_ATTR { return compare<C>(hn::Load(d, column + row), limit); });
    }

    static void test_flags(const Instruction& instruction, Frame& frame) {
        const Tag<std::int32_t> d;
        const Input<std::int32_t> flags(frame, instruction.a);
        const std::size_t first = frame.first;
        test_each(d, frame,
                  [&](std::size_t row) HWY_ATTR { return hn::Lt(hn::Zero(d), flags(row - first)); });
    }

    static void test_deadline(const Instruction& instruction, Frame& frame) {
        const Tag<Flicks> d;
        const Flicks* const deadlines = column_of<Flicks>(frame, instruction.a);
        const auto later = hn::Set(d, frame.context->now + 1);
        test_each(d, frame,
                  [&](std::size_t row) HWY_ATTR { return hn::Lt(hn::LoadU(d, deadlines + row), later); });
    }

    static HWY_INLINE std::size_t row_at(const Frame& frame, std::size_t i) { return frame.first + i; }
};
