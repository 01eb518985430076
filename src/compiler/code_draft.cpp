#include "compiler/code_draft.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace formic::compiler {
namespace {

using runtime::Code;

// Goes through the code backwards. So a temporary is met first at its last read, where it gets its words,
// and last at its first write, where it gives them up.
class Finisher {
public:
    Finisher(const CodeDraft& draft, NodeGraph& nodes)
        : draft_(draft), nodes_(nodes), copies_(draft.nodes.size(), unset), uses_(draft.temporaries.size()) {}

    [[nodiscard]] std::uint32_t local_words() const { return local_words_; }

    NodeId copy(NodeId root) {
        std::vector<NodeId> waiting{root};
        while (!waiting.empty()) {
            const NodeId id = waiting.back();
            Node node = draft_.nodes[id];
            for (std::uint32_t i = runtime::operand_count(node.op); i-- > 0;) {
                if (copies_[node.operands[i]] == unset) waiting.push_back(node.operands[i]);
                node.operands[i] = copies_[node.operands[i]];
            }
            if (waiting.back() != id) continue;
            if (node.op == Op::Local) node = {.op = Op::Local, .index = first_word(node.index) + node.word};
            copies_[id] = nodes_.add(node);
            waiting.pop_back();
        }
        return copies_[root];
    }

    Code code_from(SegmentId first) {
        std::vector<const Segment*> chain;
        for (std::optional<SegmentId> id = first; id; id = chain.back()->next) {
            chain.push_back(&draft_.segments[*id]);
        }
        Code code;
        for (; !chain.empty(); chain.pop_back()) {
            const Segment& segment = *chain.back();
            if (const auto* split = std::get_if<Segment::Split>(&segment.ending)) add_branch(*split, code);
            if (const auto* call = std::get_if<runtime::CallHost>(&segment.ending)) add_call(*call, code);
            if (const auto* post = std::get_if<runtime::Post>(&segment.ending)) add_post(*post, code);
            if (const auto* loop = std::get_if<Segment::Loop>(&segment.ending)) add_loop(*loop, code);
            add_stores(segment.stores, code);
        }
        std::reverse(code.begin(), code.end());
        return code;
    }

private:
    static constexpr std::uint32_t unset = ~0U;

    struct Use {
        std::uint32_t first_word = unset;
        std::uint32_t writes_met = 0;
    };

    void add_branch(const Segment::Split& split, Code& code) {
        Code otherwise = code_from(split.otherwise);
        Code then = code_from(split.then);
        if (then.empty() && otherwise.empty()) return;
        code.push_back({runtime::Branch{copy(split.condition), std::move(then), std::move(otherwise)}});
    }

    void add_call(runtime::CallHost call, Code& code) {
        const std::uint32_t temporary = std::exchange(call.result, first_word(call.result));
        for (NodeId& argument : call.arguments) argument = copy(argument);
        written(temporary);
        code.push_back({std::move(call)});
    }

    void add_post(runtime::Post post, Code& code) {
        for (NodeId& argument : post.arguments) argument = copy(argument);
        code.push_back({std::move(post)});
    }

    // What the body reads from outside is read again in the next round, so no word may be reused within it.
    void add_loop(const Segment::Loop& loop, Code& code) {
        runtime::Gather gather = loop.gather;
        gather.result = first_word(gather.result);
        gather.member = first_word(gather.member);
        in_loop_ = true;
        for (NodeId& value : gather.values) value = copy(value);
        gather.body = code_from(loop.body);
        in_loop_ = false;
        for (const std::uint32_t temporary : std::exchange(written_in_loop_, {})) written(temporary);
        written(loop.gather.member);
        written(loop.gather.result);
        code.push_back({std::move(gather)});
    }

    void add_stores(const std::vector<runtime::Store>& stores, Code& code) {
        runtime::Assign assign;
        std::vector<std::uint32_t> temporaries;
        for (const auto& [place, value] : stores) {
            const Node& target = draft_.nodes[place];
            const bool local = target.op == Op::Local;
            if (place == value || (local && uses_[target.index].first_word == unset)) continue;
            if (local) temporaries.push_back(target.index);
            assign.stores.push_back({copy(place), copy(value)});
        }
        for (const std::uint32_t temporary : temporaries) written(temporary);
        if (!assign.stores.empty()) code.push_back({std::move(assign)});
    }

    std::uint32_t first_word(std::uint32_t temporary) {
        std::uint32_t& first = uses_[temporary].first_word;
        if (first != unset) return first;
        const std::uint32_t words = draft_.temporaries[temporary].words;
        if (free_[words].empty()) free_[words].push_back(std::exchange(local_words_, local_words_ + words));
        first = free_[words].back();
        free_[words].pop_back();
        return first;
    }

    void written(std::uint32_t temporary) {
        if (in_loop_) return written_in_loop_.push_back(temporary);
        const auto [words, writes] = draft_.temporaries[temporary];
        if (++uses_[temporary].writes_met == writes) free_[words].push_back(uses_[temporary].first_word);
    }

    const CodeDraft& draft_;
    NodeGraph& nodes_;
    std::vector<NodeId> copies_;
    std::vector<Use> uses_;
    std::map<std::uint32_t, std::vector<std::uint32_t>> free_;  // By their number of words.
    std::uint32_t local_words_ = 0;
    bool in_loop_ = false;
    std::vector<std::uint32_t> written_in_loop_;
};

}  // namespace

runtime::Computed finish(const CodeDraft& draft, std::optional<NodeId> value, NodeGraph& nodes,
                         runtime::ProgramData& program) {
    Finisher finisher(draft, nodes);
    runtime::Computed computed;
    if (value) computed.value = finisher.copy(*value);
    computed.prelude = finisher.code_from(0);
    program.local_words = std::max(program.local_words, finisher.local_words());
    return computed;
}

}  // namespace formic::compiler
