#include "compiler/ir/stack.h"

#include <cstdint>
#include <exception>
#include <pthread.h>
#include <system_error>

namespace woglac {
namespace {

/// Room for whatever runs between two checks: a kernel with its tables, or a pass of LLVM.
constexpr std::size_t kReserveBytes = std::size_t{1} << 20;
/// No more than a usual stack: ThreadSanitizer cannot follow over 65,536 calls on one.
constexpr std::size_t kFreshStackBytes = std::size_t{8} << 20;

std::uintptr_t stackEnd() {
    pthread_attr_t attributes;
    void* lowest = nullptr;
    std::size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
    return reinterpret_cast<std::uintptr_t>(lowest);
}

struct Job {
    const std::function<void()>& work;
    std::exception_ptr failure;
};

void* runJob(void* argument) {
    auto& job = *static_cast<Job*>(argument);
    try {
        job.work();
    } catch (...) {
        job.failure = std::current_exception();
    }
    return nullptr;
}

} // namespace

bool isStackLow() {
    thread_local const std::uintptr_t limit = stackEnd() + kReserveBytes;
    return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) < limit;
}

void runOnFreshStack(const std::function<void()>& work) {
    Job job{work, nullptr};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kFreshStackBytes);
    pthread_t thread;
    const int error = pthread_create(&thread, &attributes, runJob, &job);
    pthread_attr_destroy(&attributes);
    if (error != 0)
        throw std::system_error(error, std::generic_category(), "cannot allocate more stack");
    pthread_join(thread, nullptr);
    if (job.failure)
        std::rethrow_exception(job.failure);
}

} // namespace woglac
