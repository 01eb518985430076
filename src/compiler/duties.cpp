#include "compiler/duties.hpp"

#include <map>

namespace formic::compiler {
namespace {

using namespace runtime;
using Trigger = Transition::Trigger;
/// Equal nodes have one id, so equal code is spelt with equal numbers.
using Spelling = std::vector<std::size_t>;

void spell(const Code& code, Spelling& out) {
    out.push_back(code.size());
    for (const Step& step : code) {
        out.push_back(step.action.index());
        if (const auto* assign = std::get_if<Assign>(&step.action)) {
            out.push_back(assign->stores.size());
            for (const Store& store : assign->stores) out.insert(out.end(), {store.place, store.value});
        } else if (const auto* branch = std::get_if<Branch>(&step.action)) {
            out.push_back(branch->condition);
            spell(branch->then, out);
            spell(branch->otherwise, out);
        } else if (const auto* call = std::get_if<CallHost>(&step.action)) {
            out.insert(out.end(), {static_cast<std::size_t>(call->callee), call->function, call->result});
            out.insert(out.end(), call->arguments.begin(), call->arguments.end());
        } else if (const auto* gather = std::get_if<Gather>(&step.action)) {
            out.insert(out.end(), {static_cast<std::size_t>(gather->reduction), gather->member,
                                   gather->result, gather->values.size()});
            out.insert(out.end(), gather->values.begin(), gather->values.end());
            spell(gather->body, out);
        } else {
            out.push_back(std::get<Post>(step.action).effect);
        }
    }
}

// The region comes first, so that the duties of parallel states stay in written order.
Spelling duty_of(StateIndex index, const ProgramData& program) {
    const State& state = program.states[index];
    Spelling out{state.region, program.is_leaf(index) ? 1U : 0U, state.parallel ? 1U : 0U,
                 state.tree ? index : no_state};
    spell(state.update, out);
    for (const std::uint32_t number : state.transitions) {
        const Transition& transition = program.transitions[number];
        if (transition.trigger == Trigger::Event) continue;
        if (transition.trigger == Trigger::Immediate) {
            out.push_back(0);
        } else if (transition.timer) {
            out.insert(out.end(), {1, transition.timer->deadline});
        } else if (transition.guard && transition.guard->prelude.empty() && !transition.cooldown &&
                   transition.routes[0].kind != Route::Kind::Push) {
            out.insert(out.end(), {2, transition.guard->value});
        } else {
            out.insert(out.end(), {3, number});
        }
    }
    return out;
}

/// Numbers the states so that those which are copies of each other, with all inside them, get the same. A
/// state that has more inside it than a plain hierarchy gets 0.
std::vector<std::size_t> number_copies(const ProgramData& program) {
    std::vector<std::size_t> numbers(program.states.size());
    std::map<Spelling, std::size_t> known;
    for (StateIndex index = program.states_end(); --index > root_state;) {
        const State& state = program.states[index];
        bool plain = !state.parallel && !state.tree && !state.stack && !state.memory && !state.previous &&
                     state.interruptible && state.ending == Ending::None;
        Spelling out{state.duty, state.entered ? 1 + *state.entered : 0, state.initial.size()};
        for (const StateIndex target : state.initial) out.push_back(target - index);
        for (const Code* code : {&state.enter, &state.exit, &state.initial_actions}) spell(*code, out);
        for (const std::uint32_t transition : state.transitions) {
            const std::optional<Timer>& timer = program.transitions[transition].timer;
            if (!timer) continue;
            out.insert(out.end(), {timer->deadline, timer->seconds.value});
            spell(timer->seconds.prelude, out);
        }
        for (const StateIndex child : program.children(index)) {
            plain = plain && numbers[child] != 0;
            out.push_back(numbers[child]);
        }
        if (plain) numbers[index] = known.try_emplace(std::move(out), known.size() + 1).first->second;
    }
    return numbers;
}

/// Empty unless it simply goes to other states within its domain.
Spelling move_of(const Transition& transition, const std::vector<std::size_t>& copies) {
    const Route& route = transition.routes[0];
    if (route.kind != Route::Kind::To || copies[route.domain] == 0 || transition.choice ||
        transition.cooldown || transition.trigger == Trigger::Every)
        return {};
    Spelling out{copies[route.domain], static_cast<std::size_t>(transition.source - route.domain),
                 transition.guard ? 1U : 0U};
    if (transition.guard) {
        out.push_back(transition.guard->value);
        spell(transition.guard->prelude, out);
    }
    spell(transition.actions, out);
    for (const StateIndex target : route.targets) out.push_back(target - route.domain);
    return out;
}

void find_twins(ProgramData& program) {
    const std::vector<std::size_t> copies = number_copies(program);
    std::vector<std::vector<Spelling>> examples(program.duties.size());
    for (const State& state : program.states) {
        Duty& duty = program.duties[state.duty];
        std::vector<Spelling>& moves = examples[state.duty];
        for (std::size_t condition = 0; const std::uint32_t index : state.transitions) {
            const Transition& transition = program.transitions[index];
            if (transition.trigger == Trigger::Event || transition.trigger == Trigger::Immediate) continue;
            const Spelling move = duty.shared ? move_of(transition, copies) : Spelling();
            if (condition == moves.size()) {
                moves.push_back(move);
                duty.twins.push_back(!move.empty());
            }
            if (move != moves[condition]) duty.twins[condition] = false;
            ++condition;
        }
    }
}

void add_duty(const std::vector<StateIndex>& states, ProgramData& program) {
    const auto duty = static_cast<DutyIndex>(program.duties.size());
    program.duties.push_back({.example = states.front(), .shared = states.size() > 1});
    std::map<Spelling, std::vector<StateIndex>> children;
    for (const StateIndex state : states) {
        program.states[state].duty = duty;
        for (const StateIndex child : program.children(state))
            children[duty_of(child, program)].push_back(child);
    }
    for (const auto& alike : children) add_duty(alike.second, program);
    program.duties[duty].end = static_cast<DutyIndex>(program.duties.size());
}

}  // namespace

void assign_duties(ProgramData& program) {
    program.duties.resize(root_duty);
    add_duty({root_state}, program);
    find_twins(program);
}

}  // namespace formic::compiler
