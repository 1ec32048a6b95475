#include "runtime/protocol/outlet.h"

#include <climits>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <utility>

namespace woglac::protocol {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr int kPipeBytes = 1 << 20;
constexpr std::size_t kBlockChunkBytes = kChunkCells * sizeof(u16);
/// A chunk of Float3s, and a header that repeats the longest request.
constexpr std::size_t kLargestReply = kChunkCells * 12 + 8192;

void fillChunk(std::byte* payload, u16 block) {
    for (std::size_t at = 0; at < kBlockChunkBytes; at += sizeof block)
        std::memcpy(payload + at, &block, sizeof block);
}

} // namespace

Pages::Pages(std::size_t bytes) {
    void* start = mmap(nullptr, bytes + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        throw std::bad_alloc();
    mapped_ = {static_cast<std::byte*>(start), bytes + kHugePage};
    usable_ = mapped_.subspan((kHugePage - reinterpret_cast<std::uintptr_t>(start) % kHugePage) % kHugePage, bytes);
    madvise(usable_.data(), bytes, MADV_HUGEPAGE);
}

Pages::~Pages() { munmap(mapped_.data(), mapped_.size()); }

void Pages::renew() const {
    if (madvise(usable_.data(), usable_.size(), MADV_DONTNEED) != 0)
        throw std::bad_alloc();
}

Outlet::Outlet(int descriptor, bool maySplice) : descriptor_(descriptor), uniformPages_(kHugePage) {
    // Only a pipe has a size. A larger one lets both ends work in long runs.
    const int pipeBytes = fcntl(descriptor, F_GETPIPE_SZ);
    if (pipeBytes > 0 && pipeBytes < kPipeBytes)
        fcntl(descriptor, F_SETPIPE_SZ, kPipeBytes);
    splices_ = maySplice && pipeBytes > 0;
}

void Outlet::send(std::span<iovec> pieces) {
    const std::lock_guard lock(writing_);
    while (!pieces.empty() && error_ == 0) {
        const int count = static_cast<int>(std::min<std::size_t>(pieces.size(), IOV_MAX));
        const ssize_t sent =
            splices_ ? vmsplice(descriptor_, pieces.data(), count, 0) : writev(descriptor_, pieces.data(), count);
        if (sent < 0) {
            pollfd writable{descriptor_, POLLOUT, 0};
            if (errno == EAGAIN || errno == EINTR)
                poll(&writable, 1, -1);
            else if (errno == EPIPE || !splices_.exchange(false)) // Sandboxes may forbid `vmsplice`.
                error_ = errno;
            continue;
        }
        auto left = static_cast<std::size_t>(sent);
        for (; !pieces.empty() && left >= pieces.front().iov_len; pieces = pieces.subspan(1))
            left -= pieces.front().iov_len;
        if (left > 0)
            pieces.front() = {static_cast<std::byte*>(pieces.front().iov_base) + left, pieces.front().iov_len - left};
    }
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

ReplyBuffer::ReplyBuffer(Outlet& outlet) : outlet_(outlet), pages_(kHugePage) {}

std::byte* ReplyBuffer::reserve() {
    if (used_ + kLargestReply > pages_.bytes().size()) {
        flush();
        if (std::exchange(hasLent_, false))
            pages_.renew();
        used_ = 0;
    }
    return &pages_.bytes()[used_];
}

void ReplyBuffer::commit(std::size_t bytes) {
    addPiece(&pages_.bytes()[used_], bytes);
    used_ += bytes;
}

void ReplyBuffer::addPiece(const std::byte* bytes, std::size_t size) {
    waiting_ += size;
    if (!pieces_.empty() && static_cast<std::byte*>(pieces_.back().iov_base) + pieces_.back().iov_len == bytes)
        pieces_.back().iov_len += size;
    else
        pieces_.push_back({const_cast<std::byte*>(bytes), size});
}

void ReplyBuffer::addText(std::string_view text) {
    // Line by line, since another worker's replies may follow any flush.
    while (!text.empty()) {
        const std::size_t size = text.find('\n') + 1;
        std::memcpy(reserve(), text.data(), size);
        commit(size);
        text.remove_prefix(size);
    }
}

void ReplyBuffer::addUniformChunk(u16 block) {
    auto& [known, payload] = uniformChunks_[block % uniformChunks_.size()];
    if (payload == nullptr || known != block)
        known = block, payload = outlet_.uniformChunk(block);
    if (payload != nullptr)
        return addPiece(payload, kBlockChunkBytes);
    fillChunk(&pages_.bytes()[used_], block);
    commit(kBlockChunkBytes);
}

void ReplyBuffer::flush() {
    if (pieces_.empty())
        return;
    hasLent_ |= outlet_.lendsPages();
    outlet_.send(pieces_);
    pieces_.clear();
    waiting_ = 0;
    // What was copied can be written over at once, while it is still in the CPU's cache.
    used_ = hasLent_ ? used_ : 0;
}

} // namespace woglac::protocol
