// The code that reads and changes lists and maps.
#include <utility>

#include "property/reference/evaluator.hpp"
#include "property/reference/values.hpp"

namespace formic::reference {

Evaluator::Typed Evaluator::copy_of(Container container) {
    const Value value(container.type->type, {});
    return {.value = value, .container = std::make_shared<Container>(std::move(container))};
}

Evaluator::Typed Evaluator::itself(Container& container) {
    return {.value = Value(container.type->type, {}), .container = {std::shared_ptr<void>(), &container}};
}

Value Evaluator::key_for(const Container& container, const expr::Expression& key) {
    return value_as(container.is_map() ? container.element_type().type : Type::Int, key);
}

std::optional<std::size_t> Evaluator::locate(const Container& container, const Value& key) {
    if (container.is_map()) return container.find(key);
    const std::int32_t index = key.as<std::int32_t>().value();
    if (index >= 0 && index < std::ssize(container.items)) return static_cast<std::size_t>(index);
    fault("a bad index");
    return std::nullopt;
}

Value Evaluator::read_item(const Container& container, const Value& key) {
    const std::optional<std::size_t> index = locate(container, key);
    if (container.is_map()) saw(index ? Sight("a key that is there") : Sight("a missing key"));
    if (!index && container.item_type().enumeration) saw("the zero of an enum");
    if (index && !container.is_map()) saw("an item of a list");
    return index ? container.items[*index] : zero_of(container.item_type());
}

Evaluator::Typed Evaluator::read_index(const expr::Expression& index) {
    const std::shared_ptr<Container> container = evaluate(index.operands[0]).container;
    return typed(read_item(*container, key_for(*container, index.operands[1])), container->item_type());
}

void Evaluator::write_item(Container& container, const Value& key, const Value& item) {
    if (const std::optional<std::size_t> index = locate(container, key)) {
        saw("a changed item");
        container.items[*index] = item;
    } else if (key.type() == Type::Agent && universe_.find(key.as<Agent>().value()) == nullptr) {
        saw("a write to a dead key");
    } else if (container.is_map()) {
        add(container, key, item);
    }
}

bool Evaluator::add(Container& container, const Value& key, const Value& item) {
    if (container.is_full()) {
        if (container.when_full == WhenFull::DropOldest) saw("the oldest dropped");
        if (container.when_full == WhenFull::DropLeast) saw("the least dropped");
        if (container.when_full == WhenFull::Ignore) saw("an ignored item");
    }
    const bool fits = container.add(key, item);
    if (!fits) fault("no room for an item");
    return fits;
}

void Evaluator::copy(Container& to, const expr::Expression& source) {
    const Container from = *evaluate(source).container;
    saw(from.items.size() > to.type->capacity ? Sight("a copy that is too long") : Sight("a copy"));
    to.clear();
    for (std::size_t i = 0; i < from.items.size(); ++i) {
        if (!add(to, from.elements()[i], from.items[i])) return;
    }
}

void Evaluator::assign_item(const expr::Assign& assign) {
    const expr::Expression& target = assign.target;
    const bool to_part = target.kind == expr::Expression::Kind::Field;
    const expr::Expression& index = to_part ? target.operands[0] : target;
    const std::shared_ptr<Container> container = evaluate(index.operands[0]).container;
    const Type type = container->item_type().type;
    const Value key = key_for(*container, index.operands[1]);

    const expr::Expression& written = assign.value;
    Number result;
    if (assign.is_compound) {
        const Value item = read_item(*container, key);
        const Number left{to_part ? part(item, part_index(target.name)) : item};
        result = apply_operator(written.op, left, evaluate(written.operands[1]).number());
    } else {
        result = evaluate(written).number();
    }
    const Value item =
        to_part ? with_part(read_item(*container, key), part_index(target.name), number(result.value))
                : result.as(type);
    write_item(*container, key, stored_as(type, item));
}

void Evaluator::remove(Container& container, const expr::Expression& which) {
    const Number given = evaluate(which).number();
    const Value key = given.is_made_of_ints() ? given.truncated() : given.value;
    const std::optional<std::size_t> index =
        key.type() == Type::Int ? locate(container, key) : container.find(key);
    if (!index) return;
    if (container.is_map()) {
        saw("a removed key");
    } else {
        saw(key.type() == Type::Int ? Sight("a removal by index") : Sight("a removal by value"));
    }
    container.remove_at(*index);
}

Evaluator::Typed Evaluator::call_on_container(const expr::Expression& call) {
    const std::shared_ptr<Container> container = evaluate(call.operands[0]).container;
    if (call.name == "size") return {static_cast<std::int32_t>(container->items.size())};
    if (call.name == "contains") {
        const bool found =
            container->find(value_as(container->element_type().type, call.operands[1])).has_value();
        if (found) saw("an element that is contained");
        return {found};
    }
    if (call.name == "append") {
        const Type type = container->item_type().type;
        add(*container, {}, stored_as(type, value_as(type, call.operands[1])));
    }
    if (call.name == "remove") remove(*container, call.operands[1]);
    if (call.name == "clear") container->clear();
    return {};
}

}  // namespace formic::reference
