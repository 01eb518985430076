// Values and lists, between their C and C++ forms.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <formic/collections.hpp>
#include <formic/reports.hpp>
#include <formic/value.hpp>

#include "base/types.hpp"
#include "boundary.hpp"

namespace formic::c {

// Columns and batches are handed over as they are.
static_assert(sizeof(formic_agent) == sizeof(Agent) && sizeof(formic_vec2) == sizeof(Vec2) &&
              sizeof(formic_vec3) == sizeof(Vec3) && sizeof(formic_symbol) == sizeof(Symbol) &&
              sizeof(formic_bool) == sizeof(bool) && sizeof(formic_moment) == sizeof(Moment));
static_assert(FORMIC_TYPE_FLOAT + static_cast<int>(Type::Map) == FORMIC_TYPE_MAP);

inline Agent from_c(formic_agent agent) {
    return {agent.row, agent.generation};
}

inline formic_agent to_c(Agent agent) {
    return {agent.row, agent.generation};
}

inline formic_moment to_c(Moment moment) {
    return {moment.low, moment.high};
}

inline formic_state_id to_c(StateId state) {
    return {state.id};
}

inline formic_type to_c(Type type) {
    return FORMIC_TYPE_FLOAT + static_cast<formic_type>(type);
}

inline Type type_from_c(formic_type type) {
    if (type < FORMIC_TYPE_FLOAT || type > FORMIC_TYPE_MOMENT)
        refuse(FORMIC_INVALID_ARGUMENT, std::to_string(type) + " is not the type of a value");
    return static_cast<Type>(type - FORMIC_TYPE_FLOAT);
}

/// Calls `visit` with a value of the C++ type, which is no list or map.
template <class Visit>
auto with_type(Type type, const Visit& visit) {
    switch (type) {
    case Type::Float: return visit(float{});
    case Type::Int: return visit(std::int32_t{});
    case Type::Bool: return visit(bool{});
    case Type::Vec2: return visit(Vec2{});
    case Type::Vec3: return visit(Vec3{});
    case Type::Agent: return visit(Agent{});
    case Type::Moment: return visit(Moment{});
    default: return visit(Symbol{});
    }
}

inline Value from_c(const formic_value& value) {
    if (value.type == FORMIC_TYPE_BOOL) return value.as.boolean != 0;
    return with_type(type_from_c(value.type), [&](auto typed) {
        std::memcpy(static_cast<void*>(&typed), &value.as, sizeof typed);
        return Value(typed);
    });
}

inline formic_value to_c(const Value& value) {
    formic_value converted{to_c(value.type()), {.reserved = {}}};
    std::ranges::copy(value.bits(), converted.as.reserved);
    return converted;
}

/// As a column of that type takes it. `what` has that type.
inline Value converted(const formic_value& given, Type type, const char* what) {
    const Value value = from_c(given);
    if (const std::optional<Value> fitting = convert(value, type)) return *fitting;
    refuse(FORMIC_FAILED, std::string(what) + " has the type " + std::string(name_of(type)) + ", not " +
                              std::string(name_of(value.type())));
}

inline Items from_c(const formic_items& given) {
    Items items;
    for (const formic_value& value : required(given.values, given.count, "values"))
        items.values.push_back(from_c(value));
    for (const formic_value& key : std::span(given.keys, given.keys != nullptr ? given.count : 0))
        items.keys.push_back(from_c(key));
    return items;
}

/// The values of a spawn or a message. A few need no heap.
class NamedValues {
public:
    NamedValues(const formic_named_value* first, std::uint32_t count, const char* name) {
        const std::span given = required(first, count, name);
        values_.reserve(count);
        for (const formic_named_value& named : given)
            values_.push_back({required_text(named.name, "name"), from_c(named.value)});
    }

    [[nodiscard]] std::span<const NamedValue> span() const { return values_; }

private:
    alignas(NamedValue) std::array<std::byte, 16 * sizeof(NamedValue)> room_;
    std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size()};
    std::pmr::vector<NamedValue> values_{&memory_};
};

/// Gives the caller a list that Formic owns.
template <class T>
void lend(std::span<const T> items, const T** list, std::uint32_t* count) {
    std::uint32_t& size = required(count, "count");
    required(list, "list") = items.data();
    size = static_cast<std::uint32_t>(items.size());
}

/// Fills a list that the caller owns, as far as it goes.
template <class Item, class T, class Convert>
void fill(const std::vector<Item>& items, T* list, std::uint32_t capacity, std::uint32_t* count,
          const Convert& convert) {
    const std::span room = required(list, capacity, "list");
    required(count, "count") = static_cast<std::uint32_t>(items.size());
    for (std::size_t i = 0; i < std::min(items.size(), room.size()); ++i) room[i] = convert(items[i]);
}

/// The C copies of texts and lists, which all lapse together.
class Loans {
public:
    const char* text(std::string_view text) {
        char* const copy = allocator_.allocate_object<char>(text.size() + 1);
        *std::ranges::copy(text, copy).out = '\0';
        return copy;
    }

    template <class T>
    const T* one(const T& item) {
        return allocator_.new_object<T>(item);
    }

    template <class Range, class Convert>
    auto list(const Range& items, const Convert& convert) {
        using T = decltype(convert(items.front()));
        T* const copy = allocator_.allocate_object<T>(items.size());
        std::ranges::transform(items, copy, convert);
        return std::span<const T>(copy, items.size());
    }

    void clear() { memory_.release(); }

private:
    std::pmr::monotonic_buffer_resource memory_;
    std::pmr::polymorphic_allocator<> allocator_{&memory_};
};

}  // namespace formic::c
