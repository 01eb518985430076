#include "tools/analysis/outline.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "tools/analysis/rivalry.hpp"

namespace formic::analysis {
namespace {

// A longer time, of more than eleven days, is a way to write that there is no limit.
constexpr float longest_limit = 1e6F;

/// The events that the behaviour's own code can give one of its agents.
std::set<std::uint32_t> events_sent_by(const ProgramData& program) {
    std::set<std::uint32_t> events;
    for (const runtime::Effect& effect : program.effects) {
        if (effect.kind != EffectKind::Raise && !effect.is_message()) continue;
        if (const auto event = program.match_event(effect.event.name)) events.insert(*event);
    }
    return events;
}

}  // namespace

Outline::Outline(Subject& subject)
    : subject_(subject), program_(subject.program), states_(program_.states.size()) {
    add_state(root_state, 0);
    parts_[0].is_conditional = !is_transparent(program_);
    mark_transitions();
    for (PartIndex index = 0; index < parts_.size(); ++index) {
        if (parts_[index].node != nullptr) mark_node(index);
        Part& part = parts_[index];
        part.is_limited = !part.limits.empty() || parts_[part.parent].is_limited;
        part.is_conditional = part.is_conditional || parts_[part.parent].is_conditional;
    }
}

void Outline::add_state(StateIndex state, PartIndex parent) {
    const runtime::State& added = program_.states[state];
    const auto index = static_cast<PartIndex>(parts_.size());
    states_[state] = index;
    parts_.push_back({.state = state, .parent = parent, .is_concurrent = added.parallel && !added.tree});
    if (added.tree) {
        add_node(program_.tree_nodes[*added.tree], state, index);
    } else {
        for (const StateIndex child : program_.children(state)) add_state(child, index);
    }
    parts_[index].end = static_cast<PartIndex>(parts_.size());
}

void Outline::add_node(const runtime::TreeNode& node, StateIndex state, PartIndex parent) {
    const auto index = static_cast<PartIndex>(parts_.size());
    parts_.push_back({.state = state,
                      .node = &node,
                      .parent = parent,
                      .is_concurrent = info_of(node.kind).progress == TreeKindInfo::Progress::ChildSet});
    for (const runtime::TreeIndex child : node.children) add_node(program_.tree_nodes[child], state, index);
    if (node.kind == TreeKind::Machine) add_state(node.machine, index);
    parts_[index].end = static_cast<PartIndex>(parts_.size());
}

bool Outline::is_finite(const runtime::Timer& timer) {
    const auto bits = subject_.terms.bits(subject_.in_steady_game.value(timer.seconds, {}));
    return !bits || !(std::bit_cast<float>(*bits) > longest_limit);
}

bool Outline::is_time_limit(TransitionIndex index) {
    const Transition& transition = program_.transitions[index];
    const auto leaves = [&](const Route& route) {
        // An `after` that pushes may have fired before the wait began.
        return route.domain != no_state && route.domain != transition.source &&
               (route.kind != Route::Kind::Push || transition.trigger != Trigger::After);
    };
    if (transition.trigger == Trigger::Event || !std::ranges::all_of(transition.routes, leaves) ||
        !is_dependable(subject_, index) || (transition.timer && !is_finite(*transition.timer)))
        return false;
    if (!transition.guard) return true;
    const auto clock = program_.states[transition.source].entered;
    if (!clock) return false;
    Terms& terms = subject_.terms;
    const Term is_late =
        terms.make(Op::Less, terms.number(longest_limit), subject_.in_steady_game.seconds_on(*clock));
    const Term holds = subject_.in_steady_game.value(*transition.guard, {transition.source});
    return subject_.solver.ask(terms.both(is_late, terms.negation(holds))).verdict == Verdict::Impossible;
}

void Outline::mark_transitions() {
    const std::set<std::uint32_t> sent = events_sent_by(program_);
    for (TransitionIndex index = 0; index < program_.transitions.size(); ++index) {
        const Transition& transition = program_.transitions[index];
        StateIndex widest = no_state;
        StateIndex narrowest = no_state;
        for (const Route& route : transition.routes) {
            if (route.domain == no_state) continue;
            widest = widest == no_state ? route.domain : std::min(widest, route.domain);
            narrowest = std::max(narrowest, route.domain);
        }
        if (widest == no_state || !subject_.live[index]) continue;
        Part& source = parts_[states_[transition.source]];
        if (is_time_limit(index)) {
            StateIndex left = transition.source;
            while (program_.states[left].parent != narrowest) left = program_.states[left].parent;
            source.limits.push_back({.reach = states_[program_.states[narrowest].parallel ? narrowest : left],
                                     .transition = &transition});
        }
        // The host need not send an event, and a state does not end while a claim in it waits.
        const auto is_sent = [&](std::uint32_t event) { return sent.contains(event); };
        if (transition.trigger == Trigger::Event && std::ranges::none_of(transition.events, is_sent))
            continue;
        source.is_conditional = true;
        for (StateIndex state = transition.source; state >= widest; state = program_.states[state].parent) {
            if (program_.states[state].parallel) parts_[states_[state]].is_conditional = true;
        }
    }
}

void Outline::mark_node(PartIndex index) {
    Part& part = parts_[index];
    const runtime::TreeNode& node = *part.node;
    if (node.kind == TreeKind::Timeout && is_finite(*node.timer)) part.limits.push_back({index, true});
    if (part.is_concurrent) return mark_parallel(index);
    if (node.kind == TreeKind::Best) part.is_conditional = true;
    // An earlier child may fail, as a `check` does, or take over.
    const bool is_reactive =
        node.kind == TreeKind::ReactiveSequence || node.kind == TreeKind::ReactiveSelector;
    const auto is_check = [](const Part& below) {
        return below.node != nullptr && below.node->kind == TreeKind::Check;
    };
    bool follows_condition = false;
    for (PartIndex child = index + 1; child < part.end && node.children.size() > 1;
         child = parts_[child].end) {
        parts_[child].is_conditional = follows_condition;
        follows_condition = follows_condition || is_reactive ||
                            std::any_of(parts_.begin() + child, parts_.begin() + parts_[child].end, is_check);
    }
}

// While one child waits, the others may decide the node.
void Outline::mark_parallel(PartIndex index) {
    const runtime::TreeNode& node = *parts_[index].node;
    const std::size_t count = node.children.size();
    std::vector<Outcome> outcomes;
    outcomes.reserve(count);
    for (const runtime::TreeIndex child : node.children)
        outcomes.push_back(outcome_of(program_.tree_nodes[child]));
    const std::size_t needs = node.kind == TreeKind::RoundRobin ? count : node.needs;
    const auto successes = static_cast<std::size_t>(std::ranges::count(outcomes, Outcome::Success));
    const auto failures = static_cast<std::size_t>(std::ranges::count(outcomes, Outcome::Failure));
    const bool is_decided =
        needs == 0 ? outcomes[0] != Outcome::Open : successes >= needs || failures > count - needs;
    if (is_decided) {
        parts_[index].limits.push_back(
            {index, needs == 0 ? outcomes[0] == Outcome::Failure : successes < needs});
        return;
    }
    for (PartIndex child = index + 1; child < parts_[index].end; child = parts_[child].end)
        parts_[child].is_conditional = needs == 0 ? child != index + 1 : successes + 1 < count;
}

Outline::Outcome Outline::outcome_of(const runtime::TreeNode& node) const {
    using enum TreeKind;
    std::vector<Outcome> below;
    below.reserve(node.children.size());
    for (const runtime::TreeIndex child : node.children)
        below.push_back(outcome_of(program_.tree_nodes[child]));
    const auto some = [&](Outcome outcome) { return std::ranges::find(below, outcome) != below.end(); };
    if (node.kind == Timeout) return Outcome::Either;
    if (some(Outcome::Open)) return Outcome::Open;
    switch (node.kind) {
    case Do:
    case Wait:
    case Succeed: return Outcome::Success;
    case Fail: return Outcome::Failure;
    case Sequence:
        if (some(Outcome::Failure)) return Outcome::Failure;
        return some(Outcome::Either) ? Outcome::Either : Outcome::Success;
    case Invert:
        if (some(Outcome::Either)) return Outcome::Either;
        return some(Outcome::Success) ? Outcome::Failure : Outcome::Success;
    case Repeat:
    case Retry: return node.value ? Outcome::Either : Outcome::Open;
    case Claim:
    case Machine:
    case WaitFor: return Outcome::Open;
    default: return Outcome::Either;
    }
}

bool Outline::may_last(const runtime::TreeNode& node) const {
    using enum TreeKind;
    if (node.kind == Timeout) return false;
    if (node.kind == Machine || node.kind == WaitFor) return true;
    if ((node.kind == Repeat || node.kind == Retry) && !node.value) return true;
    const auto lasts = [&](runtime::TreeIndex child) { return may_last(program_.tree_nodes[child]); };
    if (node.kind != Parallel) return std::ranges::any_of(node.children, lasts);
    if (node.needs == 0) return lasts(node.children[0]);
    const auto succeeds = [&](runtime::TreeIndex child) {
        return outcome_of(program_.tree_nodes[child]) == Outcome::Success;
    };
    return std::ranges::count_if(node.children, succeeds) < node.needs &&
           std::ranges::any_of(node.children, lasts);
}

}  // namespace formic::analysis
