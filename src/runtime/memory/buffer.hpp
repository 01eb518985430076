#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

#include <formic/host_services.hpp>

namespace formic::runtime {

inline constexpr std::size_t cache_line = 64;

/// The allocator of a world that was given none.
class HeapAllocator final : public Allocator {
public:
    void* allocate(std::size_t bytes, std::size_t alignment) override;
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) override;
};

[[noreturn]] void out_of_memory();

/// A growable array of plain values in the host's memory. It leaves new elements uninitialised.
template <class T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    using value_type = T;  // NOLINT(readability-identifier-naming): for std::back_inserter.

    explicit Buffer(Allocator& allocator) : allocator_(&allocator) {}
    Buffer(Buffer&& other) noexcept : allocator_(other.allocator_) { swap(other); }
    Buffer& operator=(Buffer&& other) noexcept {
        swap(other);
        return *this;
    }
    ~Buffer() { release(); }

    [[nodiscard]] bool try_reserve(std::size_t capacity) {
        if (capacity <= capacity_) return true;
        auto* moved = static_cast<T*>(allocator_->allocate(capacity * sizeof(T), cache_line));
        if (moved == nullptr) return false;
        if (size_ > 0) std::memcpy(moved, data_, size_ * sizeof(T));
        release();
        data_ = moved;
        capacity_ = capacity;
        return true;
    }
    /// For `count` more elements, and perhaps as many again.
    [[nodiscard]] bool try_make_room(std::size_t count) {
        return size_ + count <= capacity_ || try_reserve(std::max(size_ + count, 2 * capacity_));
    }
    void resize(std::size_t size) {
        if (size > capacity_ && !try_make_room(size - size_)) [[unlikely]]
            out_of_memory();
        size_ = size;
    }
    /// Adds `count` elements and gives the first.
    T* extend(std::size_t count) {
        resize(size_ + count);
        return end() - count;
    }
    void push_back(const T& value) { *extend(1) = value; }
    void pop_back() { --size_; }
    void clear() { size_ = 0; }
    void swap(Buffer& other) noexcept {
        std::swap(allocator_, other.allocator_);
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t capacity() const { return capacity_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] T* data() const { return data_; }
    [[nodiscard]] T* begin() const { return data_; }
    [[nodiscard]] T* end() const { return data_ + size_; }
    [[nodiscard]] T& back() const { return data_[size_ - 1]; }
    [[nodiscard]] std::span<T> span() const { return {data_, size_}; }
    T& operator[](std::size_t index) const { return data_[index]; }

private:
    void release() {
        if (data_ != nullptr) allocator_->deallocate(data_, capacity_ * sizeof(T), cache_line);
    }

    Allocator* allocator_;
    T* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

}  // namespace formic::runtime
