// Calls of host functions and of built-in ones.
#include <algorithm>

#include <fmt/core.h>

#include "compiler/expressions.hpp"
#include "compiler/fractions.hpp"
#include "expr/parser.hpp"

namespace formic::compiler {
namespace {

using Kind = Expression::Kind;

std::string counts_of_arguments(std::span<const Builtin> forms) {
    std::string text = forms.front().has(Builtin::Variadic) ? "at least " : "";
    for (const Builtin& form : forms)
        text += (&form == forms.data() ? "" : " or ") + count_of_arguments(form.arity());
    return text;
}

std::string argument_name(const Expression& call, std::size_t index) {
    if (call.operands.size() == 1) return fmt::format("'{}'", call.name);
    return fmt::format("argument {} of '{}'", index + 1, call.name);
}

// What the parameter wants, if `type` will not do. `first` is the type of the first argument.
std::optional<std::string> unmet(Parameter parameter, const StaticType& type, const StaticType& first) {
    const auto unless = [](bool met, std::string wanted) {
        return met ? std::nullopt : std::optional(std::move(wanted));
    };
    const bool follows_first = parameter == Parameter::Vector || parameter == Parameter::NumberOrVector;
    if (follows_first && first.is_vector()) return unless(type.base == first.base, first.describe());
    switch (parameter) {
    case Parameter::NumberOrBool:
        return unless(type.is_number() || type.base == Type::Bool, "a number or a bool");
    case Parameter::Vec2: return unless(type.base == Type::Vec2, "a vec2");
    case Parameter::Vector: return unless(type.is_vector(), "a vector");
    case Parameter::Agent: return unless(type.base == Type::Agent, "an agent");
    case Parameter::NumberOrVector:
        return unless(type.is_number(), first.is_number() ? "a number" : "a number or a vector");
    default: return unless(type.is_number(), "a number");
    }
}

// `calm.idle` parses as a field.
std::optional<std::string> dotted_name(const Expression& expression) {
    if (expression.kind == Kind::Name || expression.kind == Kind::Symbol) return expression.name;
    if (expression.kind != Kind::Field) return std::nullopt;
    const auto owner = dotted_name(expression.operands[0]);
    return owner ? std::optional(*owner + "." + expression.name) : std::nullopt;
}

}  // namespace

std::string count_of_arguments(std::size_t count) {
    return count == 0 ? "no arguments" : fmt::format("{} argument{}", count, count == 1 ? "" : "s");
}

Checked ExpressionCompiler::start_task(const Expression& call, bool is_assigned) {
    const bool named = call.kind == Kind::Call || call.kind == Kind::Name;
    const auto function = named ? unit_.declarations.function(call.name) : std::nullopt;
    if (function && unit_.program.host[*function].task) {
        if (is_assigned && !unit_.program.host[*function].result)
            return refuse_call(
                call,
                fmt::format("the task '{}' returns nothing; declare its 'returns' under 'host'", call.name));
        return call_host(call, *function);
    }
    NearestName nearest(call.name);
    for (const runtime::HostDeclaration& declared : unit_.program.host) {
        if (declared.task) nearest.consider(declared.name);
    }
    const std::string hint = nearest.hint();
    return fail(start_of(call),
                named ? fmt::format("'{}' is not a task{}", call.name,
                                    hint.empty() ? "; declare it under 'host' as {task: [types]}" : hint)
                      : "'task' takes a call of a host task, such as walk_to(home)");
}

Checked ExpressionCompiler::call(const Expression& call, Use use) {
    if (call.name == "if") return choice(call, use);
    if (unit_.inlining.is_in_curve()) return call_builtin(call, find_builtin(call.name), use);
    if (const auto function = unit_.declarations.function(call.name)) {
        const model::HostFunction& declared = unit_.behavior.host[*function];
        if (declared.kind == model::HostFunction::Kind::Task)
            return refuse_call(
                call, fmt::format("'{0}' is a task, which only a tree can start, as in 'task: {0}(...)'",
                                  call.name));
        if (declared.result || declared.kind == model::HostFunction::Kind::Query)
            return call_host(call, *function);
        return refuse_call(call, fmt::format("'{}' is an action, so it has no value", call.name));
    }
    if (const DeclaredCalculation* function = calculation_in(call)) return only_result(call, *function);
    if (const model::Function* function = unit_.declarations.own_function(call.name))
        return call_function(call, *function, false);
    if (asks_set(call)) return ask_set(call);
    if (works_on_collection(call.name)) return collection_call(call, false);
    if (makes_set(call))
        return fail(call.offset, fmt::format("a set is no value; ask it, as in count(x in {0}(...), "
                                             "condition), or go through it with 'for'",
                                             call.name));
    if (member_ && (senses(call) || call.name == "in" || call.name == "ready"))
        return refuse_among_members(call);
    if (senses(call)) return sense(call);
    if (call.name == "in") return in_state(call);
    if (call.name == "is") return is_of_kind(call);
    if (call.name == "ready") return is_ready(call);
    if (call.name == "free") return free_places(call);
    if (call.name == "since") return since(call);
    const auto forms = find_builtin(call.name);
    return forms.empty() ? unknown_function(call) : call_builtin(call, forms, use);
}

void ExpressionCompiler::invoke(const Expression& call) {
    const auto function = unit_.declarations.function(call.name);
    Checked result;
    if (function && unit_.behavior.host[*function].kind == model::HostFunction::Kind::Action) {
        call_host(call, *function);
    } else if (const model::Function* own = unit_.declarations.own_function(call.name)) {
        result = call_function(call, *own, true);
    } else if (works_on_collection(call.name) && !unit_.declarations.is_callable(call.name)) {
        result = collection_call(call, true);
    } else {
        result = evaluate(call);
    }
    if (result)
        fail(call.offset, fmt::format("the result of '{}' is not used; assign it to something", call.name));
}

Checked ExpressionCompiler::call_host(const Expression& call, std::uint32_t function) {
    const model::HostFunction& declared = unit_.behavior.host[function];
    if (call.operands.size() != declared.arguments.size()) {
        return wrong_count(call, count_of_arguments(declared.arguments.size()));
    }
    std::vector<Word> words;
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
        const Checked argument =
            evaluate_as(call.operands[i], StaticType::of(declared.arguments[i]), argument_name(call, i));
        if (argument)
            words.insert(words.end(), argument->words.begin(),
                         argument->words.begin() + argument->type.words());
    }
    unit_.program.host[function].called = true;
    if (declared.result && is_collection(declared.result->type)) {
        const Operand list =
            local_collection(StaticType::of(*declared.result), declared.result->shape(), call.name + "(...)");
        emit_.call_for_list({.function = function, .result = list.stored->place.index}, words);
        return list;
    }
    const Words result =
        emit_.call({.function = function}, words, declared.result ? words_in(declared.result->type) : 0);
    return declared.result ? Checked({StaticType::of(*declared.result), result}) : std::nullopt;
}

Checked ExpressionCompiler::call_builtin(const Expression& call, std::span<const Builtin> forms, Use use) {
    const std::size_t count = call.operands.size();
    const auto form = std::find_if(forms.begin(), forms.end(), [&](const Builtin& candidate) {
        return candidate.has(Builtin::Variadic) ? count >= candidate.arity() : count == candidate.arity();
    });
    if (form == forms.end()) return wrong_count(call, counts_of_arguments(forms));

    if (!form->has(Builtin::KeepsInts)) use = form->has(Builtin::Truncates) ? Use::Truncated : Use::Plain;
    std::vector<Operand> arguments;
    for (const Expression& operand : call.operands) {
        if (const Checked argument = evaluate(operand, use)) arguments.push_back(*argument);
    }
    if (arguments.size() != count) return std::nullopt;
    for (std::size_t i = 0; i < count; ++i) {
        const auto wanted =
            unmet(form->parameters[i < form->arity() ? i : 0], arguments[i].type, arguments[0].type);
        if (wanted)
            return mismatch(call.operands[i], argument_name(call, i), *wanted, arguments[i].type,
                            arguments[i].stored ? "; size(...) counts its items" : "");
    }
    Operand result = form->emit(calculator_, arguments);
    if (form->has(Builtin::KeepsInts) && result.type.base == Type::Float &&
        std::ranges::all_of(arguments, is_made_of_ints)) {
        for (Operand& argument : arguments) argument = truncated(calculator_, argument);
        result.fraction = Fraction{form->emit(calculator_, arguments).words[0]};
    }
    return result;
}

Checked ExpressionCompiler::in_state(const Expression& call) {
    if (unit_.onlooker != nullptr)
        return other_in_state(call, call.operands.empty() ? std::nullopt : dotted_name(call.operands.back()));
    const auto name = call.operands.size() == 1 ? dotted_name(call.operands[0]) : std::nullopt;
    if (!name)
        return fail(call.offset, "'in' takes the name of one state, as in in(calm.idle) or in('go home')");
    // Which state is meant depends on the caller.
    if (unit_.inlining.is_trial) return calculator_.constant(false);
    StateTable::Found found = unit_.states.find(*name, scope_, text_->where);
    if (found.state == runtime::no_state) return fail(start_of(call.operands[0]), std::move(found.problem));
    return calculator_.in_state(found.state);
}

std::optional<LastingTable::Found> ExpressionCompiler::find_id(std::string_view name, std::uint32_t offset) {
    // Which one is meant depends on the caller.
    if (unit_.inlining.is_trial) return std::nullopt;
    if (unit_.diagnostics.full()) return fail(offset, {});
    LastingTable::Found found = unit_.lasting.find(name, site_.state, site_.subtree, text_->where);
    if (!found.problem.empty()) return fail(offset, std::move(found.problem));
    return found;
}

Checked ExpressionCompiler::is_ready(const Expression& call) {
    const auto name = call.operands.size() == 1 ? dotted_name(call.operands[0]) : std::nullopt;
    if (!name) return fail(call.offset, "'ready' takes the id of a cooldown, as in ready(slam)");
    const std::uint32_t offset = start_of(call.operands[0]);
    const auto found = find_id(*name, offset);
    if (!found) return calculator_.constant(false);
    if (found->cooldowns.empty())
        return fail(offset, fmt::format("'{}' has no cooldown; the id must stand beside 'cooldown' or 'once'",
                                        *name));
    Checked ready;
    for (const std::uint32_t cooldown : found->cooldowns) {
        const Word since_ready = emit_.compute({.op = Op::SinceReady, .index = cooldown});
        const Operand is_over = calculator_.node(Type::Bool, Op::LessEqual, {emit_.constant(0), since_ready});
        ready = ready ? calculator_.node(Type::Bool, Op::And, {ready->words[0], is_over.words[0]}) : is_over;
    }
    return ready;
}

Checked ExpressionCompiler::since(const Expression& call) {
    if (call.operands.size() != 1) return wrong_count(call, count_of_arguments(1));
    const Checked moment = evaluate(call.operands[0]);
    if (!moment) return std::nullopt;
    if (moment->type.base != Type::Moment)
        return mismatch(call.operands[0], "'since'", "a moment", moment->type,
                        "; declare a 'moment', and assign 'now' to it");
    return calculator_.seconds_between(calculator_.now(), *moment);
}

Checked ExpressionCompiler::unknown_function(const Expression& call) {
    if (unit_.diagnostics.full()) return fail(call.offset, {});
    if (unit_.declarations.variable(call.name) || locals_.find(call.name)) {
        return refuse_call(call, fmt::format("'{}' is not a function", call.name));
    }
    NearestName nearest(call.name);
    for (const model::HostFunction& function : unit_.behavior.host) nearest.consider(function.name.value);
    for (const model::Function& function : unit_.behavior.functions) nearest.consider(function.name.value);
    for (const model::Fuzzy& system : unit_.behavior.fuzzy) nearest.consider(system.name.value);
    for (const model::Network& network : unit_.behavior.networks) nearest.consider(network.name.value);
    for (const Builtin& builtin : builtins()) nearest.consider(builtin.name);
    for (const char* special :
         {"if",     "in",       "is",     "not",    "since", "nearest", "count_near", "near",
          "agents", "range",    "count",  "any",    "all",   "sum",     "avg",        "best",
          "size",   "contains", "append", "remove", "clear", "ready",   "free"})
        nearest.consider(special);
    std::string hint = nearest.hint();
    if (hint.empty() && unit_.onlooker != nullptr) hint = "; a condition can call only built-in functions";
    if (call.name == "reset") hint = "; write it without brackets, as in 'reset slam'";
    if (call.name == "len") hint = "; write size(...)";
    if (call.name == "push" || call.name == "add" || call.name == "insert")
        hint = "; to add to a list, write append(...)";
    return refuse_call(call,
                       fmt::format("unknown function '{}'{}", call.name,
                                   hint.empty() ? "; the game's functions are declared under 'host'" : hint));
}

Checked ExpressionCompiler::wrong_count(const Expression& call, std::string_view wanted) {
    return refuse_call(call, fmt::format("'{}' takes {}, not {}", call.name, wanted, call.operands.size()));
}

Checked ExpressionCompiler::refuse_call(const Expression& call, std::string message) {
    // The other arguments of a question would read an element that they do not have.
    if (call.operands.empty() || call.operands[0].kind != Kind::Each) {
        for (const Expression& operand : call.operands) evaluate(operand);
    }
    return fail(call.offset, std::move(message));
}

}  // namespace formic::compiler
