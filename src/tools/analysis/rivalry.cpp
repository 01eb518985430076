#include "tools/analysis/rivalry.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace formic::analysis {
namespace {

bool is_plain_threshold(const Quantity& quantity) {
    return quantity.role == Role::Param && quantity.type() == Type::Float && !quantity.min && !quantity.max &&
           !quantity.given;
}

bool always_picks(const Terms& terms, Term pick) {
    std::vector waiting{pick};
    for (std::set<Term> seen; !waiting.empty();) {
        const Node node = terms[waiting.back()];
        const bool is_new = seen.insert(waiting.back()).second;
        waiting.pop_back();
        if (node.op == Op::Select && is_new)
            waiting.insert(waiting.end(), {node.operands[1], node.operands[2]});
        if (node.op != Op::Select && (node.op != Op::Constant || static_cast<std::int32_t>(node.index) < 0))
            return false;
    }
    return true;
}

std::string ranges_in(const Terms& terms, Term condition) {
    std::vector<std::string> ranges;
    for (const Term leaf : terms.leaves(condition)) {
        const Quantity& quantity = terms.quantity(leaf);
        const bool has_capacity = quantity.source == Quantity::Source::Entangled && quantity.max;
        if (quantity.name.empty() || (quantity.role == Role::Hidden && !has_capacity)) continue;
        if (quantity.min && quantity.max) {
            ranges.push_back(fmt::format("{} from {} to {}", quantity.name, *quantity.min, *quantity.max));
        } else if (quantity.min || quantity.max) {
            ranges.push_back(fmt::format("{} at {} {}", quantity.name, quantity.min ? "least" : "most",
                                         quantity.min ? *quantity.min : *quantity.max));
        }
    }
    std::ranges::sort(ranges);
    return ranges.empty() ? "" : ", with " + in_words(ranges);
}

bool fails_at_defaults(Subject& subject, Term condition) {
    const Term narrowed = with_default_thresholds(subject.terms, condition);
    return narrowed != condition && subject.solver.ask(narrowed).verdict == Verdict::Impossible;
}

void add_defaults(const Terms& terms, Term condition, std::vector<Example>& examples) {
    for (const Term leaf : terms.leaves(condition)) {
        const Quantity& param = terms.quantity(leaf);
        if (is_plain_threshold(param) &&
            std::ranges::find(examples, param.name, &Example::name) == examples.end())
            examples.push_back(example_of(param.name, param.initial, param.role));
    }
}

class ShadowingCheck {
public:
    ShadowingCheck(Subject& subject, const Contest& contest, bool at_defaults)
        : subject_(subject), terms_(subject.terms), contest_(contest), at_defaults_(at_defaults) {}

    void note() {
        const Transition& loser = subject_.program.transitions[contest_.transition];
        Finding note{FindingKind::Shadowed, loser.where, {}, {loser.source}, {contest_.transition}};
        std::vector<std::string> names;
        Term involved = contest_.holds;
        for (const auto& [index, takes] : culprits()) {
            const Transition& winner = subject_.program.transitions[index];
            // To come before the transitions of a used file is how its user changes them.
            if (!subject_.is_in_own_file(loser.where) && winner.where.file != loser.where.file) return;
            if (std::ranges::find(note.states, winner.source) == note.states.end())
                note.states.push_back(winner.source);
            note.transitions.push_back(index);
            names.push_back(
                fmt::format("{} (line {})", subject_.describe(index), winner.where.diagnose({}).line));
            involved = terms_.make(Op::Or, involved, takes);
        }
        note.text = fmt::format(
            "{} never fires{}: {} always come{} first", subject_.describe(contest_.transition),
            at_defaults_ ? " with the params' defaults" : "", in_words(names), names.size() == 1 ? "s" : "");
        note.examples = subject_.examples(ask(contest_.holds));
        if (at_defaults_) add_defaults(terms_, involved, note.examples);
        subject_.notes.push_back(std::move(note));
    }

private:
    Answer ask(Term condition) {
        return subject_.solver.ask(at_defaults_ ? with_default_thresholds(terms_, condition) : condition);
    }

    std::vector<Rival> culprits() {
        const Transition& loser = subject_.program.transitions[contest_.transition];
        std::vector<Rival> overlapping;
        for (const Rival& rival : contest_.rivals()) {
            const auto is_it = [&](const Rival& other) { return other.transition == rival.transition; };
            if (ask(terms_.both(contest_.holds, rival.takes)).verdict == Verdict::Impossible ||
                std::ranges::any_of(overlapping, is_it))
                continue;
            // An inner state is not the only one that can be active.
            const bool may_suffice = subject_.program.transitions[rival.transition].source <= loser.source &&
                                     loser.events.size() < 2;
            if (may_suffice &&
                ask(terms_.both(contest_.holds, terms_.negation(rival.takes))).verdict == Verdict::Impossible)
                return {rival};
            overlapping.push_back(rival);
        }
        return overlapping;
    }

    Subject& subject_;
    Terms& terms_;
    const Contest& contest_;
    bool at_defaults_;
};

}  // namespace

bool judge_condition(Subject& subject, Term condition, Finding note) {
    const Verdict verdict = subject.solver.ask(condition).verdict;
    const bool at_defaults = verdict == Verdict::Possible;
    if (at_defaults && !fails_at_defaults(subject, condition)) {
        subject.clear(FindingKind::Never, note.where);
        return true;
    }
    for (const TransitionIndex transition : note.transitions)
        subject.live[transition] = verdict != Verdict::Impossible;
    if (at_defaults) add_defaults(subject.terms, condition, note.examples);
    note.unknown = is_open(verdict);
    note.text = note.unknown ? fmt::format("it is unknown whether {} can hold", note.text)
                             : fmt::format("{} can never hold{}{}", note.text,
                                           at_defaults ? " with the params' defaults" : "",
                                           ranges_in(subject.terms, condition));
    subject.notes.push_back(std::move(note));
    return false;
}

bool judge(Subject& subject, const Contest& contest) {
    const TransitionIndex index = contest.transition;
    const Transition& transition = subject.program.transitions[index];
    Finding note{FindingKind::Never, transition.where, subject.describe(index), {transition.source}, {index}};
    if (transition.guard && !judge_condition(subject, contest.holds, note)) return false;
    const Verdict verdict = subject.solver.ask(contest.wins).verdict;
    if (is_open(verdict)) {
        note.kind = FindingKind::Shadowed;
        note.text = fmt::format("it is unknown whether another transition always comes before {}", note.text);
        note.unknown = true;
        subject.notes.push_back(std::move(note));
        return false;
    }
    subject.live[index] = verdict == Verdict::Possible;
    if (subject.live[index] && (contest.wins == contest.holds || !fails_at_defaults(subject, contest.wins))) {
        subject.clear(FindingKind::Shadowed, transition.where);
        return true;
    }
    if (!contest.is_swallowed) ShadowingCheck(subject, contest, subject.live[index]).note();
    return false;
}

bool is_dependable(Subject& subject, TransitionIndex index) {
    const ProgramData& program = subject.program;
    const Transition& transition = program.transitions[index];
    if (transition.passes_on) return false;
    // A script in one condition may change what the next one reads.
    if (transition.cooldown || (transition.guard && program.script)) return false;
    if (transition.choice &&
        !always_picks(subject.terms, subject.in_any_game.value(*transition.choice, {transition.source})))
        return false;
    return std::ranges::all_of(transition.routes, [&](const Route& route) {
        if (route.kind == Route::Kind::Stay) return true;
        if (route.domain == no_state || !program.contains(route.domain, transition.source)) return false;
        return transition.trigger == Trigger::Event || transition.force ||
               !subject.may_hold_up(route.domain, transition.source);
    });
}

// A comparison of params alone is a switch, which is there to be turned.
Term with_default_thresholds(Terms& terms, Term condition) {
    const auto is_threshold = [&](Term leaf) { return is_plain_threshold(terms.quantity(leaf)); };
    if (std::ranges::none_of(terms.leaves(condition), is_threshold)) return condition;
    const Formula formula(terms, condition);
    std::vector<Term> narrowed;
    std::vector<bool> reads_data;
    for (const auto& [term, operands] : formula.parts()) {
        const Op op = terms[term].op;
        bool varies = op == Op::Variable && terms.quantity(term).role != Role::Param;
        std::array<Term, 3> parts{};
        for (std::size_t i = 0; op != Op::Variable && i < operands.size(); ++i) {
            parts[i] = narrowed[operands[i]];
            varies = varies || reads_data[operands[i]];
        }
        reads_data.push_back(varies);
        if (op == Op::Variable && is_threshold(term)) {
            narrowed.push_back(terms.constant(terms.quantity(term).initial.bits()[0]));
        } else {
            const bool kept = operand_count(op) == 0 || (is_comparison(op) && !varies);
            narrowed.push_back(kept ? term : terms.make(op, parts[0], parts[1], parts[2]));
        }
    }
    return narrowed.back();
}

}  // namespace formic::analysis
