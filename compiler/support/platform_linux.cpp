#include "compiler/support/platform.h"

#include "compiler/support/cpu_quota.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cfenv>
#include <climits>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <thread>
#include <unistd.h>

namespace woglac::platform {
namespace {

constexpr int kPipeBytes = 1 << 20;

static_assert(sizeof(femode_t) <= sizeof(u64));
static_assert(sizeof(Piece) == sizeof(iovec) && offsetof(Piece, size) == offsetof(iovec, iov_len));

int descriptorOf(Stream stream) { return static_cast<int>(stream); }

std::errc lastError() { return static_cast<std::errc>(errno); }
bool isWorthRetrying(int error) { return error == EAGAIN || error == EINTR; }

/// Without those that our parent has us ignore, as a shell does for a job in the background.
sigset_t stopSignals() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number : {SIGINT, SIGTERM}) {
        struct sigaction action{};
        sigaction(number, nullptr, &action);
        if (action.sa_handler != SIG_IGN)
            sigaddset(&signals, number);
    }
    return signals;
}

} // namespace

unsigned usableCores() {
    cpu_set_t cores;
    const unsigned allowed = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    static const unsigned kQuota = cpuQuota().value_or(UINT_MAX);
    return std::min(allowed, kQuota);
}

u64 addressSpace() {
    rlimit limit{};
    getrlimit(RLIMIT_AS, &limit);
    return limit.rlim_cur;
}

u64 processId() {
    static std::atomic<pid_t> id = [] {
        pthread_atfork(nullptr, nullptr, [] { id = getpid(); });
        return getpid();
    }();
    return id.load(std::memory_order_relaxed);
}

std::chrono::nanoseconds coarseTime() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

DefaultFloatingPoint::DefaultFloatingPoint() {
    femode_t mode{};
    fegetmode(&mode);
    std::memcpy(&hostMode_, &mode, sizeof mode);
    fesetmode(FE_DFL_MODE);
}

DefaultFloatingPoint::~DefaultFloatingPoint() {
    femode_t mode{};
    std::memcpy(&mode, &hostMode_, sizeof mode);
    fesetmode(&mode);
}

SignalsBlocked::SignalsBlocked() {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    hostMask_ = std::bit_cast<decltype(hostMask_)>(before);
}

SignalsBlocked::~SignalsBlocked() {
    const auto before = std::bit_cast<sigset_t>(hostMask_);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

std::vector<std::string> argumentsOf(int argc, char** argv) { return {argv + std::min(argc, 1), argv + argc}; }

std::string cacheFolder(std::string_view name) {
    // The XDG specification ignores a path that is not absolute.
    for (const auto& [variable, rest] : {std::pair{"XDG_CACHE_HOME", "/"}, {"HOME", "/.cache/"}})
        if (const char* folder = std::getenv(variable); folder != nullptr && folder[0] == '/')
            return std::string(folder).append(rest).append(name);
    return {};
}

void prepareStandardStreams() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    // Whatever is opened first gets the free number, and would be read as the input or have messages written into it.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

void holdStopSignals() {
    const sigset_t signals = stopSignals();
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

void onStopSignal(std::function<void(int)> handler) {
    std::thread([signals = stopSignals(), handle = std::move(handler)] {
        int number = 0;
        sigwait(&signals, &number);
        handle(number);
    }).detach();
}

Pages::Pages(std::size_t bytes, bool wantsHuge) {
    void* start = mmap(nullptr, bytes + kHugeBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        throw std::bad_alloc();
    mapped_ = {static_cast<std::byte*>(start), bytes + kHugeBytes};
    usable_ = mapped_.subspan((kHugeBytes - reinterpret_cast<std::uintptr_t>(start) % kHugeBytes) % kHugeBytes, bytes);
    if (wantsHuge)
        madvise(usable_.data(), bytes, MADV_HUGEPAGE);
}

Pages::~Pages() { munmap(mapped_.data(), mapped_.size()); }

bool isTerminal(Stream stream) { return isatty(descriptorOf(stream)) != 0; }

bool widenPipe(Stream stream) {
    const int bytes = fcntl(descriptorOf(stream), F_GETPIPE_SZ);
    if (bytes > 0 && bytes < kPipeBytes)
        fcntl(descriptorOf(stream), F_SETPIPE_SZ, kPipeBytes);
    return bytes > 0;
}

std::errc writeSome(Stream stream, std::span<Piece>& pieces, Transfer transfer) {
    const int descriptor = descriptorOf(stream);
    const auto* vectors = reinterpret_cast<const iovec*>(pieces.data());
    const int count = static_cast<int>(std::min<std::size_t>(pieces.size(), IOV_MAX));
    while (true) {
        const ssize_t sent =
            transfer == Transfer::Lend ? vmsplice(descriptor, vectors, count, 0) : writev(descriptor, vectors, count);
        if (sent >= 0) {
            dropFront(pieces, sent);
            return {};
        }
        if (!isWorthRetrying(errno))
            return lastError();
        pollfd writable{descriptor, POLLOUT, 0};
        poll(&writable, 1, -1);
    }
}

struct InputReader::State {
    ~State() { close(cancelled); }

    int cancelled = eventfd(0, EFD_CLOEXEC);
};

InputReader::InputReader() : state_(std::make_shared<State>()) {}

InputReader::Result InputReader::read(std::span<char> buffer) const {
    while (true) {
        std::array<pollfd, 3> watched{
            {{STDIN_FILENO, POLLIN, 0}, {STDOUT_FILENO, 0, 0}, {state_->cancelled, POLLIN, 0}}};
        if (poll(watched.data(), watched.size(), -1) < 0 && errno == EINTR)
            continue;
        const auto& [input, output, cancelled] = watched;
        if (cancelled.revents != 0)
            return {.error = std::errc::operation_canceled};
        if (output.revents != 0)
            return {.error = std::errc::broken_pipe};
        const ssize_t count = ::read(input.fd, buffer.data(), buffer.size());
        if (count >= 0)
            return {.bytes = static_cast<std::size_t>(count)};
        if (!isWorthRetrying(errno))
            return {.error = lastError()};
    }
}

void InputReader::cancel() const { eventfd_write(state_->cancelled, 1); }

} // namespace woglac::platform
