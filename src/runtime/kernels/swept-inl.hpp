// Kernels that pass over every row of a chunk, and let a mask decide which results count.

struct Swept {
    /// Calls `change(row, mask)` for each vector of rows.
    template <class D, class Change>
    static HWY_INLINE void each_vector(D d, const Frame& frame, const Change& change) {
        const std::uint64_t* const mask = frame.mask;
        for (std::size_t row = frame.first, end = row + frame.count; row < end; row += mask_bits) {
            const std::uint64_t bits = mask[row / mask_bits];
            for (std::size_t i = 0; i < mask_bits; i += hn::Lanes(d))
                change(row + i, mask_from(d, bits >> i));
        }
    }

    /// Passes the masked rows for which `passes(row)`, a mask for the vector of rows from there.
    template <class D, class Test>
    static HWY_INLINE void test_each(D d, Frame& frame, const Test& passes) {
        const std::uint64_t* const mask = frame.mask;
        std::uint64_t* const out = frame.hit_mask;
        std::size_t hits = 0;
        for (std::size_t row = frame.first, end = row + frame.count; row < end; row += mask_bits) {
            const std::uint64_t bits =
                mask[row / mask_bits] & bits_from(d, [&](std::size_t i) HWY_ATTR { return passes(row + i); });
            out[row / mask_bits] = bits;
            hits += hwy::PopCount(bits);
        }
        frame.hits += static_cast<std::uint32_t>(hits);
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
        V x = value;
        V y = value;
        V z = value;
        if constexpr (L == Layout::Words) x = hn::Load(d, at);
        if constexpr (L == Layout::Pairs) hn::LoadInterleaved2(d, at, x, y);
        if constexpr (L == Layout::Triples) hn::LoadInterleaved3(d, at, x, y, z);
        if (L == Layout::Words || word == 0) x = hn::IfThenElse(mask, value, x);
        if (word == 1) y = hn::IfThenElse(mask, value, y);
        if (word == 2) z = hn::IfThenElse(mask, value, z);
        if constexpr (L == Layout::Words) hn::Store(x, d, at);
        if constexpr (L == Layout::Pairs) hn::StoreInterleaved2(x, y, d, at);
        if constexpr (L == Layout::Triples) hn::StoreInterleaved3(x, y, z, d, at);
    }

    template <Fusion F>
    static void fused(const Instruction& instruction, Frame& frame) {
        using T = Fused<F>;
        const Tag<T> d;
        T* const to = column_of<T>(frame, instruction.to);
        const T* const a = column_of<T>(frame, instruction.a);
        const auto b = hn::Load(d, column_of<T>(frame, instruction.b));
        const auto c = hn::Load(d, column_of<T>(frame, instruction.c));
        each_vector(d, frame, [&](std::size_t row, auto mask) HWY_ATTR {
            const auto old = hn::Load(d, to + row);
            hn::Store(hn::IfThenElse(mask, fuse<F>(old, hn::Load(d, a + row), b, c), old), d, to + row);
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
        const auto later = hn::Set(d, frame.surroundings->now + 1);
        test_each(d, frame,
                  [&](std::size_t row) HWY_ATTR { return hn::Lt(hn::LoadU(d, deadlines + row), later); });
    }

    static HWY_INLINE std::size_t row_at(const Frame& frame, std::size_t i) { return frame.first + i; }
};

inline std::uint32_t mask_states(const std::uint16_t* states, std::uint32_t rows, std::uint16_t first,
                                 std::uint16_t last, std::uint64_t* mask) {
    const hn::CappedTag<std::uint16_t, 2 * max_lanes> d;
    const auto lowest = hn::Set(d, first);
    const auto beyond = hn::Set(d, static_cast<std::uint16_t>(last - first + 1));
    std::size_t count = 0;
    for (std::size_t row = 0; row < rows; row += mask_bits) {
        const std::uint64_t bits = bits_from(d, [&](std::size_t i) HWY_ATTR {
            return hn::Lt(hn::Sub(hn::Load(d, states + row + i), lowest), beyond);
        });
        mask[row / mask_bits] = bits;
        count += hwy::PopCount(bits);
    }
    return static_cast<std::uint32_t>(count);
}

/// Writes `Always` rows for every word that has any, since guessing how many there are costs more.
template <std::size_t Always>
HWY_INLINE void list_by_words(const std::uint64_t* mask, std::size_t words, Row* list) {
    std::array<Row, block_rows / mask_bits> occupied;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::size_t count = 0;
    for (std::size_t word = 0; word < words; ++word) {
        occupied[count] = static_cast<Row>(word);
        count += mask[word] != 0 ? 1 : 0;
    }
    for (const std::size_t word : Rows(occupied.data(), count)) {
        std::uint64_t bits = mask[word];
        Row* out = list;
        list += hwy::PopCount(bits);
        do {
            for (std::size_t i = 0; i < Always; ++i) {
                *out++ = static_cast<Row>(word * mask_bits +
                                          hwy::Num0BitsBelowLS1Bit_Nonzero64(bits | 1ULL << 63U));
                bits &= bits - 1;
            }
        } while (bits != 0);
    }
}

/// Takes the mask in pieces of one vector's rows, and skips the empty ones without a branch.
HWY_INLINE void list_by_vectors(const std::uint64_t* mask, std::size_t words, Row* list) {
    const Tag<std::int32_t> d;
    const auto* const pieces = reinterpret_cast<const std::uint16_t*>(mask);
    const std::size_t piece_count = words * mask_bits / max_lanes;
    std::array<Row, block_rows / max_lanes + max_lanes>
        occupied;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const auto lanes = hn::Iota(d, 0);
    const auto from = [&](std::size_t first)
                          HWY_ATTR { return hn::Add(lanes, hn::Set(d, static_cast<std::int32_t>(first))); };
    std::size_t count = 0;
    for (std::size_t i = 0; i < piece_count; i += max_lanes) {
        const auto any = hn::Lt(hn::Zero(d), Listed::load_rows(pieces + i));
        count += keep_rows(from(i), hn::And(any, hn::FirstN(d, piece_count - i)), occupied.data() + count);
    }
    for (const std::size_t piece : Rows(occupied.data(), count))
        list += keep_rows(from(piece * max_lanes), mask_from(d, pieces[piece]), list);
}

inline void list_mask(const std::uint64_t* mask, std::uint32_t rows, std::uint32_t set, Row* list) {
    const std::uint32_t words = rows / mask_bits;
    if (hn::Lanes(Tag<std::int32_t>()) == max_lanes) return list_by_vectors(mask, words, list);
    if (2 * set < words) return list_by_words<2>(mask, words, list);
    set < 2 * words ? list_by_words<4>(mask, words, list) : list_by_words<8>(mask, words, list);
}
