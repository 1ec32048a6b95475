#pragma once

#include "compiler/support/types.h"

#include <algorithm>
#include <vector>

namespace woglac {

/// A rectangle of samples of 8 or 16 bits, row by row from y = 0, with the channels of a pixel side by side.
class Raster {
public:
    Raster() = default;
    Raster(i32 width, i32 height, u32 channels, u32 sampleBytes)
        : width_(width), height_(height), channels_(channels), sampleBytes_(sampleBytes),
          bytes_(static_cast<std::size_t>(width) * height * channels * sampleBytes) {}

    i32 width() const { return width_; }
    i32 height() const { return height_; }
    u32 channels() const { return channels_; }

    /// Beyond an edge, that edge goes on.
    u16 at(i32 x, i32 y, u32 channel = 0) const {
        const u8* sample = &bytes_[offsetOf(std::clamp(x, 0, width_ - 1), std::clamp(y, 0, height_ - 1), channel)];
        return sampleBytes_ == 1 ? sample[0] : sample[0] | sample[1] << 8;
    }

    void set(i32 x, i32 y, u32 channel, u16 value) {
        for (u32 byte = 0; byte < sampleBytes_; ++byte)
            bytes_[offsetOf(x, y, channel) + byte] = static_cast<u8>(value >> 8 * byte);
    }

    /// For a built world's bundle.
    template <class Archive>
    void serialize(Archive& archive) {
        archive(width_, height_, channels_, sampleBytes_, bytes_);
    }

private:
    std::size_t offsetOf(i32 x, i32 y, u32 channel) const {
        return ((static_cast<std::size_t>(y) * width_ + x) * channels_ + channel) * sampleBytes_;
    }

    i32 width_ = 0, height_ = 0;
    u32 channels_ = 0, sampleBytes_ = 0;
    std::vector<u8> bytes_;
};

} // namespace woglac
