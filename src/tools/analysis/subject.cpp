#include "tools/analysis/subject.hpp"

#include <fmt/format.h>

#include "loader/origin.hpp"

namespace formic::analysis {
namespace {

std::set<std::string> given_by_spawns(const ProgramData& spawned, std::span<const ProgramData* const> all) {
    std::set<std::string> names;
    for (const ProgramData* spawner : all) {
        for (const runtime::Effect& effect : spawner->effects) {
            if (effect.kind != runtime::Effect::Kind::Spawn || effect.behavior != spawned.name) continue;
            for (const runtime::Field& field : effect.event.fields) names.insert(field.name);
        }
    }
    return names;
}

}  // namespace

std::vector<Cue> cues_of(const Transition& transition) {
    if (transition.requested || transition.listening) return {};
    std::vector<Cue> cues(transition.events.begin(), transition.events.end());
    if (transition.trigger == Trigger::Immediate) cues.push_back(immediate_cue);
    if (transition.on_done) cues.push_back(done_cue);
    if (transition.on_failed) cues.push_back(failed_cue);
    return cues;
}

bool awaits_ending(const ProgramData& program, const runtime::State& state) {
    return std::ranges::any_of(state.transitions, [&](TransitionIndex index) {
        return program.transitions[index].on_done || program.transitions[index].on_failed;
    });
}

bool is_transparent(const ProgramData& program) {
    return !program.script;
}

bool is_in_own_file(const ProgramData& program, const Location& where) {
    return !where.file || !program.where.file || where.file->name() == program.where.file->name();
}

Subject::Subject(const ProgramData& checked, std::span<const ProgramData* const> all, SolverBudget allowed)
    : program(checked),
      budget(allowed),
      solver(terms, allowed),
      in_any_game(checked, terms, {.given = given_by_spawns(checked, all)}),
      in_steady_game(checked, terms, {.default_params = true, .finite = true, .steady = true}),
      live(checked.transitions.size(), true),
      reachable(checked.states.size(), true),
      uninterruptible_before_{0} {
    for (const runtime::State& state : program.states)
        uninterruptible_before_.push_back(uninterruptible_before_.back() + (state.interruptible ? 0 : 1));
}

const model::Behavior* Subject::model() {
    if (!std::exchange(has_read_model_, true) && !program.origin.files.empty())
        model_ = loader::library_of(program.origin).model_of(program.origin.own);
    return model_ ? &*model_ : nullptr;
}

const Program* Subject::neighbour(const std::string& behavior) {
    if (!std::exchange(has_read_neighbours_, true)) {
        loader::Library library = loader::library_of(program.origin);
        for (const auto& found : std::span(program.origin.files).subspan(program.origin.given))
            library.add(found.path, found.source);
        for (std::size_t file = 0; file < program.origin.files.size(); ++file) {
            if (const Result<Program> other = library.compile(file))
                neighbours_.emplace(ProgramData::of(*other).name, *other);
        }
    }
    const auto found = neighbours_.find(behavior);
    return found == neighbours_.end() ? nullptr : &found->second;
}

Term Subject::guard(TransitionIndex transition, Occasion occasion) {
    const auto& computed = program.transitions[transition].guard;
    return computed ? in_any_game.value(*computed, occasion) : Terms::yes;
}

std::vector<Example> Subject::examples(const Answer& answer) const {
    return solver.examples(answer.values, program.symbols);
}

std::uint32_t Subject::uninterruptible_in(StateIndex outer) const {
    return uninterruptible_before_[program.states[outer].end] - uninterruptible_before_[outer];
}

bool Subject::may_hold_up(StateIndex outer, StateIndex source) const {
    std::uint32_t around = 0;
    for (StateIndex state = source; program.contains(outer, state); state = program.states[state].parent)
        around += program.states[state].interruptible ? 0 : 1;
    return uninterruptible_in(outer) > around;
}

std::string Subject::name(StateIndex state) const {
    return state == root_state ? "the root" : fmt::format("'{}'", program.path(state));
}

std::string Subject::describe(TransitionIndex transition) const {
    const Transition& described = program.transitions[transition];
    return fmt::format("'{}' in {}", described.cause, name(described.source));
}

std::string in_words(std::span<const std::string> items) {
    constexpr std::size_t most = 5;
    if (items.size() < 2) return items.empty() ? "" : items[0];
    if (items.size() > most)
        return fmt::format("{} and {} more", fmt::join(items.first(most - 1), ", "), items.size() - most + 1);
    return fmt::format("{} and {}", fmt::join(items.first(items.size() - 1), ", "), items.back());
}

}  // namespace formic::analysis
