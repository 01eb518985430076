#include "runtime/link/kernels/kernels.hpp"

#include <bit>
#include <cstring>
#include <type_traits>
#include <utility>

#include "base/maths.hpp"
#include "base/types.hpp"
#include "runtime/link/kernels/targets.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/link/kernels/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace formic::runtime::HWY_NAMESPACE {

Kernel kernel_of(Op op);  // In compute.cpp, which halves the time to compile either.

namespace {

#include "runtime/link/kernels/lanes-inl.hpp"

#include "runtime/link/kernels/listed-inl.hpp"
#include "runtime/link/kernels/masks-inl.hpp"
#include "runtime/link/kernels/swept-inl.hpp"

template <class Access>
void self_row(const Instruction& instruction, Frame& shared) {
    const Frame frame = shared;
    Word* const to = column_of(frame, instruction.to);
    for (std::size_t i = 0; i < frame.count; ++i)
        to[i] = frame.block_start + static_cast<Word>(Access::row_at(frame, i));
}

template <class Access>
void in_states(const Instruction& instruction, Frame& shared) {
    const Frame frame = shared;
    const auto* const states = column_of<std::uint16_t>(frame, instruction.a);
    Word* const to = column_of(frame, instruction.to);
    const Word first = instruction.index;
    const Word others = instruction.word - first;
    for (std::size_t i = 0; i < frame.count; ++i)
        to[i] = states[Access::row_at(frame, i)] - first <= others ? 1 : 0;
}

template <class Access>
void seconds_since(const Instruction& instruction, Frame& shared) {
    const Frame frame = shared;
    const auto* const times = column_of<Flicks>(frame, instruction.a);
    auto* const to = column_of<float>(frame, instruction.to);
    const Flicks now = frame.context->now;
    for (std::size_t i = 0; i < frame.count; ++i)
        to[i] = static_cast<float>(to_seconds(now - times[Access::row_at(frame, i)]));
}

template <class Access, std::size_t... F, std::size_t... C>
constexpr AccessKernels access_kernels(std::index_sequence<F...> /*fusions*/,
                                       std::index_sequence<C...> /*comparisons*/) {
    using enum Layout;
    return {
        .load = {Access::template load<Words>, Access::template load<Pairs>, Access::template load<Triples>,
                 Access::template load<Bytes>},
        .store = {Access::template store<Words, false>, Access::template store<Pairs, false>,
                  Access::template store<Triples, false>, Access::template store<Bytes, false>},
        .store_float = {Access::template store<Words, true>, Access::template store<Pairs, true>,
                        Access::template store<Triples, true>, nullptr},
        .fused = {Access::template fused<static_cast<Fusion>(F)>...},
        .test = {Access::template test<static_cast<Comparison>(C)>...},
        .test_flags = Access::test_flags,
        .test_deadline = Access::test_deadline,
        .self_row = self_row<Access>,
        .in_states = in_states<Access>,
        .seconds_since = seconds_since<Access>,
    };
}

constexpr KernelSet kernel_set() {
    using enum Layout;
    constexpr std::make_index_sequence<fusion_count> fusions;
    constexpr std::make_index_sequence<comparison_count> comparisons;
    return {
        .compute = kernel_of,
        .listed = access_kernels<Listed>(fusions, comparisons),
        .swept = access_kernels<Swept>(fusions, comparisons),
        .pack = {Listed::pack<Words, false>, Listed::pack<Pairs, false>, nullptr, Listed::pack<Bytes, false>},
        .pack_float = {Listed::pack<Words, true>, Listed::pack<Pairs, true>, Listed::pack<Triples, true>,
                       nullptr},
        .mask_states = mask_range<std::uint16_t>,
        .mask_bytes = mask_range<std::uint8_t>,
        .to_bytes = to_bytes,
        .intersect = intersect,
        .list_mask = list_mask,
        .divide = divide,
        .count_down = count_down,
        .lanes = static_cast<std::uint32_t>(hn::MaxLanes(Tag<Word>())),
        .target = HWY_TARGET,
    };
}

}  // namespace

const KernelSet* kernels() {
    static constexpr KernelSet set = kernel_set();
    return &set;
}

}  // namespace formic::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace formic::runtime {

HWY_EXPORT(kernels);

std::vector<std::int64_t> vector_targets() {
    return hwy::SupportedAndGeneratedTargets();
}

const char* vector_target_name(std::int64_t target) {
    return hwy::TargetName(target);
}

const KernelSet& kernels_for([[maybe_unused]] std::int64_t target) {
#if (HWY_TARGETS & (HWY_TARGETS - 1)) == 0
    return *HWY_STATIC_DISPATCH(kernels)();
#else
    // A choice of our own, since Highway's is shared by the whole process.
    hwy::ChosenTarget chosen;
    chosen.Update(target);
    return *HWY_DISPATCH_TABLE(kernels)[chosen.GetIndex()]();
#endif
}

}  // namespace formic::runtime
#endif
