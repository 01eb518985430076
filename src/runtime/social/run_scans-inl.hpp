// Scans of runs of points. point_scans.cpp includes this once for each instruction set.

template <class V>
HWY_INLINE auto is_finite(V v) {
    return hn::Lt(hn::Abs(v), hn::Set(Floats(), std::numeric_limits<float>::infinity()));
}

template <class M>
HWY_INLINE std::uint32_t lane_bits(M mask) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(Floats(), mask, reinterpret_cast<std::uint8_t*>(&bits));
    return static_cast<std::uint32_t>(bits);
}

/// Answers one question. Its `steps(visit)` call `visit(place, size)` for pieces of up to `scan_step` points.
/// The points behind a piece must be real ones, or nobody.
template <std::size_t Axes>
class Scanner {
public:
    HWY_INLINE Scanner(const Points& points, const Question& question)
        : points_(points), question_(question) {}

    /// As whole numbers, squares keep their order and a NaN comes after them all.
    template <class Steps>
    [[nodiscard]] HWY_INLINE Nearest nearest(const Steps& steps) const {
        const Words d;
        const auto key = [&](std::uint32_t place) HWY_ATTR {
            return hn::Or(hn::BitCast(d, squared(place)), hn::VecFromMask(d, is_left_out(place)));
        };
        auto least = hn::Set(d, nowhere);
        steps([&](std::uint32_t place, std::uint32_t /*size*/) HWY_ATTR {
            for (std::uint32_t i = 0; i < scan_step; i += lanes) least = hn::Min(least, key(place + i));
        });
        least = hn::MinOfLanes(d, least);
        auto row = hn::Set(d, nowhere);
        steps([&](std::uint32_t place, std::uint32_t /*size*/) HWY_ATTR {
            for (std::uint32_t i = 0; i < scan_step; i += lanes)
                row = hn::IfThenElse(hn::Eq(key(place + i), least), hn::Min(row, rows(place + i)), row);
        });
        const auto found = hn::BitCast(Floats(), least);
        const auto counts = hn::Le(found, hn::Set(Floats(), question_.limit));
        const auto none = hn::Set(Floats(), Nearest().squared);
        return {hn::GetLane(hn::IfThenElse(counts, found, none)),
                hn::GetLane(
                    hn::IfThenElse(hn::RebindMask(d, counts), hn::MinOfLanes(d, row), hn::Set(d, nowhere)))};
    }

    template <class Steps>
    [[nodiscard]] HWY_INLINE std::uint32_t count(const Steps& steps) const {
        std::uint32_t near = 0;
        steps([&](std::uint32_t place, std::uint32_t size) HWY_ATTR {
            std::uint32_t bits = 0;
            for (std::uint32_t i = 0; i < scan_step; i += lanes) bits |= lane_bits(is_within(place + i)) << i;
            near += static_cast<std::uint32_t>(hwy::PopCount(bits & ((1U << size) - 1)));
        });
        return near;
    }

    template <class Steps>
    HWY_INLINE void list(const Steps& steps, Row asker, Sightings& to) const {
        const Words d;
        const hn::CappedTag<Row, scan_step> narrow;
        steps([&](std::uint32_t place, std::uint32_t size) HWY_ATTR {
            for (std::size_t i = 0; i < scan_step; i += hn::Lanes(narrow))
                hn::StoreU(hn::Set(narrow, asker), narrow, to.askers + to.size + i);
            for (std::uint32_t i = 0; i < scan_step; i += lanes) {
                const auto is_in_piece = hn::Lt(hn::Iota(Ints(), static_cast<std::int32_t>(i)),
                                                hn::Set(Ints(), static_cast<std::int32_t>(size)));
                const auto seen = hn::AndNot(
                    is_left_out(place + i),
                    hn::And(hn::RebindMask(d, is_within(place + i)), hn::RebindMask(d, is_in_piece)));
                hn::StoreU(compress(rows(place + i), seen), d, to.rows + to.size);
                to.size += static_cast<std::uint32_t>(hn::CountTrue(d, seen));
            }
        });
    }

private:
    [[nodiscard]] HWY_INLINE auto squared(std::uint32_t place) const {
        const auto square = [&](std::size_t axis) HWY_ATTR {
            const auto gap = hn::Sub(hn::LoadU(Floats(), points_.coordinates[axis] + place),
                                     hn::Set(Floats(), question_.from[axis]));
            return hn::Mul(gap, gap);
        };
        auto sum = hn::Add(square(0), square(1));
        if constexpr (Axes == 3) sum = hn::Add(sum, square(2));
        return sum;
    }
    [[nodiscard]] HWY_INLINE auto is_within(std::uint32_t place) const {
        return hn::Le(squared(place), hn::Set(Floats(), question_.limit));
    }
    [[nodiscard]] HWY_INLINE auto rows(std::uint32_t place) const {
        return hn::LoadU(Words(), points_.rows + place);
    }
    [[nodiscard]] HWY_INLINE auto is_left_out(std::uint32_t place) const {
        return hn::Eq(rows(place), hn::Set(Words(), question_.but));
    }

    Points points_;
    Question question_;
};

template <class Visit>
HWY_INLINE void step_through(std::uint32_t first, std::uint32_t end, const Visit& visit) {
    for (; first + scan_step < end; first += scan_step) visit(first, scan_step);
    visit(first, end - first);
}

struct RunSteps {
    std::uint32_t first;
    std::uint32_t end;

    template <class Visit>
    HWY_INLINE void operator()(const Visit& visit) const {
        step_through(first, end, visit);
    }
};

template <std::size_t Axes>
Nearest nearest_in(const Points& points, std::uint32_t first, std::uint32_t end, const Question& question) {
    return Scanner<Axes>(points, question).nearest(RunSteps{first, end});
}

template <std::size_t Axes>
std::uint32_t count_in(const Points& points, std::uint32_t first, std::uint32_t end,
                       const Question& question) {
    return Scanner<Axes>(points, question).count(RunSteps{first, end});
}

template <std::size_t Axes>
void list_in(const Points& points, std::uint32_t first, std::uint32_t end, const Question& question,
             Row asker, Sightings& to) {
    Sightings sightings = to;
    Scanner<Axes>(points, question).list(RunSteps{first, end}, asker, sightings);
    to = sightings;
}
