#include "runtime/link/instruction_emitter.hpp"

#include <algorithm>
#include <unordered_set>

#include "runtime/link/event_kernels.hpp"
#include "runtime/link/remote_kernels.hpp"

namespace formic::runtime {
namespace {

constexpr std::uint32_t one_by_one_cost = 48;

template <class Enum>
constexpr std::size_t index_of(Enum value) {
    return static_cast<std::size_t>(value);
}

bool reads_column(Op op) {
    return op >= Op::Variable && op <= Op::Cell && op != Op::SelfRow;
}

Layout layout_of(Type type) {
    return type == Type::Bool ? Layout::Bytes : static_cast<Layout>(words_in(type) - 1);
}

std::uint32_t compute_cost(Op op, std::uint32_t vector_cost) {
    switch (op) {
    case Op::Divide:
    case Op::Sqrt: return 3 * vector_cost;
    case Op::Random: return 6 * vector_cost;
    case Op::Sin:
    case Op::Cos:
    case Op::Exp:
    case Op::Log:
    case Op::Atan2:
    case Op::Pow: return 25 * vector_cost;
    case Op::Seconds: return one_by_one_cost;
    case Op::Alive:
    case Op::IsOfKind:
    case Op::Remote: return 3 * one_by_one_cost;
    case Op::MovedMoment:
    case Op::Remainder:
    case Op::IntDivide:
    case Op::IntRemainder: return 8 * one_by_one_cost;
    default: return vector_cost;
    }
}

/// `swapped` if the column is the operator's right side.
std::optional<Comparison> comparison_for(Op op, bool swapped) {
    switch (op) {
    case Op::Less: return swapped ? Comparison::Greater : Comparison::Less;
    case Op::LessEqual: return swapped ? Comparison::GreaterEqual : Comparison::LessEqual;
    case Op::Equal: return Comparison::Equal;
    case Op::NotEqual: return Comparison::NotEqual;
    case Op::IntLess: return swapped ? Comparison::IntGreater : Comparison::IntLess;
    case Op::IntLessEqual: return swapped ? Comparison::IntGreaterEqual : Comparison::IntLessEqual;
    case Op::IntEqual: return Comparison::IntEqual;
    case Op::IntNotEqual: return Comparison::IntNotEqual;
    default: return std::nullopt;
    }
}

std::optional<Fusion> fusion_for(Op op) {
    switch (op) {
    case Op::Add: return Fusion::Add;
    case Op::Subtract: return Fusion::Subtract;
    case Op::Multiply: return Fusion::Multiply;
    case Op::IntAdd: return Fusion::IntAdd;
    case Op::IntSubtract: return Fusion::IntSubtract;
    default: return std::nullopt;
    }
}

}  // namespace

InstructionEmitter::InstructionEmitter(const LinkTarget& target, Mode mode)
    : target_(target),
      nodes_(target.program.nodes),
      mode_(mode),
      access_(mode == Mode::Listed ? target.kernels.listed : target.kernels.swept) {}

// The order keeps every read ahead of the write to its column: general values, fused stores, general stores.
void InstructionEmitter::assign(std::span<const Store> stores) {
    std::vector<Instruction> fused;
    std::unordered_set<Slot> fused_columns;
    std::vector<Store> general;
    std::vector<NodeId> values;
    for (const Store& store : stores) {
        const auto instruction = fuse(store);
        if (instruction && !fused_columns.contains(instruction->a.slot) &&
            !fused_columns.contains(instruction->b.slot)) {
            fused.push_back(*instruction);
            fused_columns.insert(instruction->to.slot);
        } else {
            general.push_back(store);
            values.push_back(store.value);
        }
    }
    compute(values);
    for (const NodeId value : values) {
        if (operand(value).chunk_mask == 0) continue;
        computed_[value].operand = emit_load({operand(value).slot, Layout::Words, 0, false});
    }
    for (const Instruction& instruction : fused) emit(instruction, 2 * access_cost(Layout::Words));
    for (const Store& store : general) {
        const Place place = place_of(store.place);
        const auto& kernels = place.floats ? access_.store_float : access_.store;
        emit({.kernel = kernels[index_of(place.layout)],
              .to = Operand::column(place.slot),
              .a = operand(store.value),
              .word = place.word},
             2 * access_cost(place.layout));
    }
}

std::optional<Instruction> InstructionEmitter::fuse(const Store& store) const {
    const auto to = plain_column(store.place);
    if (!to) return std::nullopt;
    const Uniforms& uniforms = target_.uniforms;
    const auto make = [&](Fusion fusion, Operand a, NodeId b, NodeId c) {
        return Instruction{access_.fused[index_of(fusion)], *to, a, uniforms.operand(b), uniforms.operand(c)};
    };
    if (uniforms.covers(store.value)) {
        return make(place_of(store.place).floats ? Fusion::SetFloat : Fusion::Set, *to, store.value,
                    store.value);
    }

    const Node& node = nodes_[store.value];
    if (operand_count(node.op) != 2) return std::nullopt;
    const NodeId left = node.operands[0];
    const NodeId right = node.operands[1];
    if (left != store.place) {
        const Node& inner = nodes_[left];
        const bool up = node.op == Op::Min && inner.op == Op::Add;
        const bool down = node.op == Op::Max && inner.op == Op::Subtract;
        if (!(up || down) || inner.operands[0] != store.place || !uniforms.covers(right)) return std::nullopt;
        if (uniforms.covers(inner.operands[1]))
            return make(up ? Fusion::AddUpTo : Fusion::SubtractDownTo, *to, inner.operands[1], right);
        const auto factors = factors_of(inner.operands[1]);
        if (!factors || factors->second.lane_mask != 0) return std::nullopt;
        return Instruction{access_.fused[index_of(up ? Fusion::AddScaledUpTo : Fusion::SubtractScaledDownTo)],
                           *to, factors->first, factors->second, uniforms.operand(right)};
    }
    if (const auto fusion = fusion_for(node.op); fusion && uniforms.covers(right))
        return make(*fusion, *to, right, right);

    const auto factors = factors_of(right);
    if ((node.op != Op::Add && node.op != Op::Subtract) || !factors) return std::nullopt;
    const auto [a, b] = *factors;
    const Fusion adding = b.lane_mask != 0 ? Fusion::AddProduct : Fusion::AddScaled;
    const Fusion subtracting = b.lane_mask != 0 ? Fusion::SubtractProduct : Fusion::SubtractScaled;
    return Instruction{access_.fused[index_of(node.op == Op::Add ? adding : subtracting)], *to, a, b, b};
}

std::optional<std::pair<Operand, Operand>> InstructionEmitter::factors_of(NodeId id) const {
    const Node& node = nodes_[id];
    for (std::size_t side = 0; node.op == Op::Multiply && side < 2; ++side) {
        const auto column = plain_column(node.operands[side]);
        const NodeId other = node.operands[1 - side];
        const auto second =
            target_.uniforms.covers(other) ? target_.uniforms.operand(other) : plain_column(other);
        if (column && second) return std::pair(*column, *second);
    }
    return std::nullopt;
}

void InstructionEmitter::test(NodeId condition) {
    const Node& node = nodes_[condition];
    for (const std::size_t side : {0, 1}) {
        const auto comparison = comparison_for(node.op, side == 1);
        if (!comparison) break;
        const auto column = plain_column(node.operands[side]);
        const NodeId limit = node.operands[1 - side];
        if (column && target_.uniforms.covers(limit)) {
            return emit({.kernel = access_.test[index_of(*comparison)], .a = *column, .b = operand(limit)},
                        access_cost(Layout::Words) * 3 / 2);
        }
    }
    compute({&condition, 1});
    emit({.kernel = access_.test_flags, .a = operand(condition)}, 2 * vector_cost());
}

void InstructionEmitter::test_deadline(Slot clock) {
    emit({.kernel = access_.test_deadline, .a = Operand::column(clock)}, access_cost(Layout::Pairs));
}

void InstructionEmitter::test_active(StateIndex state) {
    emit({.kernel = access_.test_flags, .a = emit_in_state(state)}, 2 * vector_cost());
}

void InstructionEmitter::pack(std::span<const Type> types, std::span<const NodeId> words) {
    compute(words);
    const NodeId* next = words.data();
    for (Slot slot = target_.scratch.arguments; const Type type : types) {
        for (std::uint32_t word = 0; word < words_in(type); ++word) {
            const auto& kernels = holds_floats(type) ? target_.kernels.pack_float : target_.kernels.pack;
            emit({.kernel = kernels[index_of(layout_of(type))],
                  .to = Operand::column(slot),
                  .a = operand(*next++),
                  .word = word},
                 one_by_one_cost);
        }
        ++slot;
    }
}

std::vector<Slot> InstructionEmitter::pair(const Loop& loop) {
    paired_ = &loop;
    target_.scratch.holds_pairs = true;
    compute(loop.values);
    std::vector<Slot> slots;
    for (const NodeId value : loop.values) {
        Operand result = operand(value);
        if (result.lane_mask == 0) {
            const Instruction spread{target_.kernels.compute(Op::Or), new_temporary(), result, result};
            emit(spread, vector_cost());
            result = spread.to;
        }
        slots.push_back(result.slot);
        reads_generations_ = reads_generations_ || element_word(value) == 1U;
    }
    return slots;
}

std::optional<std::uint32_t> InstructionEmitter::element_word(NodeId id) const {
    const Node& node = nodes_[id];
    if (paired_ == nullptr || node.op != Op::Local) return std::nullopt;
    const std::uint32_t word = node.index - paired_->element;
    return word < words_in(paired_->set.element) ? std::optional(word) : std::nullopt;
}

bool InstructionEmitter::reads_element(const Node& node) const {
    return node.op == Op::Remote && element_word(node.operands[0]) == 0U &&
           element_word(node.operands[1]) == 1U;
}

InstructionEmitter::Place InstructionEmitter::place_of(NodeId id) const {
    const Node& node = nodes_[id];
    if (node.op == Op::Local) return {target_.scratch.locals + node.index, Layout::Words, 0, false};
    if (node.op == Op::SelfGeneration) return {target_.columns.generations, Layout::Words, 0, false};
    if (node.op == Op::Leader) return {target_.columns.leader, Layout::Pairs, node.word, false};
    if (node.op == Op::SlotFromOne) return {target_.columns.squad_slot, Layout::Words, 0, false};
    if (node.op == Op::MemberCount) return {target_.columns.squad_size, Layout::Words, 0, false};
    if (node.op == Op::Cell) return {target_.columns.cells + node.index, Layout::Words, 0, false};
    if (node.op == Op::Dt) return {target_.columns.dt, Layout::Words, 0, true};
    const Type type = target_.program.variables[node.index].type();
    return {node.index, layout_of(type), node.word, holds_floats(type)};
}

std::optional<Operand> InstructionEmitter::plain_column(NodeId id) const {
    const Op op = nodes_[id].op;
    if ((op != Op::Variable && op != Op::Local && op != Op::Dt) || target_.uniforms.covers(id))
        return std::nullopt;
    const Place place = place_of(id);
    if (place.layout != Layout::Words) return std::nullopt;
    return Operand::column(place.slot);
}

void InstructionEmitter::compute(std::span<const NodeId> roots) {
    // No recursion: a long run of statements can be one very deep graph.
    std::vector<NodeId> needed;
    const auto need = [&](NodeId id) {
        if (!target_.uniforms.covers(id) && computed_[id].uses_left++ == 0) needed.push_back(id);
    };
    std::for_each(roots.begin(), roots.end(), need);
    for (std::size_t i = 0; i < needed.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows.
        const Node& node = nodes_[needed[i]];
        std::for_each_n(node.operands.begin(), operand_count(node.op), need);
    }
    std::sort(needed.begin(), needed.end());

    for (const NodeId id : needed) {
        computed_[id].operand = emit_node(id);
        const Node& node = nodes_[id];
        for (const NodeId input : std::span(node.operands.data(), operand_count(node.op))) {
            if (target_.uniforms.covers(input)) continue;
            Computation& used = computed_[input];
            if (--used.uses_left == 0 && used.operand.chunk_mask == 0)
                free_temporaries_.push_back(used.operand);
        }
    }
}

Operand InstructionEmitter::emit_node(NodeId id) {
    const Node& node = nodes_[id];
    const ColumnSlots& columns = target_.columns;
    if (const auto word = element_word(id)) return Operand::column(target_.scratch.arguments + *word);
    if (node.op == Op::InState) return emit_in_state(static_cast<StateIndex>(node.index));
    if (reads_column(node.op)) {
        const Place place = place_of(id);
        return mode_ == Mode::Swept && place.layout == Layout::Words ? Operand::column(place.slot)
                                                                     : emit_load(place);
    }

    Instruction instruction{.to = new_temporary(), .word = node.word, .index = node.index};
    std::uint32_t cost = access_cost(Layout::Pairs);
    if (node.op == Op::SelfRow) {
        instruction.kernel = access_.self_row;
    } else if (node.op == Op::Now) {
        instruction.kernel = target_.kernels.compute(node.op);
        cost = vector_cost();
    } else if (reads_event(node.op)) {
        instruction.kernel = event_kernel_for(node.op);
    } else if (node.op == Op::SecondsSince || node.op == Op::SinceReady) {
        const Slot first = node.op == Op::SinceReady ? columns.cooldowns : columns.clocks;
        instruction.kernel = access_.seconds_since;
        instruction.a = Operand::column(first + node.index);
        cost += one_by_one_cost;
    } else {
        const std::uint32_t count = operand_count(node.op);
        instruction.kernel =
            node.op == Op::Remote
                ? remote_kernel_for(target_.program.remotes[node.index].initial.type(), reads_element(node))
                : target_.kernels.compute(node.op);
        for (const NodeId input : std::span(node.operands.data(), reads_element(node) ? 0 : count))
            reads_generations_ = reads_generations_ || element_word(input) == 1U;
        instruction.a = operand(node.operands[0]);
        if (count > 1) instruction.b = operand(node.operands[1]);
        if (count > 2) instruction.c = operand(node.operands[2]);
        cost = compute_cost(node.op, vector_cost());
    }
    emit(instruction, cost);
    return instruction.to;
}

Operand InstructionEmitter::emit_in_state(StateIndex state) {
    const State& wanted = target_.program.states[state];
    const Operand to = new_temporary();
    emit({.kernel = access_.in_states,
          .to = to,
          .a = Operand::column(target_.columns.regions + wanted.region),
          .word = wanted.end - 1U,
          .index = state},
         access_cost(Layout::Pairs));
    return to;
}

Operand InstructionEmitter::emit_load(const Place& place) {
    const Operand to = new_temporary();
    emit({.kernel = access_.load[index_of(place.layout)],
          .to = to,
          .a = Operand::column(place.slot),
          .word = place.word},
         access_cost(place.layout));
    return to;
}

Operand InstructionEmitter::operand(NodeId id) const {
    return target_.uniforms.covers(id) ? target_.uniforms.operand(id) : computed_.at(id).operand;
}

Operand InstructionEmitter::new_temporary() {
    if (!free_temporaries_.empty()) {
        const Operand reused = free_temporaries_.back();
        free_temporaries_.pop_back();
        return reused;
    }
    ScratchSlots& scratch = target_.scratch;
    const auto slot = static_cast<Slot>(scratch.temporaries + temporaries_used_++);
    scratch.end = std::max(scratch.end, slot + 1);
    return Operand::temporary(slot);
}

void InstructionEmitter::emit(const Instruction& instruction, std::uint32_t cost) {
    instructions_.push_back(instruction);
    cost_ += cost;
}

std::uint32_t InstructionEmitter::access_cost(Layout layout) const {
    if (mode_ == Mode::Listed) return one_by_one_cost;
    return vector_cost() * (layout == Layout::Words || layout == Layout::Bytes ? 1 : 3);
}

std::uint32_t InstructionEmitter::vector_cost() const {
    return max_lanes / target_.kernels.lanes;
}

}  // namespace formic::runtime
