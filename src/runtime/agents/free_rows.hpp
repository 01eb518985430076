#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "runtime/agents/handles.hpp"
#include "runtime/memory/buffer.hpp"
#include "runtime/memory/snapshot_stream.hpp"

namespace formic::runtime {

/// The stack of a population's free rows. It holds them as runs, so that a crowd which has gone in the order
/// of its rows costs a snapshot or a save next to nothing. Generations are without the population's number.
class FreeRows {
public:
    /// Neighbouring rows of one generation that were freed one after the other.
    struct Run {
        static constexpr std::uint32_t longest = (1U << 15U) - 1;

        std::uint64_t first : 26;
        std::uint64_t generation : population_shift;
        std::uint64_t count : 15;
        std::uint64_t descends : 1;

        [[nodiscard]] std::uint32_t row(std::uint32_t index) const {
            const auto start = static_cast<std::uint32_t>(first);
            return descends != 0 ? start - index : start + index;
        }
        friend bool operator==(const Run&, const Run&) = default;
    };

    explicit FreeRows(Allocator& allocator) : runs_(allocator) {}

    void push(std::uint32_t row, std::uint32_t generation) {
        digest_ ^= digest_of(size_++, row, generation);
        // With room for the worst order, as many free rows as before never allocate.
        if (size_ > runs_.capacity() && !runs_.try_reserve(2 * size_)) out_of_memory();
        if (!runs_.empty() && try_extend(runs_.back(), row, generation)) return;
        runs_.push_back({row, generation, 1, 0});
    }
    /// Takes the row that was freed last.
    std::uint32_t pop() {
        Run& run = runs_.back();
        const std::uint32_t row = run.row(--run.count);
        digest_ ^= digest_of(--size_, row, run.generation);
        if (run.count == 1) run.descends = 0;
        if (run.count == 0) runs_.pop_back();
        return row;
    }

    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] std::size_t size() const { return size_; }
    /// From the bottom of the stack. Equal stacks have equal runs.
    [[nodiscard]] std::span<const Run> runs() const { return runs_.span(); }
    /// Of the rows, their order and their generations.
    [[nodiscard]] std::uint64_t digest() const { return digest_; }
    /// Calls `visit(row)` from the bottom of the stack.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (const Run& run : runs_) {
            for (std::uint32_t index = 0; index < run.count; ++index) visit(run.row(index));
        }
    }

    /// Gives the runs that a restore has changed.
    std::span<const Run> copy(SnapshotStream& stream) {
        stream(size_, digest_);
        const std::size_t count = stream.as_it_was(runs_.size());
        const std::size_t common = std::min(count, runs_.size());
        runs_.resize(count);
        std::size_t same = 0;
        for (; stream.restores() && same < common; ++same) {
            if (!stream.skip_if_equal(&runs_[same], sizeof(Run))) break;
        }
        stream.copy_bytes(runs_.data() + same, (count - same) * sizeof(Run));
        return runs().subspan(stream.restores() ? same : count);
    }

private:
    static bool try_extend(Run& run, std::uint32_t row, std::uint32_t generation) {
        if (run.generation != generation || run.count == Run::longest) return false;
        if (run.count == 1 && row + 1 == run.row(0)) run.descends = 1;
        if (row != run.row(run.count)) return false;
        ++run.count;
        return true;
    }
    static std::uint64_t digest_of(std::uint64_t place, std::uint64_t row, std::uint64_t generation) {
        constexpr std::uint64_t odd = 0x9E3779B97F4A7C15U;
        const std::uint64_t bits = ((place + 1) * odd ^ (row << population_shift | generation)) * odd;
        return (bits ^ bits >> 32U) * odd;
    }

    Buffer<Run> runs_;
    std::size_t size_ = 0;
    std::uint64_t digest_ = 0;
};

}  // namespace formic::runtime
