// Builds an output's curve for a strip of rows, and takes one value for each row from it. A curve is stored
// point by point, with the strip's rows side by side. kernels.cpp includes this once for each instruction
// set.

using Strip = std::array<double, strip_rows>;

template <auto Implication, bool KeepsHighest>
void imply(double* HWY_RESTRICT heights, const std::vector<double>& term,
           const double* HWY_RESTRICT degrees) {
    for (const double limit : term) {
#pragma GCC unroll 1  // Or else it is the outer loop that gets vectorised.
        for (std::size_t row = 0; row < strip_rows; ++row) {
            const double implied = Implication(degrees[row], limit);
            if constexpr (KeepsHighest) {
                heights[row] = implied > heights[row] ? implied : heights[row];
            } else {
                heights[row] = implied;
            }
        }
        heights += strip_rows;
    }
}

template <bool KeepsHighest>
constexpr std::array implications{
    imply<lower, KeepsHighest>,
    imply<algebraic_product, KeepsHighest>,
    imply<bounded_difference, KeepsHighest>,
    imply<drastic_product, KeepsHighest>,
    imply<einstein_product, KeepsHighest>,
    imply<hamacher_product, KeepsHighest>,
    imply<nilpotent_minimum, KeepsHighest>,
};

/// For a term that depends on the inputs, or whose degrees would spoil the rows where its rule does not fire.
inline void add_point_by_point(const Figure& figure, const Figure::Layer& layer, const double* columns,
                               double* heights) {
    const double* const degrees = columns + layer.degree * column_rows;
    const std::vector<double>& fixed = figure.curves[layer.curve].degrees;
    for (std::size_t point = 0; point < std::max(fixed.size(), layer.moving.size());
         ++point, heights += strip_rows) {
        Strip joined;
        if (layer.moving.empty()) {
            joined.fill(fixed[point]);
        } else {
            std::copy_n(columns + layer.moving[point] * column_rows, strip_rows, joined.data());
        }
        norms[place_of(layer.implication)](joined.data(), degrees, joined.data(), degrees, {}, 1);
        norms[place_of(figure.aggregation)](joined.data(), heights, joined.data(), degrees, {}, 1);
        for (std::size_t row = 0; row < strip_rows; ++row)
            heights[row] = select(degrees[row], joined[row], heights[row]);
    }
}

inline void build_curve(const Figure& figure, const double* columns, double* heights, double* implied) {
    std::fill_n(heights, figure.defuzzifier.resolution * strip_rows, 0.0);
    for (const Figure::Layer& layer : figure.layers) {
        const Figure::Curve& term = figure.curves[layer.curve];
        const double* const degrees = columns + layer.degree * column_rows;
        double* const covered = heights + term.first * strip_rows;
        if (term.is_wild || !layer.moving.empty()) {
            add_point_by_point(figure, layer, columns, heights);
        } else if (figure.aggregation == Norm::Maximum) {
            implications<true>[place_of(layer.implication)](covered, term.degrees, degrees);
        } else {
            implications<false>[place_of(layer.implication)](implied, term.degrees, degrees);
            norms[place_of(figure.aggregation)](covered, covered, implied, implied, {}, term.degrees.size());
        }
    }
}

inline void centroid(const Figure& figure, const double* HWY_RESTRICT heights, double* HWY_RESTRICT to) {
    const hn::CappedTag<double, strip_rows / 2> tag;
    const std::size_t lanes = hn::Lanes(tag);
    const std::size_t points = figure.defuzzifier.resolution;
    Strip areas;
    Strip moments;
    // The sum of the running areas is the moment about the far end. Two vectors hide each other's delay.
    for (std::size_t row = 0; row < strip_rows; row += 2 * lanes) {
        auto area = hn::Zero(tag);
        auto moment = area;
        auto next_area = area;
        auto next_moment = area;
        for (std::size_t point = 0; point < points; ++point) {
            area = hn::Add(area, hn::LoadU(tag, heights + point * strip_rows + row));
            next_area = hn::Add(next_area, hn::LoadU(tag, heights + point * strip_rows + row + lanes));
            moment = hn::Add(moment, area);
            next_moment = hn::Add(next_moment, next_area);
        }
        hn::StoreU(area, tag, &areas[row]);
        hn::StoreU(next_area, tag, &areas[row + lanes]);
        hn::StoreU(moment, tag, &moments[row]);
        hn::StoreU(next_moment, tag, &moments[row + lanes]);
    }
#pragma GCC unroll 1
    for (std::size_t row = 0; row < strip_rows; ++row)
        to[row] = figure.point(static_cast<double>(points) - moments[row] / areas[row]);
}

/// Walks in from both ends, always on the side that has less area behind it.
inline double bisector(const Figure& figure, const double* heights) {
    std::size_t left = 0;
    std::size_t right = figure.defuzzifier.resolution;
    double left_area = 0;
    double right_area = 0;
    while (left < right) {
        if (left_area - right_area < tolerance) {
            left_area += heights[left++ * strip_rows];
        } else {
            right_area += heights[--right * strip_rows];
        }
    }
    const double left_end = figure.point(static_cast<double>(left) - 1);
    const double right_end = std::min(figure.point(static_cast<double>(right)), figure.max);
    return (left_area * right_end + right_area * left_end) / (left_area + right_area);
}

inline void last_maximum(const Figure& figure, const double* HWY_RESTRICT heights, double* HWY_RESTRICT to) {
    Strip highest;
    highest.fill(-1);
    std::fill_n(to, strip_rows, figure.max);
    for (std::uint32_t point = 0; point < figure.defuzzifier.resolution; ++point, heights += strip_rows) {
        const double x = figure.point(point);
#pragma GCC unroll 1
        for (std::size_t row = 0; row < strip_rows; ++row) {
            const double rise = heights[row] - highest[row];
            to[row] = select(rise > -tolerance ? 1 : 0, x, to[row]);
            highest[row] = select(rise > -tolerance ? 1 : 0, heights[row], highest[row]);
        }
    }
}

/// A place on the first plateau of the greatest height: its start at `along` 0, and its middle at a half.
inline void first_maximum(const Figure& figure, double along, const double* HWY_RESTRICT heights,
                          double* HWY_RESTRICT to) {
    Strip highest;
    Strip starts;
    Strip ends;
    Strip on_plateau{};
    highest.fill(-1);
    starts.fill(figure.min);
    ends.fill(figure.max);
    for (std::uint32_t point = 0; point < figure.defuzzifier.resolution; ++point, heights += strip_rows) {
        const double x = figure.point(point);
#pragma GCC unroll 1
        for (std::size_t row = 0; row < strip_rows; ++row) {
            const double rise = heights[row] - highest[row];
            const double higher = rise >= tolerance ? 1 : 0;
            on_plateau[row] = select(higher, 1, select(rise > -tolerance ? 1 : 0, on_plateau[row], 0));
            highest[row] = select(higher, heights[row], highest[row]);
            starts[row] = select(higher, x, starts[row]);
            ends[row] = select(on_plateau[row], x, ends[row]);
        }
    }
    for (std::size_t row = 0; row < strip_rows; ++row)
        to[row] = starts[row] + (ends[row] - starts[row]) * along;
}

/// jFuzzyLogic's bisector, which passes over the two outermost points and ends on a point.
inline double meeting_point(const Figure& figure, const double* heights) {
    std::size_t left = 0;
    double left_area = 0;
    double right_area = 0;
    for (std::size_t right = figure.defuzzifier.resolution - 1; left < right;) {
        if (left_area <= right_area) {
            left_area += heights[++left * strip_rows];
        } else {
            right_area += heights[--right * strip_rows];
        }
    }
    return left_area > 0 ? figure.point(static_cast<double>(left)) : no_value;
}

/// The bisector of fuzzylite 8: the middle of the points at which the area so far is nearest to a half.
inline double halfway_point(const Figure& figure, const double* heights) {
    double total = 0;
    for (std::size_t point = 0; point < figure.defuzzifier.resolution; ++point)
        total += heights[point * strip_rows];
    double area = 0;
    double nearest = unbounded;
    double first = no_value;
    double last = no_value;
    for (std::uint32_t point = 0; point < figure.defuzzifier.resolution; ++point) {
        area += heights[point * strip_rows];
        const double miss = std::abs(area / total - 0.5);
        if (miss < nearest) first = point;
        if (miss <= nearest) last = point;
        nearest = lower(miss, nearest);
    }
    return figure.point((first + last) / 2);
}

/// The first, the mean or the last of all the points of the greatest height. NaN if that is 0.
inline void among_maxima(const Figure& figure, const double* HWY_RESTRICT heights, double* HWY_RESTRICT to) {
    const std::size_t points = figure.defuzzifier.resolution;
    Strip highest{};
    for (std::size_t point = 0; point < points; ++point) {
#pragma GCC unroll 1
        for (std::size_t row = 0; row < strip_rows; ++row)
            highest[row] = maximum(highest[row], heights[point * strip_rows + row]);
    }
    Strip firsts{};
    Strip lasts{};
    Strip sums{};
    Strip counts{};
    for (std::size_t point = 0; point < points; ++point, heights += strip_rows) {
        const auto index = static_cast<double>(point);
#pragma GCC unroll 1
        for (std::size_t row = 0; row < strip_rows; ++row) {
            const double is_top = heights[row] == highest[row] ? 1 : 0;
            firsts[row] = select(counts[row], firsts[row], index);
            lasts[row] = select(is_top, index, lasts[row]);
            sums[row] += is_top * index;
            counts[row] += is_top;
        }
    }
    for (std::size_t row = 0; row < strip_rows; ++row) {
        double index = sums[row] / counts[row];
        if (figure.defuzzifier.method == Defuzzifier::Method::SmallestOfMaximum) index = firsts[row];
        if (figure.defuzzifier.method == Defuzzifier::Method::LargestOfMaximum) index = lasts[row];
        to[row] = highest[row] > 0 ? figure.point(index) : no_value;
    }
}

inline void defuzzify(const Figure& figure, const double* columns, double* heights, double* to) {
    build_curve(figure, columns, heights, heights + figure.defuzzifier.resolution * strip_rows);
    const Defuzzifier::Method method = figure.defuzzifier.method;
    if (method == Defuzzifier::Method::Centroid) {
        centroid(figure, heights, to);
    } else if (method == Defuzzifier::Method::Bisector) {
        const auto halve = figure.dialect == Dialect::JFuzzyLogic  ? meeting_point
                           : figure.dialect == Dialect::Fuzzylite8 ? halfway_point
                                                                   : bisector;
        for (std::size_t row = 0; row < strip_rows; ++row) to[row] = halve(figure, heights + row);
    } else if (is_exact(figure.dialect)) {
        among_maxima(figure, heights, to);
    } else if (method == Defuzzifier::Method::LargestOfMaximum) {
        last_maximum(figure, heights, to);
    } else {
        first_maximum(figure, method == Defuzzifier::Method::MeanOfMaximum ? 0.5 : 0, heights, to);
    }
}
