#pragma once

#include "compiler/support/platform.h"

#include <atomic>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

/// Gets replies to the client. Copying them into a pipe would take longer than generating most of them, so pages are
/// lent to it instead, with `vmsplice`. That is safe only because no byte that has been lent is ever written again,
/// however long the reader, or whoever it passes the pages on to, keeps them.
namespace woglac::protocol {

/// The client's end, shared by all workers.
class Outlet {
public:
    explicit Outlet(bool mayLend);

    /// Writes all the pieces, with nothing between them, and uses them up.
    void send(std::span<platform::Piece> pieces);
    bool lendsPages() const { return lends_; }

    bool isOpen() const { return error_ == std::errc{}; }
    /// What ended writing.
    std::errc error() const { return error_; }
    /// Ends writing, unless something else already has.
    void close(std::errc error);

    /// The payload of a chunk full of one block. Null once there are too many of those to keep.
    const std::byte* uniformChunk(u16 block);

private:
    std::atomic<bool> lends_;
    std::atomic<std::errc> error_{};
    std::mutex writing_, filling_;
    platform::Pages uniformPages_;
    std::unordered_map<u16, const std::byte*> uniformChunks_;
};

/// One worker's replies on their way out.
class ReplyBuffer {
public:
    explicit ReplyBuffer(Outlet& outlet);

    /// Where the next bytes go, with room for any one reply. They count once they are committed.
    std::byte* reserve();
    void commit(std::size_t bytes);

    /// Takes whole lines, none longer than a reply.
    void addText(std::string_view text);
    void addUniformChunk(u16 block);

    std::size_t bytesWaiting() const { return waiting_; }
    void flush();

private:
    void addPiece(const std::byte* bytes, std::size_t size);

    Outlet& outlet_;
    platform::Pages pages_;
    std::size_t used_ = 0, waiting_ = 0;
    bool hasLent_ = false;
    std::vector<platform::Piece> pieces_;
    std::array<std::pair<u16, const std::byte*>, 16> uniformChunks_{}; ///< Spares the outlet's lock.
};

} // namespace woglac::protocol
