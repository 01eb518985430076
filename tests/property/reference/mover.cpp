// A step as a whole, and its first half: exiting and suspending.
#include "property/reference/mover.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "property/reference/evaluator.hpp"
#include "property/reference/tree_walker.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {
namespace {

constexpr std::uint32_t default_stack_limit = 64;
constexpr std::size_t most_waiting_ends = 31;

}  // namespace

void Mover::exit_root() {
    runs_code_ = !self_.faulted;
    exit(root);
}

void Mover::take(std::span<const Choice> choices) {
    if (!std::all_of(choices.begin(), choices.end(), [&](const Choice& one) { return stacks_allow(one); }))
        return;

    std::map<StateIndex, const Choice*> by_domain;
    std::map<StateIndex, std::string> origins;
    std::map<StateIndex, Flicks> entered_at;
    for (const Choice& choice : choices) {
        start_cooldown(*choice.transition);
        entered_at.insert(*self_.entered_at.find(choice.transition->source));
        if (choice.kind == Choice::Kind::Stay) {
            universe_.coverage->saw("a transition with no target");
            const std::string& place = innermost_path(choice.transition->source);
            universe_.post(self_, Move{self_.handle, place, place, to_seconds(universe_.now)});
            continue;
        }
        by_domain[choice.domain] = &choice;
        origins[choice.domain] = innermost_path(choice.domain);
    }
    if (by_domain.size() > 1) universe_.coverage->saw("transitions together");

    for (auto entry = by_domain.rbegin(); entry != by_domain.rend(); ++entry) leave_domain(*entry->second);
    // A source may have been on a stack as well, but its `do` belongs to the visit that was active.
    for (const auto& [source, time] : entered_at) self_.entered_at[source] = time;
    for (const Choice& choice : choices) {
        const Transition& transition = *choice.transition;
        Evaluator(universe_, self_, transition).run(transition.actions);
        if (!transition.listener) continue;
        universe_.coverage->saw("an event that a node waits for");
        self_.active.at(transition.source).running.at(*transition.listener).has_heard = true;
    }
    for (const auto& [domain, choice] : by_domain) {
        fill_domain(*choice);
        universe_.coverage->saw("a move");
        ++universe_.moves;
        universe_.post(
            self_, Move{self_.handle, origins[domain], innermost_path(domain), to_seconds(universe_.now)});
    }
}

bool Mover::stacks_allow(const Choice& choice) {
    if (choice.kind == Choice::Kind::Stay) return true;
    const auto holder = self_.active.find(choice.domain);
    const std::size_t depth = holder != self_.active.end() ? holder->second.stack.size() : 0;
    const bool is_empty = choice.kind == Choice::Kind::Pop && depth == 0;
    const bool is_full = suspends(choice) && depth == chart_.model.stack_limit.value_or(default_stack_limit);
    if (is_empty) universe_.fault(self_, choice.transition->source, "an empty stack");
    if (is_full) universe_.fault(self_, choice.transition->source, "an overflowing stack");
    return !is_empty && !is_full;
}

bool Mover::suspends(const Choice& choice) const {
    if (choice.kind != Choice::Kind::Push) return false;
    const StateIndex target = choice.targets.front();
    return !self_.active.contains(target) || choice.transition->written->recursive ||
           chart_.states[target].written->recursive;
}

void Mover::start_cooldown(const Transition& transition) {
    if (transition.cooldown) {
        const Value seconds = Evaluator(universe_, self_, transition).value_of(*transition.cooldown);
        self_.cooling_until[&transition] = self_.clock + to_flicks(number(seconds));
    }
    if (transition.written->once) self_.cooling_until[&transition] = never;
    if (transition.written->after) {
        universe_.coverage->saw("an after");
        self_.active.at(transition.source).deadlines.erase(&transition);
    }
}

void Mover::leave_domain(const Choice& choice) {
    if (suspends(choice)) {
        universe_.coverage->saw(self_.active.contains(choice.targets.front()) ? Sight("a recursive push")
                                                                              : Sight("a push"));
        return suspend_child(choice.domain);
    }
    if (choice.kind == Choice::Kind::Push) universe_.coverage->saw("a push that restarts");
    const StateIndex top = active_children(choice.domain).front();
    const bool keeps_stack =
        choice.kind != Choice::Kind::Go ||
        (chart_.is_within(choice.transition->source, top) && chart_.are_within(choice.targets, top));
    keeps_stack ? exit_children(choice.domain) : exit_children_and_stack(choice.domain);
}

void Mover::fill_domain(const Choice& choice) {
    if (choice.kind == Choice::Kind::Pop) return resume_child(choice.domain);
    if (choice.targets.size() > 1) universe_.coverage->saw("several targets");
    enter_children(choice.domain, choice.targets);
}

States Mover::active_children(StateIndex state) const {
    States children = chart_.states[state].children;
    std::erase_if(children, [&](StateIndex child) { return !self_.active.contains(child); });
    return children;
}

const std::string& Mover::innermost_path(StateIndex state) const {
    const State& own = chart_.states[state];
    return own.children.empty() || own.written->parallel || own.tree
               ? own.path
               : innermost_path(active_children(state).front());
}

States Mover::exit(StateIndex state) {
    const State& own = chart_.states[state];
    States leaves{state};
    if (own.tree) {
        exit_children(state);
        TreeWalker(universe_, self_, state, self_.active.at(state), runs_code_).halt(*own.tree);
    } else if (!own.children.empty()) {
        self_.leaves_at_exit[state] = leaves = exit_children_and_stack(state);
    }
    run(own.exit, state);
    universe_.coverage->saw("a forgotten end", withdraw_ends(state).size());
    self_.active.erase(state);
    release_events(state);
    return leaves;
}

void Mover::release_events(StateIndex state) {
    const State& own = chart_.states[state];
    const auto release = [&](const auto& is_due) {
        std::list<Event> due;
        std::ranges::copy_if(self_.kept, std::back_inserter(due), is_due);
        self_.kept.remove_if(is_due);
        self_.released.splice(self_.released.begin(), due);
    };
    if (!own.written->interruptible)
        release([](const Event& event) { return event.kept == Event::Keeping::HeldUp; });
    if (own.written->defer.empty()) return;
    release([&](const Event& event) {
        if (event.kept != Event::Keeping::Deferred) return false;
        for (StateIndex around = state; chart_.is_within(around, event.region.value_or(root));
             around = chart_.states[around].parent) {
            if (defers(chart_.states[around], event)) return true;
            if (around == root) break;
        }
        return false;
    });
}

States Mover::exit_children(StateIndex state) {
    const States children = active_children(state);
    States leaves;
    for (auto child = children.rbegin(); child != children.rend(); ++child) {
        const States more = exit(*child);
        leaves.insert(leaves.begin(), more.begin(), more.end());
    }
    return leaves;
}

States Mover::exit_children_and_stack(StateIndex state) {
    States leaves = exit_children(state);
    while (!self_.active.at(state).stack.empty()) {
        universe_.coverage->saw("an unwound stack");
        Frame frame = pop_frame(state);
        self_.active.merge(frame.visits);
        const auto deferred = [&] {
            return std::ranges::count(self_.kept, Event::Keeping::Deferred, &Event::kept);
        };
        const std::ptrdiff_t before = deferred();
        leaves = exit_children(state);
        if (deferred() < before) universe_.coverage->saw("a deferred event released from a stack");
    }
    return leaves;
}

std::list<Event> Mover::withdraw_ends(StateIndex state) {
    const auto is_its_end = [&](const Event& event) { return event.is_ending && event.only_for == state; };
    std::list<Event> ends;
    for (std::list<Event>* events : {&self_.raised, &self_.released, &self_.kept}) {
        std::ranges::copy_if(*events, std::back_inserter(ends), is_its_end);
        events->remove_if(is_its_end);
    }
    if (ends.size() > most_waiting_ends) ends.resize(most_waiting_ends);
    return ends;
}

void Mover::raise_waiting_ends(StateIndex state) {
    for (const StateIndex child : active_children(state)) raise_waiting_ends(child);
    for (Event& end : std::exchange(self_.active.at(state).ends, {})) {
        universe_.coverage->saw("an end that waits for a pop");
        universe_.raise(self_, std::move(end), state);
    }
}

void Mover::park_machines(StateIndex state) {
    for (const StateIndex child : active_children(state)) park_machines(child);
    if (const std::optional<NodeIndex> tree = chart_.states[state].tree)
        TreeWalker(universe_, self_, state, self_.active.at(state)).park_machines(*tree);
}

void Mover::suspend_child(StateIndex parent) {
    for (const StateIndex child : active_children(parent)) park_machines(child);
    States inside;
    for (const auto& [state, visit] : self_.active) {
        if (chart_.is_descendant(state, parent)) inside.insert(inside.begin(), state);
    }
    Frame frame{.siblings = self_.active.at(parent).children, .suspended_at = self_.clock};
    for (const StateIndex state : inside) {
        if (const std::optional<NodeIndex> tree = chart_.states[state].tree)
            TreeWalker(universe_, self_, state, self_.active.at(state)).suspend(*tree);
        run(chart_.states[state].suspend, state);
        self_.active.at(state).ends = withdraw_ends(state);
        frame.visits.insert(self_.active.extract(state));
        frame.entered_at[state] = self_.entered_at.at(state);
    }
    self_.active.at(parent).stack.push_back(std::move(frame));
}

// Moves the frame's times on by as long as it was suspended. Its states are not active yet.
Frame Mover::pop_frame(StateIndex parent) {
    Visit& holder = self_.active.at(parent);
    Frame frame = std::move(holder.stack.back());
    holder.stack.pop_back();
    holder.children = frame.siblings;
    const Flicks pause = self_.clock - frame.suspended_at;
    for (auto& [state, visit] : frame.visits) {
        self_.entered_at[state] = frame.entered_at.at(state) + pause;
        for (auto& [transition, deadline] : visit.deadlines) deadline += pause;
        for (auto& [node, progress] : visit.running) progress.put_off(pause);
    }
    return frame;
}

void Mover::resume_child(StateIndex parent) {
    universe_.coverage->saw("a pop");
    for (auto& [state, visit] : pop_frame(parent).visits) {
        universe_.coverage->saw("a resumed timer", visit.deadlines.size());
        visit.may_update = false;
        if (!visit.running.empty()) universe_.coverage->saw("a resumed tree");
        self_.active[state] = std::move(visit);
        if (const std::optional<NodeIndex> tree = chart_.states[state].tree)
            TreeWalker(universe_, self_, state, self_.active.at(state)).resume(*tree);
        run(chart_.states[state].resume, state);
    }
    for (const StateIndex child : active_children(parent)) raise_waiting_ends(child);
}

void Mover::run(const expr::Block& block, StateIndex owner) {
    if (runs_code_) Evaluator(universe_, self_, owner).run(block);
}

}  // namespace formic::reference
