#pragma once

#include "compiler/support/types.h"

#include <atomic>
#include <mutex>
#include <span>
#include <sys/uio.h>
#include <unordered_map>
#include <vector>

/// Gets replies to the client. Copying them into a pipe would take longer than generating most of them, so pages are
/// lent to it instead, with `vmsplice`. That is safe only because no byte that has been lent is ever written again,
/// however long the reader, or whoever it passes the pages on to, keeps them.
namespace woglac::protocol {

/// Anonymous memory from the kernel, on huge pages where it can be.
class Pages {
public:
    explicit Pages(std::size_t bytes);
    ~Pages();
    Pages(const Pages&) = delete;
    Pages& operator=(const Pages&) = delete;

    std::span<std::byte> bytes() const { return usable_; }
    /// Swaps the memory for new. The old pages last as long as a pipe holds them.
    void renew() const;

private:
    std::span<std::byte> mapped_, usable_;
};

/// The client's end, shared by all workers.
class Outlet {
public:
    Outlet(int descriptor, bool maySplice);

    /// Writes all the pieces, with nothing between them, and uses them up.
    void send(std::span<iovec> pieces);
    bool lendsPages() const { return splices_; }

    /// The `errno` that ended writing, or 0.
    int error() const { return error_; }
    void fail(int error) { error_ = error; }

    /// The payload of a chunk full of one block. Null once there are too many of those to keep.
    const std::byte* uniformChunk(u16 block);

private:
    int descriptor_;
    std::atomic<bool> splices_;
    std::atomic<int> error_ = 0;
    std::mutex writing_, filling_;
    Pages uniformPages_;
    std::unordered_map<u16, const std::byte*> uniformChunks_;
};

/// One worker's replies on their way out.
class ReplyBuffer {
public:
    explicit ReplyBuffer(Outlet& outlet);

    /// Where the next bytes go, with room for any one reply. They count once they are committed.
    std::byte* reserve();
    void commit(std::size_t bytes);

    void addText(std::string_view text);
    void addUniformChunk(u16 block);

    std::size_t bytesWaiting() const { return waiting_; }
    void flush();

private:
    void addPiece(const std::byte* bytes, std::size_t size);

    Outlet& outlet_;
    Pages pages_;
    std::size_t used_ = 0, waiting_ = 0;
    bool hasLent_ = false;
    std::vector<iovec> pieces_;
    std::array<std::pair<u16, const std::byte*>, 16> uniformChunks_{}; ///< Spares the outlet's lock.
};

} // namespace woglac::protocol
