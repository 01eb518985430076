// Turns reads, writes, calls and branches, in the order of the source, into few and large steps.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "compiler/code_draft.hpp"

namespace formic::compiler {

/// A value. A node means what it does in the segment where it was computed; if the word is used in a later
/// one, the emitter goes back and saves it. So a word can be held across anything.
struct Word {
    NodeId node = 0;
    SegmentId segment = 0;
    friend bool operator==(const Word&, const Word&) = default;
};

using Words = std::array<Word, 3>;

/// A branch that is being written.
struct Fork {
    std::array<SegmentId, 2> arms;  ///< The latest segments of `then` and `otherwise`.
    SegmentId join;
};

struct MemberLoop {
    SegmentId before;
    SegmentId body;
    SegmentId after;
    NodeId member_local;
    Words member;
};

class StepEmitter {
public:
    /// `node` with the given operands.
    Word compute(Node node, std::initializer_list<Word> operands = {});
    Word compute(Op op, std::initializer_list<Word> operands = {}) { return compute(Node{op}, operands); }
    Word constant(std::uint32_t bits) { return compute({.op = Op::Constant, .index = bits}); }
    [[nodiscard]] std::optional<std::uint32_t> constant_bits(Word word) const;

    /// Sees earlier stores.
    Word load(std::uint32_t variable, std::uint32_t word);
    void store(std::uint32_t variable, std::uint32_t word, Word value);
    /// Ends the segment, so that what follows reads the variables instead of computing their values again.
    void flush();

    Words call(runtime::CallHost call, std::span<const Word> arguments, std::uint32_t result_words);
    /// The same for up to `most_result_words`.
    std::vector<Word> call_for_many(runtime::CallHost call, std::span<const Word> arguments,
                                    std::uint32_t result_words);
    static constexpr std::size_t most_result_words = 255;

    void post(std::uint32_t effect, std::span<const Word> arguments);

    /// What is emitted between these two runs for each member. `values` are as in `runtime::Gather`.
    MemberLoop begin_loop();
    Words end_loop(const MemberLoop& loop, runtime::Reduction reduction, std::span<const Word> values,
                   std::uint32_t result_words);

    Fork fork(Word condition);
    /// Adds what `write` emits to the end of an arm. Until `join`, nothing else may be emitted.
    template <class Write>
    void in_arm(Fork& fork, std::size_t arm, const Write& write) {
        current_ = fork.arms[arm];
        write();
        fork.arms[arm] = current_;
    }
    /// The value, after the branch, that is `then` or `otherwise` according to the arm that ran.
    Word merge(const Fork& fork, Word then, Word otherwise);
    void join(const Fork& fork) { current_ = fork.join; }

    runtime::Code finish(NodeGraph& nodes, runtime::ProgramData& program);
    runtime::Computed finish(Word value, NodeGraph& nodes, runtime::ProgramData& program);

private:
    using NodeInSegment = std::pair<SegmentId, NodeId>;

    SegmentId add_segment();
    NodeId add_temporary(Temporary temporary);
    Words words_of(NodeId temporary, std::uint32_t count);
    NodeId place(std::uint32_t variable, std::uint32_t word);
    NodeId node_in(SegmentId segment, Word word);
    /// A step that ends a segment comes after its stores, which would change what its nodes mean.
    void flush_stores();

    CodeDraft draft_;
    SegmentId current_ = 0;
    std::map<NodeInSegment, std::size_t> stores_;  // Where in its segment a place is stored.
    std::map<NodeInSegment, NodeId> saved_;
};

}  // namespace formic::compiler
