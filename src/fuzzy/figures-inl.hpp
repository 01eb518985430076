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

inline void build_curve(const Figure& figure, const double* columns, double* heights, double* implied) {
    std::fill_n(heights, figure.defuzzifier.resolution * strip_rows, 0.0);
    for (const Figure::Layer& layer : figure.layers) {
        const Figure::Curve& term = figure.curves[layer.curve];
        const double* const degrees = columns + layer.degree * column_rows;
        double* const covered = heights + term.first * strip_rows;
        if (figure.aggregation == Norm::Maximum) {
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

inline void defuzzify(const Figure& figure, const double* columns, double* heights, double* to) {
    build_curve(figure, columns, heights, heights + figure.defuzzifier.resolution * strip_rows);
    switch (figure.defuzzifier.method) {
    case Defuzzifier::Method::Bisector:
        for (std::size_t row = 0; row < strip_rows; ++row) to[row] = bisector(figure, heights + row);
        break;
    case Defuzzifier::Method::SmallestOfMaximum: first_maximum(figure, 0, heights, to); break;
    case Defuzzifier::Method::MeanOfMaximum: first_maximum(figure, 0.5, heights, to); break;
    case Defuzzifier::Method::LargestOfMaximum: last_maximum(figure, heights, to); break;
    default: centroid(figure, heights, to);
    }
}
