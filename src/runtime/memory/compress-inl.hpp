// Files of kernels include this once for each instruction set, after `hn` has been defined.

/// Moves the lanes of words that `keep` marks to the front. Where Highway needs a table for that, GCC copies
/// it to the stack in every call.
template <class V, class M>
HWY_INLINE V compress(V words, M keep) {
    const hn::DFromV<V> d;
    constexpr std::size_t size = hn::MaxLanes(d);
    if constexpr (size != 4 && size != 8) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
        // On AMD processors, Highway's form waits for whatever last wrote its register.
        return V{_mm512_mask_compress_epi32(words.raw, keep.raw,
                                            words.raw)};  // NOLINT(portability-simd-intrinsics)
#else
        return hn::Compress(words, keep);
#endif
    } else {
        static constexpr auto sources = [] {
            std::array<std::array<std::uint8_t, size>, std::size_t{1} << size> all{};
            for (std::size_t bits = 0; bits < all.size(); ++bits) {
                for (std::size_t lane = 0, kept = 0; lane < size; ++lane) {
                    if ((bits >> lane & 1U) != 0) all[bits][kept++] = static_cast<std::uint8_t>(lane);
                }
            }
            return all;
        }();
        std::uint64_t bits = 0;
        hn::StoreMaskBits(d, keep, reinterpret_cast<std::uint8_t*>(&bits));
        const auto bytes = hn::LoadU(hn::Rebind<std::uint8_t, decltype(d)>(), sources[bits].data());
        return hn::TableLookupLanes(
            words, hn::IndicesFromVec(d, hn::PromoteTo(hn::RebindToSigned<decltype(d)>(), bytes)));
    }
}
