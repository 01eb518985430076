// Transitions that undo each other for ever: once a tick, which is flicker, or at once, which is a loop.
#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "tools/analysis/bounds.hpp"
#include "tools/analysis/passes.hpp"
#include "tools/analysis/rehearsal.hpp"

namespace formic::analysis {
namespace {

// For each unit of effort.
constexpr std::uint64_t hops_rehearsed = 200;

class CycleSearch {
public:
    CycleSearch(Subject& subject, Trigger trigger)
        : subject_(subject),
          program_(subject.program),
          trigger_(trigger),
          kind_(trigger == Trigger::When ? FindingKind::Flicker : FindingKind::Loop),
          surroundings_(program_),
          hops_left_(subject.budget.effort * hops_rehearsed),
          leading_to_(program_.states.size()),
          returning_from_(program_.states.size()),
          guards_(program_.transitions.size()) {
        for (TransitionIndex index = 0; index < program_.transitions.size(); ++index) {
            const Transition& transition = program_.transitions[index];
            const Route& route = transition.routes[0];
            // A state that is always left at once is a way to run code, and no flicker.
            const bool may_return = transition.trigger == trigger ||
                                    (transition.trigger == Trigger::Immediate && transition.guard);
            if (!may_return || route.kind == Route::Kind::Stay) continue;
            (route.targets.empty() ? returning_from_[transition.source] : leading_to_[route.targets[0]])
                .push_back(index);
            has_pops_or_backs_ = has_pops_or_backs_ || route.targets.empty();
        }
        for (StateIndex state = root_state; state < program_.states_end(); ++state) {
            const runtime::State& each = program_.states[state];
            if (subject.reachable[state] && is_position(program_, state) && each.restores == History::None)
                positions_.push_back(state);
        }
    }

    /// These may also go by a stack, a history or `back`.
    void find_pairs() {
        for (const StateIndex start : positions_) {
            for (const TransitionIndex first : transitions_around(program_, start, trigger_)) {
                if (!has_pops_or_backs_ && !may_be_undone(first, start)) continue;
                const auto outward = hop_of(subject_, first, start, true);
                if (outward && outward->to != start && !reported_.contains(first)) find_returns(*outward);
            }
        }
    }

    void find_any() {
        std::vector<std::vector<Hop>> hops(program_.states.size());
        std::vector<std::vector<StateIndex>> sources(program_.states.size());
        for (const StateIndex from : positions_) {
            for (const TransitionIndex index : transitions_around(program_, from, trigger_)) {
                const auto hop = hop_of(subject_, index, from, false);
                if (hop) hops[from].push_back(*hop);
                if (hop) sources[hop->to].push_back(from);
            }
        }
        // Each cycle is looked for from its first position, among the later ones that can lead back there.
        for (const StateIndex start : positions_) {
            std::set<StateIndex> open;
            for (std::vector waiting{start}; !waiting.empty();) {
                const StateIndex next = waiting.back();
                waiting.pop_back();
                for (const StateIndex source : sources[next]) {
                    if (source > start && open.insert(source).second) waiting.push_back(source);
                }
            }
            find_from(start, hops, open);
        }
    }

private:
    /// Whether a transition that names `start`, or a state around it, can hold after `first` has.
    bool may_be_undone(TransitionIndex first, StateIndex start) {
        for (StateIndex state = start; state != no_state; state = program_.states[state].parent) {
            for (const TransitionIndex second : leading_to_[state]) {
                if (!bounds_.exclude_each_other_for_good(guard(first), guard(second))) return true;
            }
        }
        return false;
    }

    void find_returns(const Hop& outward) {
        std::vector<TransitionIndex> candidates;
        for (const StateIndex state : states_between(program_, no_state, outward.from))
            candidates.insert(candidates.end(), leading_to_[state].begin(), leading_to_[state].end());
        for (const StateIndex state : states_between(program_, no_state, outward.to))
            candidates.insert(candidates.end(), returning_from_[state].begin(), returning_from_[state].end());
        const auto is_plain = [&](TransitionIndex index) {
            return program_.transitions[index].routes[0].kind == Route::Kind::To;
        };
        for (const TransitionIndex second : candidates) {
            const bool is_peer = program_.transitions[second].trigger == trigger_;
            const bool seen_in_reverse =
                is_peer && second <= outward.transition && is_plain(second) && is_plain(outward.transition);
            if (seen_in_reverse || !program_.contains(program_.transitions[second].source, outward.to) ||
                bounds_.exclude_each_other_for_good(guard(outward.transition), guard(second)) ||
                (is_peer && is_tested_alike(outward, second)))
                continue;
            const auto back = hop_of(subject_, second, outward.to, true, &outward);
            if (back && back->to == outward.from && examine({outward, *back})) return;
        }
    }

    /// Whether both are tested in both positions, on the inputs alone. Then the same one wins in both.
    bool is_tested_alike(const Hop& outward, TransitionIndex second) {
        return program_.contains(program_.transitions[outward.transition].source, outward.to) &&
               program_.contains(program_.transitions[second].source, outward.from) &&
               reads_only_inputs(outward.transition) && reads_only_inputs(second);
    }

    /// In any state.
    Term guard(TransitionIndex index) {
        std::optional<Term>& known = guards_[index];
        if (!known) known = subject_.guard(index, {});
        return *known;
    }

    bool reads_only_inputs(TransitionIndex index) {
        const auto [known, is_new] = reading_only_inputs_.try_emplace(index);
        if (!is_new) return known->second;
        return known->second = std::ranges::all_of(subject_.terms.leaves(guard(index)), [&](Term leaf) {
                   const Quantity& quantity = subject_.terms.quantity(leaf);
                   return quantity.source == Quantity::Source::Data && !quantity.assigned;
               });
    }

    void find_from(StateIndex start, const std::vector<std::vector<Hop>>& hops, std::set<StateIndex>& open) {
        struct Visit {
            StateIndex position;
            Rehearsal rehearsal;
            std::size_t next = 0;
        };
        std::vector<Visit> visits{{start, Rehearsal(subject_, surroundings_, false)}};
        for (std::vector<Hop> path; !visits.empty();) {
            Visit& visit = visits.back();
            const std::vector<Hop>& onward = hops[visit.position];
            path.resize(visits.size() - 1);
            if (visit.next == onward.size()) {
                open.insert(visit.position);
                visits.pop_back();
                continue;
            }
            const Hop& hop = path.emplace_back(onward[visit.next++]);
            if (hop.to == start && examine(path)) return;
            if (hop.to == start || !open.contains(hop.to) || !afford(hop, 1)) continue;
            Rehearsal further = visit.rehearsal;
            further.take(hop);
            if (onward.size() > 1 && subject_.solver.ask(further.condition()).verdict == Verdict::Impossible)
                continue;
            open.erase(hop.to);
            visits.push_back({hop.to, std::move(further)});
        }
    }

    bool afford(const Hop& hop, std::uint64_t hops) {
        if (hops <= hops_left_) {
            hops_left_ -= hops;
            return true;
        }
        hops_left_ = 0;
        if (std::exchange(gave_up_, true)) return false;
        const Transition& transition = program_.transitions[hop.transition];
        subject_.notes.push_back(
            {.kind = kind_,
             .where = transition.where,
             .text = fmt::format(
                 "there are too many cycles to try; it is unknown whether {} or a later transition is in one",
                 subject_.describe(hop.transition)),
             .states = {transition.source},
             .transitions = {hop.transition},
             .unknown = true});
        return false;
    }

    // A round that asks the very same of the first values as the round before it does will do so for ever.
    Answer rehearse(const std::vector<Hop>& cycle, bool with_rivals) {
        Rehearsal rehearsal(subject_, surroundings_, with_rivals);
        std::array<Term, 3> rounds{};
        for (Term& round : rounds) {
            rehearsal.go_round(cycle);
            round = rehearsal.take_condition();
            if (round == Terms::no) break;
        }
        Terms& terms = subject_.terms;
        const Term endless = rounds[1] == rounds[2] ? terms.both(rounds[0], rounds[1]) : Terms::no;
        // Two of these may exclude each other, as in `any` and `all` of the members.
        std::set<std::uint32_t> entangled;
        for (const Term leaf : terms.leaves(endless)) {
            if (terms.quantity(leaf).source == Quantity::Source::Entangled)
                entangled.insert(terms[leaf].index);
        }
        return subject_.solver.ask(entangled.size() > 1 ? Terms::no : endless);
    }

    bool examine(const std::vector<Hop>& cycle) {
        if (!afford(cycle[0], 3 * cycle.size()) || rehearse(cycle, false).verdict == Verdict::Impossible)
            return false;
        const Answer answer = rehearse(cycle, true);
        if (answer.verdict == Verdict::Impossible) return false;
        Finding note{.kind = kind_,
                     .where = program_.transitions[cycle[0].transition].where,
                     .examples = subject_.examples(answer),
                     .unknown = is_open(answer.verdict)};
        for (const Hop& hop : cycle) {
            note.states.push_back(hop.from);
            note.transitions.push_back(hop.transition);
            reported_.insert(hop.transition);
        }
        note.text = (note.unknown ? "it is unknown whether " : "") + describe(note);
        subject_.notes.push_back(std::move(note));
        return true;
    }

    [[nodiscard]] std::string describe(const Finding& note) const {
        std::vector<std::string> names;
        for (const StateIndex state : note.states) names.push_back(subject_.name(state));
        if (trigger_ == Trigger::When) {
            return fmt::format("{} can swap in every tick, as '{}' and '{}' hold on the same inputs",
                               in_words(names), program_.transitions[note.transitions[0]].cause,
                               program_.transitions[note.transitions[1]].cause);
        }
        if (names.size() == 1)
            return subject_.describe(note.transitions[0]) + " can fire until the agent faults";
        return fmt::format("immediate transitions can go round {} until the agent faults", in_words(names));
    }

    Subject& subject_;
    const ProgramData& program_;
    Trigger trigger_;
    FindingKind kind_;
    Surroundings surroundings_;
    std::uint64_t hops_left_;
    bool gave_up_ = false;
    bool has_pops_or_backs_ = false;
    std::vector<StateIndex> positions_;
    std::vector<std::vector<TransitionIndex>> leading_to_;      ///< By target.
    std::vector<std::vector<TransitionIndex>> returning_from_;  ///< `pop` and `back`, by source.
    std::vector<std::optional<Term>> guards_;
    Bounds bounds_{subject_.terms};
    std::map<TransitionIndex, bool> reading_only_inputs_;
    std::set<TransitionIndex> reported_;
};

}  // namespace

void check_cycles(Subject& subject) {
    CycleSearch(subject, Trigger::When).find_pairs();
    CycleSearch loops(subject, Trigger::Immediate);
    loops.find_any();
    loops.find_pairs();
}

}  // namespace formic::analysis
