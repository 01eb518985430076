// Kernels that reach columns through a list of rows.

struct Listed {
    static HWY_INLINE auto load_rows(const Row* rows) {
        const Tag<std::int32_t> d;
        return hn::PromoteTo(d, hn::LoadU(hn::Rebind<Row, decltype(d)>(), rows));
    }

    template <class Target, class T>
    static HWY_INLINE Target stored(T value) {
        if constexpr (std::is_same_v<T, float>) value = maths::canonical(value);
        return static_cast<Target>(value);
    }

    template <Layout L>
    static void load(const Instruction& instruction, Frame& frame) {
        const Stored<L>* const column = column_of<Stored<L>>(frame, instruction.a) + instruction.word;
        Word* const to = column_of(frame, instruction.to);
        const Row* const rows = frame.rows;
        FORMIC_UNROLLED
        for (std::size_t i = 0, count = frame.count; i < count; ++i) to[i] = column[rows[i] * stride_of<L>];
    }

    template <Layout L, bool Floats>
    static void store(const Instruction& instruction, Frame& frame) {
        using T = std::conditional_t<Floats, float, Word>;
        using Target = std::conditional_t<Floats, float, Stored<L>>;
        const Input<T> values(frame, instruction.a);
        Target* const column = column_of<Target>(frame, instruction.to) + instruction.word;
        for (std::size_t i = 0; const Row row : Rows(frame.rows, frame.count))
            column[row * stride_of<L>] = stored<Target>(*values.at(i++));
    }

    template <Layout L, bool Floats>
    static void pack(const Instruction& instruction, Frame& frame) {
        using T = std::conditional_t<Floats, float, Word>;
        using Target = std::conditional_t<Floats, float, Stored<L>>;
        const Input<T> values(frame, instruction.a);
        Target* const to =
            column_of<Target>(frame, instruction.to) + frame.first * stride_of<L> + instruction.word;
        const std::size_t count = frame.count;
        if constexpr (L == Layout::Words) {
            for (std::size_t i = 0; i < count; i += hn::Lanes(Tag<T>())) {
                auto some = values(i);
                if constexpr (Floats) some = canonical(some);
                hn::StoreU(some, Tag<T>(), to + i);
            }
        } else {
            for (std::size_t i = 0; i < count; ++i) to[i * stride_of<L>] = stored<Target>(*values.at(i));
        }
    }

    template <Fusion F>
    static void fused(const Instruction& instruction, Frame& frame) {
        using T = Fused<F>;
        const Single<T> d;
        T* const to = column_of<T>(frame, instruction.to);
        const T* const a = column_of<T>(frame, instruction.a);
        const T* const second = column_of<T>(frame, instruction.b);
        auto b = hn::Load(d, second);
        const auto c = hn::Load(d, column_of<T>(frame, instruction.c));
        for (const Row row : Rows(frame.rows, frame.count)) {
            if constexpr (takes_two_columns<F>) b = hn::LoadU(d, second + row);
            hn::StoreU(fuse<F>(hn::LoadU(d, to + row), hn::LoadU(d, a + row), b, c), d, to + row);
        }
    }

    /// Passes the rows from position `i` on for which `passes(i, row)`.
    template <class Test>
    static HWY_INLINE void test_each(Frame& frame, std::size_t i, const Test& passes) {
        const Row* const rows = frame.rows;
        Row* const out = frame.hit_rows;
        Row* const missed = frame.missed_rows;
        std::size_t hits = frame.hits;
        for (const std::size_t count = frame.count; i < count; ++i) {
            const Row row = rows[i];
            out[hits] = row;
            if (missed != nullptr) missed[frame.first + i - hits] = row;
            hits += static_cast<std::size_t>(passes(i, row));
        }
        frame.hits = static_cast<std::uint32_t>(hits);
    }

    /// The same for whole vectors of rows, with a mask from `passes`. Gives the position of the rest.
    template <class Test>
    static HWY_INLINE std::size_t test_vectors(Frame& frame, const Test& passes) {
        const Tag<std::int32_t> d;
        const Row* const rows = frame.rows;
        Row* out = frame.hit_rows + frame.hits;
        Row* missed = frame.missed_rows != nullptr ? frame.missed_rows + frame.first - frame.hits : nullptr;
        std::size_t i = 0;
        for (const std::size_t count = frame.count; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
            const auto some = load_rows(rows + i);
            const auto passed = passes(i, some);
            out += keep_rows(some, passed, out);
            if (missed != nullptr) missed += keep_rows(some, hn::Not(passed), missed);
        }
        frame.hits = static_cast<std::uint32_t>(out - frame.hit_rows);
        return i;
    }

    template <Comparison C>
    static void test(const Instruction& instruction, Frame& frame) {
        using T = Compared<C>;
        const Tag<T> d;
        const T* const column = column_of<T>(frame, instruction.a);
        const T limit = *column_of<T>(frame, instruction.b);
        const std::size_t rest = test_vectors(frame, [&](std::size_t, auto rows) HWY_ATTR {
            return hn::RebindMask(Tag<std::int32_t>(),
                                  compare<C>(hn::GatherIndex(d, column, rows), hn::Set(d, limit)));
        });
        test_each(frame, rest, [&](std::size_t, Row row) HWY_ATTR { return holds<C>(column[row], limit); });
    }

    static void test_flags(const Instruction& instruction, Frame& frame) {
        const Input<std::int32_t> flags(frame, instruction.a);
        const std::size_t rest = test_vectors(frame, [&](std::size_t i, auto) HWY_ATTR {
            return hn::Lt(hn::Zero(Tag<std::int32_t>()), flags(i));
        });
        test_each(frame, rest, [&](std::size_t i, Row) HWY_ATTR { return *flags.at(i) != 0; });
    }

    static void test_deadline(const Instruction& instruction, Frame& frame) {
        const Flicks* const deadlines = column_of<Flicks>(frame, instruction.a);
        const Flicks now = frame.context->now;
        const Row* const rows = frame.rows;
        Row* out = frame.hit_rows + frame.hits;
        // Few are due. With no store among them, the loads of a run can all wait for memory at once.
        for (std::size_t first = 0; first < frame.count; first += mask_bits) {
            std::uint64_t due = 0;
            for (std::size_t i = HWY_MIN(first + mask_bits, frame.count); i > first; --i)
                due = 2 * due + (deadlines[rows[i - 1]] <= now ? 1 : 0);
            for (; due != 0; due &= due - 1) *out++ = rows[first + hwy::Num0BitsBelowLS1Bit_Nonzero64(due)];
        }
        frame.hits = static_cast<std::uint32_t>(out - frame.hit_rows);
    }

    static HWY_INLINE std::size_t row_at(const Frame& frame, std::size_t i) { return frame.rows[i]; }
};
