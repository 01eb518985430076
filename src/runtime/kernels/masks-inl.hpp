// Kernels that make masks of rows, and lists from them.

inline std::uint32_t intersect(const std::uint64_t* a, const std::uint64_t* b, std::uint32_t rows,
                               std::uint64_t* both) {
    const Tag<std::uint64_t> d;
    const std::size_t words = rows / mask_bits;
    std::size_t word = 0;
    std::size_t count = 0;
    if constexpr (has_mask_registers) {
        auto counts = hn::Zero(d);
        for (; word + hn::Lanes(d) <= words; word += hn::Lanes(d)) {
            const auto bits = hn::And(hn::LoadU(d, a + word), hn::LoadU(d, b + word));
            hn::StoreU(bits, d, both + word);
            counts = hn::Add(counts, hn::PopulationCount(bits));
        }
        count = hn::GetLane(hn::SumOfLanes(d, counts));
    }
    for (; word < words; ++word) count += hwy::PopCount(both[word] = a[word] & b[word]);
    return static_cast<std::uint32_t>(count);
}

/// Marks the rows whose state is `wanted`, and counts them.
template <class D, class Wanted>
HWY_INLINE std::uint32_t mark_states(D d, const std::uint16_t* states, std::uint32_t rows,
                                     const Wanted& wanted, std::uint64_t* mask) {
    const std::uint64_t* const end = mask + rows / mask_bits;
    const auto test = [&](std::size_t i) HWY_ATTR { return wanted(hn::Load(d, states + i)); };
    if constexpr (has_mask_registers || hn::MaxLanes(d) == 1) {
        for (std::uint64_t* word = mask; word < end; ++word, states += mask_bits) store_bits(d, test, word);
        return intersect(mask, mask, rows, mask);
    } else {
        // Getting bits out of a vector is the slow part, so two vectors are packed into one first.
        const hn::Repartition<std::uint8_t, D> bytes;
        const auto part = [&](std::size_t i) HWY_ATTR { return BitCast(bytes, VecFromMask(d, test(i))); };
        const auto packed = [&](std::size_t i) HWY_ATTR {
            return MaskFromVec(ConcatEven(bytes, part(i + hn::Lanes(d)), part(i)));
        };
        std::size_t count = 0;
        for (; mask < end; ++mask, states += mask_bits)
            count += hwy::PopCount(*mask = bits_of(bytes, packed));
        return static_cast<std::uint32_t>(count);
    }
}

inline std::uint32_t mask_states(const std::uint16_t* states, std::uint32_t rows, std::uint16_t first,
                                 std::uint16_t last, std::uint64_t* mask) {
    const hn::CappedTag<std::uint16_t, 2 * max_lanes> d;
    const auto lowest = hn::Set(d, first);
    const auto beyond = hn::Set(d, static_cast<std::uint16_t>(last - first + 1));
    const auto is_first = [&](auto state) HWY_ATTR { return hn::Eq(state, lowest); };
    const auto is_within = [&](auto state) HWY_ATTR { return hn::Lt(hn::Sub(state, lowest), beyond); };
    return first == last ? mark_states(d, states, rows, is_first, mask)
                         : mark_states(d, states, rows, is_within, mask);
}

/// A bit for each of up to 64 words that has any.
HWY_INLINE std::uint64_t occupied_words(const std::uint64_t* mask, std::size_t words) {
    const Tag<std::uint64_t> d;
    std::uint64_t occupied = 0;
    std::size_t word = 0;
    for (; word + hn::Lanes(d) <= words; word += hn::Lanes(d))
        occupied |= bits_in(d, hn::Not(hn::Eq(hn::LoadU(d, mask + word), hn::Zero(d)))) << word;
    for (; word < words; ++word) occupied |= static_cast<std::uint64_t>(mask[word] != 0) << word;
    return occupied;
}

/// Writes `Always` rows for every word that has any, since guessing how many there are costs more.
template <std::size_t Always>
HWY_INLINE void list_by_words(const std::uint64_t* mask, std::size_t words, Row* list) {
    for (std::size_t first = 0; first < words; first += mask_bits) {
        std::uint64_t occupied = occupied_words(mask + first, HWY_MIN(words - first, mask_bits));
        for (; occupied != 0; occupied &= occupied - 1) {
            const std::size_t word = first + hwy::Num0BitsBelowLS1Bit_Nonzero64(occupied);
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
        list += keep_rows(from(piece * max_lanes),
                          hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(pieces + piece)), list);
}

inline void list_mask(const std::uint64_t* mask, std::uint32_t rows, std::uint32_t set, Row* list) {
    const std::uint32_t words = rows / mask_bits;
    if (2 * set < words) return list_by_words<2>(mask, words, list);
    if (hn::Lanes(Tag<std::int32_t>()) == max_lanes) return list_by_vectors(mask, words, list);
    set < 2 * words ? list_by_words<4>(mask, words, list) : list_by_words<8>(mask, words, list);
}
