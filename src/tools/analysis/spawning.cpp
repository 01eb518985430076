// Code that reads `dt` while its agent is being spawned.
#include <algorithm>
#include <functional>
#include <span>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "tools/analysis/passes.hpp"
#include "tools/analysis/reach.hpp"

namespace formic::analysis {
namespace {

class DtReaders {
public:
    explicit DtReaders(const ProgramData& program) {
        for (const Node& node : program.nodes) {
            const bool reads =
                node.op == Op::Dt || (*this)(std::span(node.operands).first(operand_count(node.op)));
            by_node_.push_back(reads);
        }
    }

    bool operator()(const runtime::Computed& computed) const {
        return by_node_[computed.value] || (*this)(computed.prelude);
    }
    bool operator()(const runtime::Code& code) const {
        return std::ranges::any_of(
            code, [&](const runtime::Step& step) { return std::visit(std::cref(*this), step.action); });
    }
    bool operator()(std::span<const runtime::NodeId> nodes) const {
        return std::ranges::any_of(nodes, [&](runtime::NodeId node) { return by_node_[node]; });
    }
    bool operator()(const runtime::Assign& step) const {
        return std::ranges::any_of(step.stores,
                                   [&](const runtime::Store& store) { return by_node_[store.value]; });
    }
    // Code that compares `dt` with something may well know that it can be 0.
    bool operator()(const runtime::Branch& step) const {
        return !by_node_[step.condition] && ((*this)(step.then) || (*this)(step.otherwise));
    }
    // Every function of a script is given `dt`.
    bool operator()(const runtime::CallHost& step) const {
        return step.callee != runtime::CallHost::Callee::Hook && (*this)(step.arguments);
    }
    bool operator()(const runtime::Post& step) const { return (*this)(step.arguments); }
    bool operator()(const runtime::Access& step) const { return (*this)(step.arguments); }
    bool operator()(const runtime::Loop& step) const {
        return (*this)(step.set.arguments) || (*this)(step.body) || (*this)(step.values);
    }

private:
    std::vector<bool> by_node_;
};

}  // namespace

void check_spawning(Subject& subject) {
    const ProgramData& program = subject.program;
    const DtReaders reads_dt(program);
    const Reach reach(subject, Reach::Span::Spawning);
    for (StateIndex index = root_state; index < program.states_end(); ++index) {
        if (!reach.states()[index]) continue;
        const runtime::State& state = program.states[index];
        if (reads_dt(state.enter)) {
            subject.notes.push_back(
                {FindingKind::ZeroDt,
                 state.where,
                 fmt::format("the 'enter' of {} reads 'dt', which is 0 when the host spawns an agent",
                             subject.name(index)),
                 {index}});
        }
        for (const TransitionIndex number : state.transitions) {
            const Transition& transition = program.transitions[number];
            if (!transition.timer || !reads_dt(transition.timer->seconds)) continue;
            subject.notes.push_back(
                {FindingKind::ZeroDt,
                 transition.where,
                 fmt::format(
                     "{} reads 'dt', which is 0 when the host spawns an agent; write the time in seconds",
                     subject.describe(number)),
                 {index},
                 {number}});
        }
    }
}

}  // namespace formic::analysis
