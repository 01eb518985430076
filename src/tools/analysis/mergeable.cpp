// Sibling leaves that run the same code, and whose transitions lead to states that are alike in the same way.
#include <algorithm>
#include <map>
#include <set>

#include "tools/analysis/passes.hpp"

namespace formic::analysis {
namespace {

using Words = std::vector<std::uint32_t>;

using Reactions = std::vector<std::pair<std::optional<Cue>, TransitionIndex>>;

/// A state's transitions, once for each cue. The written order counts only among those of one cue.
Reactions reactions_of(const ProgramData& program, const runtime::State& state) {
    Reactions reactions;
    for (const TransitionIndex index : state.transitions) {
        const std::vector<Cue> cues = cues_of(program.transitions[index]);
        if (cues.empty()) reactions.emplace_back(std::nullopt, index);
        for (const Cue cue : cues) reactions.emplace_back(cue, index);
    }
    std::ranges::sort(reactions);
    return reactions;
}

/// All that a state does, except where its transitions lead. Equal expressions have one node.
class StateSignature {
public:
    StateSignature(const ProgramData& program, const runtime::State& state) : program_(program) {
        add(state.parent, state.interruptible);
        add_list(state.deferred);
        for (const runtime::Code* code :
             {&state.enter, &state.update, &state.exit, &state.suspend, &state.resume})
            add_code(*code);
        for (const auto& [cue, index] : reactions_of(program, state)) {
            add(cue.has_value(), cue.value_or(0));
            add_transition(program.transitions[index]);
        }
    }

    Words words;

private:
    void add(auto... values) { words.insert(words.end(), {static_cast<std::uint32_t>(values)...}); }

    void add_list(const Words& list) {
        add(list.size());
        words.insert(words.end(), list.begin(), list.end());
    }

    void add_value(const runtime::Computed* computed) {
        add(computed != nullptr ? computed->value + 1 : 0);
        if (computed != nullptr) add_code(computed->prelude);
    }

    void add_transition(const Transition& transition) {
        add(transition.trigger, transition.force, transition.passes_on, transition.routes.size());
        add_value(transition.timer ? &transition.timer->seconds : nullptr);
        add_value(transition.guard ? &*transition.guard : nullptr);
        add_value(transition.choice ? &*transition.choice : nullptr);
        add_code(transition.actions);
        for (const Route& route : transition.routes)
            add(route.kind, route.domain, route.keeps_stack, route.recursive, route.targets.size());
    }

    void add_code(const runtime::Code& code) {
        add(code.size());
        for (const runtime::Step& step : code) {
            add(step.action.index());
            std::visit([this](const auto& action) { this->add_step(action); }, step.action);
        }
    }

    void add_step(const runtime::Assign& assign) {
        std::map<runtime::NodeId, runtime::NodeId> in_order;
        for (const auto& [place, value] : assign.stores) in_order[place] = value;
        add(in_order.size());
        for (const auto& [place, value] : in_order) add(place, value);
    }

    void add_step(const runtime::Branch& branch) {
        add(branch.condition);
        add_code(branch.then);
        add_code(branch.otherwise);
    }

    void add_step(const runtime::CallHost& call) {
        add(call.callee, call.function, call.result);
        add_list(call.arguments);
    }

    void add_step(const runtime::Post& post) {
        const runtime::Effect& effect = program_.effects[post.effect];
        add(effect.kind, Symbol(effect.event.name).id, Symbol(effect.behavior).id, effect.label.id,
            effect.delayed);
        for (const runtime::Field& field : effect.event.fields) add(field.id.id, field.initial.type());
        for (const auto& given : effect.collections) add(Symbol(given.name).id);
        add_list(effect.cooldowns);
        add_list(effect.bookmarks);
        add_list(post.arguments);
        add_list(post.collections);
    }

    void add_place(const std::optional<runtime::CollectionPlace>& place) {
        add(place.has_value());
        if (!place) return;
        add(place->kind, place->index, place->shape.capacity, place->shape.when_full);
        add_list(place->owner);
    }

    void add_step(const runtime::Access& access) {
        add(access.operation, access.result);
        add_place(access.place);
        add_place(access.source);
        add_list(access.arguments);
    }

    void add_step(const runtime::Loop& loop) {
        add(loop.set.kind, loop.set.asked, loop.reduction, loop.element, loop.result);
        add_place(loop.set.place);
        add_list(loop.set.arguments);
        add_code(loop.body);
        add_list(loop.values);
    }

    const ProgramData& program_;
};

class MergeSearch {
public:
    explicit MergeSearch(Subject& subject)
        : subject_(subject),
          program_(subject.program),
          targets_(program_.states.size()),
          sources_(targets_),
          class_of_(targets_.size()) {
        std::set<StateIndex> named;  // Code can tell these from their like, and so can a stack.
        for (const Node& node : program_.nodes) {
            if (node.op == Op::InState) named.insert(node.index);
        }
        for (StateIndex state = root_state; state < program_.states_end(); ++state) {
            for (const auto& reaction : reactions_of(program_, program_.states[state])) {
                for (const Route& route : program_.transitions[reaction.second].routes) {
                    if (route.kind == Route::Kind::Push) named.insert(route.targets[0]);
                    std::ranges::copy(route.targets, std::back_inserter(targets_[state]));
                    for (const StateIndex target : route.targets) sources_[target].push_back(state);
                }
            }
        }
        std::map<Words, std::vector<StateIndex>> alike;
        for (StateIndex state = root_state; state < program_.states_end(); ++state) {
            const bool alone = named.contains(state) || !may_merge(state);
            alike[alone ? Words{state} : StateSignature(program_, program_.states[state]).words].push_back(
                state);
        }
        classes_.emplace_back();
        for (const auto& entry : alike) move_to_new_class(entry.second);
    }

    void run() {
        do {
            refine();
        } while (split_sequences());
        for (const std::set<StateIndex>& members : classes_) {
            if (members.size() < 2) continue;
            std::vector<std::string> names;
            names.reserve(members.size());
            for (const StateIndex state : members) names.push_back(subject_.name(state));
            subject_.notes.push_back({FindingKind::Mergeable,
                                      program_.states[*std::next(members.begin())].where,
                                      in_words(names) + " behave alike, and could be one state",
                                      {members.begin(), members.end()}});
        }
    }

private:
    [[nodiscard]] bool has_code(StateIndex index) const {
        const runtime::State& state = program_.states[index];
        const auto acts = [&](TransitionIndex own) { return !program_.transitions[own].actions.empty(); };
        return !state.enter.empty() || !state.update.empty() || !state.exit.empty() ||
               std::ranges::any_of(state.transitions, acts);
    }

    // A final state or an empty one is there to be told from the others by its name.
    [[nodiscard]] bool may_merge(StateIndex index) const {
        const runtime::State& state = program_.states[index];
        const runtime::State& parent = program_.states[state.parent];
        const auto remembers = [&](TransitionIndex own) {
            return program_.transitions[own].cooldown.has_value();
        };
        return subject_.reachable[index] && program_.is_leaf(index) && !state.tree && !parent.parallel &&
               !parent.previous && state.ending == Ending::None &&
               (has_code(index) || !state.transitions.empty()) &&
               std::ranges::none_of(state.transitions, remembers);
    }

    void move_to_new_class(const std::vector<StateIndex>& states) {
        for (const StateIndex state : states) {
            classes_[class_of_[state]].erase(state);
            class_of_[state] = static_cast<std::uint32_t>(classes_.size());
            unsure_.insert(sources_[state].begin(), sources_[state].end());
        }
        classes_.emplace_back(states.begin(), states.end());
    }

    // Only a state whose target has moved can differ from the rest of its class.
    void refine() {
        while (!unsure_.empty()) {
            std::map<Words, std::vector<StateIndex>> alike;
            for (const StateIndex state : std::exchange(unsure_, {})) {
                Words classes{class_of_[state]};
                if (classes_[classes[0]].size() == 1) continue;
                for (const StateIndex target : targets_[state]) classes.push_back(class_of_[target]);
                alike[classes].push_back(state);
            }
            for (const auto& [classes, states] : alike) {
                if (states.size() < classes_[classes[0]].size()) move_to_new_class(states);
            }
        }
    }

    /// States with no code that lead to each other, as the lights of a traffic signal do, are there for the
    /// host.
    bool split_sequences() {
        const std::size_t before = classes_.size();
        for (std::size_t index = 0; index < before; ++index) {
            const std::set<StateIndex> members = classes_[index];
            const auto leads_to_its_like = [&](StateIndex state) {
                return !has_code(state) && std::ranges::any_of(targets_[state], [&](StateIndex target) {
                    return target != state && members.contains(target);
                });
            };
            if (std::ranges::none_of(members, leads_to_its_like)) continue;
            for (const StateIndex state : members) move_to_new_class({state});
        }
        return classes_.size() > before;
    }

    Subject& subject_;
    const ProgramData& program_;
    std::vector<std::vector<StateIndex>> targets_;  ///< By source, in the order of its reactions.
    std::vector<std::vector<StateIndex>> sources_;
    std::vector<std::uint32_t> class_of_;
    std::vector<std::set<StateIndex>> classes_;
    std::set<StateIndex> unsure_;
};

}  // namespace

void check_mergeable(Subject& subject) {
    MergeSearch(subject).run();
}

}  // namespace formic::analysis
