// The lists and maps of agents, as copies and in place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <formic/column.hpp>
#include <formic/value.hpp>

namespace formic {

/// A copy of what a list or a map holds, for the calls that go by name.
struct Items {
    std::vector<Value> keys{};  ///< One for each value of a map. A list has none.
    std::vector<Value> values{};
    friend bool operator==(const Items&, const Items&) = default;
};

/// The contents for the list or the map called `name`.
struct NamedItems {
    std::string_view name;
    Items items;
};

namespace detail {

struct Batch;
struct CollectionShape;

/// One list or map, whatever its types. Keys and items must have those. The default has no room.
class CollectionRef {
public:
    CollectionRef() = default;
    CollectionRef(const ColumnView& column, Agent agent);
    /// The result of a query, for one agent of its batch.
    CollectionRef(const Batch& batch, std::size_t index);

    [[nodiscard]] std::size_t size() const {
        std::uint32_t size = 0;
        if (has_agent_keys_) forget_dead_keys();
        if (row_ != nullptr) std::memcpy(&size, row_, sizeof size);
        return size;
    }
    [[nodiscard]] std::size_t capacity() const { return capacity_; }
    [[nodiscard]] const void* keys() const { return keys_; }
    [[nodiscard]] void* items() const { return items_; }
    [[nodiscard]] std::optional<std::size_t> find(const Value& key) const;

    /// Adds to a list, which ignores the key, or sets the key of a map. False if the item was not stored.
    [[nodiscard]] bool add(const Value& key, const Value& item) const;
    /// The same for arrays, in place of all that it had.
    [[nodiscard]] bool assign(const void* keys, const void* items, std::size_t count) const;
    [[nodiscard]] bool erase(std::size_t index) const;
    void clear() const;

private:
    CollectionRef(const CollectionShape& shape, void* row);
    void forget_dead_keys() const;

    const CollectionShape* shape_ = nullptr;
    void* row_ = nullptr;
    const void* keys_ = nullptr;
    void* items_ = nullptr;
    std::uint32_t capacity_ = 0;
    bool has_agent_keys_ = false;
    const ColumnView* column_ = nullptr;
    const Batch* batch_ = nullptr;
    std::size_t index_ = 0;
};

}  // namespace detail

/// One agent's list, in place. It lasts as long as a `Column::span` does, and only while the agent lives.
template <class T>
class List {
public:
    /// It has no room.
    List() = default;
    explicit List(const detail::CollectionRef& list) : list_(list) {}

    [[nodiscard]] std::size_t size() const { return list_.size(); }
    [[nodiscard]] std::size_t capacity() const { return list_.capacity(); }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] bool full() const { return size() == capacity(); }

    [[nodiscard]] std::span<T> items() const { return {begin(), size()}; }
    [[nodiscard]] T* begin() const { return static_cast<T*>(list_.items()); }
    [[nodiscard]] T* end() const { return begin() + size(); }
    /// The index must be below `size`.
    T& operator[](std::size_t index) const { return begin()[index]; }

    // These do as `when_full` says, but fault no agent. They give false if an item was left out, because the
    // list is full or the item is not of its enum.
    bool push_back(T item) const { return list_.add({}, item); }
    bool assign(std::span<const T> items) const { return list_.assign(nullptr, items.data(), items.size()); }
    bool assign(std::initializer_list<T> items) const {
        return assign(std::span(items.begin(), items.size()));
    }

    /// The later items move up. False if there is no such index.
    bool erase(std::size_t index) const { return list_.erase(index); }
    void clear() const { list_.clear(); }

private:
    detail::CollectionRef list_;
};

/// One agent's map, in place. It lasts as a `List` does, and never shows a key that is a dead agent.
template <class K, class V>
class Map {
public:
    /// It has no room.
    Map() = default;
    explicit Map(const detail::CollectionRef& map) : map_(map) {}

    [[nodiscard]] std::size_t size() const { return map_.size(); }
    [[nodiscard]] std::size_t capacity() const { return map_.capacity(); }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] bool full() const { return size() == capacity(); }

    /// The oldest first.
    [[nodiscard]] std::span<const K> keys() const { return {static_cast<const K*>(map_.keys()), size()}; }
    /// In step with `keys`.
    [[nodiscard]] std::span<V> items() const { return {static_cast<V*>(map_.items()), size()}; }
    /// The key's item, or null.
    [[nodiscard]] V* find(K key) const {
        const std::optional<std::size_t> index = map_.find(key);
        return index ? static_cast<V*>(map_.items()) + *index : nullptr;
    }
    [[nodiscard]] bool contains(K key) const { return map_.find(key).has_value(); }

    // These two are like those of a `List`. They also leave out a key that is a dead agent.
    bool set(K key, V item) const { return map_.add(key, item); }
    /// It changes nothing unless there are as many keys as items.
    bool assign(std::span<const K> keys, std::span<const V> items) const {
        return keys.size() == items.size() && map_.assign(keys.data(), items.data(), items.size());
    }

    /// False if there is no such key.
    bool erase(K key) const {
        const std::optional<std::size_t> index = map_.find(key);
        return index && map_.erase(*index);
    }
    void clear() const { map_.clear(); }

private:
    detail::CollectionRef map_;
};

/// One list or map of every agent in a population. Valid for as long as the world, however it grows.
template <class Contents>
class CollectionColumn {
public:
    /// It has no rows until one from its population is assigned to it.
    CollectionColumn() = default;

    /// For a handle that is stale or belongs to another population, it is empty and has no room.
    Contents operator[](Agent agent) const { return Contents(detail::CollectionRef(*view_, agent)); }

private:
    friend class Population;
    explicit CollectionColumn(const detail::ColumnView* view) : view_(view) {}
    const detail::ColumnView* view_ = &detail::no_column;
};

template <class T>
using ListColumn = CollectionColumn<List<T>>;
template <class K, class V>
using MapColumn = CollectionColumn<Map<K, V>>;

}  // namespace formic
