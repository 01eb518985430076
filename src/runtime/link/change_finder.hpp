#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/link/instruction_emitter.hpp"

namespace formic::runtime {

/// A `RowPlans::Change`, with the places of its values.
struct FoundChange {
    Slot to;
    bool adds;  ///< To what the column holds.
    Operand a;
    std::optional<Operand> b{};
    std::optional<Operand> c{};
    bool subtracts = false;
    std::optional<Operand> low{};
    std::optional<Operand> high{};
};

/// Rewrites code as changes that give the same bits.
class ChangeFinder {
public:
    explicit ChangeFinder(const LinkTarget& target) : target_(target), nodes_(target.program.nodes) {}

    /// Adds to `changes`. False if the code does anything else, or there would be more than `most`.
    bool find(const Code& code, std::size_t most, std::vector<FoundChange>& changes);

private:
    /// Has the column come to hold the node, in at most so many steps.
    bool reach(Slot to, NodeId value, std::size_t steps, std::vector<FoundChange>& changes);
    [[nodiscard]] std::optional<FoundChange> product(Slot to, NodeId value) const;
    [[nodiscard]] std::optional<FoundChange> difference(Slot to, NodeId value) const;
    [[nodiscard]] std::optional<Operand> term(NodeId value) const;
    [[nodiscard]] std::optional<Slot> float_column(NodeId id) const;

    const LinkTarget& target_;
    const std::vector<Node>& nodes_;
    std::unordered_map<Slot, NodeId> holds_;  ///< For the columns that this step has changed.
};

}  // namespace formic::runtime
