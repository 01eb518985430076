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

bool works_on_container(const std::string& function) {
    return function == "size" || function == "contains" || function == "append" || function == "remove" ||
           function == "clear";
}

}  // namespace

void Evaluator::saw(Sight sight) const {
    if (!rehearsing_) universe_.coverage->saw(sight);
}

void Evaluator::fault(Sight reason) {
    if (!rehearsing_) universe_.fault(self_, owner_, reason);
}

Evaluator::Typed Evaluator::typed(const Value& value, const model::TypeName& type) const {
    return {value, universe_.chart_of(type)};
}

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
    case Kind::Index: return read_index(expression);
    case Kind::Each: break;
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
        const bool is_global = variable.role == Role::Global;
        if (is_collection(variable.type.type))
            return itself(is_global ? universe_.global_containers.at(name)
                                    : self_.containers.at(found->second));
        return typed(is_global ? universe_.globals.at(name) : self_.values[found->second], variable.type);
    }
    if (name == "dt") return {to_seconds(universe_.dt)};
    if (name == "time_in_state") return {to_seconds(self_.clock - self_.entered_at.at(owner_))};
    if (name == "self") return {self_.handle, &chart_};
    if (name == "none") return {Agent{}};
    if (name == "leader") return {self_.leader, universe_.leader_chart(chart_)};
    if (name == "slot") return {self_.slot};
    if (name == "now") return {moment_at(universe_.now)};
    if (name == "never") return {Moment{}};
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
    user.rounds_ = rounds_;
    user.rehearsing_ = rehearsing_;
    return user.value_as(argument.type, *argument.value);
}

Value Evaluator::value_as(Type type, const expr::Expression& expression) {
    return evaluate(expression).number().as(type);
}

Evaluator::Typed Evaluator::read_field(const expr::Expression& field) {
    const expr::Expression& object = field.operands[0];
    if (object.kind == Kind::Name && object.name == "self") return read_own(field.name);
    if (object.kind == Kind::Name && object.name == "event") return read_event(field.name);
    const Typed whole = evaluate(object);
    if (whole.value.type() != Type::Agent) return {part(whole.value, part_index(field.name))};
    return read_other(whole.value.as<Agent>().value(), *whole.behavior, field.name);
}

Evaluator::Typed Evaluator::read_other(Agent handle, const Chart& behavior, const std::string& name) {
    const model::Variable& variable = behavior.variable(name);
    const Individual* other = universe_.find(handle);
    const bool present = other != nullptr && other->chart->model.is_a(behavior.model.name.value);
    saw(present ? Sight("a read of the living") : Sight("a read of the absent"));
    if (present && other->chart != &behavior) saw("a read through a base");

    if (is_collection(variable.type.type)) {
        saw(present ? Sight("another's list or map") : Sight("a list or a map of the absent"));
        return copy_of(present ? other->published_containers.at(other->chart->variable_index.at(name))
                               : Container::of(variable));
    }
    return typed(present ? other->published[other->chart->variable_index.at(name)] : variable.initial,
                 variable.type);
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
    if (const auto own = chart_.functions.find(name); own != chart_.functions.end())
        return call_own(own->second, call);
    if (name == "is") return {is_of_kind(call)};
    if (name == "ready") return {is_ready(dotted_path(call.operands[0]))};
    if (name == "free") return {free_places(call.operands[0])};
    if (works_on_container(name)) return call_on_container(call);
    if (name == "nearest" || name == "count_near") return sense(call);
    if (is_question(call)) return ask(call);

    std::vector<Number> numbers;
    std::vector<Value> arguments;
    for (const expr::Expression& operand : call.operands)
        arguments.push_back(numbers.emplace_back(evaluate(operand).number()).value);
    if (const auto result = calculate(chart_.model, name, arguments)) return {*result};
    if (name == "alive") return {universe_.find(arguments[0].as<Agent>().value()) != nullptr};
    if (name == "since") {
        saw(arguments[0] == Moment{} ? Sight("the time since never") : Sight("the time since a moment"));
        return {Value(moment_at(universe_.now)) - arguments[0]};
    }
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

bool Evaluator::is_of_kind(const expr::Expression& call) {
    const Individual* agent = universe_.find(value_of(call.operands[0]).as<Agent>().value());
    if (agent == nullptr) return false;
    const bool is_one = agent->chart->model.is_a(call.operands[1].name);
    saw(is_one ? Sight("an agent of the kind") : Sight("an agent of another kind"));
    return is_one;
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
