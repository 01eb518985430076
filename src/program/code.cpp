#include "program/code.hpp"

namespace formic::runtime {

std::vector<Type> Access::argument_types() const {
    const CollectionShape& shape = place.shape;
    const Type index = shape.key.value_or(Type::Int);
    switch (operation) {
    case Operation::Contains:
    case Operation::Remove: return {shape.key.value_or(shape.item)};
    case Operation::Read:
    case Operation::RemoveAt: return {index};
    case Operation::Write: return {index, shape.item};
    case Operation::Append: return {shape.item};
    default: return {};
    }
}

std::optional<Type> Access::result_type() const {
    switch (operation) {
    case Operation::Size: return Type::Int;
    case Operation::Contains: return Type::Bool;
    case Operation::Read: return place.shape.item;
    default: return std::nullopt;
    }
}

}  // namespace formic::runtime
