#include <algorithm>

#include <fmt/core.h>

#include "compiler/identity.hpp"
#include "compiler/passes.hpp"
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

// The event is gone by the first beat, so the period is kept in a cell. That holds one more than its bits,
// and 0 until it is known.
void keep_period(runtime::Computed& period, StateIndex state, const std::string& cause, Unit& unit) {
    const std::uint32_t cell = unit.taken.cells++;
    unit.memory_of(state).while_active.push_back({.name = "period", .text = cause, .column = cell});
    runtime::Code& enter = unit.program.states[state].enter;
    enter.push_back(unit.set_cell(cell, unit.constant(0)));
    runtime::Code first_time = std::move(period.prelude);
    first_time.push_back(unit.set_cell(cell, unit.compute(Op::IntAdd, period.value, unit.constant(1))));
    period.prelude = {{runtime::Branch{
        unit.compute(Op::IntEqual, unit.cell(cell), unit.constant(0)), std::move(first_time), {}}}};
    period.value = unit.compute(Op::IntSubtract, unit.cell(cell), unit.constant(1));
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
        const std::size_t earlier_reads = unit.event_reads;
        runtime::Timer timer{unit.take_clock(), compile_value(*period, Type::Float, fmt::format("'{}'", key),
                                                              {transition.source, &unit.events.all()}, unit)};
        append_trigger(transition.cause, key, *period);
        if (!source.after && unit.event_reads > earlier_reads)
            keep_period(timer.seconds, transition.source, transition.cause, unit);
        transition.timer = std::move(timer);
    }
    unit.events.match(source.on, transition);
    for (const Text& pattern : source.on) {
        append_trigger(transition.cause, transition.trigger == Trigger::Event ? "or" : "on", pattern);
        transition.trigger = Trigger::Event;
    }
    if (source.immediate) {
        transition.trigger = Trigger::Immediate;
        transition.cause = "at once";
    }
}

// After a timer or a condition with no target, testing goes on anyway.
void pass_on(const model::Transition& source, runtime::Transition& transition, Unit& unit) {
    if (transition.routes[0].kind != runtime::Route::Kind::Stay) {
        unit.diagnostics.error(
            source.where,
            "a transition with a target cannot 'continue'; put the 'do' and the 'continue' "
            "into one of their own, before this one");
    } else if (source.immediate) {
        unit.diagnostics.error(source.where,
                               "an 'immediate' transition has no event to pass on with 'continue'");
    }
    transition.passes_on = transition.trigger == Trigger::Event;
}

runtime::Computed choose_route(const model::Transition& source, const runtime::Transition& transition,
                               Site site, Unit& unit) {
    std::vector<Text> values;
    for (const model::Option& option : source.best.empty() ? source.random : source.best)
        values.push_back(option.value);
    if (source.best.empty()) return ValueCompiler(site, unit).choose_by_chance(values);
    std::vector<Incumbent> incumbents;
    for (const runtime::Route& route : transition.routes) {
        const StateIndex target = route.targets.empty() ? runtime::no_state : route.targets[0];
        incumbents.push_back({.state = target, .stays = target != transition.source});
    }
    return ValueCompiler(site, unit).choose_by_score(values, source.inertia, incumbents);
}

// Its id, or else its trigger, its targets and its actions tell a timer from a like one in another version.
void remember_timers(const model::Transition& source, const runtime::Transition& transition, Unit& unit) {
    const auto describe = [&](MemoryField::Kind kind, const char* name, const runtime::Timer& timer) {
        MemoryField field = unit.describe(kind, name, transition.cause, timer);
        for (const runtime::Route& route : transition.routes) {
            field.targets.insert(field.targets.end(), route.targets.begin(), route.targets.end());
            if (route.kind == runtime::Route::Kind::Pop || route.kind == runtime::Route::Kind::Back)
                field.targets.push_back(runtime::no_state);
        }
        field.actions = Symbol(plain_code(source.actions));
        if (source.id) field.id = source.id->value;
        return field;
    };
    runtime::StateMemory& memory = unit.memory_of(transition.source);
    if (transition.timer)
        memory.while_active.push_back(
            describe(MemoryField::Kind::Deadline, source.after ? "after" : "every", *transition.timer));
    if (transition.cooldown)
        memory.lasting.push_back(describe(MemoryField::Kind::Cooldown, "cooldown", *transition.cooldown));
}

void remember_endings(StateIndex state, Unit& unit) {
    std::optional<std::uint32_t>& cell = unit.program.states[state].endings;
    if (cell) return;
    cell = unit.taken.cells++;
    unit.memory_of(state).while_active.push_back({.name = "endings", .column = *cell});
}

}  // namespace

std::vector<std::uint32_t> match_events(std::span<const Text> patterns, std::string_view key, Unit& unit) {
    runtime::Transition matched;
    unit.events.match(patterns, matched);
    for (const Text& pattern : patterns) {
        if (pattern.value != "done" && pattern.value != "failed") continue;
        unit.diagnostics.error(pattern.where,
                               fmt::format("'{}' cannot take '{}', which only the transitions of "
                                           "the state that has ended see",
                                           key, pattern.value));
    }
    return std::move(matched.events);
}

// A world that explains nothing must not pay for its locals, nor the file for its arguments.
runtime::Computed narrate_guard(const Text& guard, Site site, Unit& unit) {
    runtime::ProgramData& program = unit.program;
    const std::size_t argument_bytes = std::exchange(unit.argument_bytes, 0);
    site.narrated = true;
    std::swap(program.local_words, program.narrated_local_words);
    runtime::Computed narrated = compile_value(guard, Type::Bool, "'when'", site, unit);
    std::swap(program.local_words, program.narrated_local_words);
    unit.argument_bytes = argument_bytes;
    return narrated;
}

void compile_deferrals(std::span<const Text> patterns, StateIndex index, Unit& unit) {
    runtime::State& state = unit.program.states[index];
    for (const Text& pattern : patterns) {
        state.deferrals.push_back({.source = index,
                                   .events = match_events({&pattern, 1}, "defer", unit),
                                   .cause = "defer " + pattern.value,
                                   .where = pattern.where});
        std::ranges::copy(state.deferrals.back().events, std::back_inserter(state.deferred));
    }
    std::ranges::sort(state.deferred);
    state.deferred.erase(std::unique(state.deferred.begin(), state.deferred.end()), state.deferred.end());
}

void compile_transition(const model::Transition& source, runtime::Transition& transition, Unit& unit) {
    add_trigger(source, transition, unit);
    Site site{transition.source};
    if (transition.trigger == Trigger::Event) site.events = &transition.events;
    if (transition.trigger == Trigger::Immediate) site.events = &unit.events.all();

    transition.force = source.force;
    if (source.passes_on) pass_on(source, transition, unit);
    if (source.once && source.cooldown)
        unit.diagnostics.error(source.where, "a transition that fires 'once' has no use for a 'cooldown'");
    if (source.once || source.cooldown) {
        const Text for_ever{"1e30", source.where};
        transition.cooldown = {
            unit.lasting.cooldown_of(source),
            compile_value(source.cooldown.value_or(for_ever), Type::Float, "'cooldown'", site, unit)};
    }
    if (source.when) {
        transition.guard = compile_value(*source.when, Type::Bool, "'when'", site, unit);
        if (!unit.diagnostics.failed()) transition.narrated_guard = narrate_guard(*source.when, site, unit);
        append_trigger(transition.cause, "when", *source.when);
    }
    if (!source.best.empty() || !source.random.empty())
        transition.choice = choose_route(source, transition, site, unit);
    transition.actions = compile_statements(source.actions, site, unit);
    remember_timers(source, transition, unit);
    if (transition.on_done || transition.on_failed) remember_endings(transition.source, unit);
}

}  // namespace formic::compiler
