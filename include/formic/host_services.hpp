// Threads and memory that the game can lend to a world. Both must outlive it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace formic {

/// The game's job system.
class Executor {
public:
    using Job = void (*)(void* context, std::uint32_t index);

    virtual ~Executor() = default;
    /// Calls `job(context, i)` once for each `i` below `count`, in any order and on any threads, and returns
    /// when all have finished. Jobs never wait for each other, and never throw. If `run` throws, no job
    /// may be going on or start later; the calling thread then does the work that is left.
    virtual void run(std::uint32_t count, Job job, void* context) = 0;
};

/// The source of all memory that grows with the number of agents. A world with several threads may call it
/// from any of them.
class Allocator {
public:
    virtual ~Allocator() = default;
    /// Null, or an exception, if there is no room: the call that wanted more agents fails. Within a tick that
    /// is fatal.
    virtual void* allocate(std::size_t bytes, std::size_t alignment) = 0;
    virtual void deallocate(void* memory, std::size_t bytes, std::size_t alignment) = 0;
};

}  // namespace formic
