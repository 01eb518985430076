#pragma once

#include <formic/host_services.hpp>

#include "base/platform/float_mode.hpp"

namespace formic::runtime {

/// Calls the game's allocator in the game's floating-point mode, and lets no exception out of it.
class GameAllocator final : public Allocator {
public:
    explicit GameAllocator(Allocator* games) : games_(games) {}

    void* allocate(std::size_t bytes, std::size_t alignment) override {
        const platform::GameFloats floats;
        try {
            return games_->allocate(bytes, alignment);
        } catch (...) {
            return nullptr;
        }
    }
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
        const platform::GameFloats floats;
        games_->deallocate(memory, bytes, alignment);
    }

private:
    Allocator* games_;
};

}  // namespace formic::runtime
