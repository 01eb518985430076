// Literals, names and fields.
#include "compiler/expressions.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/core.h>

#include "compiler/fractions.hpp"
#include "expr/parser.hpp"
#include "expr/spelling.hpp"

namespace formic::compiler {
namespace {

using Kind = Expression::Kind;

std::string_view advice_for_conversion(const StaticType& type, const StaticType& found) {
    const Type wanted = type.base;
    if (type.enumeration != nullptr && found.base == Type::Symbol && found.enumeration == nullptr)
        return ", which can have any value; declare it with the enum as its type";
    if (wanted == Type::Float && found.base == Type::Moment) return "; take the seconds since(...) it";
    if (wanted == Type::Moment && found.is_number()) return "; count from the present, as in now + 2s";
    if (wanted == Type::Bool && is_collection(found.base)) return "; compare its size(...) with 0";
    if (wanted == Type::Int && found.base == Type::Float) return "; convert it with int(...)";
    if (wanted == Type::Bool && found.is_number()) return "; compare it with something";
    if (wanted == Type::Bool && found.base == Type::Agent) return "; test it with alive(...)";
    if (wanted == Type::Float && found.is_vector()) return "; take a part of it, or its length(...)";
    if (found.base != Type::Bool) return {};
    if (wanted == Type::Int) return "; convert it with int(...)";
    return wanted == Type::Float ? "; convert it with float(...)" : "";
}

std::string advice_for_bare_symbol(std::string_view name) {
    return fmt::format("a value under 'with' is code, so a symbol needs two kinds of quotes: \"'{}'\"", name);
}

// Spelling every part of a huge expression would take the square of its length.
constexpr std::size_t most_shown_parts = 32;

bool is_worth_showing(const Expression& part, const Expression* outer) {
    using enum Expression::Kind;
    if (part.kind == Name) return part.name != "self";
    if (part.kind == Field || part.kind == Call || part.kind == Index) return true;
    return outer != nullptr && outer->kind == Binary && outer->op >= expr::Operator::Less &&
           outer->op <= expr::Operator::NotEqual && !part.operands.empty();
}

}  // namespace

std::string behavior_not_found(std::string_view name) {
    return fmt::format(
        "the behaviour '{0}' was not found; put it beside this file as {0}.yaml, or load the two together",
        name);
}

std::uint32_t start_of(const Expression& expression) {
    const Expression* first = &expression;
    while (first->kind == Kind::Binary || first->kind == Kind::Field || first->kind == Kind::Index)
        first = &first->operands.front();
    return first->offset;
}

std::optional<std::uint32_t> part_index(const StaticType& type, std::string_view name) {
    const std::size_t index = name.size() == 1 ? std::string_view("xyz").find(name) : std::string_view::npos;
    if (!type.is_vector() || index >= type.words()) return std::nullopt;
    return static_cast<std::uint32_t>(index);
}

bool ExpressionCompiler::is_self(const Expression& expression) {
    return expression.kind == Kind::Name && expression.name == "self";
}

bool ExpressionCompiler::is_event(const Expression& expression) {
    return expression.kind == Kind::Name && expression.name == "event";
}

std::nullopt_t ExpressionCompiler::fail(std::uint32_t offset, std::string message) {
    expr::report(*text_, offset, std::move(message), unit_.diagnostics);
    return std::nullopt;
}

std::nullopt_t ExpressionCompiler::mismatch(const Expression& expression, std::string_view subject,
                                            std::string_view wanted, const StaticType& found,
                                            std::string_view advice) {
    return fail(start_of(expression),
                fmt::format("{} needs {}, but this is {}{}", subject, wanted, found.describe(), advice));
}

Checked ExpressionCompiler::evaluate(const Expression& expression, Use use) {
    if (assumed_.first == &expression) return std::exchange(assumed_, {}).second;
    if (site_.is_initial && !may_stand_in_initial(expression)) return std::nullopt;
    ++unit_.inlining.depth;
    const bool narrates = site_.narrated && (!emit_.in_loop() || unit_.onlooker != nullptr);
    Checked value = narrates ? narrate(expression, use) : evaluate_by_kind(expression, use);
    --unit_.inlining.depth;
    return value;
}

Checked ExpressionCompiler::evaluate_by_kind(const Expression& expression, Use use) {
    switch (expression.kind) {
    case Kind::Int: {
        const auto whole = static_cast<std::int32_t>(expression.number);
        return with_literal(expression, number(expression, calculator_.constant(whole)), whole);
    }
    case Kind::Float: return number(expression, calculator_.constant(expression.number));
    case Kind::Bool: return calculator_.constant(expression.number != 0);
    case Kind::Symbol: {
        unit_.declarations.add_symbol(expression.name, *text_, expression.offset);
        Operand symbol = calculator_.constant(Symbol(expression.name));
        symbol.symbols.push_back({expression.name, text_, expression.offset});
        return symbol;
    }
    case Kind::Name: return name(expression);
    case Kind::Field: return field(expression);
    case Kind::Call: return call(expression, use);
    case Kind::Unary: return unary(expression, use);
    case Kind::Binary: return binary(expression, use);
    case Kind::Index: {
        const std::optional<Item> item = find_item(expression);
        return item ? Checked(read_item(*item)) : std::nullopt;
    }
    case Kind::Each:
        return fail(expression.offset, fmt::format("'{0} in' can only start a question, as in any({0} in "
                                                   "SET, condition); to test for an item or a key, "
                                                   "write contains(xs, {0})",
                                                   expression.name));
    }
    return std::nullopt;
}

// Notes a whole number that no float equals. One with an exponent, such as `1e30`, is not meant to the digit.
Operand ExpressionCompiler::number(const Expression& literal, Operand value) {
    const double exact = literal.number;
    if (unit_.large_numbers == nullptr || std::trunc(exact) != exact || static_cast<float>(exact) == exact)
        return value;
    const std::size_t end = text_->value.find_first_not_of("-0123456789.", literal.offset);
    if (end != std::string::npos && (text_->value[end] == 'e' || text_->value[end] == 'E')) return value;
    unit_.large_numbers->push_back({locate(literal.offset), exact, value.type.base == Type::Float});
    value.large = &unit_.large_numbers->back();
    return value;
}

Checked ExpressionCompiler::evaluate_as(const Expression& expression, const StaticType& type,
                                        std::string_view subject) {
    return require(expression, evaluate(expression, type.base == Type::Int ? Use::Truncated : Use::Plain),
                   type, subject);
}

Checked ExpressionCompiler::require(const Expression& expression, const Checked& value,
                                    const StaticType& type, std::string_view subject) {
    if (!value) return std::nullopt;
    if (type.base == Type::Int && value->fraction) return truncated(calculator_, *value);
    if (unit_.declarations.accepts(type, value->type)) return calculator_.convert(*value, type);
    if (type.enumeration != nullptr && !value->symbols.empty()) return as_enum(*value, type);
    return mismatch(expression, subject, type.describe(), value->type,
                    advice_for_conversion(type, value->type));
}

Checked ExpressionCompiler::as_enum(const Operand& symbol, const StaticType& type) {
    bool fits = true;
    for (const auto& [text, source, offset] : symbol.symbols) {
        if (std::ranges::count(type.enumeration->values, text) > 0) continue;
        fits = false;
        expr::report(*source, offset, unit_.diagnostics.full() ? "" : not_a_value(text, *type.enumeration),
                     unit_.diagnostics);
    }
    return fits ? Checked(Operand{type, symbol.words}) : std::nullopt;
}

Checked ExpressionCompiler::evaluate_text(const Text& text, const StaticType& type,
                                          std::string_view subject) {
    if (text.function) return call_hook(text, type);
    const auto expression = expr::parse_expression(text, unit_.diagnostics);
    read_from(text);
    return expression ? evaluate_as(*expression, type, subject) : std::nullopt;
}

Checked ExpressionCompiler::name(const Expression& name) {
    if (name.name.empty()) return std::nullopt;  // It stands for a syntax error.
    if (locals_.holds_results(name.name))
        return fail(name.offset,
                    fmt::format("'{0}' has several outputs; read one, as in {0}.name", name.name));
    if (const auto local = locals_.find(name.name)) return locals_.value(*local);
    if (is_event(name))
        return fail(name.offset, "'event' is no value; read event.sender, event.name or one of its fields");
    if (const Argument given = find_argument(name.name); given.value != nullptr) return argument(given);
    if (member_ && unit_.declarations.field(member_->type.behavior, name.name) != nullptr)
        return agent_field(*member_, name);
    if (const auto index = unit_.declarations.variable(name.name)) return variable(*index);
    if (member_ && (name.name == "slot" || name.name == "leader")) return refuse_among_members(name);
    const Checked builtin =
        unit_.declarations.function(name.name) || unit_.declarations.own_function(name.name) != nullptr
            ? std::nullopt
            : builtin_name(name.name);
    return builtin ? builtin : unknown_name(name);
}

Checked ExpressionCompiler::builtin_name(const std::string& name) {
    if (name == "dt") return calculator_.node(Type::Float, Op::Dt);
    if (name == "pi") return calculator_.constant(std::numbers::pi_v<float>);
    if (name == "now") return calculator_.now();
    if (name == "never") return calculator_.constant(Moment{});
    if (name == "none") return calculator_.constant(Agent{});
    if (name == "self") {
        return Operand{{Type::Agent, unit_.behavior.name.value},
                       {emit_.compute(Op::SelfRow), emit_.compute(Op::SelfGeneration)}};
    }
    if (name != "time_in_state") return squad_name(name);
    auto& entered = unit_.program.states[site_.state].entered;
    if (!entered) {
        entered = unit_.take_unshared_clock();
        auto& fields = unit_.memory_of(site_.state).while_active;
        fields.insert(fields.begin(),
                      {.kind = MemoryField::Kind::Moment, .name = "entered", .column = *entered});
    }
    return Operand{{Type::Float}, {emit_.compute({.op = Op::SecondsSince, .index = *entered})}};
}

Checked ExpressionCompiler::unknown_name(const Expression& name) {
    if (unit_.diagnostics.full()) return fail(name.offset, {});
    const bool is_quoted = text_->where.length > text_->value.size();
    if (may_be_bare_symbol(name) && is_quoted) return fail(name.offset, advice_for_bare_symbol(name.name));
    if (unit_.declarations.is_callable(name.name) || !find_builtin(name.name).empty()) {
        return fail(name.offset, fmt::format("'{0}' is a function; call it as {0}(...)", name.name));
    }
    if (is_members(name))
        return fail(name.offset, "'members' is no value; ask them, as in count(members), or send to them");
    for (const model::Enum& declared : unit_.behavior.enums) {
        if (std::ranges::count(declared.values, name.name, &Text::value) == 0) continue;
        return fail(
            name.offset,
            may_be_bare_symbol(name)
                ? advice_for_bare_symbol(name.name)
                : fmt::format("unknown name '{0}'; a value of the enum '{1}' is written in quotes: '{0}'",
                              name.name, declared.name.value));
    }
    NearestName nearest(name.name);
    locals_.suggest(nearest);
    if (const model::Behavior* asked =
            member_ ? unit_.declarations.behavior(member_->type.behavior) : nullptr) {
        for (const model::Variable& declared : asked->variables) nearest.consider(declared.name.value);
    }
    for (const model::Variable& declared : unit_.behavior.variables) nearest.consider(declared.name.value);
    for (const char* word : {"dt", "time_in_state", "self", "none", "now", "never", "members", "leader",
                             "slot", "pi", "true", "false"})
        nearest.consider(word);
    std::string hint = nearest.hint();
    if (name.name == "time") hint = "; the present moment is 'now'";
    if (name.name == "null" || name.name == "nil") hint = "; no agent is written 'none'";
    if (hint.empty() && may_be_bare_symbol(name)) hint = "; " + advice_for_bare_symbol(name.name);
    if (hint.empty() && unit_.states.find(name.name, scope_).state != runtime::no_state) {
        hint = fmt::format("; to test for the state, write in({})", name.name);
    }
    return fail(name.offset, fmt::format("unknown name '{}'{}", name.name, hint));
}

// YAML takes the quotes of `with: {place: 'bed'}` for its own, which leaves a name.
bool ExpressionCompiler::may_be_bare_symbol(const Expression& name) const {
    return given_for_ != nullptr && given_for_->type.type == Type::Symbol && text_->value == name.name;
}

Operand ExpressionCompiler::variable(std::uint32_t index) {
    const model::Variable& declared = unit_.behavior.variables[index];
    Operand value{StaticType::of(declared.type)};
    if (is_collection(value.type.base)) {
        value.stored = std::make_shared<StoredValue>(StoredValue{
            {runtime::CollectionPlace::Kind::Variable, index, declared.type.shape(declared.when_full)},
            declared.name.value,
            declared.role == Role::Var ? "" : only_host_writes(declared)});
    }
    for (std::uint32_t i = 0; i < value.type.words(); ++i) value.words[i] = emit_.load(index, i);
    return value;
}

Checked ExpressionCompiler::field(const Expression& field) {
    if (is_event(field.operands[0])) return event_field(field);
    const Expression& first = field.operands[0];
    if (first.kind == Kind::Name && !locals_.find(first.name) && !unit_.declarations.variable(first.name) &&
        !is_argument(first.name) && !member_ &&
        std::ranges::any_of(unit_.behavior.enums,
                            [&](const model::Enum& declared) { return declared.name.value == first.name; }))
        return fail(first.offset,
                    fmt::format("a value of an enum is written in quotes alone: '{}'", field.name));
    if (const std::optional<Checked> result = named_result(field)) return *result;
    const Checked owner = evaluate(field.operands[0]);
    if (!owner) return std::nullopt;
    if (owner->type.base == Type::Agent) return agent_field(*owner, field);
    if (const auto index = part_index(owner->type, field.name)) return part_of(*owner, *index);
    if (is_collection(owner->type.base))
        return fail(field.offset,
                    fmt::format("{} has no part '{}'; it has a size(xs), and items such as xs[i]",
                                owner->type.describe(), field.name));
    const char* parts = owner->type.base == Type::Vec2 ? "; it has x and y" : "; it has x, y and z";
    return fail(field.offset, fmt::format("{} has no part '{}'{}", owner->type.describe(), field.name,
                                          owner->type.is_vector() ? parts : ""));
}

Checked ExpressionCompiler::agent_field(const Operand& agent, const Expression& field) {
    const std::string_view kind = agent.type.behavior;
    const bool own = !field.operands.empty() && is_self(field.operands[0]);
    if (kind.empty() && field.operands[0].name == "leader" && field.operands[0].kind == Kind::Name &&
        !unit_.declarations.variable("leader")) {
        return fail(
            field.offset,
            fmt::format(
                "cannot read '{}' of the leader; name its behaviour at the top, as in 'leader: squad'",
                field.name));
    }
    if (kind.empty() && !own) {
        return fail(field.offset,
                    fmt::format("cannot read '{}' of a plain agent; declare its behaviour, as in agent<{}>",
                                field.name, unit_.behavior.name.value));
    }
    const model::Behavior* behavior = unit_.declarations.behavior(kind);
    if (behavior == nullptr) {
        if (const std::string hint = unit_.declarations.hint_for_behavior(kind); !hint.empty())
            return fail(field.offset, fmt::format("cannot read '{}': the behaviour '{}' was not found{}",
                                                  field.name, kind, hint));
        return fail(field.offset, fmt::format("cannot read '{}': {}", field.name, behavior_not_found(kind)));
    }
    const model::Variable* declared = unit_.declarations.field(kind, field.name);
    if (declared == nullptr) {
        NearestName nearest(field.name);
        for (const model::Variable& other : behavior->variables) {
            if (other.role != Role::Global && !unit_.diagnostics.full()) nearest.consider(other.name.value);
        }
        return fail(field.offset,
                    fmt::format("'{}' has no param, input or var '{}'{}", kind, field.name, nearest.hint()));
    }
    if (own) return variable(static_cast<std::uint32_t>(declared - behavior->variables.data()));
    if (unit_.behavior.is_a(kind) && !unit_.declarations.variable(field.name) && !unit_.inlining.is_trial)
        return fail(
            field.offset,
            fmt::format("this reads '{}' of any '{}', but '{}' gives that under 'with', and so has none; "
                        "declare it again under 'params' instead",
                        field.name, kind, unit_.behavior.name.value));
    if (site_.is_initial) return refuse_in_initial(field, "another agent's data");

    Operand value{StaticType::of(declared->type)};
    Node read{.op = Op::Remote, .index = unit_.declarations.remote(kind, *declared, *text_, field.offset)};
    if (is_collection(value.type.base)) {
        value.words = agent.words;
        value.stored = std::make_shared<StoredValue>(StoredValue{
            {runtime::CollectionPlace::Kind::Remote, read.index, declared->type.shape(declared->when_full)},
            expr::spell(field),
            fmt::format("another agent's '{}' can only be read", field.name)});
    }
    for (; read.word < value.type.words(); ++read.word) {
        value.words[read.word] = emit_.compute(read, {agent.words[0], agent.words[1]});
    }
    return value;
}

const model::Behavior* ExpressionCompiler::behavior(const std::string& name, std::uint32_t offset) {
    const model::Behavior* found = unit_.declarations.behavior(name);
    if (found != nullptr) return found;
    const std::string hint = unit_.declarations.hint_for_behavior(name);
    fail(offset, hint.empty() ? behavior_not_found(name)
                              : fmt::format("the behaviour '{}' was not found{}", name, hint));
    return nullptr;
}

Checked ExpressionCompiler::event_field(const Expression& field) {
    if (site_.events == nullptr) {
        return fail(start_of(field),
                    "there is no event here; read it in a transition with 'on', in 'enter' or 'exit', "
                    "or in the 'when' or 'do' beside a 'wait_for'");
    }
    if (unit_.events.too_many_matches()) return std::nullopt;
    ++unit_.event_reads;
    const auto [declared, of_other_type] = unit_.events.field_among(field.name, *site_.events);
    if (of_other_type != nullptr && unit_.inlining.is_trial) return std::nullopt;
    if (of_other_type != nullptr) {
        return fail(field.offset, fmt::format("'{}' is {} in one event that can come here, and {} in another",
                                              field.name, StaticType::of(declared->type).describe(),
                                              StaticType::of(of_other_type->type).describe()));
    }
    Operand value{{field.name == "name" ? Type::Symbol : Type::Agent}};
    Node read{field.name == "name" ? Op::EventName : Op::EventSender};
    if (declared != nullptr && is_collection(declared->type.type))
        return std::nullopt;  // It has been reported.
    if (declared != nullptr) {
        value.type = StaticType::of(declared->type);
        read = {.op = Op::EventField, .index = unit_.events.read_field(*declared)};
    } else if (field.name != "name" && field.name != "sender") {
        NearestName nearest(field.name);
        for (const char* word : {"name", "sender"}) nearest.consider(word);
        for (const std::uint32_t event : *site_.events) {
            for (const runtime::Field& other : unit_.program.events[event].fields)
                nearest.consider(other.name);
        }
        return fail(field.offset, fmt::format("no event that can come here has a field '{}'{}", field.name,
                                              nearest.hint()));
    }
    for (; read.word < value.type.words(); ++read.word) value.words[read.word] = emit_.compute(read);
    return value;
}

// The second form of a guard, which shows the values of its parts as it goes.
Checked ExpressionCompiler::narrate(const Expression& expression, Use use) {
    const Expression* const outer = std::exchange(outer_, &expression);
    Checked value = evaluate_by_kind(expression, use);
    outer_ = outer;
    if (!value || value->stored || !is_worth_showing(expression, outer) || shown_parts_ == most_shown_parts)
        return value;
    const std::span words = value->used_words();
    const auto is_constant = [&](Word word) { return emit_.constant_bits(word).has_value(); };
    if (std::all_of(words.begin(), words.end(), is_constant) && !is_argument(expression.name)) return value;
    if (unit_.onlooker != nullptr) {
        show_to_onlooker(expression, *value);
    } else {
        ++shown_parts_;
        show(expr::spell(expression), *value);
    }
    return value;
}

void ExpressionCompiler::show(std::string name, const Operand& value) {
    emit_.post(static_cast<std::uint32_t>(unit_.program.effects.size()), value.used_words());
    unit_.program.effects.push_back({.kind = runtime::Effect::Kind::Show,
                                     .event = {.fields = {{std::move(name), Value(value.type.base, {})}}}});
}

}  // namespace formic::compiler
