#include "base/collection.hpp"

#include <bit>
#include <cmath>

#include <fmt/core.h>

#include "base/time.hpp"

namespace formic {
namespace {

bool are_equal_floats(const Value& a, const Value& b) {
    for (std::uint32_t i = 0; i < words_in(a.type()); ++i) {
        if (std::bit_cast<float>(a.bits()[i]) != std::bit_cast<float>(b.bits()[i])) return false;
    }
    return true;
}

template <class T>
std::optional<std::uint32_t> find_bits(const std::byte* array, std::uint32_t size, const Value& wanted) {
    for (std::uint32_t i = 0; i < size; ++i) {
        if (std::memcmp(array + i * sizeof(T), wanted.bits().data(), sizeof(T)) == 0) return i;
    }
    return std::nullopt;
}

// For floats, ints and moments. NaN is below every number.
bool is_below(const Value& a, const Value& b) {
    if (const auto real = a.as<float>()) {
        const float other = b.as<float>().value_or(0);
        return *real < other || (std::isnan(*real) && !std::isnan(other));
    }
    if (const auto moment = a.as<Moment>())
        return time_of(*moment) < time_of(b.as<Moment>().value_or(Moment{}));
    return a.as<std::int32_t>() < b.as<std::int32_t>();
}

}  // namespace

std::string CollectionShape::spell() const {
    if (!key) return fmt::format("list<{}, {}>", name_of(item), capacity);
    return fmt::format("map<{}, {}, {}>", name_of(*key), name_of(item), capacity);
}

std::optional<std::uint32_t> Collection::find(const Value& element) const {
    const Type type = element.type();
    const std::uint32_t count = size();
    if (holds_floats(type) || type == Type::Bool) {
        for (std::uint32_t i = 0; i < count; ++i) {
            const Value other = this->element(i);
            if (type == Type::Bool ? other == element : are_equal_floats(other, element)) return i;
        }
        return std::nullopt;
    }
    // A list's items lie where a map's keys do.
    return words_in(type) == 1 ? find_bits<std::uint32_t>(keys(), count, element)
                               : find_bits<std::uint64_t>(keys(), count, element);
}

bool Collection::has_contents_of(const Collection& other) const {
    if (size() != other.size()) return false;
    for (std::uint32_t i = 0; i < size(); ++i) {
        if (item(i) != other.item(i) || element(i) != other.element(i)) return false;
    }
    return true;
}

bool Collection::would_drop_more_than(const Value& item) const {
    return shape_->when_full == WhenFull::DropLeast && size() == shape_->capacity &&
           is_below(item, this->item(least()));
}

bool Collection::append(const Value& item) {
    return add({}, item);
}

bool Collection::put(const Value& key, const Value& item) {
    const auto index = find(key);
    if (!index) return add(key, item);
    set_item(*index, item);
    return true;
}

bool Collection::assign(const Collection& other) {
    if (other.row_ == row_) return true;
    if (const std::size_t count = other.size(); count <= shape_->capacity) {
        if (shape_->key) std::memcpy(keys(), other.keys(), count * bytes_in(key_type()));
        std::memcpy(items(), other.items(), count * bytes_in(shape_->item));
        resize(other.size());
        return true;
    }
    clear();
    for (std::uint32_t i = 0; i < other.size(); ++i) {
        if (!add(other.element(i), other.item(i))) return false;
    }
    return true;
}

void Collection::remove_at(std::uint32_t index) {
    const std::size_t later = size() - index - 1;
    const auto close_gap = [&](std::byte* array, std::size_t bytes) {
        std::memmove(array + index * bytes, array + (index + 1) * bytes, later * bytes);
    };
    if (shape_->key) close_gap(keys(), bytes_in(key_type()));
    close_gap(items(), bytes_in(shape_->item));
    resize(size() - 1);
}

bool Collection::add(const Value& key, const Value& item) {
    if (size() == shape_->capacity) {
        if (shape_->when_full == WhenFull::Fault) return false;
        if (shape_->when_full == WhenFull::Ignore) return true;
        remove_at(shape_->when_full == WhenFull::DropLeast ? least() : 0);
    }
    const std::uint32_t index = size();
    if (shape_->key) write(keys(), index, key);
    set_item(index, item);
    resize(index + 1);
    return true;
}

std::uint32_t Collection::least() const {
    std::uint32_t found = 0;
    for (std::uint32_t i = 1; i < size(); ++i) {
        if (is_below(item(i), item(found))) found = i;
    }
    return found;
}

}  // namespace formic
