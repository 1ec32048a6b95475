#pragma once

#include "compiler/support/platform.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

/// Gets replies to the client. Copying them into a pipe would take longer than generating most of them, so pages are
/// lent to it instead, with `vmsplice`. That is safe only because no byte that has been lent is ever written again,
/// however long the reader, or whoever it passes the pages on to, keeps them.
namespace woglac::protocol {

/// Whole replies, to be written with nothing between them.
struct Parcel {
    std::vector<platform::Piece> pieces;
    std::size_t bytes = 0;
    std::shared_ptr<const platform::Pages> pages; ///< Those of the pieces that are not the outlet's own.
    u64 number = 0;                               ///< In the order of posting.
};

/// The client's end, shared by all workers. What one thread has posted or sent goes out before what any does later,
/// unless that is urgent.
class Outlet {
public:
    explicit Outlet(bool mayLend);

    /// Leaves the parcel, whose bytes must never change, to `deliver`. It waits only while the backlog is long.
    void post(Parcel parcel);
    /// Keeps the backlog where it is until `postUrgent`, and meanwhile lets it grow longer.
    void hold();
    /// Posts a parcel ahead of the backlog. It never waits.
    void postUrgent(Parcel parcel);
    /// Writes the parcel, once the backlog is out.
    void send(Parcel parcel);

    /// Writes what is posted, until `stopPosting` and the end of the backlog. Lending takes the pipe's lock, which the
    /// client holds for as long as it copies, so this is better done by a thread that has nothing to generate.
    void deliver();
    void stopPosting();

    bool lendsPages() const { return lends_; }

    bool isOpen() const { return error_ == std::errc{}; }
    /// What ended writing.
    std::errc error() const { return error_; }
    /// Ends writing, unless something else already has.
    void close(std::errc error);

    /// The payload of a chunk full of one block. Null once there are too many of those to keep.
    const std::byte* uniformChunk(u16 block);

private:
    bool isBacklogFull() const;
    Parcel numbered(Parcel parcel);
    void write(std::span<platform::Piece> pieces);

    std::atomic<bool> lends_;
    std::atomic<std::errc> error_{};
    std::mutex writing_;

    std::mutex posting_;
    std::condition_variable posted_, delivered_;
    std::deque<Parcel> backlog_;
    std::size_t backlogBytes_ = 0; ///< With the parcel that is being written, as is the next.
    std::set<u64> undelivered_;
    u64 parcelsPosted_ = 0;
    unsigned senders_ = 0; ///< Those that wait for the backlog.
    bool isHeld_ = false, isPostingOver_ = false;

    std::mutex filling_;
    platform::Pages uniformPages_;
    std::unordered_map<u16, const std::byte*> uniformChunks_;
};

/// One worker's replies on their way out.
class ReplyBuffer {
public:
    explicit ReplyBuffer(Outlet& outlet);

    /// Where the next bytes go, with room for so many, and for any chunk. They count once they are committed.
    std::byte* reserve(std::size_t bytes = 0);
    void commit(std::size_t bytes);

    /// Takes whole replies.
    void addText(std::string_view text);
    void addUniformChunk(u16 block);

    std::size_t bytesWaiting() const { return parcel_.bytes; }
    /// Gets the replies under way, for a worker that has more to do.
    void post();
    /// The same, ahead of the outlet's backlog.
    void postUrgent();
    /// Writes the replies, which spares a client that waits for them the delay of waking another thread.
    void flush();

private:
    void addPiece(const std::byte* bytes, std::size_t size);
    Parcel takeParcel();

    Outlet& outlet_;
    std::shared_ptr<const platform::Pages> pages_;
    std::size_t used_ = 0;
    bool hasLent_ = false;
    Parcel parcel_;
    std::array<std::pair<u16, const std::byte*>, 16> uniformChunks_{}; ///< Spares the outlet's lock.
};

} // namespace woglac::protocol
