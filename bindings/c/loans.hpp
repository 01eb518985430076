#pragma once

#include <algorithm>
#include <memory_resource>
#include <span>
#include <string_view>

namespace formic::c {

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

    template <class Items, class Convert>
    auto list(const Items& items, const Convert& convert) {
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
