#include "runtime/block.hpp"

namespace formic::runtime {
namespace {

// These must not depend on the processor, since they decide the order of host calls.
constexpr std::uint32_t fewest_swept_rows = 256;
constexpr std::uint32_t most_swept_leaves = 16;

}  // namespace

void Block::regroup(const LinkedProgram& linked, const StateIndex* states, std::uint32_t rows, Row* grouped,
                    std::uint16_t* cursors) {
    const LinkedState* const table = linked.states.data();
    const std::uint16_t* const counts = occupants.data();
    Group* next = groups.data();
    std::uint32_t position = 0;
    std::uint32_t leaves = 0;
    for (std::uint32_t state = root_state, end = table[root_state].end; state < end;) {
        const std::uint16_t count = counts[state];
        if (count == 0) {
            state = table[state].end;
            continue;
        }
        cursors[state] = static_cast<std::uint16_t>(position);
        *next++ = {static_cast<StateIndex>(state), static_cast<std::uint16_t>(position), count};
        position += table[state].leaf ? count : 0;
        leaves += table[state].leaf ? 1 : 0;
        ++state;
    }
    groups.resize(static_cast<std::size_t>(next - groups.data()));
    regrouped = true;
    swept = position >= fewest_swept_rows && leaves <= most_swept_leaves;
    if (swept) return;

    cursors[no_state] = static_cast<std::uint16_t>(position);
    for (std::uint32_t row = 0; row < rows; ++row) grouped[cursors[states[row]]++] = static_cast<Row>(row);
}

}  // namespace formic::runtime
