#pragma once

#include <cstddef>
#include <vector>

#include "runtime/memory/buffer.hpp"

namespace formic::runtime {

/// A stack of scratch memory. It keeps what it has allocated, so a tick soon stops allocating.
class Arena {
    struct Position {
        std::byte* next = nullptr;
        std::byte* end = nullptr;
        std::size_t chunks_used = 0;
    };

public:
    /// Frees, when it ends, all that was taken while it lived.
    class Scope {
    public:
        explicit Scope(Arena& arena) : arena_(arena), position_(arena.position_) {}
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() { arena_.position_ = position_; }

    private:
        Arena& arena_;
        Position position_;
    };

    explicit Arena(Allocator& allocator) : allocator_(allocator) {}

    /// Starts again with one chunk of this size. Nothing may be in use.
    [[nodiscard]] bool try_reset(std::size_t bytes) {
        Buffer<std::byte> chunk(allocator_);
        if (!chunk.try_reserve(bytes)) return false;
        position_ = {chunk.data(), chunk.data() + bytes, 1};
        chunks_.clear();
        chunks_.push_back(std::move(chunk));
        return true;
    }

    /// Takes on the chunks that another arena has had to add. Nothing may be in use.
    void keep_up_with(const Arena& other) {
        for (std::size_t index = 1; index < other.chunks_.size(); ++index) {
            if (index == chunks_.size()) chunks_.emplace_back(allocator_);
            chunks_[index].clear();
            if (!chunks_[index].try_reserve(other.chunks_[index].capacity())) out_of_memory();
        }
    }

    /// Kernels may write up to a cache line past the end.
    template <class T>
    T* take(std::size_t count) {
        const std::size_t bytes = (count * sizeof(T) + 2 * cache_line - 1) / cache_line * cache_line;
        if (bytes > static_cast<std::size_t>(position_.end - position_.next)) [[unlikely]] {
            move_to_chunk_with(bytes);
        }
        return reinterpret_cast<T*>(std::exchange(position_.next, position_.next + bytes));
    }

private:
    [[gnu::noinline]] void move_to_chunk_with(std::size_t bytes) {
        std::size_t index = position_.chunks_used;
        while (index < chunks_.size() && chunks_[index].capacity() < bytes) ++index;
        if (index == chunks_.size()) {
            const std::size_t size = std::max(bytes, 2 * chunks_.back().capacity());
            chunks_.emplace_back(allocator_).resize(size);
        }
        position_ = {chunks_[index].data(), chunks_[index].data() + chunks_[index].capacity(), index + 1};
    }

    Allocator& allocator_;
    std::vector<Buffer<std::byte>> chunks_;
    Position position_;
};

}  // namespace formic::runtime
