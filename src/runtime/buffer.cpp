#include "runtime/buffer.hpp"

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <new>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace formic::runtime {

void* HeapAllocator::allocate(std::size_t bytes, std::size_t alignment) {
    void* const memory = ::operator new(bytes, std::align_val_t(alignment), std::nothrow);
#ifdef MADV_HUGEPAGE
    // Large pages make a large column much cheaper to touch first, and to reach at random.
    constexpr std::size_t large_page = std::size_t{2} << 20U;
    void* first_page = memory;
    if (memory != nullptr && bytes > large_page &&
        std::align(large_page, large_page, first_page, bytes) != nullptr)
        madvise(first_page, bytes / large_page * large_page, MADV_HUGEPAGE);
#endif
    return memory;
}

void HeapAllocator::deallocate(void* memory, std::size_t /*bytes*/, std::size_t alignment) {
    ::operator delete(memory, std::align_val_t(alignment));
}

void out_of_memory() {
    std::fputs("formic: error: out of memory\n", stderr);
    std::abort();
}

}  // namespace formic::runtime
