#include "runtime/link/remote_kernels.hpp"

namespace formic::runtime {
namespace {

const Word* lanes_of(const Frame& frame, Operand operand) {
    return static_cast<const Word*>(frame.table[operand.slot]) + (frame.first & operand.chunk_mask);
}

/// The agents of a chunk are mostly of one population, and many may be none, so only a change of population
/// takes a branch.
template <class T, std::size_t Stride>
void read_published(const Instruction& instruction, const Frame& frame, const RemoteColumns& source) {
    const Word* const rows = lanes_of(frame, instruction.a);
    const Word* const generations = lanes_of(frame, instruction.b);
    const std::size_t row_mask = instruction.a.lane_mask;
    const std::size_t generation_mask = instruction.b.lane_mask;
    Word* const to = static_cast<Word*>(frame.table[instruction.to.slot]);
    const Word initial = source.initial.bits()[instruction.word];
    static constexpr Word no_generation = 0;
    static constexpr T no_value = 0;
    std::uint32_t number = 0;  // That of the population, from 1.
    detail::RosterView roster{&no_generation, 0};
    const T* values = &no_value;
    for (std::size_t i = 0, count = frame.count; i < count; ++i) {
        const Word generation = generations[i & generation_mask];
        const Word own = generation >> population_shift;
        if (std::min(own, own ^ number) != 0) [[unlikely]] {
            number = own;
            const RemoteColumn* const column =
                number <= source.by_population.size() ? &source.by_population[number - 1] : nullptr;
            const bool has_rows = column != nullptr && column->roster != nullptr && column->roster->rows > 0;
            roster = has_rows ? *column->roster : detail::RosterView{&no_generation, 0};
            values = has_rows ? static_cast<const T*>(column->published) + instruction.word : &no_value;
        }
        const Word is_row = rows[i & row_mask] < roster.rows ? ~Word{0} : 0;
        const std::size_t row = rows[i & row_mask] & is_row;
        const Word lives = is_row & (0 - static_cast<Word>(roster.generations[row] == generation));
        to[i] = (values[row * Stride] & lives) | (initial & ~lives);
    }
}

template <class T, std::size_t Stride>
void read_remote(const Instruction& instruction, Frame& frame) {
    const RemoteColumns& source = frame.remotes[instruction.index];
    if (frame.context->ticking) return read_published<T, Stride>(instruction, frame, source);
    const Word* const rows = lanes_of(frame, instruction.a);
    const Word* const generations = lanes_of(frame, instruction.b);
    Word* const to = static_cast<Word*>(frame.table[instruction.to.slot]);
    for (std::size_t i = 0; i < frame.count; ++i) {
        const Agent agent{rows[i & instruction.a.lane_mask], generations[i & instruction.b.lane_mask]};
        const auto* const values = static_cast<const T*>(source.column_of(agent, false));
        to[i] = values != nullptr ? values[agent.row * Stride + instruction.word]
                                  : source.initial.bits()[instruction.word];
    }
}

template <class T, std::size_t Stride>
void read_element(const Instruction& instruction, Frame& frame) {
    const RemoteColumns& source = frame.remotes[instruction.index];
    if (frame.elements_population >= source.by_population.size() ||
        source.by_population[frame.elements_population].roster == nullptr)
        return read_remote<T, Stride>(instruction, frame);
    const T* const values =
        static_cast<const T*>(source.by_population[frame.elements_population].published) + instruction.word;
    const Word* const rows = lanes_of(frame, instruction.a);
    Word* const to = static_cast<Word*>(frame.table[instruction.to.slot]);
#pragma GCC unroll 4
    for (std::size_t i = 0, count = frame.count; i < count; ++i) to[i] = values[rows[i] * Stride];
}

template <class T, std::size_t Stride>
Kernel remote_kernel(bool is_element) {
    return is_element ? read_element<T, Stride> : read_remote<T, Stride>;
}

}  // namespace

Kernel remote_kernel_for(Type type, bool is_element) {
    if (type == Type::Bool) return remote_kernel<std::uint8_t, 1>(is_element);
    if (words_in(type) == 1) return remote_kernel<Word, 1>(is_element);
    return words_in(type) == 2 ? remote_kernel<Word, 2>(is_element) : remote_kernel<Word, 3>(is_element);
}

}  // namespace formic::runtime
