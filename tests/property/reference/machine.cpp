#include "property/reference/machine.hpp"

#include <algorithm>
#include <utility>

#include "property/reference/evaluator.hpp"
#include "property/reference/tree_walker.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {
namespace {

constexpr std::size_t most_steps = 10'000;
constexpr std::size_t steps_for_each_kept_event = 16;

std::size_t most_beats(Flicks period) {
    return period == 0 ? 1 : period < to_flicks(10e-6) ? 1'000 : 1'000'000;
}

Event take_oldest(std::list<Event>& events) {
    Event event = std::move(events.front());
    events.pop_front();
    return event;
}

}  // namespace

void Machine::start() {
    mover_.enter_root();
    settle();
}

void Machine::receive(Event message) {
    handle(std::move(message));
    settle();
}

void Machine::test_conditions() {
    settle();
    changed_regions_.clear();
    for (const StateIndex state : active_states()) {
        for (const Transition& transition : chart_.states[state].transitions) {
            if (!transition.is_condition() || !may_be_tested(state) || !is_due(transition)) continue;
            if (transition.written->after && transition.has_target()) beat_ahead_of(transition);
            if (!may_be_tested(transition)) continue;
            transition.written->every ? beat(transition, self_.clock + 1) : test_condition(transition);
        }
    }
}

void Machine::update() {
    for (auto& [state, visit] : self_.active) visit.may_update = true;
    for (const StateIndex state : active_states()) {
        if (!may_update(state)) continue;
        Evaluator(universe_, self_, state).run(chart_.states[state].update);
        if (!self_.raised.empty()) settle();
        if (chart_.states[state].tree && may_update(state)) drive_tree(state);
    }
    if (self_.faulted) halt_tasks();
}

void Machine::halt_tasks() {
    halt_tasks_of(root, self_.active);
}

void Machine::halt_tasks_of(StateIndex state, std::map<StateIndex, Visit>& visits) {
    const auto visit = visits.find(state);
    if (visit == visits.end()) return;
    const States& children = chart_.states[state].children;
    for (const StateIndex child : children) halt_tasks_of(child, visits);
    TreeWalker(universe_, self_, state, visit->second).halt_tasks();
    std::vector<Frame>& stack = visit->second.stack;
    for (auto frame = stack.rbegin(); frame != stack.rend(); ++frame) {
        for (const StateIndex child : children) halt_tasks_of(child, frame->visits);
    }
}

bool Machine::may_update(StateIndex state) const {
    const auto visit = self_.active.find(state);
    return !self_.has_stopped() && visit != self_.active.end() && visit->second.may_update;
}

void Machine::drive_tree(StateIndex state) {
    TreeWalker walker(universe_, self_, state, self_.active.at(state));
    if (const Outcome outcome = walker.drive(*chart_.states[state].tree); outcome != Outcome::Running) {
        universe_.coverage->saw("a tree that ends");
        mover_.raise_end(state, outcome == Outcome::Success, state);
    }
    if (!self_.raised.empty() || walker.moved_a_machine()) settle();
}

void Machine::stop() {
    if (!self_.active.empty()) mover_.exit_root();
}

void Machine::settle() {
    backlog_ = self_.kept.size() + self_.released.size();
    for (steps_ = 0; !self_.has_stopped(); ++steps_) {
        if (const std::vector<Choice> choices = selector_.select(nullptr); !choices.empty()) {
            universe_.coverage->saw("an immediate transition");
            take(within_step_limit(choices));
        } else if (!self_.raised.empty()) {
            universe_.coverage->saw("a raised event");
            handle(take_oldest(self_.raised));
        } else if (!self_.released.empty()) {
            universe_.coverage->saw("a released event");
            handle(take_oldest(self_.released));
        } else {
            const States& top = chart_.states[root].children;
            self_.finished = std::any_of(top.begin(), top.end(), [&](StateIndex state) {
                return self_.active.contains(state) &&
                       chart_.states[state].written->ending != model::Ending::None;
            });
            if (self_.finished) universe_.coverage->saw("finishing");
            break;
        }
    }
    steps_ = 0;
    self_.event.reset();
}

void Machine::handle(Event event) {
    self_.event = event;
    std::vector<Choice> taken;
    States held;
    bool was_passed_on = false;
    const Selector::PassOn pass_on = [&](const Choice& choice) {
        universe_.coverage->saw("an event that is passed on");
        if (event.kept == Event::Keeping::Deferred)
            universe_.coverage->saw("a deferred event that is passed on");
        was_passed_on = true;
        event.passed_on_by.insert(choice.transition);
        take({&choice, 1});
    };
    std::vector<Choice> winners =
        within_step_limit(selector_.select(&event, has_steps_left() ? pass_on : nullptr));
    const bool is_deferred = !selector_.deferring().empty() && defer(event, winners);
    for (Choice& choice : winners) {
        if (was_passed_on) universe_.coverage->saw("a handler after one that passes on");
        const std::string& pattern = choice.transition->written->on.front().value;
        if (pattern == "*") universe_.coverage->saw("a wildcard matched");
        if (event.name.starts_with(pattern + ".")) universe_.coverage->saw("a longer name matched");
        if (selector_.is_held_up(choice)) {
            held.push_back(choice.transition->source);
        } else {
            taken.push_back(std::move(choice));
        }
    }
    if (taken.empty() && !held.empty() && !is_deferred) return keep(event, Event::Keeping::HeldUp);
    for (const StateIndex state : held) {
        universe_.coverage->saw("an event kept for one state");
        event.only_for = state;
        event.region.reset();
        keep(event, Event::Keeping::HeldUp);
    }
    take(taken);
}

bool Machine::defer(Event event, std::span<const Choice> winners) {
    if (winners.empty()) {
        keep(std::move(event), Event::Keeping::Deferred);
        return true;
    }
    const auto takes_it = [&](StateIndex outer) {
        return std::ranges::any_of(winners, [&](const Choice& choice) {
            return chart_.is_within(choice.transition->source, outer);
        });
    };
    const States& deferring = selector_.deferring();
    const std::size_t before = self_.kept.size();
    for (const StateIndex state : deferring) {
        const StateIndex region = chart_.region_of(state);
        const auto changes_it = [&](const Choice& choice) {
            return choice.kind != Choice::Kind::Stay && chart_.is_within(region, choice.domain);
        };
        const auto keeps_it_further_out = [&](StateIndex other) {
            return other != state && chart_.is_within(region, other) && !takes_it(other);
        };
        if (takes_it(region) || std::ranges::any_of(winners, changes_it)) {
            universe_.coverage->saw("a deferred event that another's move makes void");
        } else if (std::ranges::none_of(deferring, keeps_it_further_out)) {
            universe_.coverage->saw("an event deferred for one region");
            event.region = region;
            keep(event, Event::Keeping::Deferred);
        }
    }
    return self_.kept.size() > before;
}

void Machine::keep(Event event, Event::Keeping how) {
    universe_.coverage->saw(how == Event::Keeping::HeldUp ? Sight("a kept event")
                            : event.kept == how           ? Sight("an event that is deferred again")
                                                          : Sight("a deferred event"));
    event.kept = how;
    self_.kept.push_back(std::move(event));
}

bool Machine::has_steps_left() const {
    return steps_ < most_steps + steps_for_each_kept_event * backlog_;
}

std::vector<Choice> Machine::within_step_limit(std::vector<Choice> choices) {
    if (has_steps_left() || choices.empty()) return choices;
    universe_.fault(self_, choices[0].transition->source, "too many steps");
    return {};
}

void Machine::take(std::span<const Choice> choices) {
    mover_.take(choices);
    for (const Choice& choice : choices) {
        if (choice.kind != Choice::Kind::Stay) changed_regions_.insert(chart_.region_of(choice.domain));
    }
}

void Machine::test_condition(const Transition& transition) {
    const std::optional<Choice> choice = selector_.test(transition);
    if (!choice) return;
    if (selector_.is_held_up(*choice)) return universe_.coverage->saw("a held condition");
    if (choice->kind != Choice::Kind::Stay && !changed_regions_.empty())
        universe_.coverage->saw("a second region changed by a condition");
    take({&*choice, 1});
    settle();
}

void Machine::beat(const Transition& transition, Flicks end) {
    const StateIndex state = transition.source;
    const auto deadline = [&]() -> Flicks& { return self_.active.at(state).deadlines.at(&transition); };
    for (std::size_t beats = 1; !self_.has_stopped() && self_.active.contains(state) && deadline() < end;
         ++beats) {
        const std::optional<Choice> choice = selector_.test(transition);
        if (choice && selector_.is_held_up(*choice)) return universe_.coverage->saw("a held condition");
        if (choice ? !mover_.stacks_allow(*choice) : self_.faulted) return;

        const Flicks period = period_of(transition);
        const Flicks due = deadline();
        deadline() = period == 0 ? self_.clock + 1 : due + period;
        universe_.coverage->saw(!choice                   ? Sight("a beat that is not enabled")
                                : end <= self_.clock      ? Sight("a beat ahead of an after")
                                : beats == 1              ? Sight("an every")
                                : transition.has_target() ? Sight("a further beat with a target")
                                                          : Sight("a further beat"));
        if (choice) {
            take({&*choice, 1});
            const bool has_left =
                choice->kind == Choice::Kind::Go && chart_.is_descendant(state, choice->domain);
            if (has_left && self_.active.contains(state) && deadline() > self_.clock) {
                universe_.coverage->saw("a beat that enters its state again");
                deadline() -= self_.clock - due;
            }
            settle();
        }
        if (beats >= most_beats(period)) return;
    }
}

Flicks Machine::period_of(const Transition& transition) {
    if (transition.timer_reads_event) {
        universe_.coverage->saw("a beat with a kept period");
        return self_.active.at(transition.source).periods.at(&transition);
    }
    return to_flicks(number(Evaluator(universe_, self_, transition.source).value_of(*transition.timer)));
}

void Machine::beat_ahead_of(const Transition& after) {
    const Flicks end = self_.active.at(after.source).deadlines.at(&after);
    for (const StateIndex state : active_states()) {
        if (!chart_.is_within(state, after.source)) continue;
        for (const Transition& transition : chart_.states[state].transitions) {
            if (transition.written->every && !transition.has_target() && may_be_tested(state))
                beat(transition, end);
        }
    }
}

bool Machine::is_due(const Transition& transition) const {
    if (!transition.timer) return true;
    const auto& deadlines = self_.active.at(transition.source).deadlines;
    const auto timer = deadlines.find(&transition);
    return timer != deadlines.end() && timer->second <= self_.clock;
}

bool Machine::may_be_tested(const Transition& transition) const {
    const auto stack = selector_.stack_of(transition);
    return may_be_tested(transition.source) && (!stack || may_be_tested(*stack));
}

bool Machine::may_be_tested(StateIndex state) const {
    const auto holds_it = [&](StateIndex region) { return chart_.is_within(state, region); };
    return !self_.has_stopped() && std::none_of(changed_regions_.begin(), changed_regions_.end(), holds_it);
}

States Machine::active_states() const {
    States states;
    states.reserve(self_.active.size());
    for (const auto& [state, visit] : self_.active) states.push_back(state);
    return states;
}

std::string active_leaves(const Individual& agent) {
    std::string paths;
    for (const auto& [index, visit] : agent.active) {
        const State& state = agent.chart->states[index];
        if (agent.is_innermost(index)) paths += (paths.empty() ? "" : " ") + state.path;
    }
    return paths;
}

}  // namespace formic::reference
