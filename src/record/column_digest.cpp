// Each 64-bit word is mixed with a key for its place, as in XXH3, and the results are added up. A sum has no
// order, so vectors of any width give the same.
#include "record/column_digest.hpp"

#include <array>
#include <cstring>

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "record/column_digest.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace formic::runtime::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::uint64_t key_step = 0x9E3779B97F4A7C15U;
constexpr std::size_t word_bytes = sizeof(std::uint64_t);

/// Adds the whole vectors to `sum`, and gives the count of their bytes.
std::size_t add_vectors([[maybe_unused]] std::string_view bytes, [[maybe_unused]] std::uint64_t& sum) {
    std::size_t done = 0;
#if HWY_TARGET != HWY_SCALAR
    const hn::ScalableTag<std::uint64_t> words;
    const hn::Repartition<std::uint32_t, decltype(words)> halves;
    const hn::Repartition<std::uint8_t, decltype(words)> octets;
    const std::size_t lanes = hn::Lanes(words);
    std::array<std::uint64_t, HWY_MAX_BYTES / word_bytes> first_keys{};
    for (std::size_t lane = 0; lane < lanes; ++lane) first_keys[lane] = (lane + 1) * key_step;
    auto keys = hn::LoadU(words, first_keys.data());
    const auto step = hn::Set(words, lanes * key_step);
    auto sums = hn::Zero(words);
    const auto* const data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    for (; done + lanes * word_bytes <= bytes.size(); done += lanes * word_bytes) {
        const auto word = hn::BitCast(words, hn::LoadU(octets, data + done));
        const auto keyed = hn::Xor(word, keys);
        const auto product =
            hn::MulEven(hn::BitCast(halves, keyed), hn::BitCast(halves, hn::ShiftRight<32>(keyed)));
        sums = hn::Add(sums, hn::Add(product, word));
        keys = hn::Add(keys, step);
    }
    sum += hn::GetLane(hn::SumOfLanes(words, sums));
#endif
    return done;
}

std::uint64_t digest_column(std::string_view bytes) {
    std::uint64_t sum = bytes.size();
    for (std::size_t done = add_vectors(bytes, sum); done < bytes.size(); done += word_bytes) {
        std::uint64_t word = 0;
        if (done + word_bytes <= bytes.size()) {
            std::memcpy(&word, bytes.data() + done, word_bytes);
        } else {
            std::memcpy(&word, bytes.data() + done, bytes.size() - done);
        }
        const std::uint64_t keyed = word ^ (done / word_bytes + 1) * key_step;
        sum += (keyed & 0xFFFF'FFFFU) * (keyed >> 32U) + word;
    }
    return sum ^ sum >> 29U;
}

}  // namespace
}  // namespace formic::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace formic::runtime {

HWY_EXPORT(digest_column);

ColumnDigest column_digest_for([[maybe_unused]] std::int64_t vector_target) {
#if (HWY_TARGETS & (HWY_TARGETS - 1)) == 0
    return HWY_STATIC_DISPATCH(digest_column);
#else
    hwy::ChosenTarget chosen;
    chosen.Update(vector_target);
    return HWY_DISPATCH_TABLE(digest_column)[chosen.GetIndex()];
#endif
}

}  // namespace formic::runtime
#endif
