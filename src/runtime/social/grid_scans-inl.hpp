// Scans of the cells around a position. point_scans.cpp includes this once for each instruction set.

// Past these, a tree answers sooner.
inline constexpr std::uint32_t most_strips = 128;
inline constexpr std::uint32_t most_scanned = 4096;
// Among more points than this, the nearest is first looked for close by.
inline constexpr std::uint32_t most_scanned_at_once = 192;

/// It never falls as the coordinate rises, so the cells of two coordinates enclose those of all between them.
template <class D, class V>
HWY_INLINE auto cell_along(D d, const GridShape& shape, std::size_t axis, V coordinate) {
    const auto cell =
        hn::Mul(hn::Sub(coordinate, hn::Set(d, shape.origin[axis])), hn::Set(d, shape.scale[axis]));
    const auto last = hn::Set(d, static_cast<float>(shape.cells[axis] - 1));
    return hn::ConvertTo(hn::RebindToSigned<D>(),
                         hn::Min(hn::IfThenElseZero(hn::Lt(hn::Zero(d), cell), cell), last));
}

/// No point within the limit is further away along any axis, however its square is rounded.
template <class D, class V>
HWY_INLINE V reach_for(D d, V limit) {
    return hn::Add(hn::Mul(hn::Sqrt(hn::Abs(limit)), hn::Set(d, 1.0001F)), hn::Set(d, 1e-18F));
}

template <std::size_t Axes>
void find_cells(const GridShape& given, const Points& points, std::uint32_t first, std::uint32_t end,
                std::uint32_t* cells) {
    const GridShape shape = given;
    const Floats d;
    for (std::size_t place = first; place < end; place += lanes) {
        const auto x = hn::LoadU(d, points.coordinates[0] + place);
        auto cell = cell_along(d, shape, 0, x);
        for (std::size_t axis = 1; axis < Axes; ++axis)
            cell = hn::Add(cell,
                           hn::Mul(cell_along(d, shape, axis, hn::LoadU(d, points.coordinates[axis] + place)),
                                   hn::Set(Ints(), static_cast<std::int32_t>(shape.strides[axis]))));
        hn::StoreU(hn::IfThenElse(hn::RebindMask(Words(), hn::Eq(x, x)), hn::BitCast(Words(), cell),
                                  hn::Set(Words(), shape.size())),
                   Words(), cells + place);
    }
}

/// The cells around some positions: from a corner, so many further along each axis.
template <std::size_t Size>
struct Windows {
    std::array<std::uint32_t, Size> corners;
    std::array<std::array<std::uint32_t, Size>, 3> further;

    /// For a vector of positions, whose coordinates `from(axis)` gives.
    template <std::size_t Axes, class D, class From, class V>
    HWY_INLINE void set(D d, std::size_t i, const GridShape& shape, const From& from, V reach) {
        const hn::RebindToUnsigned<D> words;
        auto corner = hn::Zero(words);
        for (std::size_t axis = 0; axis < Axes; ++axis) {
            const auto low = hn::BitCast(words, cell_along(d, shape, axis, hn::Sub(from(axis), reach)));
            const auto high = hn::BitCast(words, cell_along(d, shape, axis, hn::Add(from(axis), reach)));
            hn::StoreU(hn::Sub(hn::Max(low, high), low), words, further[axis].data() + i);
            corner = hn::Add(corner, hn::Mul(low, hn::Set(words, shape.strides[axis])));
        }
        if constexpr (Axes == 2) hn::StoreU(hn::Zero(words), words, further[2].data() + i);
        hn::StoreU(corner, words, corners.data() + i);
    }
};

/// The points in one window.
class Strips {
public:
    template <std::size_t Size>
    HWY_INLINE Strips(const Grid& grid, const Windows<Size>& windows, std::size_t i)
        : starts_(grid.starts + windows.corners[i]),
          width_(windows.further[0][i] + 1),
          further_{windows.further[1][i], windows.further[2][i]},
          strides_{grid.shape.strides[1], grid.shape.strides[2]} {}

    /// How many points a scan would pass, or more than `most_scanned`.
    [[nodiscard]] HWY_INLINE std::uint32_t work() const {
        if (strips() > most_strips) return nowhere;
        std::uint32_t points = 0;
        for_each([&](std::uint32_t first, std::uint32_t end)
                     HWY_ATTR { points += end - first + scan_step / 2; });
        return points;
    }
    [[nodiscard]] HWY_INLINE std::uint32_t cells() const { return width_ * strips(); }

    template <class Visit>
    HWY_INLINE void operator()(const Visit& visit) const {
        for_each([&](std::uint32_t first, std::uint32_t end) HWY_ATTR { step_through(first, end, visit); });
    }

private:
    [[nodiscard]] HWY_INLINE std::uint32_t strips() const { return (further_[0] + 1) * (further_[1] + 1); }

    template <class Visit>
    HWY_INLINE void for_each(const Visit& visit) const {
        for (std::size_t z = 0; z <= further_[1]; ++z) {
            for (std::size_t y = 0; y <= further_[0]; ++y) {
                const std::uint32_t* const strip = starts_ + y * strides_[0] + z * strides_[1];
                visit(strip[0], strip[width_]);
            }
        }
    }

    const std::uint32_t* starts_;
    std::uint32_t width_;
    std::array<std::uint32_t, 2> further_;
    std::array<std::uint32_t, 2> strides_;
};

/// The usual window has one or two strips of one step each, and is scanned without a branch.
struct TwoSteps {
    std::array<std::uint32_t, 2> places;
    std::array<std::uint32_t, 2> sizes;

    template <class Visit>
    HWY_INLINE void operator()(const Visit& visit) const {
        visit(places[0], sizes[0]);
        visit(places[1], sizes[1]);
    }
};

/// Some questions, and where to look for their answers.
template <std::size_t Axes>
class Survey {
public:
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): it fills what it uses.
    HWY_INLINE Survey(const Grid& grid, const Questions& questions) : grid_(grid), questions_(questions) {
        const Floats d;
        for (std::size_t i = 0; i < questions_.count; i += lanes) {
            const auto from = [&](std::size_t axis)
                                  HWY_ATTR { return hn::LoadU(d, questions_.from[axis] + i); };
            const auto radius = hn::LoadU(d, questions_.radii + i);
            auto can_see = hn::Le(hn::Zero(d), radius);
            for (std::size_t axis = 0; axis < Axes; ++axis) can_see = hn::And(can_see, is_finite(from(axis)));
            const auto limit = hn::Mul(radius, radius);
            hn::StoreU(hn::IfThenElse(can_see, limit, hn::Set(d, -1)), d, limits_.data() + i);
            windows_.template set<Axes>(d, i, grid_.shape, from,
                                        reach_for(d, hn::IfThenElseZero(can_see, limit)));
        }
        // In a loop of its own, many of these reads wait for memory at once.
        const std::size_t across = Axes == 2 ? 1 : grid_.shape.across;
        for (std::size_t i = 0; i < questions_.count; ++i) {
            const std::uint32_t width = windows_.further[0][i] + 1;
            const std::uint32_t more = windows_.further[across][i];
            const std::uint32_t* const first = grid_.starts + windows_.corners[i];
            const std::uint32_t* const last = first + std::size_t{more} * grid_.shape.strides[across];
            const std::uint32_t unusual = (more >> 1U | windows_.further[3 - across][i]) != 0 ? nowhere : 0;
            steps_[i] = {{first[0], last[0]},
                         {(first[width] - first[0]) | unusual, (last[width] - last[0]) & (0 - (more & 1U))}};
        }
    }

    [[nodiscard]] HWY_INLINE Question question(std::size_t i) const {
        return {{questions_.from[0][i], questions_.from[1][i], Axes == 3 ? questions_.from[2][i] : 0},
                limits_[i],
                questions_.but[i]};
    }
    [[nodiscard]] HWY_INLINE Scanner<Axes> scanner(std::size_t i) const {
        return {grid_.points, question(i)};
    }
    [[nodiscard]] HWY_INLINE bool is_usual(std::size_t i) const {
        return std::max(steps_[i].sizes[0], steps_[i].sizes[1]) <= scan_step;
    }
    [[nodiscard]] HWY_INLINE TwoSteps two_steps(std::size_t i) const { return steps_[i]; }
    [[nodiscard]] HWY_INLINE Strips strips(std::size_t i) const { return {grid_, windows_, i}; }

    /// Gives every question the answer of `scan(scanner, steps)` for two steps, and lists those for which
    /// that is not all.
    template <class Answer, class Scan>
    HWY_INLINE std::uint32_t answer_usual(Answer* answers, std::uint32_t* unusual, const Scan& scan) const {
        std::uint32_t count = 0;
        for (std::uint32_t i = 0; i < questions_.count; ++i) {
            TwoSteps steps = steps_[i];
            steps.sizes = {std::min(steps.sizes[0], scan_step), std::min(steps.sizes[1], scan_step)};
            answers[i] = scan(scanner(i), steps);
            unusual[count] = i;
            count += is_usual(i) ? 0 : 1;
        }
        return count;
    }

private:
    Grid grid_;
    Questions questions_;
    std::array<float, most_questions> limits_;
    Windows<most_questions> windows_;
    std::array<TwoSteps, most_questions> steps_;
};

/// Looks in ever wider windows. False if one has too many points.
template <std::size_t Axes>
HWY_NOINLINE bool look_outward(const Grid& grid, const Question& question, Nearest& found) {
    const hn::CappedTag<float, 1> d;
    const auto from = [&](std::size_t axis) HWY_ATTR { return hn::Set(d, question.from[axis]); };
    for (float reach = 0.5F / grid.shape.scale[0];;) {
        Windows<1> window{};
        window.set<Axes>(d, 0, grid.shape, from, hn::Set(d, reach));
        const Strips strips(grid, window, 0);
        if (strips.work() > most_scanned) return false;
        found = Scanner<Axes>(grid.points, question).nearest(strips);
        const float needed = hn::GetLane(reach_for(d, hn::Set(d, std::min(found.squared, question.limit))));
        if (needed <= reach || strips.cells() == grid.shape.size()) return true;
        reach = std::min(needed, 6 * reach);
    }
}

template <std::size_t Axes>
std::uint32_t nearest(const Grid& grid, const Questions& questions, Nearest* answers, std::uint32_t* hard) {
    const Survey<Axes> survey(grid, questions);
    const std::uint32_t unusual = survey.answer_usual(answers, hard,
                                                      [](const Scanner<Axes>& scanner, const TwoSteps& steps)
                                                          HWY_ATTR { return scanner.nearest(steps); });
    std::uint32_t left = 0;
    for (const std::uint32_t i : std::span(hard, unusual)) {
        const Strips strips = survey.strips(i);
        if (strips.work() <= most_scanned_at_once) {
            answers[i] = survey.scanner(i).nearest(strips);
        } else if (survey.question(i).limit >= 0 &&
                   !look_outward<Axes>(grid, survey.question(i), answers[i])) {
            hard[left++] = i;
        }
    }
    return left;
}

template <std::size_t Axes>
std::uint32_t count(const Grid& grid, const Questions& questions, std::uint32_t* answers,
                    std::uint32_t* hard) {
    const Survey<Axes> survey(grid, questions);
    const std::uint32_t unusual = survey.answer_usual(answers, hard,
                                                      [](const Scanner<Axes>& scanner, const TwoSteps& steps)
                                                          HWY_ATTR { return scanner.count(steps); });
    std::uint32_t left = 0;
    for (const std::uint32_t i : std::span(hard, unusual)) {
        const Strips strips = survey.strips(i);
        if (strips.work() <= most_scanned) {
            answers[i] = survey.scanner(i).count(strips);
        } else {
            hard[left++] = i;
        }
    }
    return left;
}

template <std::size_t Axes>
std::uint32_t list(const Grid& grid, const Questions& questions, const Row* askers, std::uint32_t enough,
                   Sightings& to) {
    const Survey<Axes> survey(grid, questions);
    Sightings sightings = to;
    std::uint32_t i = 0;
    for (; i < questions.count && sightings.size < enough; ++i) {
        if (survey.is_usual(i)) {
            survey.scanner(i).list(survey.two_steps(i), askers[i], sightings);
            continue;
        }
        const Strips strips = survey.strips(i);
        if (strips.work() > most_scanned) break;
        survey.scanner(i).list(strips, askers[i], sightings);
    }
    to = sightings;
    return i;
}
