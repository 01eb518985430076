// The methods of the handles to a builder's states and transitions.
#include "builder/built.hpp"
#include "compiler/state_table.hpp"

namespace formic {
namespace {

using builder::BuiltBehavior;
using builder::BuiltState;
using builder::text_of;

void set_once(std::optional<Text>& part, const Snippet& text, std::string_view problem, BuiltState& state) {
    if (part) state.owner->draft.diagnostics.error(text_of(text).where, std::string(problem));
    part = text_of(text);
}

// Gives its index.
std::size_t add_transition(BuiltState& state, model::Transition transition) {
    state.own.transitions.push_back(std::move(transition));
    return state.own.transitions.size() - 1;
}

model::History history_of(HistoryDepth depth) {
    return depth == HistoryDepth::Deep ? model::History::Deep : model::History::Shallow;
}

}  // namespace

TransitionBuilder TransitionBuilder::when(const Snippet& condition) {
    set_once(state_->own.transitions[index_].when, condition,
             "this transition has a condition already; join the two with 'and'", *state_);
    return *this;
}

TransitionBuilder TransitionBuilder::push(const Snippet& target) {
    set_once(state_->own.transitions[index_].push, target, "this transition has a state to push already",
             *state_);
    return *this;
}

TransitionBuilder TransitionBuilder::inertia(const Snippet& bonus) {
    set_once(state_->own.transitions[index_].inertia, bonus, "this transition has an inertia already",
             *state_);
    return *this;
}

TransitionBuilder TransitionBuilder::cooldown(const Snippet& duration) {
    set_once(state_->own.transitions[index_].cooldown, duration, "this transition has a cooldown already",
             *state_);
    return *this;
}

TransitionBuilder TransitionBuilder::id(const Snippet& name) {
    set_once(state_->own.transitions[index_].id, name, "this transition has an id already", *state_);
    return *this;
}

TransitionBuilder TransitionBuilder::or_on(const Snippet& event) {
    state_->own.transitions[index_].on.push_back(text_of(event));
    return *this;
}

TransitionBuilder TransitionBuilder::run(const Snippet& statements) {
    state_->own.transitions[index_].actions.push_back(text_of(statements));
    return *this;
}

TransitionBuilder TransitionBuilder::to(const Snippet& target) {
    state_->own.transitions[index_].to.push_back(text_of(target));
    return *this;
}

TransitionBuilder TransitionBuilder::random(const Snippet& target, const Snippet& weight) {
    state_->own.transitions[index_].random.push_back({text_of(target), text_of(weight)});
    return *this;
}

TransitionBuilder TransitionBuilder::best(const Snippet& target, const Snippet& score) {
    state_->own.transitions[index_].best.push_back({text_of(target), text_of(score)});
    return *this;
}

TransitionBuilder TransitionBuilder::pop() {
    state_->own.transitions[index_].pop = true;
    return *this;
}

TransitionBuilder TransitionBuilder::back() {
    state_->own.transitions[index_].back = true;
    return *this;
}

TransitionBuilder TransitionBuilder::once() {
    state_->own.transitions[index_].once = true;
    return *this;
}

TransitionBuilder TransitionBuilder::force() {
    state_->own.transitions[index_].force = true;
    return *this;
}

TransitionBuilder TransitionBuilder::internal() {
    state_->own.transitions[index_].internal = true;
    return *this;
}

TransitionBuilder TransitionBuilder::recursive() {
    state_->own.transitions[index_].recursive = true;
    return *this;
}

TransitionBuilder TransitionBuilder::pass_on() {
    state_->own.transitions[index_].passes_on = true;
    return *this;
}

StateBuilder StateBuilder::state(const Snippet& name) {
    BuiltBehavior& owner = *state_->owner;
    BuiltState& child =
        owner.states.emplace_back(BuiltState{&owner, state_->depth + 1, {.name = text_of(name)}});
    // The compiler refuses the first level that is too deep. Copying all the rest could overflow the stack.
    if (state_->depth <= compiler::max_state_depth) state_->children.push_back(&child);
    return StateBuilder(child);
}

StateBuilder StateBuilder::initial(const Snippet& name) {
    state_->own.initial.push_back(text_of(name));
    return *this;
}

StateBuilder StateBuilder::renamed_from(const Snippet& name) {
    const Text text = text_of(name);
    if (state_->depth == 0) {
        state_->owner->declarations.renamed_from.push_back(text);
    } else {
        state_->own.renamed_from.push_back(text);
    }
    return *this;
}

StateBuilder StateBuilder::defer(const Snippet& event) {
    state_->own.defer.push_back(text_of(event));
    return *this;
}

StateBuilder StateBuilder::parallel() {
    state_->own.parallel = true;
    return *this;
}

StateBuilder StateBuilder::history(HistoryDepth depth) {
    state_->own.history = history_of(depth);
    return *this;
}

StateBuilder StateBuilder::restores(HistoryDepth depth) {
    state_->own.restores = history_of(depth);
    return *this;
}

StateBuilder StateBuilder::recursive() {
    state_->own.recursive = true;
    return *this;
}

StateBuilder StateBuilder::tree(const tree::Node& root) {
    model::TreeNode made = builder::assemble(root, state_->owner->draft.diagnostics);
    if (state_->own.tree) state_->owner->draft.diagnostics.error(made.where, "this state has a tree already");
    state_->own.tree = std::move(made);
    return *this;
}

StateBuilder StateBuilder::final() {
    state_->own.ending = model::Ending::Success;
    return *this;
}

StateBuilder StateBuilder::final_failure() {
    state_->own.ending = model::Ending::Failure;
    return *this;
}

StateBuilder StateBuilder::uninterruptible() {
    state_->own.interruptible = false;
    return *this;
}

StateBuilder StateBuilder::use(const Snippet& file) {
    state_->own.use.push_back(text_of(file));
    return *this;
}

StateBuilder StateBuilder::with(const Snippet& param, const Snippet& expression) {
    state_->own.arguments.push_back({text_of(param), text_of(expression)});
    return *this;
}

StateBuilder StateBuilder::enter(const Snippet& statements) {
    state_->own.enter.push_back(text_of(statements));
    return *this;
}

StateBuilder StateBuilder::update(const Snippet& statements) {
    state_->own.update.push_back(text_of(statements));
    return *this;
}

StateBuilder StateBuilder::exit(const Snippet& statements) {
    state_->own.exit.push_back(text_of(statements));
    return *this;
}

StateBuilder StateBuilder::suspend(const Snippet& statements) {
    state_->own.suspend.push_back(text_of(statements));
    return *this;
}

StateBuilder StateBuilder::resume(const Snippet& statements) {
    state_->own.resume.push_back(text_of(statements));
    return *this;
}

StateBuilder StateBuilder::run_initial(const Snippet& statements) {
    state_->own.initial_actions.push_back(text_of(statements));
    return *this;
}

TransitionBuilder StateBuilder::when(const Snippet& condition) {
    const Text text = text_of(condition);
    return {*state_, add_transition(*state_, {.where = text.where, .when = text})};
}

TransitionBuilder StateBuilder::after(const Snippet& duration) {
    const Text text = text_of(duration);
    return {*state_, add_transition(*state_, {.where = text.where, .after = text})};
}

TransitionBuilder StateBuilder::every(const Snippet& duration) {
    const Text text = text_of(duration);
    return {*state_, add_transition(*state_, {.where = text.where, .every = text})};
}

TransitionBuilder StateBuilder::on(const Snippet& event) {
    const Text text = text_of(event);
    return {*state_, add_transition(*state_, {.where = text.where, .on = {text}})};
}

TransitionBuilder StateBuilder::immediate(const Snippet& condition) {
    const Text text = text_of(condition);
    return {*state_, add_transition(*state_, {.where = text.where, .when = text, .immediate = true})};
}

}  // namespace formic
