#include <algorithm>
#include <numbers>
#include <stdexcept>

#include "base/types.hpp"
#include "property/reference/calculations.hpp"
#include "property/reference/evaluator.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {
namespace {

using Kind = expr::Expression::Kind;

std::string dotted_path(const expr::Expression& path) {
    return path.kind == Kind::Field ? dotted_path(path.operands[0]) + "." + path.name : path.name;
}

Value opposite(const Value& value) {
    return value.type() == Type::Float ? Value(1 - number(value)) : Value(!truth(value));
}

bool passes_on_whole(const std::string& function) {
    return function == "abs" || function == "min" || function == "max" || function == "clamp";
}

}  // namespace

Evaluator::Typed Evaluator::evaluate(const expr::Expression& expression) {
    switch (expression.kind) {
    case Kind::Int: return {static_cast<std::int32_t>(expression.number)};
    case Kind::Float: return {static_cast<float>(expression.number)};
    case Kind::Bool: return {expression.number != 0};
    case Kind::Symbol: return {Symbol(expression.name)};
    case Kind::Name: return read_name(expression.name);
    case Kind::Field: return read_field(expression);
    case Kind::Call: return call(expression);
    case Kind::Unary:
        if (expression.op == expr::Operator::Not) return {opposite(value_of(expression.operands[0]))};
        return Typed::of(-evaluate(expression.operands[0]).number());
    case Kind::Binary: return binary(expression);
    }
    throw std::logic_error("unknown kind of expression");
}

Evaluator::Typed Evaluator::read_name(const std::string& name) {
    if (const Typed* local = find_local(name)) return *local;
    if (const std::optional<Value> argument = read_argument(name)) return {*argument};
    if (member_) {
        const Chart& behavior = *universe_.members_chart(chart_);
        if (name == "member") return {*member_, &behavior};
        if (behavior.variable_index.contains(name) && !universe_.globals.contains(name))
            return read_other(*member_, behavior, name);
    }
    return read_own(name);
}

Evaluator::Typed Evaluator::read_own(const std::string& name) {
    if (const auto found = chart_.variable_index.find(name); found != chart_.variable_index.end()) {
        const model::Variable& variable = chart_.model.variables[found->second];
        return {variable.role == Role::Global ? universe_.globals.at(name) : self_.values[found->second],
                universe_.chart_of(variable.type)};
    }
    if (name == "dt") return {to_seconds(universe_.dt)};
    if (name == "time_in_state") return {to_seconds(self_.clock - self_.entered_at.at(owner_))};
    if (name == "self") return {self_.handle, &chart_};
    if (name == "none") return {Agent{}};
    if (name == "leader") return {self_.leader, universe_.leader_chart(chart_)};
    if (name == "slot") return {self_.slot};
    if (name == "pi") return {std::numbers::pi_v<float>};
    throw std::logic_error("the reference knows no name " + name);
}

// Only a used file's code reads its params here, so it need not be asked where the code came from.
std::optional<Value> Evaluator::read_argument(const std::string& name) {
    if (subtree_) {
        const Node& node = chart_.nodes[*subtree_];
        if (const auto found = node.arguments.find(name); found != node.arguments.end()) {
            universe_.coverage->saw("a subtree's argument");
            return value_of(found->second, scope_, node.subtree);
        }
    }
    for (StateIndex state = scope_; state != root; state = chart_.states[state].parent) {
        const auto found = chart_.states[state].arguments.find(name);
        if (found == chart_.states[state].arguments.end()) continue;
        universe_.coverage->saw("an argument");
        return value_of(found->second, chart_.states[state].parent, std::nullopt);
    }
    return std::nullopt;
}

Value Evaluator::value_of(const Argument& argument, StateIndex scope, std::optional<NodeIndex> subtree) {
    if (!argument.value) return argument.initial;
    Evaluator user(universe_, self_, owner_, subtree);
    user.scope_ = scope;
    user.rehearsing_ = rehearsing_;
    return user.value_as(argument.type, *argument.value);
}

Value Evaluator::value_as(Type type, const expr::Expression& expression) {
    const Number result = evaluate(expression).number();
    return convert(type == Type::Int ? result.truncated() : result.value, type).value();
}

Evaluator::Typed Evaluator::read_field(const expr::Expression& field) {
    const expr::Expression& object = field.operands[0];
    if (object.kind == Kind::Name && object.name == "self") return read_own(field.name);
    if (object.kind == Kind::Name && object.name == "event") return read_event(field.name);
    const auto [value, behavior, fraction] = evaluate(object);
    if (value.type() != Type::Agent) return {part(value, part_index(field.name))};
    return read_other(value.as<Agent>().value(), *behavior, field.name);
}

Evaluator::Typed Evaluator::read_other(Agent handle, const Chart& behavior, const std::string& name) {
    const std::size_t index = behavior.variable_index.at(name);
    const model::Variable& variable = behavior.model.variables[index];
    const Individual* other = universe_.find(handle);
    const bool present = other != nullptr && other->chart == &behavior;
    universe_.coverage->saw(present ? Sight("a read of the living") : Sight("a read of the absent"));
    return {present ? other->published[index] : variable.initial, universe_.chart_of(variable.type)};
}

Evaluator::Typed Evaluator::binary(const expr::Expression& expression) {
    const Typed left = evaluate(expression.operands[0]);
    const auto right = [&] { return evaluate(expression.operands[1]); };
    const bool both = expression.op == expr::Operator::And;
    if (left.value.type() == Type::Float && (both || expression.op == expr::Operator::Or))
        return {apply_function(both ? "min" : "max", std::array{left.value, right().value})};
    if (both) return {truth(left.value) && truth(right().value)};
    if (expression.op == expr::Operator::Or) return {truth(left.value) || truth(right().value)};
    return Typed::of(apply_operator(expression.op, left.number(), right().number()));
}

Evaluator::Typed Evaluator::call(const expr::Expression& call) {
    const std::string& name = call.name;
    if (name == "if") return choose(call);
    if (name == "in") return {is_active(call.operands[0])};
    if (const auto* function = chart_.find_host_function(name)) return call_host(*function, call);
    if (name == "nearest" || name == "count_near") return sense(call);
    if (!call.operands.empty() && call.operands[0].name == "members") return ask_members(call);

    std::vector<Number> numbers;
    std::vector<Value> arguments;
    for (const expr::Expression& operand : call.operands)
        arguments.push_back(numbers.emplace_back(evaluate(operand).number()).value);
    if (const auto result = calculate(chart_.model, name, arguments)) return {*result};
    if (name == "alive") return {universe_.find(arguments[0].as<Agent>().value()) != nullptr};
    if (name == "random")
        return {arguments.empty() ? draw() : draw(number(arguments[0]), number(arguments[1]))};
    if (name == "wander") return {wander(arguments[0], arguments[1], arguments[2])};
    if (name == "div") return {apply_operator(expr::Operator::Divide, numbers[0], numbers[1]).truncated()};
    if ((name == "int" || name == "symbol") && numbers[0].fraction) arguments[0] = numbers[0].truncated();
    Typed result{apply_function(name, arguments)};
    if (passes_on_whole(name) && result.value.type() == Type::Float &&
        std::ranges::all_of(numbers, &Number::is_made_of_ints)) {
        std::ranges::transform(numbers, arguments.begin(), &Number::truncated);
        result.fraction = Fraction{apply_function(name, arguments).as<std::int32_t>().value()};
    }
    return result;
}

// The type of `if` depends on both results, although only one is evaluated.
Evaluator::Typed Evaluator::choose(const expr::Expression& call) {
    const bool first = truth(value_of(call.operands[0]));
    Typed chosen = evaluate(call.operands[first ? 1 : 2]);

    const bool was_rehearsing = std::exchange(rehearsing_, true);
    const Typed other = evaluate(call.operands[first ? 2 : 1]);
    rehearsing_ = was_rehearsing;

    const bool divides = (chosen.fraction || other.fraction) && chosen.number().is_made_of_ints() &&
                         other.number().is_made_of_ints();
    chosen.fraction = divides
                          ? std::optional(Fraction{chosen.number().truncated().as<std::int32_t>().value()})
                          : std::nullopt;
    if (other.value.type() == Type::Float) chosen.value = number(chosen.value);
    if (chosen.behavior == nullptr) chosen.behavior = other.behavior;
    return chosen;
}

std::vector<Value> Evaluator::arguments_for(const model::HostFunction& function,
                                            const expr::Expression& call) {
    std::vector<Value> arguments;
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
        const Type type = function.arguments[i].type;
        arguments.push_back(stored_as(type, value_as(type, call.operands[i])));
    }
    return arguments;
}

Evaluator::Typed Evaluator::call_host(const model::HostFunction& function, const expr::Expression& call) {
    const std::vector<Value> arguments = arguments_for(function, call);
    const model::TypeName result = function.result.value_or(model::TypeName{});
    if (rehearsing_) return {Value(result.type, {}), universe_.chart_of(result)};
    universe_.coverage->saw("a host call");
    return {universe_.host(self_, function, arguments), universe_.chart_of(result)};
}

bool Evaluator::is_active(const expr::Expression& state) const {
    return self_.active.contains(chart_.find_state(dotted_path(state), owner_));
}

float Evaluator::draw() {
    return rehearsing_ ? 0 : random_draw(self_.random.key, self_.random.counter++);
}

float Evaluator::draw(float low, float high) {
    return low + (high - low) * draw();
}

Value Evaluator::wander(const Value& velocity, const Value& speed, const Value& jitter) {
    Value nudge = velocity;
    for (std::size_t i = 0; i < words_in(velocity.type()); ++i) nudge = with_part(nudge, i, draw(-1, 1));
    return normalize(normalize(velocity) + nudge * jitter) * speed;
}

}  // namespace formic::reference
