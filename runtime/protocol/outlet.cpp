#include "runtime/protocol/outlet.h"

#include <cassert>
#include <cstring>
#include <utility>

namespace woglac::protocol {
namespace {

constexpr std::size_t kBlockChunkBytes = kChunkCells * sizeof(u16);
/// A chunk of Float3s, and a header that repeats the longest request.
constexpr std::size_t kLargestReply = kChunkCells * 12 + 8192;

constexpr std::size_t kBacklogBytes = std::size_t{8} << 20;

/// Clearing a huge page takes a while, so the first pages, which may be all that is needed, are small ones.
std::shared_ptr<const platform::Pages> freshPages(bool isFirst) {
    return std::make_shared<platform::Pages>(platform::Pages::kHugeBytes, !isFirst);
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

void Outlet::post(Parcel parcel) {
    std::unique_lock lock(posting_);
    delivered_.wait(lock, [&] { return bytesPosted_ - bytesDelivered_ < kBacklogBytes || !isOpen(); });
    bytesPosted_ += parcel.bytes;
    backlog_.push_back(std::move(parcel));
    lock.unlock();
    posted_.notify_one();
}

void Outlet::send(Parcel parcel) {
    std::unique_lock lock(posting_);
    const u64 bytesBefore = bytesPosted_;
    delivered_.wait(lock, [&] { return bytesDelivered_ >= bytesBefore || !isOpen(); });
    lock.unlock();
    write(parcel.pieces);
}

void Outlet::deliver() {
    while (isOpen()) {
        std::unique_lock lock(posting_);
        posted_.wait(lock, [&] { return !backlog_.empty() || isPostingOver_; });
        if (backlog_.empty())
            return;
        Parcel parcel = std::move(backlog_.front());
        backlog_.pop_front();
        lock.unlock();

        write(parcel.pieces);

        lock.lock();
        bytesDelivered_ += parcel.bytes;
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

std::byte* ReplyBuffer::reserve() {
    if (used_ + kLargestReply > pages_->bytes().size()) {
        post();
        if (hasLent_)
            pages_ = freshPages(false);
        hasLent_ = false;
        used_ = 0;
    }
    return &pages_->bytes()[used_];
}

void ReplyBuffer::commit(std::size_t bytes) {
    assert(bytes <= kLargestReply && used_ + bytes <= pages_->bytes().size());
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
    // Line by line, since another worker's replies may follow any flush.
    while (!text.empty()) {
        const std::size_t size = text.find('\n') + 1;
        assert(size > 0 && size <= kLargestReply);
        std::memcpy(reserve(), text.data(), size);
        commit(size);
        text.remove_prefix(size);
    }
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

void ReplyBuffer::flush() {
    if (parcel_.bytes == 0)
        return;
    hasLent_ |= outlet_.lendsPages();
    outlet_.send(takeParcel());
    // What was copied can be written over at once, while it is still in the CPU's cache.
    used_ = hasLent_ ? used_ : 0;
}

} // namespace woglac::protocol
