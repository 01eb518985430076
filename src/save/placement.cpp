#include "save/placement.hpp"

#include <algorithm>
#include <map>

namespace formic::runtime {
namespace {

class Planner {
public:
    Planner(const Matching& matching, const ProgramData& program, Placement::Mode mode)
        : matching_(matching), program_(program), mode_(mode) {}

    bool list_steps(const Tips& tips, StateIndex outer) {
        const auto& states = matching_.earlier().states;
        plan_.earlier_tips = tips;
        std::map<StateIndex, std::size_t> listed;
        for (const StateIndex tip : tips) {
            if (tip == no_state || tip >= states.size()) return false;
            std::size_t depth = 0;
            for (StateIndex index = tip; index != outer; index = states[index].parent, ++depth) {
                if (index == no_state) return false;
            }
            for_each_state_around(matching_.earlier(), tip, outer, [&](StateIndex index) {
                listed.emplace(index, plan_.steps.size());
                if (const StateIndex now = matching_[index].now) wanted_[now] = {plan_.steps.size(), depth};
                plan_.steps.push_back({index});
                --depth;
            });
            if (listed.size() != plan_.steps.size()) return false;
        }
        for (const auto& [index, step] : listed) {
            const auto parent = listed.find(states[index].parent);
            if (parent == listed.end()) continue;
            plan_.steps[parent->second].children.push_back(index);
            if (!states[parent->first].has_regions) pushed_.emplace_back(parent->second, step);
        }
        return true;
    }

    void visit(StateIndex index) {
        const State& state = program_.states[index];
        plan_.active.push_back(index);
        if (const auto& previous = program_.states[state.parent].previous)
            plan_.latest_children.emplace_back(*previous, index);
        const auto wanted = wanted_.find(index);
        if (wanted != wanted_.end()) {
            keep(index, plan_.steps[wanted->second.step]);
        } else {
            add(index);
        }
        plan_.finished = plan_.finished || (state.parent == root_state && state.ending != Ending::None);
        descend(index);
    }

    void descend(StateIndex index) {
        const State& state = program_.states[index];
        if (!state.parallel) {
            if (const StateIndex child = child_of(index)) return visit(child);
            plan_.tips.push_back(index);
            if (!program_.is_leaf(index)) plan_.arrivals.push_back({Arrival::Kind::Inside, index});
            return;
        }
        plan_.tips.push_back(index);
        for (const StateIndex child : program_.children(index)) {
            if (state.tree) {
                const auto wanted = wanted_.find(child);
                if (wanted != wanted_.end() &&
                    matching_[plan_.steps[wanted->second.step].earlier].is_kept_machine)
                    visit(child);
            } else if (wanted_.contains(child) || (may_enter(child) && child_of(child) != no_state)) {
                visit(child);
            } else {
                plan_.arrivals.push_back({Arrival::Kind::Region, child});
            }
        }
    }

    Placement finish(StateIndex outer) && {
        for (const auto& [owner, top] : pushed_) {
            const StateIndex parent = program_.states[plan_.steps[top].now].parent;
            if (parent != outer && program_.states[parent].stack) plan_.steps[owner].stack_owner = parent;
        }
        for (const Placement::Step& step : plan_.steps) {
            if (has_become_final(step)) add_ends(step.now, outer);
            if (!matching_.earlier().states[step.earlier].interruptible &&
                program_.states[step.now].interruptible)
                plan_.releases_events = true;
        }
        return std::move(plan_);
    }

private:
    struct Wanted {
        std::size_t step;
        std::size_t depth;
    };

    /// Whether its present parent has yet to hear of it. A save of version 1 cannot tell.
    [[nodiscard]] bool has_become_final(const Placement::Step& step) const {
        if (step.now == no_state || matching_.earlier().fingerprint == 0) return false;
        const State& state = program_.states[step.now];
        const StateMemory& before = matching_.earlier().states[step.earlier];
        return state.ending != Ending::None &&
               (!before.is_final || matching_[before.parent].now != state.parent);
    }

    /// How the state has ended, going by the states of the plan.
    [[nodiscard]] Ending ending_of(StateIndex index) const {
        const State& state = program_.states[index];
        if (state.tree) return Ending::None;
        Ending worst = Ending::None;
        for (const StateIndex child : program_.children(index)) {
            const bool is_active = std::ranges::find(plan_.active, child) != plan_.active.end();
            if (!state.parallel && is_active) return program_.states[child].ending;
            if (!state.parallel) continue;
            const Ending ending = is_active ? ending_of(child) : Ending::None;
            if (ending == Ending::None) return ending;
            worst = std::max(worst, ending);
        }
        return worst;
    }

    void add_ends(StateIndex final_state, StateIndex outer) {
        StateIndex index = program_.states[final_state].parent;
        for (Ending ending = program_.states[final_state].ending; ending != Ending::None;) {
            if (std::ranges::count(plan_.ends, std::pair(index, ending)) > 0) return;
            if (program_.states[index].endings) plan_.ends.emplace_back(index, ending);
            if (index == outer) return;
            index = program_.states[index].parent;
            ending = program_.states[index].parallel ? ending_of(index) : Ending::None;
        }
    }

    // No `enter` can run for a state that is suspended.
    [[nodiscard]] bool may_enter(StateIndex index) const {
        return mode_ != Placement::Mode::Suspended || wanted_.contains(index) ||
               program_.states[index].enter.empty();
    }

    /// The one that leads to the state which was innermost.
    [[nodiscard]] StateIndex child_of(StateIndex parent) const {
        StateIndex best = no_state;
        std::size_t deepest = 0;
        const auto end = wanted_.lower_bound(program_.states[parent].end);
        for (auto next = wanted_.upper_bound(parent); next != end; ++next) {
            StateIndex child = next->first;
            while (program_.states[child].parent != parent) child = program_.states[child].parent;
            if (next->second.depth <= deepest || !may_enter(child)) continue;
            best = child;
            deepest = next->second.depth;
        }
        return best;
    }

    void keep(StateIndex index, Placement::Step& step) {
        const State& state = program_.states[index];
        const StateMemory& before = matching_.earlier().states[step.earlier];
        const std::vector<const MemoryField*>& added = matching_[step.earlier].new_fields;
        step.now = index;
        plan_.new_fields.insert(plan_.new_fields.end(), added.begin(), added.end());
        if (std::ranges::any_of(added, &MemoryField::is_timer))
            plan_.arrivals.push_back({Arrival::Kind::Timers, index});
        plan_.keeps_events = plan_.keeps_events || (!state.interruptible && !before.interruptible);
    }

    void add(StateIndex index) {
        for (const MemoryField& field : program_.memory.states[index].while_active)
            plan_.new_fields.push_back(&field);
        plan_.arrivals.push_back({Arrival::Kind::Around, index});
    }

    const Matching& matching_;
    const ProgramData& program_;
    Placement::Mode mode_;
    Placement plan_;
    std::map<StateIndex, Wanted> wanted_;  // By the present state.
    std::vector<std::pair<std::size_t, std::size_t>>
        pushed_;  // The steps of each state and its active child.
};

}  // namespace

std::optional<Placement> Placement::plan(const Matching& matching, const ProgramData& program,
                                         const Tips& earlier_tips, StateIndex earlier_outer, StateIndex outer,
                                         Mode mode) {
    Planner planner(matching, program, mode);
    if (!planner.list_steps(earlier_tips, earlier_outer)) return std::nullopt;
    if (mode == Mode::Active) planner.visit(root_state);
    if (outer != no_state) planner.descend(outer);
    return std::move(planner).finish(outer);
}

}  // namespace formic::runtime
