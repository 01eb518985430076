#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/agents/storage.hpp"
#include "runtime/link/linked.hpp"
#include "runtime/link/uniforms.hpp"

namespace formic::runtime {

/// What all the routines of a population are linked against.
struct LinkTarget {
    const ProgramData& program;
    const ColumnSlots& columns;
    const KernelSet& kernels;
    Uniforms& uniforms;
    ScratchSlots& scratch;
};

/// Turns the nodes of one step into instructions, for lists or for sweeps. Call one of its verbs, once.
class InstructionEmitter {
public:
    enum class Mode : std::uint8_t { Listed, Swept };

    InstructionEmitter(const LinkTarget& target, Mode mode);

    void assign(std::span<const Store> stores);
    void test(NodeId condition);
    void test_deadline(Slot clock);
    void test_active(StateIndex state);
    void pack(std::span<const Type> types, std::span<const NodeId> words);
    /// As `LinkedLoop::paired`. Gives where its values end up.
    std::vector<Slot> pair(const Loop& loop);

    [[nodiscard]] bool reads_generations() const { return reads_generations_; }
    [[nodiscard]] const std::vector<Instruction>& instructions() const { return instructions_; }
    /// Roughly, in sixteenths of a cycle for each row that the instructions pass over.
    [[nodiscard]] std::uint64_t cost() const { return cost_; }

private:
    /// Where a node that is read from a column lives.
    struct Place {
        Slot slot;
        Layout layout;
        std::uint32_t word;
        bool floats;
    };
    struct Computation {
        Operand operand;
        std::uint32_t uses_left = 0;
    };

    [[nodiscard]] Place place_of(NodeId id) const;
    /// The node as a column of plain words, if it is one.
    [[nodiscard]] std::optional<Operand> plain_column(NodeId id) const;
    /// Those of a product of a column and a column or a uniform, in that order.
    [[nodiscard]] std::optional<std::pair<Operand, Operand>> factors_of(NodeId id) const;
    [[nodiscard]] std::optional<Instruction> fuse(const Store& store) const;

    /// Which word of the element of the paired loop the node is, if any.
    [[nodiscard]] std::optional<std::uint32_t> element_word(NodeId id) const;
    [[nodiscard]] bool reads_element(const Node& node) const;

    /// Emits all that the nodes need. Their results stay in place to the end of the routine.
    void compute(std::span<const NodeId> roots);
    Operand emit_node(NodeId id);
    Operand emit_in_state(StateIndex state);
    Operand emit_load(const Place& place);
    [[nodiscard]] Operand operand(NodeId id) const;
    Operand new_temporary();
    void emit(const Instruction& instruction, std::uint32_t cost);
    [[nodiscard]] std::uint32_t access_cost(Layout layout) const;
    [[nodiscard]] std::uint32_t vector_cost() const;

    const LinkTarget& target_;
    const std::vector<Node>& nodes_;
    Mode mode_;
    const AccessKernels& access_;
    std::vector<Instruction> instructions_;
    std::unordered_map<NodeId, Computation> computed_;
    std::vector<Operand> free_temporaries_;
    std::size_t temporaries_used_ = 0;
    std::uint64_t cost_ = 0;
    const Loop* paired_ = nullptr;
    bool reads_generations_ = false;
};

}  // namespace formic::runtime
