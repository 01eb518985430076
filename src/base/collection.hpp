// Lists and maps as they lie in memory. One is a row of bytes: its size as a word, then for a map room for
// all its keys, then room for all its items. Each is an array of the C++ type, padded to whole words. What
// lies past the size means nothing.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "base/types.hpp"

namespace formic {

inline constexpr std::uint32_t max_capacity = 4096;
/// Of all the lists and maps that one behaviour declares.
inline constexpr std::size_t max_collection_bytes = std::size_t{1} << 20U;

/// By `WhenFull`.
inline constexpr std::array<std::string_view, 4> when_full_names{"fault", "drop_oldest", "drop_least",
                                                                 "ignore"};

namespace detail {

struct CollectionShape {
    std::optional<Type> key;  ///< A list has none.
    Type item = Type::Float;
    std::uint32_t capacity = 0;
    WhenFull when_full = WhenFull::Fault;

    static constexpr std::uint32_t keys_offset = sizeof(std::uint32_t);
    [[nodiscard]] std::uint32_t items_offset() const { return keys_offset + (key ? room_for(*key) : 0); }
    /// The bytes of a row, which are whole words.
    [[nodiscard]] std::uint32_t width() const { return items_offset() + room_for(item); }
    [[nodiscard]] Type type() const { return key ? Type::Map : Type::List; }
    /// Whether rows of the two lie alike.
    [[nodiscard]] bool has_layout_of(const CollectionShape& other) const {
        return key == other.key && item == other.item && capacity == other.capacity;
    }
    /// Such as `list<vec2, 16>`.
    [[nodiscard]] std::string spell() const;
    friend bool operator==(const CollectionShape&, const CollectionShape&) = default;

private:
    [[nodiscard]] std::uint32_t room_for(Type type) const { return (bytes_in(type) * capacity + 3) / 4 * 4; }
};

}  // namespace detail

using detail::CollectionShape;

/// One list or map. It owns neither its shape nor its bytes. Values must have the shape's types.
class Collection {
public:
    Collection(const CollectionShape& shape, void* row)
        : shape_(&shape), row_(static_cast<std::byte*>(row)) {}
    /// The caller changes nothing in it, but may forget its dead keys.
    static Collection reading(const CollectionShape& shape, const void* row) {
        return {shape, const_cast<void*>(row)};  // NOLINT(cppcoreguidelines-pro-type-const-cast)
    }

    [[nodiscard]] const CollectionShape& shape() const { return *shape_; }
    [[nodiscard]] std::byte* row() const { return row_; }
    [[nodiscard]] std::uint32_t size() const {
        std::uint32_t size = 0;
        std::memcpy(&size, row_, sizeof size);
        return std::min(size, shape_->capacity);
    }
    [[nodiscard]] std::byte* keys() const { return row_ + CollectionShape::keys_offset; }
    [[nodiscard]] std::byte* items() const { return row_ + shape_->items_offset(); }
    [[nodiscard]] Value key(std::uint32_t index) const { return read(keys(), key_type(), index); }
    [[nodiscard]] Value item(std::uint32_t index) const { return read(items(), shape_->item, index); }
    /// What `for` goes through: an item of a list, or a key of a map.
    [[nodiscard]] Value element(std::uint32_t index) const { return shape_->key ? key(index) : item(index); }
    /// The index of the first element that is `==` to this.
    [[nodiscard]] std::optional<std::uint32_t> find(const Value& element) const;
    /// Whether the two have the same keys and items, bit for bit and in the same order.
    [[nodiscard]] bool has_contents_of(const Collection& other) const;
    /// Whether adding the item would push out a greater one, by `drop_least`.
    [[nodiscard]] bool would_drop_more_than(const Value& item) const;

    void set_item(std::uint32_t index, const Value& item) { write(items(), index, item); }
    // These three do as `when_full` says. They give false if that is `Fault` and there was no room.
    /// Of a list.
    [[nodiscard]] bool append(const Value& item);
    /// Of a map. It knows nothing of dead agents.
    [[nodiscard]] bool put(const Value& key, const Value& item);
    /// Empties this, and adds what another of the same types has, one by one. That may be this one.
    [[nodiscard]] bool assign(const Collection& other);
    /// Those after it move up.
    void remove_at(std::uint32_t index);
    void clear() { resize(0); }
    /// Up to the capacity. New keys and items are whatever lay there.
    void resize(std::uint32_t size) { std::memcpy(row_, &size, sizeof size); }

private:
    [[nodiscard]] Type key_type() const { return shape_->key.value_or(Type::Int); }
    static Value read(const std::byte* array, Type type, std::uint32_t index) {
        return value_at(array + std::size_t{index} * bytes_in(type), type);
    }
    static void write(std::byte* array, std::uint32_t index, const Value& value) {
        const std::size_t bytes = bytes_in(value.type());
        std::memcpy(array + index * bytes, value.bits().data(), bytes);
    }
    bool add(const Value& key, const Value& item);
    [[nodiscard]] std::uint32_t least() const;

    const CollectionShape* shape_;
    std::byte* row_;
};

}  // namespace formic
