// Turns reads, writes, calls and branches, in the order of the source, into few and large steps.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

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

/// A list or a map, with the agent that has it if the place is a `Remote`.
struct PlacedCollection {
    runtime::CollectionPlace place;
    std::array<Word, 2> owner{};
};

/// A loop that is being written.
struct OpenLoop {
    Segment::Loop draft;
    SegmentId before;
    SegmentId after;
    Words element;
    std::uint64_t outer_rounds;
};

/// A set whose arguments have been computed.
struct SetOperand {
    runtime::Set set;  ///< Without its place and arguments.
    std::vector<Word> arguments{};
    std::optional<PlacedCollection> stored{};
    std::uint64_t known_size = 1;  ///< The most that it can have, or 1 if only the world can tell.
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
    /// No load in the same segment sees it.
    void store_in_cell(std::uint32_t cell, Word value);
    /// Ends the segment, so that what follows reads the variables instead of computing their values again.
    void flush();

    Words call(runtime::CallHost call, std::span<const Word> arguments, std::uint32_t result_words);
    /// The same for up to `most_result_words`.
    std::vector<Word> call_for_many(runtime::CallHost call, std::span<const Word> arguments,
                                    std::uint32_t result_words);
    static constexpr std::size_t most_result_words = 255;

    /// For a query that fills the local collection `call.result`.
    void call_for_list(runtime::CallHost call, std::span<const Word> arguments);

    void post(std::uint32_t effect, std::span<const Word> arguments,
              std::vector<std::uint32_t> collections = {});

    Words access(runtime::Access::Operation operation, const PlacedCollection& collection,
                 std::span<const Word> arguments, std::uint32_t site,
                 const std::optional<PlacedCollection>& source = {});
    /// How many local collections are in use. Lower it again when they no longer are.
    std::uint32_t local_collections = 0;

    /// What is emitted between these two runs for each element. `values` are as in `runtime::Loop`.
    OpenLoop begin_loop(const SetOperand& set, std::uint32_t site);
    Words end_loop(OpenLoop& loop, runtime::Reduction reduction, std::span<const Word> values,
                   std::uint32_t result_words);
    /// Ahead of a loop, for a value that its rounds change. In a round the result is what the last one left,
    /// and after the loop what the final one did.
    Word carry(Word first);
    /// At the end of the body.
    void leave_for_next_round(OpenLoop& loop, Word carried, Word value);
    [[nodiscard]] bool in_loop() const { return draft_.segments[current_].depth > 0; }
    /// The product of the known sizes of the open loops, up to one past the limit.
    [[nodiscard]] std::uint64_t known_rounds() const { return known_rounds_; }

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
    NodeId add_temporary(SegmentId writer, std::uint32_t words = 1, std::uint32_t writes = 1);
    std::vector<NodeId> nodes_of(std::span<const Word> words);
    runtime::CollectionPlace place_of(const PlacedCollection& collection);
    Words words_of(NodeId temporary, std::uint32_t count);
    NodeId place(std::uint32_t variable, std::uint32_t word);
    NodeId node_in(SegmentId segment, Word word);
    /// A step that ends a segment comes after its stores, which would change what its nodes mean.
    void flush_stores();

    CodeDraft draft_;
    SegmentId current_ = 0;
    std::uint64_t known_rounds_ = 1;
    std::map<NodeInSegment, std::size_t> stores_;  // Where in its segment a place is stored.
    std::map<NodeInSegment, NodeId> saved_;
};

}  // namespace formic::compiler
