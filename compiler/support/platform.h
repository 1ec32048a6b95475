#pragma once

#include "compiler/support/types.h"

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <vector>

/// All that the runtime asks of the operating system beyond the C++ library, apart from the store's `FileSystem`.
/// Where a function gives an error, `std::errc{}` is none.
namespace woglac::platform {

/// The cores that this process may run on, or as many as its quota of time would keep busy.
unsigned usableCores();
/// How many bytes of addresses this process may reserve, whether it uses them or not.
u64 addressSpace();
/// It costs next to nothing, and is right after a fork.
u64 processId();

/// Calls a function when this thread ends, after the destructors of its `thread_local`s. For the thread that ends the
/// process, it is never called.
void atThreadExit(std::function<void()> function);

/// A steady clock that moves only every few milliseconds, and costs next to nothing to read.
std::chrono::nanoseconds coarseTime();

/// Puts this thread in the default floating-point mode for as long as it lives. Games often flush subnormals to zero,
/// and some round otherwise or trap. Any of these would change the world.
class DefaultFloatingPoint {
public:
    DefaultFloatingPoint();
    ~DefaultFloatingPoint();
    DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
    DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;

private:
    u64 hostMode_ = 0;
};

/// While it lives, this thread gets no signal, nor will any that it starts. A host's signals are not ours to take.
class SignalsBlocked {
public:
    SignalsBlocked();
    ~SignalsBlocked();
    SignalsBlocked(const SignalsBlocked&) = delete;
    SignalsBlocked& operator=(const SignalsBlocked&) = delete;

private:
    std::array<u64, 16> hostMask_{};
};

// The process. These are for the executables: the library leaves its host's alone.

/// The words of the command line after the program's name, in UTF-8.
std::vector<std::string> argumentsOf(int argc, char** argv);
/// Where a program of that name should keep this user's caches. Empty if there is no such place.
std::string cacheFolder(std::string_view name);

/// Makes a reader that goes away, or a file past the process's limit, show as a failed write, and a closed input as an
/// empty one.
void prepareStandardStreams();
/// Keeps a request to stop, such as Ctrl+C, from ending the process. No other thread may be running yet.
void holdStopSignals();
/// Calls `handler` on a thread of its own, with the number of the first signal that is held.
void onStopSignal(std::function<void(int)> handler);

// Pipes.

/// Memory straight from the kernel, on huge pages if that is wanted and can be. Pages that a pipe holds outlast it.
class Pages {
public:
    static constexpr std::size_t kHugeBytes = std::size_t{2} << 20;

    Pages(std::size_t bytes, bool wantsHuge);
    ~Pages();
    Pages(const Pages&) = delete;
    Pages& operator=(const Pages&) = delete;

    std::span<std::byte> bytes() const { return usable_; }

private:
    std::span<std::byte> mapped_, usable_;
};

enum class Stream : u8 { Input, Output, Errors };

bool isTerminal(Stream stream);

/// If the stream is a pipe, makes it large enough for both ends to work in long runs. Gives whether it is one.
bool widenPipe(Stream stream);

struct Piece {
    const std::byte* bytes;
    std::size_t size;
};

inline void dropFront(std::span<Piece>& pieces, std::size_t bytes) {
    while (!pieces.empty() && bytes >= pieces.front().size) {
        bytes -= pieces.front().size;
        pieces = pieces.subspan(1);
    }
    if (bytes > 0)
        pieces.front() = {pieces.front().bytes + bytes, pieces.front().size - bytes};
}

enum class Transfer : u8 {
    Copy,
    Lend, ///< A pipe gets the very pages, which must then never change. It may be refused, as by a sandbox.
};

/// Waits until the stream takes something, and drops what it took from the front of `pieces`.
std::errc writeSome(Stream stream, std::span<Piece>& pieces, Transfer transfer);

/// Reads a client's requests, but does not wait for them once they could not be answered.
class InputReader {
public:
    InputReader();

    struct Result {
        std::size_t bytes = 0; ///< 0 at the end of the input.
        /// `operation_canceled` after `cancel`, and `broken_pipe` if nobody reads the output. Windows cannot tell that.
        std::errc error{};
    };
    Result read(std::span<char> buffer) const;

    /// Any thread may call it.
    void cancel() const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

} // namespace woglac::platform
