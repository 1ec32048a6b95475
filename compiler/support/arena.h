#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace woglac {

/// Memory for trivial objects that is given back all at once, or down to a mark, and then used again.
class Arena {
public:
    struct Mark {
        std::size_t block = 0, used = 0;
    };

    explicit Arena(std::size_t smallestBlock = 1024) : smallestBlock_(smallestBlock) {}

    template <class T>
    std::span<T> array(std::size_t count) {
        static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
        const std::size_t bytes = (count * sizeof(T) + kAlignment - 1) / kAlignment * kAlignment;
        if (blocks_.empty() || top_.used + bytes > blocks_[top_.block].size) [[unlikely]]
            moveToBlockWith(bytes);
        auto* first = reinterpret_cast<T*>(blocks_[top_.block].bytes.get() + top_.used);
        top_.used += bytes;
        return {first, count};
    }

    template <class T>
    T* make(const T& value) {
        return std::construct_at(array<T>(1).data(), value);
    }

    template <class T>
    std::span<T> copy(std::span<const T> values) {
        const std::span<T> copied = array<T>(values.size());
        std::uninitialized_copy(values.begin(), values.end(), copied.begin());
        return copied;
    }

    /// Bytes that start on a cache line.
    std::byte* lines(std::size_t bytes) {
        std::byte* first = array<std::byte>(bytes + kLine - kAlignment).data();
        return first + (0 - reinterpret_cast<std::uintptr_t>(first)) % kLine;
    }

    Mark mark() const { return top_; }
    void release(Mark mark) { top_ = mark; }

    std::size_t bytesInUse() const { return blocks_.empty() ? 0 : blocks_[top_.block].before + top_.used; }
    std::size_t bytesHeld() const { return blocks_.empty() ? 0 : blocks_.back().before + blocks_.back().size; }

private:
    static constexpr std::size_t kAlignment = 8, kLine = 64, kLargeBlock = 64 << 10;

    struct Block {
        std::unique_ptr<std::byte[]> bytes;
        std::size_t size, before;
    };

    void moveToBlockWith(std::size_t bytes) {
        top_ = {blocks_.empty() ? 0 : top_.block + 1, 0};
        if (top_.block < blocks_.size() && blocks_[top_.block].size >= bytes)
            return;
        blocks_.resize(top_.block);
        const std::size_t before = bytesHeld(),
                          size = std::max({bytes, smallestBlock_, std::min(before, kLargeBlock), before / 4});
        blocks_.push_back({std::make_unique_for_overwrite<std::byte[]>(size), size, before});
    }

    std::size_t smallestBlock_;
    std::vector<Block> blocks_;
    Mark top_;
};

} // namespace woglac
