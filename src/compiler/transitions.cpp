#include "compiler/transitions.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/statements.hpp"
#include "compiler/values.hpp"

namespace formic::compiler {
namespace {

using Trigger = runtime::Transition::Trigger;

// A trace shows a cause on one line, however it was broken in the file.
void append_trigger(std::string& cause, std::string_view key, const Text& code) {
    cause += cause.empty() ? "" : " ";
    cause += key;
    bool gap = true;
    for (const char c : code.value) {
        const bool blank = c == ' ' || c == '\t' || c == '\r' || c == '\n';
        if (!blank && gap) cause += ' ';
        if (!blank) cause += c;
        gap = blank;
    }
}

void add_trigger(const model::Transition& source, runtime::Transition& transition, Unit& unit) {
    const std::initializer_list<bool> triggers{!source.on.empty(), source.after.has_value(),
                                               source.every.has_value(), source.immediate};
    const auto count = std::count(triggers.begin(), triggers.end(), true);
    if (count > 1)
        unit.diagnostics.error(source.where,
                               "a transition takes only one of 'on', 'after', 'every' and 'immediate'");
    if (count == 0 && !source.when)
        unit.diagnostics.error(source.where, "a transition needs 'on', 'when', 'after' or 'every'");

    if (const auto& period = source.after ? source.after : source.every) {
        const char* const key = source.after ? "after" : "every";
        transition.trigger = source.after ? Trigger::After : Trigger::Every;
        transition.timer = {unit.take_clock(), compile_value(*period, Type::Float, fmt::format("'{}'", key),
                                                             {transition.source}, unit)};
        append_trigger(transition.cause, key, *period);
    }
    for (const Text& pattern : source.on) {
        unit.events.match(pattern, transition);
        append_trigger(transition.cause, transition.trigger == Trigger::Event ? "or" : "on", pattern);
        transition.trigger = Trigger::Event;
    }
    if (source.immediate) {
        transition.trigger = Trigger::Immediate;
        transition.cause = "at once";
    }
}

/// Computes the index of the route that `random` or `best` picks.
class Chooser {
public:
    Chooser(const runtime::Transition& transition, Site site, Unit& unit)
        : transition_(transition), values_(site, unit), calculator_(values_.calculator()) {}

    runtime::Computed by_chance(const std::vector<model::Option>& options) {
        const Operand zero = calculator_.constant(0.0F);
        std::vector<Operand> totals;
        Operand pick = index(-1);
        for (const model::Option& option : options) {
            const Operand weight = number(option.value, "a weight");
            const Operand counts = calculator_.less(zero, weight);
            pick = calculator_.select(counts, index(totals.size()), pick);
            totals.push_back(calculator_.each(Op::Add, totals.empty() ? zero : totals.back(),
                                              calculator_.select(counts, weight, zero)));
        }
        const Operand mark = calculator_.each(Op::Multiply, calculator_.random(), totals.back());
        for (std::size_t i = totals.size(); i-- > 0;)
            pick = calculator_.select(calculator_.less(mark, totals[i]), index(i), pick);
        return values_.finish(pick);
    }

    runtime::Computed by_score(const std::vector<model::Option>& options,
                               const std::optional<Text>& inertia) {
        std::vector<Operand> scores;
        scores.reserve(options.size());
        for (const model::Option& option : options) scores.push_back(number(option.value, "a score"));
        const Checked bonus = inertia ? Checked(number(*inertia, "'inertia'")) : std::nullopt;
        Operand pick = index(-1);
        Operand highest = calculator_.constant(0.0F);
        for (std::size_t i = 0; i < scores.size(); ++i) {
            Operand score = scores[i];
            Operand route = index(i);
            for (const StateIndex target : transition_.routes[i].targets) {
                const Operand active = calculator_.in_state(target);
                if (bonus)
                    score = calculator_.select(active, calculator_.each(Op::Add, score, *bonus), score);
                if (target != transition_.source)
                    route = calculator_.select(active, index(scores.size()), route);
            }
            const Operand wins =
                calculator_.select(calculator_.less(pick, index(0)), calculator_.equal(score, score),
                                   calculator_.less(highest, score));
            highest = calculator_.select(wins, score, highest);
            pick = calculator_.select(wins, route, pick);
        }
        return values_.finish(pick);
    }

private:
    template <class Integer>
    Operand index(Integer value) {
        return calculator_.constant(static_cast<std::int32_t>(value));
    }

    Operand number(const Text& text, std::string_view subject) {
        return values_.evaluate(text, Type::Float, subject).value_or(calculator_.constant(0.0F));
    }

    const runtime::Transition& transition_;
    ValueCompiler values_;
    Calculator& calculator_;
};

}  // namespace

void compile_transition(const model::Transition& source, runtime::Transition& transition, Unit& unit) {
    add_trigger(source, transition, unit);
    Site site{transition.source};
    if (transition.trigger == Trigger::Event) site.events = &transition.events;
    if (transition.trigger == Trigger::Immediate) site.events = &unit.events.all();

    transition.force = source.force;
    if (source.once && source.cooldown)
        unit.diagnostics.error(source.where, "a transition that fires 'once' has no use for a 'cooldown'");
    if (source.once || source.cooldown) {
        const Text for_ever{"1e30", source.where};
        transition.cooldown = {
            unit.program.cooldowns++,
            compile_value(source.cooldown.value_or(for_ever), Type::Float, "'cooldown'", site, unit)};
    }
    if (source.when) {
        transition.guard = compile_value(*source.when, Type::Bool, "'when'", site, unit);
        append_trigger(transition.cause, "when", *source.when);
    }
    if (!source.best.empty()) {
        transition.choice = Chooser(transition, site, unit).by_score(source.best, source.inertia);
    } else if (!source.random.empty()) {
        transition.choice = Chooser(transition, site, unit).by_chance(source.random);
    }
    transition.actions = compile_statements(source.actions, site, unit);
}

}  // namespace formic::compiler
