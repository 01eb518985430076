#include "compiler/step_emitter.hpp"

namespace formic::compiler {
namespace {

bool never_changes(Op op) {
    return op == Op::Constant || op == Op::Local || op == Op::Dt || op == Op::SelfRow ||
           op == Op::SelfGeneration;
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
    const NodeId result = add_temporary({.words = result_words});
    call.result = draft_.nodes[result].index;
    for (const Word argument : arguments) call.arguments.push_back(node_in(current_, argument));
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

MemberLoop StepEmitter::begin_loop() {
    flush_stores();
    const SegmentId before = current_;
    flush();
    MemberLoop loop{before, add_segment(), current_, add_temporary({.words = 2})};
    current_ = loop.body;
    loop.member = words_of(loop.member_local, 2);
    return loop;
}

Words StepEmitter::end_loop(const MemberLoop& loop, runtime::Reduction reduction,
                            std::span<const Word> values, std::uint32_t result_words) {
    flush_stores();
    const NodeId result = add_temporary({.words = result_words});
    runtime::Gather gather{.reduction = reduction,
                           .member = draft_.nodes[loop.member_local].index,
                           .result = draft_.nodes[result].index};
    for (const Word value : values) gather.values.push_back(node_in(current_, value));
    draft_.segments[loop.before].ending = Segment::Loop{std::move(gather), loop.body};
    current_ = loop.after;
    return words_of(result, result_words);
}

void StepEmitter::post(std::uint32_t effect, std::span<const Word> arguments) {
    flush_stores();
    runtime::Post post{effect, {}};
    for (const Word argument : arguments) post.arguments.push_back(node_in(current_, argument));
    draft_.segments[current_].ending = std::move(post);
    flush();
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
    const NodeId local = add_temporary({.writes = 2});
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
    draft_.segments.emplace_back();
    return static_cast<SegmentId>(draft_.segments.size() - 1);
}

NodeId StepEmitter::add_temporary(Temporary temporary) {
    const auto index = static_cast<std::uint32_t>(draft_.temporaries.size());
    draft_.temporaries.push_back(temporary);
    return draft_.nodes.add({.op = Op::Local, .index = index});
}

NodeId StepEmitter::place(std::uint32_t variable, std::uint32_t word) {
    return draft_.nodes.add({.op = Op::Variable, .word = static_cast<std::uint8_t>(word), .index = variable});
}

NodeId StepEmitter::node_in(SegmentId segment, Word word) {
    if (word.segment == segment || never_changes(draft_.nodes[word.node].op)) return word.node;
    const auto [entry, added] = saved_.try_emplace({word.segment, word.node});
    if (added) {
        entry->second = add_temporary({});
        draft_.segments[word.segment].stores.push_back({entry->second, word.node});
    }
    return entry->second;
}

}  // namespace formic::compiler
