#pragma once

#include "runtime/region/encoding.h"

#include <functional>
#include <memory>

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace woglac::region {

/// No compression, and zstd's levels 1, 3 and 9.
enum class CompressionLevel : u8 { None, Fast, Default, Best };

/// Appends `plain` as one zstd frame and returns true, unless the level is None or the frame would be no smaller.
bool appendIfSmaller(Bytes& out, ByteView plain, CompressionLevel level);

/// Throws Malformed unless `frame` is one zstd frame that fills `plain` exactly.
void decompressFrame(ByteView frame, std::span<u8> plain);

using ByteSink = std::function<void(ByteView)>;

struct ZstdDeleter {
    void operator()(ZSTD_CCtx_s* context) const;
    void operator()(ZSTD_DCtx_s* context) const;
};

/// Writes one frame whose size is not known beforehand.
class StreamCompressor {
public:
    explicit StreamCompressor(CompressionLevel level);
    void write(ByteView plain, bool last, const ByteSink& sink);

private:
    std::unique_ptr<ZSTD_CCtx_s, ZstdDeleter> context_;
};

/// Reads any sequence of frames, a piece at a time.
class StreamDecompressor {
public:
    explicit StreamDecompressor(ByteView frames);

    /// The next piece, valid until the next call. Empty at the end.
    ByteView next();

private:
    std::unique_ptr<ZSTD_DCtx_s, ZstdDeleter> context_;
    ByteView input_;
    Bytes piece_;
    bool insideFrame_ = true;
};

} // namespace woglac::region
