// The loops that do the work, compiled once for each instruction set. All sets give the same bits.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <formic/column.hpp>

#include "base/time.hpp"
#include "program/code.hpp"
#include "runtime/agents/handles.hpp"
#include "runtime/agents/tick_context.hpp"
#include "runtime/agents/turns.hpp"
#include "runtime/memory/buffer.hpp"
#include "runtime/memory/rows.hpp"

namespace formic::runtime {

/// Code runs on this many rows at a time, so that its temporaries stay in the first-level cache.
inline constexpr std::uint32_t chunk_rows = 1024;
/// The widest vector, in words. A uniform holds this many copies of its value.
inline constexpr std::uint32_t max_lanes = 16;

/// More would make sweeps wait for memory themselves.
inline constexpr std::size_t lines_ahead_a_word = 2;
inline constexpr std::size_t bytes_ahead = chunk_rows / mask_bits * lines_ahead_a_word * cache_line;

/// The masks let one loop read a column, a temporary or a uniform without a branch.
struct Operand {
    Slot slot = 0;
    std::uint16_t chunk_mask = 0;  ///< All ones if each chunk has its own part, as in a column.
    std::uint16_t lane_mask = 0;   ///< All ones if each row has its own value.

    static Operand uniform(Slot slot) { return {slot, 0, 0}; }
    static Operand temporary(Slot slot) { return {slot, 0, 0xFFFF}; }
    static Operand column(Slot slot) { return {slot, 0xFFFF, 0xFFFF}; }
};

/// How a column holds its values. Only `Words` can be used as an operand without being unpacked.
enum class Layout : std::uint8_t { Words, Pairs, Triples, Bytes };
inline constexpr std::size_t layout_count = 4;

class KindPopulations;
class Mailroom;

/// The chunk that a routine is working on.
struct Frame {
    void* const* table = nullptr;  ///< The block's columns, then locals, temporaries and uniforms.
    std::uint32_t first = 0;       ///< Of the chunk: a position in the list, or a row in a sweep.
    std::uint32_t count = 0;
    const Row* rows = nullptr;            ///< The chunk of the list.
    const std::uint64_t* mask = nullptr;  ///< The sweep's mask for the whole block.
    Row* hit_rows = nullptr;              ///< Where a test on a list puts the rows that pass.
    Row* missed_rows = nullptr;           ///< And the others, if they are wanted.
    std::uint32_t hits = 0;
    std::uint64_t* hit_mask = nullptr;  ///< Where a swept test marks all that pass, in `mask` or not.
    const std::byte* ahead = nullptr;   ///< `bytes_ahead` that a sweep fetches into the cache as it goes.
    std::uint32_t block_start = 0;
    /// In a loop that runs on pairs: the one that all the elements live in, if their published data is what
    /// counts.
    std::uint32_t elements_population = no_population;
    const TickContext* context = nullptr;
    const RemoteColumns* remotes = nullptr;
    const KindPopulations* kinds = nullptr;
    const Mailroom* mailroom = nullptr;
};

struct Instruction;
using Kernel = void (*)(const Instruction&, Frame&);

struct Instruction {
    Kernel kernel = nullptr;
    Operand to;
    Operand a;
    Operand b;
    Operand c;
    std::uint32_t word = 0;  ///< Which part of a pair or a triple.
    std::uint32_t index =
        0;  ///< A remote or a kind; or for `in_states` the first state, with the last in `word`.
};

/// Of a column `a` with a uniform `b`.
enum class Comparison : std::uint8_t {
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    IntLess,
    IntLessEqual,
    IntGreater,
    IntGreaterEqual,
    IntEqual,
    IntNotEqual,
};
inline constexpr std::size_t comparison_count = 12;

/// Common assignments to a column `to`, done in one pass. `a` is a column; `b` and `c` are uniforms.
enum class Fusion : std::uint8_t {
    Set,                   ///< b
    Add,                   ///< to + b
    Subtract,              ///< to - b
    Multiply,              ///< to * b
    IntAdd,                ///< to + b
    IntSubtract,           ///< to - b
    AddScaled,             ///< to + a * b
    SubtractScaled,        ///< to - a * b
    AddUpTo,               ///< min(to + b, c)
    SubtractDownTo,        ///< max(to - b, c)
    SetFloat,              ///< b, which may be a NaN
    AddScaledUpTo,         ///< min(to + a * b, c)
    SubtractScaledDownTo,  ///< max(to - a * b, c)
    AddProduct,            ///< to + a * b, where `b` is a column too
    SubtractProduct,       ///< to - a * b, likewise
};
inline constexpr std::size_t fusion_count = 15;

/// The kernels that touch columns, for either lists or sweeps.
struct AccessKernels {
    std::array<Kernel, layout_count> load;         ///< to = column a
    std::array<Kernel, layout_count> store;        ///< column to = a
    std::array<Kernel, layout_count> store_float;  ///< The same, with every NaN made the same.
    std::array<Kernel, fusion_count> fused;
    std::array<Kernel, comparison_count> test;
    Kernel test_flags;     ///< Passes the rows for which `a` is true.
    Kernel test_deadline;  ///< Passes the rows whose clock `a` has come.
    Kernel self_row;
    Kernel in_states;      ///< Of the column of active states `a`.
    Kernel seconds_since;  ///< Of the clock `a`.
};

struct KernelSet {
    Kernel (*compute)(Op op);  ///< For each `Op` with operands but `Remote`, and for `Now`.
    AccessKernels listed;
    AccessKernels swept;
    std::array<Kernel, layout_count> pack;  ///< Array `to`, in the order of the list, = a
    std::array<Kernel, layout_count> pack_float;

    /// Marks the rows whose state is from `first` to `last`, and counts them.
    std::uint32_t (*mask_states)(const std::uint16_t* states, std::uint32_t rows, std::uint16_t first,
                                 std::uint16_t last, std::uint64_t* mask);
    /// The same, at twice the speed or more, for what `to_bytes` has made of values below 256.
    std::uint32_t (*mask_bytes)(const std::uint8_t* bytes, std::uint32_t rows, std::uint8_t first,
                                std::uint8_t last, std::uint64_t* mask);
    void (*to_bytes)(const std::uint16_t* values, std::uint32_t rows, std::uint8_t* bytes);
    /// Marks the rows that both masks do, and counts them. `both` may be one of the two.
    std::uint32_t (*intersect)(const std::uint64_t* a, const std::uint64_t* b, std::uint32_t rows,
                               std::uint64_t* both);
    void (*list_mask)(const std::uint64_t* mask, std::uint32_t rows, std::uint32_t set, Row* list);
    /// Writes the rows whose key is `wanted` to one list, and gives how many. The others go to `rest`, if
    /// that is not null. It may write a vector past the end of either.
    std::size_t (*divide)(Rows rows, const Word* keys, Word wanted, Row* equal, Row* rest);
    Turns::CountDown count_down;
    std::uint32_t lanes;  ///< Words in a vector.
    std::int64_t target;
};

/// For one of `vector_targets()`.
const KernelSet& kernels_for(std::int64_t target);

}  // namespace formic::runtime
