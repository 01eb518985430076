// Kernels that reach columns through a list of rows.

struct Listed {
    static HWY_INLINE auto load_rows(const Row* rows) {
        const Tag<std::int32_t> d;
        return hn::PromoteTo(d, hn::LoadU(hn::Rebind<Row, decltype(d)>(), rows));
    }

    template <Layout L>
    static void load(const Instruction& instruction, Frame& frame) {
        const Stored<L>* const column = column_of<Stored<L>>(frame, instruction.a) + instruction.word;
        Word* const to = column_of(frame, instruction.to);
        const Row* const rows = frame.rows;
        for (std::size_t i = 0, count = frame.count; i < count; ++i) to[i] = column[rows[i] * stride_of<L>];
    }

    template <Layout L, bool Floats>
    static void store(const Instruction& instruction, Frame& frame) {
        using T = std::conditional_t<Floats, float, Word>;
        using Target = std::conditional_t<Floats, float, Stored<L>>;
        const Input<T> values(frame, instruction.a);
        Target* const column = column_of<Target>(frame, instruction.to) + instruction.word;
        for (std::size_t i = 0; const Row row : Rows(frame.rows, frame.count)) {
            const T value = *values.at(i++);
            if constexpr (Floats)
                column[row * stride_of<L>] = maths::canonical(value);
            else
                column[row * stride_of<L>] = static_cast<Target>(value);
        }
    }

    template <Layout L>
    static void pack(const Instruction& instruction, Frame& frame) {
        const Input<Word> values(frame, instruction.a);
        Stored<L>* const to =
            column_of<Stored<L>>(frame, instruction.to) + frame.first * stride_of<L> + instruction.word;
        for (std::size_t i = 0, count = frame.count; i < count; ++i)
            to[i * stride_of<L>] = static_cast<Stored<L>>(*values.at(i));
    }

    template <Fusion F>
    static void fused(const Instruction& instruction, Frame& frame) {
        using T = Fused<F>;
        const Single<T> d;
        T* const to = column_of<T>(frame, instruction.to);
        const T* const a = column_of<T>(frame, instruction.a);
        const auto b = hn::Load(d, column_of<T>(frame, instruction.b));
        const auto c = hn::Load(d, column_of<T>(frame, instruction.c));
        for (const Row row : Rows(frame.rows, frame.count)) {
            hn::StoreU(fuse<F>(hn::LoadU(d, to + row), hn::LoadU(d, a + row), b, c), d, to + row);
        }
    }

    /// Passes the rows from position `i` on for which `passes(i, row)`.
    template <class Test>
    static HWY_INLINE void test_each(Frame& frame, std::size_t i, const Test& passes) {
        const Row* const rows = frame.rows;
        Row* const out = frame.hit_rows;
        std::size_t hits = frame.hits;
        for (const std::size_t count = frame.count; i < count; ++i) {
            const Row row = rows[i];
            out[hits] = row;
            hits += passes(i, row) ? 1 : 0;
        }
        frame.hits = static_cast<std::uint32_t>(hits);
    }

    template <Comparison C>
    static void test(const Instruction& instruction, Frame& frame) {
        using T = Compared<C>;
        const T* const column = column_of<T>(frame, instruction.a);
        const T limit = *column_of<T>(frame, instruction.b);
        test_each(frame, 0, [&](std::size_t, Row row) HWY_ATTR {
            using enum Comparison;
            const T value = column[row];
            if constexpr (C == Less || C == IntLess)
                return value < limit;
            else if constexpr (C == LessEqual || C == IntLessEqual)
                return value <= limit;
            else if constexpr (C == Greater || C == IntGreater)
                return value > limit;
            else if constexpr (C == GreaterEqual || C == IntGreaterEqual)
                return value >= limit;
            else if constexpr (C == Equal || C == IntEqual)
                return value == limit;
            else
                return value != limit;
        });
    }

    static void test_flags(const Instruction& instruction, Frame& frame) {
        const Tag<std::int32_t> d;
        const Input<std::int32_t> flags(frame, instruction.a);
        const Row* const rows = frame.rows;
        Row* out = frame.hit_rows + frame.hits;
        std::size_t i = 0;
        for (const std::size_t count = frame.count; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
            out += keep_rows(load_rows(rows + i), hn::Lt(hn::Zero(d), flags(i)), out);
        }
        frame.hits = static_cast<std::uint32_t>(out - frame.hit_rows);
        test_each(frame, i, [&](std::size_t at, Row) HWY_ATTR { return *flags.at(at) != 0; });
    }

    static void test_deadline(const Instruction& instruction, Frame& frame) {
        const Flicks* const deadlines = column_of<Flicks>(frame, instruction.a);
        const Flicks now = frame.surroundings->now;
        test_each(frame, 0, [&](std::size_t, Row row) HWY_ATTR { return deadlines[row] <= now; });
    }

    static HWY_INLINE std::size_t row_at(const Frame& frame, std::size_t i) { return frame.rows[i]; }
};
