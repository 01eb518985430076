#pragma once

#include <cstddef>
#include <cstring>
#include <vector>

#include "runtime/memory/buffer.hpp"

namespace formic::runtime {

/// Copies memory into a snapshot or back from it, so that one list of members serves for both.
class SnapshotStream {
public:
    explicit SnapshotStream(std::vector<std::byte>& snapshot) : written_(&snapshot) { snapshot.clear(); }
    explicit SnapshotStream(const std::byte* snapshot) : next_(snapshot) {}

    [[nodiscard]] bool restores() const { return written_ == nullptr; }

    template <class... T>
    void operator()(T&... members) {
        (copy(members), ...);
    }
    /// Gives the number as it was in the snapshot.
    template <class T>
    T as_it_was(T number) {
        copy(number);
        return number;
    }
    void copy_bytes(void* data, std::size_t size) {
        auto* const bytes = static_cast<std::byte*>(data);
        if (!restores()) return void(written_->insert(written_->end(), bytes, bytes + size));
        if (size > 0) std::memcpy(bytes, std::exchange(next_, next_ + size), size);
    }
    /// In a restore, passes over the next bytes if `data` has them already.
    bool skip_if_equal(const void* data, std::size_t size) {
        if (std::memcmp(data, next_, size) != 0) return false;
        next_ += size;
        return true;
    }

private:
    template <class T>
    void copy(Buffer<T>& buffer) {
        buffer.resize(as_it_was(buffer.size()));
        copy_bytes(buffer.data(), buffer.size() * sizeof(T));
    }
    template <class T>
    void copy(T& member) {
        if constexpr (std::is_trivially_copyable_v<T>) {
            copy_bytes(&member, sizeof member);
        } else {
            member.copy(*this);
        }
    }

    std::vector<std::byte>* written_ = nullptr;
    const std::byte* next_ = nullptr;
};

}  // namespace formic::runtime
