#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <vector>

namespace woglac::engine {

/// Working memory for nested calls, which is used again and so stays warm. Each buffer starts on a cache line.
class Scratch {
public:
    /// Lasts until it is destroyed. Leases end in the reverse order of their making.
    class Lease {
    public:
        Lease(Scratch& scratch, std::size_t bytes) : scratch_(scratch) {
            if (scratch.depth_ == scratch.buffers_.size())
                scratch.buffers_.emplace_back();
            Buffer& buffer = scratch.buffers_[scratch.depth_];
            if (buffer.bytes < bytes) [[unlikely]]
                buffer = {std::make_unique_for_overwrite<Line[]>(bytes / sizeof(Line) + 1), bytes};
            data_ = reinterpret_cast<std::byte*>(buffer.lines.get());
            ++scratch.depth_;
        }
        ~Lease() { --scratch_.depth_; }
        Lease(const Lease&) = delete;
        Lease& operator=(const Lease&) = delete;

        std::byte* data() const { return data_; }

    private:
        Scratch& scratch_;
        std::byte* data_;
    };

private:
    struct alignas(64) Line {
        std::byte bytes[64];
    };

    struct Buffer {
        std::unique_ptr<Line[]> lines;
        std::size_t bytes = 0;
    };

    std::vector<Buffer> buffers_;
    std::size_t depth_ = 0;
};

} // namespace woglac::engine
