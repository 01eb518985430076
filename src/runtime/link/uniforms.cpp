#include "runtime/link/uniforms.hpp"

#include <algorithm>
#include <bit>

namespace formic::runtime {

Uniforms::Uniforms(const ProgramData& program, const Storage& storage, const KernelSet& kernels,
                   Slot first_slot, bool shares_dt)
    : program_(program), slots_(program.nodes.size(), varying), table_(first_slot) {
    std::vector<bool> constant(program.nodes.size());
    for (NodeId id = 0; id < program.nodes.size(); ++id) {
        const Node& node = program.nodes[id];
        const std::span operands(node.operands.data(), operand_count(node.op));
        const bool source = (node.op == Op::Dt && (shares_dt || !storage.has(storage.slots().dt))) ||
                            (node.op == Op::Variable && !storage.has(node.index));
        const bool derived =
            !operands.empty() && !reads_other_agent(node.op) &&
            std::all_of(operands.begin(), operands.end(), [&](NodeId n) { return covers(n); });
        if (node.op != Op::Constant && !source && !derived) continue;

        slots_[id] = static_cast<Slot>(table_.size());
        table_.push_back(&values_.emplace_back());
        constant[id] =
            !source && std::all_of(operands.begin(), operands.end(), [&](NodeId n) { return constant[n]; });
        if (source) {
            sources_.push_back(id);
        } else if (!derived) {
            fill(slots_[id], node.index);
        } else {
            const Instruction instruction{kernels.compute(node.op),  operand(id),
                                          operand(node.operands[0]), operand(node.operands[1]),
                                          operand(node.operands[2]), node.word};
            if (constant[id]) run(instruction);
            if (!constant[id]) derived_.push_back(instruction);
        }
    }
}

std::uint32_t Uniforms::add_duration(NodeId seconds) {
    durations_.push_back({slots_[seconds], 0, 0});
    return static_cast<std::uint32_t>(durations_.size() - 1);
}

void Uniforms::refresh(std::span<const Value> shared, float dt) {
    for (const NodeId id : sources_) {
        const Node& node = program_.nodes[id];
        fill(slots_[id], node.op == Op::Dt ? std::bit_cast<Word>(dt) : shared[node.index].bits()[node.word]);
    }
    for (const Instruction& instruction : derived_) run(instruction);
    for (KeptDuration& duration : durations_) {
        if (value(duration.seconds) == duration.bits) continue;
        duration.bits = value(duration.seconds);
        duration.flicks = to_flicks(std::bit_cast<float>(duration.bits));
    }
}

void Uniforms::fill(Slot slot, Word value) {
    static_cast<Lanes*>(table_[slot])->words.fill(value);
}

void Uniforms::run(const Instruction& instruction) {
    Frame frame{.table = table_.data(), .count = max_lanes};
    instruction.kernel(instruction, frame);
}

}  // namespace formic::runtime
