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

void Evaluator::execute(const expr::Assign& assign) {
    const bool to_part = assign.target.kind == expr::Expression::Kind::Field;
    const std::string& name = to_part ? assign.target.operands[0].name : assign.target.name;
    Typed* local = find_local(name);
    Value& place = local != nullptr ? local->value : self_.values[chart_.variable_index.at(name)];

    const Value value = value_as(to_part ? Type::Float : place.type(), assign.value);
    place = to_part ? with_part(place, part_index(assign.target.name), maths::canonical(number(value)))
                    : stored_as(place.type(), value);
}

void Evaluator::execute(const expr::Let& let) {
    const Typed value = evaluate(let.value);
    locals_.emplace_back(let.name, Typed{value.value, value.behavior});
}

void Evaluator::execute(const expr::If& branch) {
    run(truth(value_of(branch.condition)) ? branch.then : branch.otherwise);
}

void Evaluator::execute(const expr::Invoke& invoke) {
    evaluate(invoke.call);
}

Evaluator::Typed* Evaluator::find_local(const std::string& name) {
    for (std::size_t i = locals_.size(); i-- > 0;) {
        if (locals_[i].first == name) return &locals_[i].second;
    }
    return nullptr;
}

}  // namespace formic::reference
