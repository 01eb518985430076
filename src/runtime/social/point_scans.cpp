#include "runtime/social/point_scans.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/social/point_scans.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace formic::runtime::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, scan_step>;
using Words = hn::CappedTag<std::uint32_t, scan_step>;
using Ints = hn::CappedTag<std::int32_t, scan_step>;
constexpr auto lanes = static_cast<std::uint32_t>(hn::MaxLanes(Floats()));

#include "runtime/memory/compress-inl.hpp"

#include "runtime/social/run_scans-inl.hpp"

#include "runtime/social/grid_scans-inl.hpp"

template <std::size_t Axes>
void collect(const float* positions, const std::uint32_t* generations, std::uint32_t first, std::uint32_t end,
             const Points& points) {
    const Floats d;
    const Points to = points;
    for (std::size_t row = first; row < end; row += lanes) {
        auto x = hn::Zero(d);
        auto y = x;
        auto z = x;
        if constexpr (Axes == 2) hn::LoadInterleaved2(d, positions + 2 * row, x, y);
        if constexpr (Axes == 3) hn::LoadInterleaved3(d, positions + 3 * row, x, y, z);
        const auto lives = hn::TestBit(hn::LoadU(Words(), generations + row), hn::Set(Words(), 1));
        const auto counts =
            hn::And(hn::And(is_finite(x), is_finite(y)), hn::And(is_finite(z), hn::RebindMask(d, lives)));
        const auto nobody = hn::Set(d, std::numeric_limits<float>::quiet_NaN());
        hn::StoreU(hn::IfThenElse(counts, x, nobody), d, to.coordinates[0] + row);
        hn::StoreU(hn::IfThenElse(counts, y, nobody), d, to.coordinates[1] + row);
        if constexpr (Axes == 3) hn::StoreU(hn::IfThenElse(counts, z, nobody), d, to.coordinates[2] + row);
    }
}

template <std::size_t Axes>
constexpr PointScans scans{collect<Axes>, find_cells<Axes>, nearest_in<Axes>, count_in<Axes>,
                           list_in<Axes>, nearest<Axes>,    count<Axes>,      list<Axes>};

}  // namespace

const PointScans* point_scans(std::uint32_t axes) {
    return axes == 2 ? &scans<2> : &scans<3>;
}

}  // namespace formic::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace formic::runtime {

HWY_EXPORT(point_scans);

const PointScans& point_scans_for([[maybe_unused]] std::int64_t target, std::uint32_t axes) {
#if (HWY_TARGETS & (HWY_TARGETS - 1)) == 0
    return *HWY_STATIC_DISPATCH(point_scans)(axes);
#else
    hwy::ChosenTarget chosen;
    chosen.Update(target);
    return *HWY_DISPATCH_TABLE(point_scans)[chosen.GetIndex()](axes);
#endif
}

}  // namespace formic::runtime
#endif
