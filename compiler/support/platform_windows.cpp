#include "compiler/support/platform.h"

#include "compiler/support/paths.h"
#include "compiler/support/per_thread.h"

#include <algorithm>
#include <bit>
#include <condition_variable>
#include <csignal>
#include <fcntl.h>
#include <io.h>
#include <mutex>
#include <thread>
#include <windows.h>
#include <xmmintrin.h>

namespace woglac::platform {
namespace {

constexpr std::size_t kTransferBytes = 256 << 10;

HANDLE handleOf(Stream stream) {
    return GetStdHandle(stream == Stream::Input    ? STD_INPUT_HANDLE
                        : stream == Stream::Output ? STD_OUTPUT_HANDLE
                                                   : STD_ERROR_HANDLE);
}

std::errc lastError() {
    switch (GetLastError()) {
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED: return std::errc::broken_pipe;
    case ERROR_DISK_FULL: return std::errc::no_space_on_device;
    case ERROR_INVALID_HANDLE: return std::errc::bad_file_descriptor;
    default: return std::errc::io_error;
    }
}

/// Set by Ctrl+C, by closing the console, and by logging off.
HANDLE stopEvent() {
    static const HANDLE kEvent = CreateEventW(nullptr, TRUE, FALSE, nullptr);
    return kEvent;
}

BOOL WINAPI holdStop(DWORD /*kind*/) {
    SetEvent(stopEvent());
    // For all but Ctrl+C, the system ends the process as soon as this returns.
    Sleep(INFINITE);
    return TRUE;
}

} // namespace

unsigned usableCores() {
    DWORD_PTR allowed = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    // The mask is empty if the process spans groups of processors.
    return allowed != 0 ? std::popcount(allowed) : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

u64 addressSpace() { return UINT64_MAX; }

u64 processId() { return GetCurrentProcessId(); }

std::chrono::nanoseconds coarseTime() { return std::chrono::milliseconds(GetTickCount64()); }

DefaultFloatingPoint::DefaultFloatingPoint() : hostMode_(_mm_getcsr()) { _mm_setcsr(_MM_MASK_MASK); }
DefaultFloatingPoint::~DefaultFloatingPoint() { _mm_setcsr(hostMode_); }

// Windows starts a thread for each signal, and interrupts no other.
SignalsBlocked::SignalsBlocked() = default;
SignalsBlocked::~SignalsBlocked() {}

/// `argv` is in the user's code page, which cannot hold every script.
std::vector<std::string> argumentsOf(int /*argc*/, char** /*argv*/) {
    int count = 0;
    const std::unique_ptr<wchar_t*, decltype(&LocalFree)> words(CommandLineToArgvW(GetCommandLineW(), &count),
                                                                LocalFree);
    std::vector<std::string> arguments;
    for (int i = 1; i < count; ++i)
        arguments.push_back(inUtf8(words.get()[i]));
    return arguments;
}

std::string cacheFolder(std::string_view name) {
    const wchar_t* folder = _wgetenv(L"LOCALAPPDATA");
    return folder != nullptr ? inUtf8(folder).append("/").append(name) : "";
}

void prepareStandardStreams() {
    // Otherwise each line feed gains a carriage return.
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
}

void holdStopSignals() { SetConsoleCtrlHandler(holdStop, TRUE); }

void onStopSignal(std::function<void(int)> handler) {
    std::thread([handle = std::move(handler)] {
        WaitForSingleObject(stopEvent(), INFINITE);
        handle(SIGINT);
    }).detach();
}

Pages::Pages(std::size_t bytes, bool /*wantsHuge*/) {
    void* start = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (start == nullptr)
        throw std::bad_alloc();
    mapped_ = usable_ = {static_cast<std::byte*>(start), bytes};
}

Pages::~Pages() { VirtualFree(mapped_.data(), 0, MEM_RELEASE); }

bool isTerminal(Stream stream) {
    DWORD mode = 0;
    return GetConsoleMode(handleOf(stream), &mode) != 0;
}

/// A pipe's size is fixed by whoever made it, and it takes no pages.
bool widenPipe(Stream /*stream*/) { return false; }

std::errc writeSome(Stream stream, std::span<Piece>& pieces, Transfer /*transfer*/) {
    // No call writes several pieces to a pipe, and copying them costs less than a call for each.
    auto& joined = perThread<std::vector<std::byte>>();
    joined.clear();
    for (const auto& [bytes, size] : pieces) {
        joined.insert(joined.end(), bytes, bytes + std::min(size, kTransferBytes - joined.size()));
        if (joined.size() == kTransferBytes)
            break;
    }
    DWORD written = 0;
    if (WriteFile(handleOf(stream), joined.data(), joined.size(), &written, nullptr) == 0)
        return lastError();
    dropFront(pieces, written);
    return {};
}

/// Nothing can wait for an anonymous pipe and for something else at once. So a thread of its own does the reading, and
/// is left behind if it is cancelled.
struct InputReader::State {
    void readAll() {
        std::vector<char> buffer(kTransferBytes);
        for (bool goesOn = true; goesOn;) {
            DWORD count = 0;
            const bool isRead = ReadFile(handleOf(Stream::Input), buffer.data(), buffer.size(), &count, nullptr) != 0;
            const std::errc error = isRead ? std::errc{} : lastError();
            const bool isEnd = error == std::errc::broken_pipe || error == std::errc::bad_file_descriptor;
            goesOn = isRead && count > 0;

            std::unique_lock lock(mutex);
            unread = {buffer.data(), count};
            if (!goesOn)
                end = isEnd ? std::errc{} : error;
            changed.notify_all();
            changed.wait(lock, [this] { return unread.empty(); });
        }
    }

    std::once_flag started;
    std::mutex mutex;
    std::condition_variable changed;
    std::span<const char> unread;
    std::optional<std::errc> end;
    bool isCancelled = false;
};

InputReader::InputReader() : state_(std::make_shared<State>()) {}

InputReader::Result InputReader::read(std::span<char> buffer) const {
    State& state = *state_;
    std::call_once(state.started, [this] { std::thread(&State::readAll, state_).detach(); });
    std::unique_lock lock(state.mutex);
    state.changed.wait(lock, [&] { return state.isCancelled || state.end || !state.unread.empty(); });
    if (state.isCancelled)
        return {.error = std::errc::operation_canceled};
    if (state.unread.empty())
        return {.error = *state.end};
    const std::size_t count = std::min(buffer.size(), state.unread.size());
    std::copy_n(state.unread.begin(), count, buffer.begin());
    state.unread = state.unread.subspan(count);
    state.changed.notify_all();
    return {.bytes = count};
}

void InputReader::cancel() const {
    const std::lock_guard lock(state_->mutex);
    state_->isCancelled = true;
    state_->changed.notify_all();
}

} // namespace woglac::platform
