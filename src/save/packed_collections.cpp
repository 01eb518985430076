#include "save/packed_collections.hpp"

#include <cstring>
#include <limits>

namespace formic::runtime {
namespace {

using PackedSize = std::uint16_t;
static_assert(max_capacity <= std::numeric_limits<PackedSize>::max());

void append_bytes(std::string& packed, const void* bytes, std::size_t count) {
    packed.append(static_cast<const char*>(bytes), count);
}

}  // namespace

void pack(const Collection& collection, const TickContext& context, std::string& packed) {
    const CollectionShape& shape = collection.shape();
    const std::uint32_t stored = collection.size();
    const auto counts = [&](std::uint32_t index) {
        return shape.key != Type::Agent ||
               context.is_alive(collection.key(index).as<Agent>().value_or(Agent{}));
    };
    auto size = static_cast<PackedSize>(stored);
    for (std::uint32_t index = 0; shape.key == Type::Agent && index < stored; ++index) {
        if (!counts(index)) --size;
    }
    const auto append_array = [&](const std::byte* array, std::size_t width) {
        if (size == stored) return append_bytes(packed, array, stored * width);
        for (std::uint32_t index = 0; index < stored; ++index) {
            if (counts(index)) append_bytes(packed, array + index * width, width);
        }
    };
    append_bytes(packed, &size, sizeof size);
    if (shape.key) append_array(collection.keys(), bytes_in(*shape.key));
    append_array(collection.items(), bytes_in(shape.item));
}

std::optional<PackedCollection> PackedCollection::take(std::string_view& bytes,
                                                       const CollectionShape& shape) {
    PackedSize size = 0;
    if (bytes.size() < sizeof size) return std::nullopt;
    std::memcpy(&size, bytes.data(), sizeof size);
    const std::size_t key_bytes = shape.key ? std::size_t{size} * bytes_in(*shape.key) : 0;
    const std::size_t item_bytes = std::size_t{size} * bytes_in(shape.item);
    if (size > shape.capacity || bytes.size() < sizeof size + key_bytes + item_bytes) return std::nullopt;
    const PackedCollection taken{shape, size, bytes.substr(sizeof size, key_bytes),
                                 bytes.substr(sizeof size + key_bytes, item_bytes)};
    bytes.remove_prefix(sizeof size + key_bytes + item_bytes);
    return taken;
}

Value PackedCollection::key(std::uint32_t index) const {
    return shape.key ? value_at(keys.data() + std::size_t{index} * bytes_in(*shape.key), *shape.key)
                     : Value();
}

Value PackedCollection::item(std::uint32_t index) const {
    return value_at(items.data() + std::size_t{index} * bytes_in(shape.item), shape.item);
}

void PackedCollection::copy_to(Collection to) const {
    to.resize(size);
    keys.copy(reinterpret_cast<char*>(to.keys()), keys.size());
    items.copy(reinterpret_cast<char*>(to.items()), items.size());
}

}  // namespace formic::runtime
