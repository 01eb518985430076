#include "runtime/link/change_finder.hpp"

namespace formic::runtime {

bool ChangeFinder::find(const Code& code, std::size_t most, std::vector<FoundChange>& changes) {
    for (const Step& step : code) {
        const auto* const assign = std::get_if<Assign>(&step.action);
        if (assign == nullptr) return false;
        holds_.clear();
        for (const Store& store : assign->stores) {
            const std::optional<Slot> to = float_column(store.place);
            if (!to || !reach(*to, store.value, 3 * most, changes) || changes.size() > most) return false;
        }
    }
    return true;
}

bool ChangeFinder::reach(Slot to, NodeId value, std::size_t steps, std::vector<FoundChange>& changes) {
    if (const auto held = term(value); held && held->lane_mask != 0 && held->slot == to) return true;
    if (steps == 0) return false;
    const Node& node = nodes_[value];
    const std::size_t before = changes.size();
    if (const std::optional<FoundChange> whole = product(to, value)) {
        changes.push_back(*whole);
    } else if (node.op == Op::Add || node.op == Op::Subtract) {
        if (!reach(to, node.operands[0], steps - 1, changes)) return false;
        std::optional<FoundChange> change = product(to, node.operands[1]);
        if (!change) return false;
        change->adds = true;
        change->subtracts = node.op == Op::Subtract;
        changes.push_back(*change);
    } else if ((node.op == Op::Min || node.op == Op::Max) && target_.uniforms.covers(node.operands[1])) {
        if (!reach(to, node.operands[0], steps - 1, changes)) return false;
        if (changes.size() == before || changes.back().high || (node.op == Op::Max && changes.back().low))
            changes.push_back({to, false, Operand::column(to)});
        (node.op == Op::Min ? changes.back().high : changes.back().low) =
            target_.uniforms.operand(node.operands[1]);
    } else {
        return false;
    }
    holds_[to] = value;
    return true;
}

std::optional<FoundChange> ChangeFinder::product(Slot to, NodeId value) const {
    if (const std::optional<FoundChange> alone = difference(to, value)) return alone;
    const Node& node = nodes_[value];
    if (node.op != Op::Multiply) return std::nullopt;
    for (const std::size_t side : {0, 1}) {
        std::optional<FoundChange> change = difference(to, node.operands[side]);
        if (!change) continue;
        change->c = term(node.operands[1 - side]);
        if (change->c) return change;
    }
    return std::nullopt;
}

std::optional<FoundChange> ChangeFinder::difference(Slot to, NodeId value) const {
    if (const std::optional<Operand> alone = term(value)) return FoundChange{to, false, *alone};
    const Node& node = nodes_[value];
    if (node.op != Op::Subtract) return std::nullopt;
    const std::optional<Operand> a = term(node.operands[0]);
    const std::optional<Operand> b = term(node.operands[1]);
    return a && b ? std::optional(FoundChange{to, false, *a, b}) : std::nullopt;
}

std::optional<Operand> ChangeFinder::term(NodeId value) const {
    if (target_.uniforms.covers(value)) return target_.uniforms.operand(value);
    if (nodes_[value].op == Op::Dt) return Operand::column(target_.columns.dt);
    if (const std::optional<Slot> slot = float_column(value); slot && !holds_.contains(*slot))
        return Operand::column(*slot);
    for (const auto& [slot, held] : holds_) {
        if (held == value) return Operand::column(slot);
    }
    return std::nullopt;
}

std::optional<Slot> ChangeFinder::float_column(NodeId id) const {
    const Node& node = nodes_[id];
    const bool is_one = node.op == Op::Variable && !target_.uniforms.covers(id) &&
                        target_.program.variables[node.index].type() == Type::Float;
    return is_one ? std::optional(node.index) : std::nullopt;
}

}  // namespace formic::runtime
