#include "runtime/link/remote_kernels.hpp"

namespace formic::runtime {
namespace {

const Word* lanes_of(const Frame& frame, Operand operand) {
    return static_cast<const Word*>(frame.table[operand.slot]) + (frame.first & operand.chunk_mask);
}

/// The column of the population that all the agents are in but for those that are none, if there is one.
const RemoteColumn* common_column(const RemoteColumns& source, const Word* rows, const Word* generations,
                                  std::size_t count) {
    Word numbers = 0;
    for (std::size_t i = 0; i < count; ++i) numbers |= generations[i];
    const Word number = numbers >> population_shift;
    if (number - 1 >= source.by_population.size()) return nullptr;
    const RemoteColumn& column = source.by_population[number - 1];
    if (column.roster == nullptr) return nullptr;
    // These are written so that every processor has vector instructions for them.
    const Word last = column.roster->rows - 1;
    Word strays = 0;
    Word beyond = 0;
    for (std::size_t i = 0; i < count; ++i) {
        strays |= (generations[i] ^ numbers) & (generations[i] != 0 ? ~Word{0} : 0);
        beyond |= (last - rows[i]) | rows[i];
    }
    return strays >> population_shift == 0 && beyond >> 31U == 0 ? &column : nullptr;
}

template <class T, std::size_t Stride>
void read_remote(const Instruction& instruction, Frame& frame) {
    const RemoteColumns& source = frame.remotes[instruction.index];
    const Word* const rows = lanes_of(frame, instruction.a);
    const Word* const generations = lanes_of(frame, instruction.b);
    Word* const to = static_cast<Word*>(frame.table[instruction.to.slot]);
    const Word initial = source.initial.bits()[instruction.word];
    const bool ticking = frame.context->ticking;
    const std::size_t count = frame.count;
    const bool vary = (instruction.a.lane_mask & instruction.b.lane_mask) != 0;
    if (const RemoteColumn* const column =
            ticking && vary ? common_column(source, rows, generations, count) : nullptr) {
        const T* const values = static_cast<const T*>(column->published) + instruction.word;
        const std::uint32_t* const living = column->roster->generations;
        FORMIC_UNROLLED
        for (std::size_t i = 0; i < count; ++i) {
            const Word value = values[std::size_t{rows[i]} * Stride];
            to[i] =
                initial ^ ((value ^ initial) & (0 - static_cast<Word>(living[rows[i]] == generations[i])));
        }
        return;
    }
    for (std::size_t i = 0; i < count; ++i) {
        const Agent agent{rows[i & instruction.a.lane_mask], generations[i & instruction.b.lane_mask]};
        const auto* const values = static_cast<const T*>(source.column_of(agent, ticking));
        to[i] = values != nullptr ? values[agent.row * Stride + instruction.word] : initial;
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
    FORMIC_UNROLLED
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
