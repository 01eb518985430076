// Dense layers. However the work is laid over vectors, a value is its bias plus each product in the order of
// the inputs. Included once for each instruction set.

namespace hn = hwy::HWY_NAMESPACE;

/// Sums of products of a vector with a single number, one product for each of the layer's inputs.
struct Products {
    const float* vectors;
    std::size_t vector_stride;
    const float* scalars;
    std::size_t scalar_stride;
    std::size_t inputs;
    const float* biases;
    float* to;
};

/// The sums of `Vectors` vectors with each of `Scalars` numbers, all kept in registers. With `AcrossRows` the
/// lanes are rows and the numbers are weights; otherwise the lanes are outputs, and the number is an input.
template <bool AcrossRows, std::size_t Vectors, std::size_t Scalars, class Tag>
HWY_INLINE void multiply_block(Tag tag, const Products& products, std::size_t lane, std::size_t scalar) {
    constexpr std::size_t lanes = hn::MaxLanes(Tag());
    constexpr std::size_t count = Vectors * Scalars;
    hn::Vec<Tag> sums[count];
    HWY_UNROLL(16)
    for (std::size_t k = 0; k < count; ++k) {
        sums[k] = AcrossRows ? hn::Set(tag, products.biases[scalar + k / Vectors])
                             : hn::LoadU(tag, products.biases + lane + k * lanes);
    }
    const float* vectors = products.vectors + lane;
    const float* scalars = products.scalars + scalar;
    for (std::size_t i = 0; i < products.inputs; ++i) {
        HWY_UNROLL(16)
        for (std::size_t k = 0; k < count; ++k) {
            const auto vector = hn::LoadU(tag, vectors + i * products.vector_stride + k % Vectors * lanes);
            const auto number = hn::Set(tag, scalars[i * products.scalar_stride + k / Vectors]);
            sums[k] = hn::Add(sums[k], hn::Mul(vector, number));
        }
    }
    float* const to = products.to + scalar * products.vector_stride + lane;
    const std::size_t stride = products.vector_stride;
    HWY_UNROLL(16)
    for (std::size_t k = 0; k < count; ++k)
        hn::StoreU(sums[k], tag, to + k / Vectors * stride + k % Vectors * lanes);
}

using FloatTag = hn::CappedTag<float, Calculation::padding>;
inline constexpr std::size_t float_lanes = hn::MaxLanes(FloatTag());

/// The outputs from `first` on, in blocks of `Outputs` and then in smaller ones.
template <std::size_t Vectors, std::size_t Outputs>
void dense_across_rows(const Products& products, std::size_t first, std::size_t width) {
    for (; first + Outputs <= width; first += Outputs) {
        for (std::size_t row = 0; row < products.vector_stride; row += Vectors * float_lanes)
            multiply_block<true, Vectors, Outputs>(FloatTag(), products, row, first);
    }
    if constexpr (Outputs > 1) dense_across_rows<Vectors, Outputs / 2>(products, first, width);
}

template <std::size_t Vectors, class Tag>
std::size_t dense_across_outputs(Tag tag, const Products& products, std::size_t first, std::size_t width) {
    constexpr std::size_t block = Vectors * hn::MaxLanes(Tag());
    for (; first + block <= width; first += block) multiply_block<false, Vectors, 1>(tag, products, first, 0);
    return first;
}

inline void dense(const Work& work) {
    const std::size_t width = work.step.width;
    const float* const weights = work.step.numbers.data();
    const float* const biases = weights + width * work.from_width;
    if (work.rows == 1) {
        const Products products{weights, width, work.from[0], 1, work.from_width, biases, work.to};
        std::size_t done = dense_across_outputs<4>(FloatTag(), products, 0, width);
        done = dense_across_outputs<1>(FloatTag(), products, done, width);
        done = dense_across_outputs<1>(hn::CappedTag<float, 4>(), products, done, width);
        dense_across_outputs<1>(hn::CappedTag<float, 1>(), products, done, width);
        return;
    }
    const Products products{work.from[0], work.rows, weights, width, work.from_width, biases, work.to};
    constexpr std::size_t vectors = float_lanes == Calculation::padding ? 1 : 2;
    dense_across_rows<vectors, 8 / vectors>(products, 0, width);
}
