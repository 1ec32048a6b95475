// The part of `platform.h` that is the same wherever there are POSIX threads, as there are with MinGW.

#include "compiler/support/platform.h"

#include <pthread.h>

namespace woglac::platform {

void atThreadExit(std::function<void()> function) {
    using Functions = std::vector<std::function<void()>>;
    static const pthread_key_t kKey = [] {
        const auto callAll = [](void* functions) {
            const std::unique_ptr<Functions> owned(static_cast<Functions*>(functions));
            for (const auto& each : *owned)
                each();
        };
        pthread_key_t key{};
        if (const int error = pthread_key_create(&key, callAll))
            throw std::system_error(error, std::generic_category(), "cannot keep data for each thread");
        return key;
    }();
    if (pthread_getspecific(kKey) == nullptr) {
        auto functions = std::make_unique<Functions>();
        if (pthread_setspecific(kKey, functions.get()) != 0)
            throw std::bad_alloc();
        std::ignore = functions.release();
    }
    static_cast<Functions*>(pthread_getspecific(kKey))->push_back(std::move(function));
}

} // namespace woglac::platform
