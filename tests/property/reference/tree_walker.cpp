// Each node is its row in docs/trees.md, spelt in C++.
#include "property/reference/tree_walker.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "property/reference/values.hpp"

namespace formic::reference {

using enum Outcome;

Outcome TreeWalker::drive(NodeIndex index) {
    const Node& node = chart_.nodes[index];
    const auto [entry, starts] = running_.try_emplace(index);
    path_.push_back(index);
    const Outcome outcome = step(node, entry->second, starts);
    path_.pop_back();
    if (outcome == Running) return outcome;
    halt_children(node);
    clean_up(index, "a finally after an end");
    return outcome;
}

void TreeWalker::clean_up(NodeIndex index, Sight sight) {
    const Node& node = chart_.nodes[index];
    if (const Ticket* ticket = running_.at(index).ticket) universe_.ledger.close(*ticket);
    running_.erase(index);
    if (node.finally.empty()) return;
    if (!runs_code_) return saw("a finally that a faulted agent skips");
    saw(sight);
    code(node).run(node.finally);
}

Outcome TreeWalker::step(const Node& node, Progress& progress, bool starts) {
    switch (node.written->kind) {
    case TreeKind::Sequence: return in_order_with_memory(node, progress, starts, Success);
    case TreeKind::Selector: return in_order_with_memory(node, progress, starts, Failure);
    case TreeKind::ReactiveSequence: return react(node, progress, Success);
    case TreeKind::ReactiveSelector: return react(node, progress, Failure);
    case TreeKind::Parallel: return parallel(node, progress);
    case TreeKind::Random: return random(node, progress, starts);
    case TreeKind::Best: return best(node, progress);
    case TreeKind::RoundRobin: return round_robin(node, progress);
    case TreeKind::Invert: return overrule(node, Failure, Success);
    case TreeKind::Repeat: return again(node, progress, starts, Success);
    case TreeKind::Retry: return again(node, progress, starts, Failure);
    case TreeKind::Timeout:
        if (!time_is_up(node, progress, starts) || starts) return drive(node.children[0]);
        saw("a timeout");
        return Failure;
    case TreeKind::Cooldown: return cooldown(node, starts);
    case TreeKind::Succeed: return overrule(node, Success, Success);
    case TreeKind::Fail: return overrule(node, Failure, Failure);
    case TreeKind::Check: return truth(code(node).value_of(*node.value)) ? Success : Failure;
    case TreeKind::Do:
        take_over({Success});
        code(node).run(node.actions);
        return Success;
    case TreeKind::Wait: return time_is_up(node, progress, starts) ? Success : Running;
    case TreeKind::Task: return task(node, progress, starts);
    case TreeKind::Machine: return machine(node, progress, starts);
    case TreeKind::Claim: return claim(node, progress, starts);
    case TreeKind::WaitFor: return progress.has_heard ? Success : Running;
    case TreeKind::Subtree: return drive(node.children[0]);
    }
    throw std::logic_error("unknown kind of node");
}

void TreeWalker::halt(NodeIndex index) {
    const auto entry = running_.find(index);
    if (entry == running_.end()) return;
    const Node& node = chart_.nodes[index];
    if (node.written->memory) {
        const std::size_t child = entry->second.child;
        const bool has_next = node.written->kind == TreeKind::Sequence && child + 1 < node.children.size();
        self_.halted_at[&node] = !has_heard(node.children[child]) ? child : has_next ? child + 1 : 0;
    }
    if (entry->second.ticket != nullptr && entry->second.ticket->standing == Ticket::Standing::Holding)
        saw("a halted holder");
    halt_children(node);
    if (entry->second.task) call(entry->second, Phase::Halt);
    if (node.machine && self_.active.contains(*node.machine)) {
        saw("a halted machine");
        moved_a_machine_ = true;
        Mover(universe_, self_).exit_machine(*node.machine);
    }
    clean_up(index, "a finally after a halt");
}

bool TreeWalker::has_heard(NodeIndex index) const {
    const auto entry = running_.find(index);
    if (entry == running_.end()) return false;
    const Node& node = chart_.nodes[index];
    const std::set passing{TreeKind::Timeout, TreeKind::Claim, TreeKind::Succeed, TreeKind::Subtree};
    return passing.contains(node.written->kind) ? has_heard(node.children[0]) : entry->second.has_heard;
}

void TreeWalker::halt_children(const Node& node) {
    for (const NodeIndex child : node.children) halt(child);
}

void TreeWalker::halt_tasks() {
    for (const auto& [index, progress] : running_) {
        if (progress.task) call(progress, Phase::Halt);
    }
}

Outcome TreeWalker::in_order(const Node& node, Progress& progress, Outcome goes_on) {
    if (progress.child > 0) saw("a list that goes on");
    for (; progress.child < node.children.size(); ++progress.child) {
        if (const Outcome outcome = drive(node.children[progress.child]); outcome != goes_on) return outcome;
    }
    return goes_on;
}

Outcome TreeWalker::in_order_with_memory(const Node& node, Progress& progress, bool starts, Outcome goes_on) {
    if (const auto halted = self_.halted_at.extract(&node); halted && starts) {
        if (halted.mapped() > 0) saw("a remembered child");
        progress.child = halted.mapped();
    }
    return in_order(node, progress, goes_on);
}

Outcome TreeWalker::react(const Node& node, Progress& progress, Outcome goes_on) {
    Progress afresh;
    const Outcome outcome = in_order(node, afresh, goes_on);
    if (afresh.child < progress.child) {
        saw("a reactive halt");
        halt(node.children[progress.child]);
    }
    progress.child = afresh.child;
    return outcome;
}

void TreeWalker::take_over(Outcomes possible) {
    const Sight sight = possible.empty() ? Sight("a halt ahead of a start") : Sight("a halt ahead of a do");
    for (std::size_t depth = path_.size() - 1; depth > 0; --depth) {
        const Node& node = chart_.nodes[path_[depth - 1]];
        const auto child = std::ranges::find(node.children, path_[depth]);
        const TreeKind kind = node.written->kind;
        if ((kind == TreeKind::ReactiveSequence && !possible.contains(Success)) ||
            (kind == TreeKind::ReactiveSelector && !possible.contains(Failure))) {
            for (const NodeIndex later : std::span(child + 1, node.children.end())) {
                if (running_.contains(later)) saw(sight);
                halt(later);
            }
        }
        if (kind == TreeKind::Best && node.written->fall_through && !possible.contains(Failure)) {
            running_.at(path_[depth - 1]).has_acted = true;
            if (halt_rivals(node, *child)) saw("a better child that takes over");
        }
        possible = possible_after(node, static_cast<std::size_t>(child - node.children.begin()), possible);
    }
}

TreeWalker::Outcomes TreeWalker::possible_from_start(NodeIndex index) const {
    const Node& node = chart_.nodes[index];
    const TreeKind kind = node.written->kind;
    if (kind == TreeKind::Task || kind == TreeKind::Machine) return {};
    if (kind == TreeKind::RoundRobin) return {Success, Failure, Running};
    if (kind == TreeKind::Check) return {Success, Failure};
    if (kind == TreeKind::Wait) return {Success, Running};
    if (kind == TreeKind::WaitFor) return {Running};
    if (kind == TreeKind::Claim) return {Failure, Running};
    if (node.children.empty()) return {kind == TreeKind::Fail ? Failure : Success};

    const bool chooses = kind == TreeKind::Random || kind == TreeKind::Best;
    Outcomes possible;
    for (std::size_t child = 0; child < (chooses ? node.children.size() : 1); ++child)
        possible.merge(possible_after(node, child, possible_from_start(node.children[child])));
    if (chooses || kind == TreeKind::Cooldown || (kind == TreeKind::Retry && node.value))
        possible.insert(Failure);
    if (kind == TreeKind::Repeat && node.value) possible.insert(Success);
    return possible;
}

TreeWalker::Outcomes TreeWalker::possible_after(const Node& node, std::size_t child, Outcome outcome) const {
    const bool is_last = child + 1 == node.children.size();
    const auto next = [&] {
        return possible_after(node, child + 1, possible_from_start(node.children[child + 1]));
    };
    const auto again = [&](Outcome counted) {
        return outcome != counted ? Outcomes{outcome}
               : node.value       ? Outcomes{outcome, Running}
                                  : Outcomes{Running};
    };
    const auto overruled = [&](Outcome if_success, Outcome if_failure) {
        return Outcomes{outcome == Running ? Running : outcome == Success ? if_success : if_failure};
    };
    if (node.written->fall_through && outcome == Failure) return {Success, Failure, Running};
    switch (node.written->kind) {
    case TreeKind::Sequence:
    case TreeKind::ReactiveSequence: return outcome == Success && !is_last ? next() : Outcomes{outcome};
    case TreeKind::Selector:
    case TreeKind::ReactiveSelector: return outcome == Failure && !is_last ? next() : Outcomes{outcome};
    case TreeKind::Parallel: return is_last ? Outcomes{Success, Failure, Running} : next();
    case TreeKind::RoundRobin: return {Success, Failure, Running};
    case TreeKind::Invert: return overruled(Failure, Success);
    case TreeKind::Succeed: return overruled(Success, Success);
    case TreeKind::Fail: return overruled(Failure, Failure);
    case TreeKind::Repeat: return again(Success);
    case TreeKind::Retry: return again(Failure);
    default: return {outcome};
    }
}

TreeWalker::Outcomes TreeWalker::possible_after(const Node& node, std::size_t child,
                                                const Outcomes& outcomes) const {
    Outcomes possible;
    for (const Outcome outcome : outcomes) possible.merge(possible_after(node, child, outcome));
    return possible;
}

Outcome TreeWalker::parallel(const Node& node, Progress& progress) {
    progress.outcomes.resize(node.children.size(), Running);
    for (std::size_t i = 0; i < node.children.size(); ++i) {
        if (progress.outcomes[i] == Running) progress.outcomes[i] = drive(node.children[i]);
    }
    const auto count = [&](Outcome outcome) { return std::ranges::count(progress.outcomes, outcome); };
    if (node.written->first_decides) {
        if (progress.outcomes[0] != Running && count(Running) > 0)
            saw("a parallel node that its first child ends");
        return progress.outcomes[0];
    }
    const std::ptrdiff_t needs = node.written->needs ? *node.written->needs : std::ssize(node.children);
    const Outcome outcome = count(Success) >= needs                   ? Success
                            : count(Success) + count(Running) < needs ? Failure
                                                                      : Running;
    if (outcome != Running && count(Running) > 0) saw("a parallel node that ends early");
    return outcome;
}

Outcome TreeWalker::round_robin(const Node& node, Progress& progress) {
    const std::size_t count = node.children.size();
    progress.outcomes.resize(count, Running);
    for (; progress.outcomes[progress.child % count] != Running; ++progress.child)
        saw("a child that has dropped out");
    const std::size_t turn = progress.child++ % count;
    progress.outcomes[turn] = drive(node.children[turn]);
    if (progress.outcomes[turn] == Failure) return Failure;
    return std::ranges::count(progress.outcomes, Running) == 0 ? Success : Running;
}

Outcome TreeWalker::again(const Node& node, Progress& progress, bool starts, Outcome counted) {
    if (starts && node.value) {
        progress.times_left = code(node).value_as(Type::Int, *node.value).as<std::int32_t>().value();
        if (progress.times_left <= 0) return counted;
    }
    const Outcome outcome = drive(node.children[0]);
    if (outcome != counted || (node.value && --progress.times_left == 0)) return outcome;
    saw(counted == Success ? Sight("a repeat") : Sight("a retry"));
    return Running;
}

Outcome TreeWalker::overrule(const Node& node, Outcome if_success, Outcome if_failure) {
    const Outcome outcome = node.children.empty() ? Success : drive(node.children[0]);
    return outcome == Running ? Running : outcome == Success ? if_success : if_failure;
}

bool TreeWalker::time_is_up(const Node& node, Progress& progress, bool starts) {
    if (starts) progress.deadline = self_.clock + to_flicks(number(code(node).value_of(*node.value)));
    return progress.deadline <= self_.clock;
}

Outcome TreeWalker::cooldown(const Node& node, bool starts) {
    if (starts && self_.clock < self_.resting_until[&node]) {
        saw("a node that cools down");
        return Failure;
    }
    const Outcome outcome = drive(node.children[0]);
    if (outcome == Success)
        self_.resting_until[&node] = self_.clock + to_flicks(number(code(node).value_of(*node.value)));
    return outcome;
}

Outcome TreeWalker::task(const Node& node, Progress& progress, bool starts) {
    const bool has_ended = !starts && progress.task->answer.outcome != Running;
    if (starts) {
        take_over({});
        const model::HostFunction* function = chart_.find_host_function(node.value->name);
        const std::vector<Value> arguments = code(node).arguments_for(*function, *node.value);
        if (self_.faulted) return Running;
        progress.task = std::make_shared<TaskRun>(TaskRun{function});
        call(progress, Phase::Start, arguments);
    } else if (!self_.faulted) {
        call(progress, Phase::Update);
    }
    const auto& [outcome, value] = progress.task->answer;
    if (outcome != Success || !node.target) return outcome;
    const Type type = progress.task->function->result.value().type;
    if (!value || (value->type() != type && (type != Type::Float || value->type() != Type::Int))) {
        universe_.fault(self_, std::nullopt, "a result that is missing or of another type");
        return Running;
    }
    saw(has_ended ? Sight("a result that a token has brought") : Sight("a task's result"));
    code(node).assign(*node.target, type == Type::Float ? Value(number(*value)) : *value);
    return Success;
}

void TreeWalker::call(const Progress& progress, Phase phase, std::span<const Value> arguments) {
    TaskRun& run = *progress.task;
    if (run.answer.outcome != Running) {
        if (phase != Phase::Update) saw("a call that an ended task is spared");
        return;
    }
    const auto token = [&universe = universe_, task = progress.task](const Answer& answer) {
        universe.completions.emplace_back(task, answer);
    };
    const Answer answer =
        universe_.task_host(self_, {phase, self_.handle, Symbol(run.function->name.value), arguments,
                                    static_cast<float>(to_seconds(universe_.dt)), &run.data, token});
    switch (phase) {
    case Phase::Start:
    case Phase::Update:
        run.answer = answer;
        if (answer.outcome == Running) break;
        return saw(phase == Phase::Start ? Sight("a task that ends at its start")
                                         : Sight("a task that ends in an update"));
    case Phase::Halt:
        run.answer = {Failure};
        return saw(self_.faulted ? Sight("a halted task of a faulted agent") : Sight("a halted task"));
    case Phase::Suspend: return saw("a suspended task");
    case Phase::Resume: return saw("a resumed task");
    }
}

Outcome TreeWalker::machine(const Node& node, Progress& progress, bool starts) {
    Mover mover(universe_, self_);
    const std::optional<model::Ending> parked = std::exchange(progress.parked, std::nullopt);
    if (parked && parked != model::Ending::None) return parked == model::Ending::Success ? Success : Failure;
    if (parked) saw("a machine that is entered anew");
    if (starts || parked) {
        take_over({});
        moved_a_machine_ = true;
        mover.enter_machine(*node.machine);
        return Running;
    }
    const model::Ending ending = mover.ending_of(*node.machine);
    if (ending == model::Ending::None) return Running;
    saw("a machine that ends");
    moved_a_machine_ = true;
    mover.exit_machine(*node.machine);
    return ending == model::Ending::Success ? Success : Failure;
}

}  // namespace formic::reference
