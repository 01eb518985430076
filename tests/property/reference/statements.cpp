#include <variant>

#include "base/maths.hpp"
#include "property/reference/evaluator.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {

void Evaluator::run(const expr::Block& block) {
    const std::size_t outer_locals = locals_.size();
    for (const expr::Statement& statement : block) {
        std::visit([this](const auto& action) { execute(action); }, statement.action);
    }
    locals_.resize(outer_locals);
}

void Evaluator::assign(const expr::Expression& target, const Value& value) {
    const std::string name = "the result";
    locals_.emplace_back(name, Typed{value});
    execute(expr::Assign{target, {.kind = expr::Expression::Kind::Name, .name = name}});
    locals_.pop_back();
}

void Evaluator::initialize(std::size_t variable, const expr::Expression& initial) {
    const Type type = chart_.model.variables[variable].type.type;
    if (is_collection(type)) return copy(self_.containers.at(variable), initial);
    self_.values[variable] = stored_as(type, value_as(type, initial));
}

void Evaluator::execute(const expr::Assign& assign) {
    const bool to_part = assign.target.kind == expr::Expression::Kind::Field;
    const expr::Expression& whole = to_part ? assign.target.operands[0] : assign.target;
    if (whole.kind == expr::Expression::Kind::Index) return assign_item(assign);
    const Typed before = read_name(whole.name);
    if (before.container) return copy(*before.container, assign.value);

    const Value value = value_as(to_part ? Type::Float : before.value.type(), assign.value);
    Typed* local = find_local(whole.name);
    if (local != nullptr && rounds_ > 1) saw("a local that a loop assigns to");
    Value& place = local != nullptr ? local->value : self_.values[variable_behind(whole.name)];
    place = to_part ? with_part(place, part_index(assign.target.name), maths::canonical(number(value)))
                    : stored_as(place.type(), value);
}

void Evaluator::execute(const expr::Let& let) {
    const Typed value = evaluate(let.value);
    if (value.container) saw("a list or a map in a local");
    locals_.emplace_back(let.name,
                         value.container ? copy_of(*value.container) : Typed{value.value, value.behavior});
}

void Evaluator::execute(const expr::If& branch) {
    run(truth(value_of(branch.condition)) ? branch.then : branch.otherwise);
}

void Evaluator::execute(const expr::Invoke& invoke) {
    evaluate(invoke.call);
}

std::size_t Evaluator::variable_behind(std::string name) const {
    const std::string written = name;
    for (auto use = subtree_; use && chart_.nodes[*use].arguments.contains(name);
         use = chart_.nodes[*use].subtree)
        name = chart_.nodes[*use].arguments.at(name).value.value().name;
    if (name != written)
        saw(name.ends_with("." + written) ? Sight("a write to a subtree's var")
                                          : Sight("a subtree's output"));
    return chart_.variable_index.at(name);
}

Evaluator::Typed* Evaluator::find_local(const std::string& name) {
    for (std::size_t i = locals_.size(); i-- > 0;) {
        if (locals_[i].first == name) return &locals_[i].second;
    }
    return nullptr;
}

}  // namespace formic::reference
