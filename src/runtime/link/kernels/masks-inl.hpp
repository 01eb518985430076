// Kernels that make masks of rows, and lists from them.

inline std::uint32_t intersect(const std::uint64_t* a, const std::uint64_t* b, std::uint32_t rows,
                               std::uint64_t* both) {
    const Tag<std::uint64_t> d;
    const std::size_t words = rows / mask_bits;
    std::size_t word = 0;
    std::size_t count = 0;
    if (hn::Lanes(d) >= 4) {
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

template <class T>
std::uint32_t mask_range(const T* values, std::uint32_t rows, T first, T last, std::uint64_t* mask) {
    const hn::CappedTag<T, mask_bits / sizeof(T)> d;
    const auto lowest = hn::Set(d, first);
    const auto beyond = hn::Set(d, static_cast<T>(last - first + 1));
    std::size_t count = 0;
    const auto mark = [&](const auto& wanted) HWY_ATTR {
        for (const std::uint64_t* const end = mask + rows / mask_bits; mask < end;
             ++mask, values += mask_bits)
            count += hwy::PopCount(*mask = bits_of(d, [&](std::size_t i) HWY_ATTR {
                                       return wanted(hn::Load(d, values + i));
                                   }));
    };
    if (first == last)
        mark([&](auto value) HWY_ATTR { return hn::Eq(value, lowest); });
    else
        mark([&](auto value) HWY_ATTR { return hn::Lt(hn::Sub(value, lowest), beyond); });
    return static_cast<std::uint32_t>(count);
}

inline void to_bytes(const std::uint16_t* values, std::uint32_t rows, std::uint8_t* bytes) {
    const hn::CappedTag<std::int16_t, 2 * max_lanes> d;
    const hn::Rebind<std::uint8_t, decltype(d)> narrow;
    for (std::size_t i = 0; i < rows; i += hn::Lanes(d))
        hn::Store(hn::DemoteTo(narrow, hn::Load(d, reinterpret_cast<const std::int16_t*>(values) + i)),
                  narrow, bytes + i);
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
    std::array<Row, most_block_rows / max_lanes + max_lanes>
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

inline std::size_t divide(Rows rows, const Word* keys, Word wanted, Row* equal, Row* rest) {
    const Tag<std::int32_t> d;
    std::size_t count = 0;
    std::size_t i = 0;
    for (; i + hn::Lanes(d) <= rows.size(); i += hn::Lanes(d)) {
        const auto some = Listed::load_rows(rows.data() + i);
        const auto is_equal =
            hn::RebindMask(d, hn::Eq(hn::LoadU(Tag<Word>(), keys + i), hn::Set(Tag<Word>(), wanted)));
        if (rest != nullptr) keep_rows(some, hn::Not(is_equal), rest + i - count);
        count += keep_rows(some, is_equal, equal + count);
    }
    for (; i < rows.size(); ++i) {
        equal[count] = rows[i];
        if (rest != nullptr) rest[i - count] = rows[i];
        count += static_cast<std::size_t>(keys[i] == wanted);
    }
    return count;
}

// A block's masks have whole vectors, and counters past the rows in use are 0.
inline std::uint32_t count_down(std::uint64_t* counters, std::uint32_t bits, std::uint32_t stride,
                                std::uint32_t words, std::uint64_t* due) {
    const Tag<std::uint64_t> d;
    const std::size_t step = 2 * std::size_t{stride};
    const std::size_t end = bits * step;
    auto resting = hn::Zero(d);
    for (std::size_t word = 0; word < words; word += hn::Lanes(d)) {
        auto waits = hn::Zero(d);
        for (std::size_t at = word; at < end; at += step) waits = hn::Or(waits, hn::LoadU(d, counters + at));
        hn::StoreU(hn::Not(waits), d, due + word);
        resting = hn::Add(resting, hn::PopulationCount(waits));
        auto borrow = waits;
        for (std::size_t at = word; at < end; at += step) {
            const auto before = hn::LoadU(d, counters + at);
            const auto period = hn::LoadU(d, counters + at + stride);
            hn::StoreU(hn::Or(hn::Xor(before, borrow), hn::AndNot(waits, period)), d, counters + at);
            borrow = hn::AndNot(before, borrow);
        }
    }
    return words * mask_bits - static_cast<std::uint32_t>(hn::GetLane(hn::SumOfLanes(d, resting)));
}
