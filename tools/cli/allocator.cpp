// Debian's mimalloc is built as C, so its `operator new` aborts without a word where it should throw.

#include <mimalloc.h>

#include <new>

namespace {

void* checked(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc(); }

} // namespace

// mimalloc's `operator delete` frees these.
void* operator new(std::size_t bytes) { return checked(mi_malloc(bytes)); }
void* operator new[](std::size_t bytes) { return operator new(bytes); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return checked(mi_malloc_aligned(bytes, static_cast<std::size_t>(alignment)));
}
void* operator new[](std::size_t bytes, std::align_val_t alignment) { return operator new(bytes, alignment); }
