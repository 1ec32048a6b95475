#include "runtime/protocol/outlet.h"

#include <cassert>
#include <cstring>
#include <utility>

namespace woglac::protocol {
namespace {

constexpr std::size_t kBlockChunkBytes = kChunkCells * sizeof(u16);
/// A chunk of Float3s, and a header that repeats the longest request.
constexpr std::size_t kLargestChunkReply = kChunkCells * 12 + 8192;

constexpr std::size_t kBacklogBytes = std::size_t{8} << 20;

/// Clearing a huge page takes a while, so the first pages, which may be all that is needed, are small ones.
std::shared_ptr<const platform::Pages> freshPages(bool isFirst, std::size_t leastBytes = 0) {
    return std::make_shared<platform::Pages>(std::max(platform::Pages::kHugeBytes, leastBytes), !isFirst);
}

void fillChunk(std::byte* payload, u16 block) {
    for (std::size_t at = 0; at < kBlockChunkBytes; at += sizeof block)
        std::memcpy(payload + at, &block, sizeof block);
}

} // namespace

Outlet::Outlet(bool mayLend) : uniformPages_(platform::Pages::kHugeBytes, false) {
    const bool isPipe = platform::widenPipe(platform::Stream::Output);
    lends_ = mayLend && isPipe;
}

bool Outlet::isBacklogFull() const { return backlogBytes_ >= (isHeld_ ? 2 : 1) * kBacklogBytes; }

void Outlet::post(Parcel parcel) {
    std::unique_lock lock(posting_);
    delivered_.wait(lock, [&] { return !isBacklogFull() || !isOpen(); });
    backlog_.push_back(numbered(std::move(parcel)));
    lock.unlock();
    posted_.notify_one();
}

void Outlet::hold() {
    const std::lock_guard lock(posting_);
    isHeld_ = senders_ == 0;
    delivered_.notify_all();
}

void Outlet::postUrgent(Parcel parcel) {
    const std::lock_guard lock(posting_);
    if (parcel.bytes > 0)
        backlog_.push_front(numbered(std::move(parcel)));
    isHeld_ = false;
    posted_.notify_one();
}

Parcel Outlet::numbered(Parcel parcel) {
    parcel.number = parcelsPosted_++;
    undelivered_.insert(parcel.number);
    backlogBytes_ += parcel.bytes;
    return parcel;
}

void Outlet::send(Parcel parcel) {
    std::unique_lock lock(posting_);
    const u64 postedBefore = parcelsPosted_;
    // This may be the only thread that could have posted the urgent parcel.
    if (!undelivered_.empty() && std::exchange(isHeld_, false))
        posted_.notify_one();
    ++senders_;
    delivered_.wait(lock, [&] { return undelivered_.empty() || *undelivered_.begin() >= postedBefore || !isOpen(); });
    --senders_;
    lock.unlock();
    write(parcel.pieces);
}

void Outlet::deliver() {
    while (isOpen()) {
        std::unique_lock lock(posting_);
        posted_.wait(lock, [&] { return (!backlog_.empty() && (!isHeld_ || isBacklogFull())) || isPostingOver_; });
        if (backlog_.empty())
            return;
        Parcel parcel = std::move(backlog_.front());
        backlog_.pop_front();
        lock.unlock();

        write(parcel.pieces);

        lock.lock();
        backlogBytes_ -= parcel.bytes;
        undelivered_.erase(parcel.number);
        lock.unlock();
        delivered_.notify_all();
    }
}

void Outlet::stopPosting() {
    const std::lock_guard lock(posting_);
    isPostingOver_ = true;
    posted_.notify_one();
}

void Outlet::write(std::span<platform::Piece> pieces) {
    using platform::Transfer;
    const std::lock_guard lock(writing_);
    while (!pieces.empty() && isOpen()) {
        const Transfer transfer = lends_ ? Transfer::Lend : Transfer::Copy;
        const std::errc error = platform::writeSome(platform::Stream::Output, pieces, transfer);
        if (error == std::errc{})
            continue;
        if (transfer == Transfer::Lend && error != std::errc::broken_pipe)
            lends_ = false;
        else
            close(error);
    }
}

void Outlet::close(std::errc error) {
    std::errc none{};
    error_.compare_exchange_strong(none, error);
    const std::lock_guard lock(posting_);
    delivered_.notify_all();
}

const std::byte* Outlet::uniformChunk(u16 block) {
    const std::lock_guard lock(filling_);
    if (const auto found = uniformChunks_.find(block); found != uniformChunks_.end())
        return found->second;
    const std::size_t used = uniformChunks_.size() * kBlockChunkBytes;
    if (used == uniformPages_.bytes().size())
        return nullptr;
    fillChunk(&uniformPages_.bytes()[used], block);
    return uniformChunks_[block] = &uniformPages_.bytes()[used];
}

ReplyBuffer::ReplyBuffer(Outlet& outlet) : outlet_(outlet), pages_(freshPages(true)) {}

std::byte* ReplyBuffer::reserve(std::size_t bytes) {
    bytes = std::max(bytes, kLargestChunkReply);
    if (used_ + bytes > pages_->bytes().size()) {
        post();
        if (hasLent_ || bytes > pages_->bytes().size())
            pages_ = freshPages(false, bytes);
        hasLent_ = false;
        used_ = 0;
    }
    return &pages_->bytes()[used_];
}

void ReplyBuffer::commit(std::size_t bytes) {
    assert(used_ + bytes <= pages_->bytes().size());
    addPiece(&pages_->bytes()[used_], bytes);
    used_ += bytes;
}

void ReplyBuffer::addPiece(const std::byte* bytes, std::size_t size) {
    std::vector<platform::Piece>& pieces = parcel_.pieces;
    if (!pieces.empty() && pieces.back().bytes + pieces.back().size == bytes)
        pieces.back().size += size;
    else
        pieces.push_back({bytes, size});
    parcel_.bytes += size;
}

void ReplyBuffer::addText(std::string_view text) {
    if (text.empty())
        return;
    std::memcpy(reserve(text.size()), text.data(), text.size());
    commit(text.size());
}

void ReplyBuffer::addUniformChunk(u16 block) {
    auto& [known, payload] = uniformChunks_[block % uniformChunks_.size()];
    if (payload == nullptr || known != block) {
        known = block;
        payload = outlet_.uniformChunk(block);
    }
    if (payload != nullptr)
        return addPiece(payload, kBlockChunkBytes);
    fillChunk(&pages_->bytes()[used_], block);
    commit(kBlockChunkBytes);
}

Parcel ReplyBuffer::takeParcel() {
    Parcel parcel = std::exchange(parcel_, {});
    parcel.pages = pages_;
    parcel_.pieces.reserve(parcel.pieces.size());
    return parcel;
}

void ReplyBuffer::post() {
    if (!outlet_.lendsPages())
        return flush();
    if (parcel_.bytes == 0)
        return;
    hasLent_ = true;
    outlet_.post(takeParcel());
}

void ReplyBuffer::postUrgent() {
    if (!outlet_.lendsPages())
        flush();
    hasLent_ |= parcel_.bytes > 0;
    outlet_.postUrgent(takeParcel());
}

void ReplyBuffer::flush() {
    if (parcel_.bytes == 0)
        return;
    hasLent_ |= outlet_.lendsPages();
    outlet_.send(takeParcel());
    // What was copied can be written over at once, while it is still in the CPU's cache.
    used_ = hasLent_ ? used_ : 0;
}

} // namespace woglac::protocol
