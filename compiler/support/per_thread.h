#pragma once

#include "compiler/support/platform.h"

#include <memory>

namespace woglac {

/// This thread's own `T`, of which each place that calls has a separate one. A `thread_local` would be destroyed before
/// the host's globals, which may still call us. This lasts as long as the thread can run any code.
template <class T, class Place = decltype([] {})>
T& perThread() {
    thread_local T* object = nullptr;
    if (object == nullptr) [[unlikely]] {
        auto made = std::make_unique<T>();
        platform::atThreadExit([owned = made.get()] {
            // On Windows, the thread's own copy of `object` may be gone by now.
            delete owned;
            object = nullptr;
        });
        object = made.release();
    }
    return *object;
}

} // namespace woglac
