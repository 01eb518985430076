#include "compiler/code_draft.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace formic::compiler {
namespace {

using runtime::Code;

// Goes through the code backwards. So a temporary is met first at its last read, where it gets its words,
// and last at its first write, where it gives them up. A loop reads what is outside it again in its next
// round, so only temporaries of one depth share words.
class Finisher {
public:
    Finisher(const CodeDraft& draft, NodeGraph& nodes, const runtime::ProgramData& program)
        : draft_(draft),
          nodes_(nodes),
          program_(program),
          copies_(draft.nodes.size(), unset),
          uses_(draft.temporaries.size()) {}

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
            if (const auto* access = std::get_if<runtime::Access>(&segment.ending)) add_access(*access, code);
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

    void copy_all(std::vector<NodeId>& nodes) {
        for (NodeId& node : nodes) node = copy(node);
    }

    void add_call(runtime::CallHost call, Code& code) {
        const bool gives_list =
            call.callee == runtime::CallHost::Callee::Host && program_.host[call.function].result_shape;
        const std::uint32_t temporary = call.result;
        if (!gives_list) call.result = first_word(temporary);
        copy_all(call.arguments);
        if (!gives_list) written(temporary);
        code.push_back({std::move(call)});
    }

    void add_post(runtime::Post post, Code& code) {
        copy_all(post.arguments);
        code.push_back({std::move(post)});
    }

    void add_access(runtime::Access access, Code& code) {
        const std::uint32_t temporary = std::exchange(access.result, first_word(access.result));
        copy_all(access.place.owner);
        if (access.source) copy_all(access.source->owner);
        copy_all(access.arguments);
        written(temporary);
        code.push_back({std::move(access)});
    }

    void add_loop(const Segment::Loop& draft, Code& code) {
        runtime::Loop loop = draft.step;
        loop.result = first_word(loop.result);
        loop.element = first_word(loop.element);
        for (const std::uint32_t temporary : draft.carried) first_word(temporary);
        copy_all(loop.values);
        loop.body = code_from(draft.body);
        if (loop.set.place) copy_all(loop.set.place->owner);
        copy_all(loop.set.arguments);
        written(draft.step.element);
        written(draft.step.result);
        code.push_back({std::move(loop)});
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
        const auto [words, writes, depth] = draft_.temporaries[temporary];
        std::vector<std::uint32_t>& free = free_[{depth, words}];
        if (free.empty()) free.push_back(std::exchange(local_words_, local_words_ + words));
        first = free.back();
        free.pop_back();
        return first;
    }

    void written(std::uint32_t temporary) {
        const auto [words, writes, depth] = draft_.temporaries[temporary];
        if (++uses_[temporary].writes_met == writes)
            free_[{depth, words}].push_back(uses_[temporary].first_word);
    }

    const CodeDraft& draft_;
    NodeGraph& nodes_;
    const runtime::ProgramData& program_;
    std::vector<NodeId> copies_;
    std::vector<Use> uses_;
    // By depth and number of words.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::uint32_t>> free_;
    std::uint32_t local_words_ = 0;
};

}  // namespace

runtime::Computed finish(const CodeDraft& draft, std::optional<NodeId> value, NodeGraph& nodes,
                         runtime::ProgramData& program) {
    Finisher finisher(draft, nodes, program);
    runtime::Computed computed;
    if (value) computed.value = finisher.copy(*value);
    computed.prelude = finisher.code_from(0);
    program.local_words = std::max(program.local_words, finisher.local_words());
    return computed;
}

}  // namespace formic::compiler
