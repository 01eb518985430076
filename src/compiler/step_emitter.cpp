#include "compiler/step_emitter.hpp"

namespace formic::compiler {
namespace {

bool never_changes(Op op) {
    return op == Op::Constant || op == Op::Local || op == Op::Dt || op == Op::SelfRow ||
           op == Op::SelfGeneration || op == Op::Now;
}

}  // namespace

Word StepEmitter::compute(Node node, std::initializer_list<Word> operands) {
    std::size_t next = 0;
    for (const Word operand : operands) node.operands[next++] = node_in(current_, operand);
    return {draft_.nodes.add(node), current_};
}

std::optional<std::uint32_t> StepEmitter::constant_bits(Word word) const {
    const Node& node = draft_.nodes[word.node];
    return node.op == Op::Constant ? std::optional(node.index) : std::nullopt;
}

Word StepEmitter::load(std::uint32_t variable, std::uint32_t word) {
    const NodeId node = place(variable, word);
    const auto stored = stores_.find({current_, node});
    return {stored == stores_.end() ? node : draft_.segments[current_].stores[stored->second].value,
            current_};
}

void StepEmitter::store(std::uint32_t variable, std::uint32_t word, Word value) {
    const runtime::Store store{place(variable, word), node_in(current_, value)};
    auto& stores = draft_.segments[current_].stores;
    const auto [entry, added] = stores_.try_emplace({current_, store.place}, stores.size());
    if (added) stores.emplace_back();
    stores[entry->second] = store;
}

void StepEmitter::store_in_cell(std::uint32_t cell, Word value) {
    const runtime::Store store{draft_.nodes.add({.op = Op::Cell, .index = cell}), node_in(current_, value)};
    draft_.segments[current_].stores.push_back(store);
}

void StepEmitter::flush() {
    const SegmentId next = add_segment();
    draft_.segments[current_].next = next;
    current_ = next;
}

void StepEmitter::flush_stores() {
    if (!draft_.segments[current_].stores.empty()) flush();
}

Words StepEmitter::call(runtime::CallHost call, std::span<const Word> arguments, std::uint32_t result_words) {
    Words words;
    const std::vector<Word> results = call_for_many(std::move(call), arguments, result_words);
    std::copy(results.begin(), results.end(), words.begin());
    return words;
}

std::vector<Word> StepEmitter::call_for_many(runtime::CallHost call, std::span<const Word> arguments,
                                             std::uint32_t result_words) {
    flush_stores();
    const NodeId result = add_temporary(current_, result_words);
    call.result = draft_.nodes[result].index;
    call.arguments = nodes_of(arguments);
    draft_.segments[current_].ending = std::move(call);
    flush();
    std::vector<Word> words;
    for (Node part = draft_.nodes[result]; part.word < result_words; ++part.word)
        words.push_back(compute(part));
    return words;
}

Words StepEmitter::words_of(NodeId temporary, std::uint32_t count) {
    Words words;
    for (Node part = draft_.nodes[temporary]; part.word < count; ++part.word)
        words[part.word] = compute(part);
    return words;
}

void StepEmitter::call_for_list(runtime::CallHost call, std::span<const Word> arguments) {
    flush_stores();
    call.arguments = nodes_of(arguments);
    draft_.segments[current_].ending = std::move(call);
    flush();
}

void StepEmitter::post(std::uint32_t effect, std::span<const Word> arguments,
                       std::vector<std::uint32_t> collections) {
    flush_stores();
    runtime::Post post{effect, nodes_of(arguments), std::move(collections)};
    draft_.segments[current_].ending = std::move(post);
    flush();
}

Words StepEmitter::access(runtime::Access::Operation operation, const PlacedCollection& collection,
                          std::span<const Word> arguments, std::uint32_t site,
                          const std::optional<PlacedCollection>& source) {
    flush_stores();
    runtime::Access step{.operation = operation,
                         .place = place_of(collection),
                         .arguments = nodes_of(arguments),
                         .site = site};
    if (source) step.source = place_of(*source);
    const std::optional<Type> type = step.result_type();
    const std::uint32_t words = type ? words_in(*type) : 0;
    const NodeId result = add_temporary(current_, words);
    step.result = draft_.nodes[result].index;
    draft_.segments[current_].ending = std::move(step);
    flush();
    return words_of(result, words);
}

OpenLoop StepEmitter::begin_loop(const SetOperand& set, std::uint32_t site) {
    flush_stores();
    runtime::Loop step{.set = set.set, .site = site};
    step.set.arguments = nodes_of(set.arguments);
    if (set.stored) step.set.place = place_of(*set.stored);
    const SegmentId before = current_;
    flush();
    const SegmentId after = current_;
    current_ = add_segment();
    ++draft_.segments[current_].depth;

    const std::uint32_t words = words_in(set.set.element);
    const NodeId element = add_temporary(current_, words);
    step.element = draft_.nodes[element].index;
    const std::uint64_t outer_rounds = known_rounds_;
    known_rounds_ = std::min(outer_rounds * set.known_size, runtime::most_loop_rounds + 1);
    return {{std::move(step), current_, {}}, before, after, words_of(element, words), outer_rounds};
}

Words StepEmitter::end_loop(OpenLoop& loop, runtime::Reduction reduction, std::span<const Word> values,
                            std::uint32_t result_words) {
    flush_stores();
    const NodeId result = add_temporary(loop.before, result_words);
    runtime::Loop& step = loop.draft.step;
    step.reduction = reduction;
    step.result = draft_.nodes[result].index;
    step.values = nodes_of(values);
    draft_.segments[loop.before].ending = std::move(loop.draft);
    current_ = loop.after;
    known_rounds_ = loop.outer_rounds;
    return words_of(result, result_words);
}

Word StepEmitter::carry(Word first) {
    const NodeId local = add_temporary(current_, 1, 2);
    const NodeId value = node_in(current_, first);
    draft_.segments[current_].stores.push_back({local, value});
    return {local, current_};
}

void StepEmitter::leave_for_next_round(OpenLoop& loop, Word carried, Word value) {
    const NodeId node = node_in(current_, value);
    draft_.segments[current_].stores.push_back({carried.node, node});
    loop.draft.carried.push_back(draft_.nodes[carried.node].index);
}

Fork StepEmitter::fork(Word condition) {
    flush_stores();
    const Segment::Split split{node_in(current_, condition), add_segment(), add_segment()};
    draft_.segments[current_].ending = split;
    flush();
    return {{split.then, split.otherwise}, current_};
}

Word StepEmitter::merge(const Fork& fork, Word then, Word otherwise) {
    if (then == otherwise) return then;
    const NodeId local = add_temporary(fork.join, 1, 2);
    for (const auto& [arm, value] : {std::pair(fork.arms[0], then), std::pair(fork.arms[1], otherwise)}) {
        const NodeId node = node_in(arm, value);
        draft_.segments[arm].stores.push_back({local, node});
    }
    return {local, fork.join};
}

runtime::Code StepEmitter::finish(NodeGraph& nodes, runtime::ProgramData& program) {
    return compiler::finish(draft_, std::nullopt, nodes, program).prelude;
}

runtime::Computed StepEmitter::finish(Word value, NodeGraph& nodes, runtime::ProgramData& program) {
    flush_stores();
    return compiler::finish(draft_, node_in(current_, value), nodes, program);
}

SegmentId StepEmitter::add_segment() {
    draft_.segments.push_back({.depth = draft_.segments[current_].depth});
    return static_cast<SegmentId>(draft_.segments.size() - 1);
}

std::vector<NodeId> StepEmitter::nodes_of(std::span<const Word> words) {
    std::vector<NodeId> nodes;
    for (const Word word : words) nodes.push_back(node_in(current_, word));
    return nodes;
}

runtime::CollectionPlace StepEmitter::place_of(const PlacedCollection& collection) {
    runtime::CollectionPlace place = collection.place;
    if (place.kind == runtime::CollectionPlace::Kind::Remote) place.owner = nodes_of(collection.owner);
    return place;
}

NodeId StepEmitter::add_temporary(SegmentId writer, std::uint32_t words, std::uint32_t writes) {
    const auto index = static_cast<std::uint32_t>(draft_.temporaries.size());
    draft_.temporaries.push_back({words, writes, draft_.segments[writer].depth});
    return draft_.nodes.add({.op = Op::Local, .index = index});
}

NodeId StepEmitter::place(std::uint32_t variable, std::uint32_t word) {
    return draft_.nodes.add({.op = Op::Variable, .word = static_cast<std::uint8_t>(word), .index = variable});
}

NodeId StepEmitter::node_in(SegmentId segment, Word word) {
    if (word.segment == segment || never_changes(draft_.nodes[word.node].op)) return word.node;
    const auto [entry, added] = saved_.try_emplace({word.segment, word.node});
    if (added) {
        entry->second = add_temporary(word.segment);
        draft_.segments[word.segment].stores.push_back({entry->second, word.node});
    }
    return entry->second;
}

}  // namespace formic::compiler
