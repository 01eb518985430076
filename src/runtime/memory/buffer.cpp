#include "runtime/memory/buffer.hpp"

#include <cstdio>
#include <cstdlib>
#include <new>

namespace formic::runtime {

void* HeapAllocator::allocate(std::size_t bytes, std::size_t alignment) {
    return ::operator new(bytes, std::align_val_t(alignment), std::nothrow);
}

void HeapAllocator::deallocate(void* memory, std::size_t /*bytes*/, std::size_t alignment) {
    ::operator delete(memory, std::align_val_t(alignment));
}

void out_of_memory() {
    std::fputs("formic: error: out of memory\n", stderr);
    std::abort();
}

}  // namespace formic::runtime
