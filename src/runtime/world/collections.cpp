// The lists and maps that the host reads and writes in place.
#include <fmt/core.h>

#include <formic/collections.hpp>
#include <formic/host_function.hpp>

#include "base/platform/float_mode.hpp"
#include "program/program_data.hpp"
#include "runtime/agents/tick_context.hpp"

namespace formic::detail {
namespace {

bool is_among(const SharedEnumeration& enumeration, const Value& value) {
    return !enumeration || enumeration->has(value.as<Symbol>().value_or(Symbol()));
}

bool can_hold(const ColumnView& column, const Value& key, const Value& item) {
    const auto agent = key.as<Agent>();
    return (!agent || column.context->is_alive(*agent)) && is_among(column.variable->enumeration, item) &&
           is_among(column.variable->collection->key_enumeration, key);
}

Value value_in(const void* array, std::size_t index, Type type) {
    return value_at(static_cast<const std::byte*>(array) + index * bytes_in(type), type);
}

}  // namespace

CollectionRef::CollectionRef(const CollectionShape& shape, void* row)
    : shape_(&shape),
      row_(row),
      keys_(shape.key ? Collection(shape, row).keys() : nullptr),
      items_(Collection(shape, row).items()),
      capacity_(shape.capacity),
      has_agent_keys_(shape.key == Type::Agent) {}

CollectionRef::CollectionRef(const ColumnView& column, Agent agent) {
    if (!column.roster->holds(agent)) return;
    const CollectionShape& shape = column.variable->collection->shape;
    *this = {shape, static_cast<std::byte*>(column.data) + std::size_t{agent.row} * shape.width()};
    column_ = &column;
}

CollectionRef::CollectionRef(const Batch& batch, std::size_t index) {
    if (index >= batch.agents.size()) return;
    const CollectionShape& shape = *batch.result_shape;
    *this = {shape, static_cast<std::byte*>(batch.results) + index * shape.width()};
    batch_ = &batch;
    index_ = index;
}

void CollectionRef::forget_dead_keys() const {
    static_cast<void>(column_->context->current({*shape_, row_}));
}

std::optional<std::size_t> CollectionRef::find(const Value& key) const {
    if (size() == 0) return std::nullopt;
    return Collection(*shape_, row_).find(key);
}

bool CollectionRef::add(const Value& key, const Value& item) const {
    if (row_ == nullptr || (column_ != nullptr && !can_hold(*column_, shape_->key ? key : Value(), item)))
        return false;
    const bool needs_room = size() == capacity_ && !(shape_->key && find(key));
    if (needs_room && batch_ != nullptr) {
        batch_->fail(index_, {fmt::format("the query gives more items than its capacity of {}", capacity_)});
        return false;
    }
    if (needs_room && shape_->when_full == WhenFull::Ignore) return false;
    const auto store = [&] {
        Collection contents(*shape_, row_);
        return shape_->key ? contents.put(key, item) : contents.append(item);
    };
    if (!needs_room) return store();
    const platform::StandardFloats floats;  // `drop_least` compares floats.
    return store();
}

bool CollectionRef::assign(const void* keys, const void* items, std::size_t count) const {
    if (row_ == nullptr) return false;
    clear();
    bool stored_all = true;
    for (std::size_t i = 0; i < count && (stored_all || batch_ == nullptr); ++i) {
        const Value key = shape_->key ? value_in(keys, i, *shape_->key) : Value();
        stored_all = add(key, value_in(items, i, shape_->item)) && stored_all;
    }
    return stored_all;
}

bool CollectionRef::erase(std::size_t index) const {
    if (index >= size()) return false;
    Collection(*shape_, row_).remove_at(static_cast<std::uint32_t>(index));
    return true;
}

void CollectionRef::clear() const {
    if (row_ != nullptr) Collection(*shape_, row_).clear();
}

}  // namespace formic::detail
