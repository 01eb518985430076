#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "program/program_data.hpp"
#include "runtime/agents/storage.hpp"
#include "runtime/link/kernels/kernels.hpp"
#include "runtime/memory/buffer.hpp"

namespace formic::runtime {

/// The nodes that are the same for every agent, such as `8 * dt`. Constants are computed once, and the rest
/// when a param, a global or `dt` changes.
class Uniforms {
public:
    Uniforms(const ProgramData& program, const Storage& storage, const KernelSet& kernels, Slot first_slot,
             bool shares_dt);

    [[nodiscard]] bool covers(NodeId node) const { return slots_[node] != varying; }
    [[nodiscard]] Operand operand(NodeId node) const { return Operand::uniform(slots_[node]); }
    /// A table for a `Frame`, filled in for the uniforms, which are its last slots.
    [[nodiscard]] const std::vector<void*>& table() const { return table_; }

    /// Keeps a uniform number of seconds converted to flicks.
    std::uint32_t add_duration(NodeId seconds);
    [[nodiscard]] Flicks duration(std::uint32_t index) const { return durations_[index].flicks; }

    /// `shared` has the value of each param and global, by variable.
    void refresh(std::span<const Value> shared, float dt);

private:
    static constexpr Slot varying = ~Slot{0};

    struct alignas(cache_line) Lanes {
        std::array<Word, max_lanes> words;
    };
    struct KeptDuration {
        Slot seconds;
        Word bits;
        Flicks flicks;
    };

    void fill(Slot slot, Word value);
    void run(const Instruction& instruction);
    [[nodiscard]] Word value(Slot slot) const { return *static_cast<const Word*>(table_[slot]); }

    const ProgramData& program_;
    std::vector<Slot> slots_;
    std::deque<Lanes> values_;
    std::vector<void*> table_;
    std::vector<NodeId> sources_;
    std::vector<Instruction> derived_;
    std::vector<KeptDuration> durations_;
};

}  // namespace formic::runtime
