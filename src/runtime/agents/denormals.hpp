// A var that decays, as by `heat *= 0.9`, ends among the denormal floats and never reaches 0. Processors are
// many times slower on those. Not every target can flush them, and doing so at each store would cost every
// tick, so they are cleared now and then.
#pragma once

#include <algorithm>

#include "base/time.hpp"
#include "runtime/agents/agent_table.hpp"

namespace formic::runtime {

/// Whether a tick that takes the clock from `before` to `now` clears them.
constexpr bool clears_denormals(Flicks before, Flicks now) {
    constexpr Flicks period = flicks_per_second / 4;
    return before / period != now / period;
}

/// Makes each denormal float a zero of the same sign.
inline void clear_denormals(std::span<Word> floats) {
    constexpr Word sign = 0x8000'0000;
    constexpr Word fraction = 0x007F'FFFF;
    const auto is_denormal = [](Word bits) { return (bits & ~sign) - 1 < fraction; };
    Word found = 0;  // With no branch and no write, this loop vectorises and leaves the cache clean.
    for (const Word bits : floats) found |= is_denormal(bits) ? 1 : 0;
    if (found == 0) return;
    for (Word& bits : floats) bits = is_denormal(bits) ? bits & sign : bits;
}

/// The same for the vars of a block's rows.
inline void clear_denormals(const AgentTable& table, const Block& block) {
    const Storage& storage = table.storage();
    const std::size_t rows = block.rows_of(storage);
    for (Slot slot = 0; slot < table.program().variables.size(); ++slot) {
        const Variable& variable = table.program().variables[slot];
        const Type type = variable.collection ? variable.collection->shape.item : variable.type();
        if (variable.role != Role::Var || !holds_floats(type)) continue;
        const std::size_t width = words_in(type);
        if (!variable.collection) {
            clear_denormals({storage.values<Word>(slot) + block.first_row * width, rows * width});
            continue;
        }
        for (std::size_t row = block.first_row; row < block.first_row + rows; ++row) {
            const Collection collection(variable.collection->shape, storage.at(slot, row));
            clear_denormals({reinterpret_cast<Word*>(collection.items()), collection.size() * width});
        }
    }
}

}  // namespace formic::runtime
