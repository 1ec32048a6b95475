#include "runtime/region/compression.h"

#include <zstd.h>
#include <zstd_errors.h>

#include <array>

namespace woglac::region {
namespace {

constexpr size_t kPieceSize = 16 << 10;

int zstdLevel(CompressionLevel level) { return std::array{0, 1, 3, 9}.at(size_t(level)); }

template <typename Context>
std::unique_ptr<Context, ZstdDeleter> own(Context* context) {
    if (!context)
        throw std::bad_alloc();
    return std::unique_ptr<Context, ZstdDeleter>(context);
}

size_t checked(size_t result, ErrorCode code) {
    if (ZSTD_isError(result))
        fail(code, "zstd: {}", ZSTD_getErrorName(result));
    return result;
}

} // namespace

void ZstdDeleter::operator()(ZSTD_CCtx* context) const { ZSTD_freeCCtx(context); }
void ZstdDeleter::operator()(ZSTD_DCtx* context) const { ZSTD_freeDCtx(context); }

bool appendIfSmaller(Bytes& out, ByteView plain, CompressionLevel level) {
    if (level == CompressionLevel::None)
        return false;
    thread_local const auto context = own(ZSTD_createCCtx());
    const size_t start = out.size();
    out.resize(start + ZSTD_compressBound(plain.size()));
    const size_t size = checked(ZSTD_compressCCtx(context.get(), out.data() + start, out.size() - start, plain.data(),
                                                  plain.size(), zstdLevel(level)),
                                ErrorCode::Io);
    const bool smaller = size < plain.size();
    out.resize(start + (smaller ? size : 0));
    return smaller;
}

void decompressFrame(ByteView frame, std::span<uint8_t> plain) {
    thread_local const auto context = own(ZSTD_createDCtx());
    if (checked(ZSTD_findFrameCompressedSize(frame.data(), frame.size()), ErrorCode::Malformed) != frame.size())
        fail(ErrorCode::Malformed, "bytes follow the zstd frame");
    const size_t size =
        checked(ZSTD_decompressDCtx(context.get(), plain.data(), plain.size(), frame.data(), frame.size()),
                ErrorCode::Malformed);
    if (size != plain.size())
        fail(ErrorCode::Malformed, "the zstd frame holds {} bytes instead of {}", size, plain.size());
}

StreamCompressor::StreamCompressor(CompressionLevel level) : context(own(ZSTD_createCCtx())) {
    checked(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, zstdLevel(level)), ErrorCode::Io);
    checked(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1), ErrorCode::Io);
}

void StreamCompressor::write(ByteView plain, bool last, const ByteSink& sink) {
    Bytes piece(kPieceSize);
    ZSTD_inBuffer in{plain.data(), plain.size(), 0};
    for (bool done = false; !done;) {
        ZSTD_outBuffer out{piece.data(), piece.size(), 0};
        const size_t unflushed =
            checked(ZSTD_compressStream2(context.get(), &out, &in, last ? ZSTD_e_end : ZSTD_e_continue), ErrorCode::Io);
        sink(ByteView(piece).first(out.pos));
        done = last ? unflushed == 0 : in.pos == in.size;
    }
}

StreamDecompressor::StreamDecompressor(ByteView frames)
    : context(own(ZSTD_createDCtx())), input(frames), piece(kPieceSize) {}

ByteView StreamDecompressor::next() {
    while (insideFrame || !input.empty()) {
        ZSTD_inBuffer in{input.data(), input.size(), 0};
        ZSTD_outBuffer out{piece.data(), piece.size(), 0};
        const size_t result = ZSTD_decompressStream(context.get(), &out, &in);
        if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge)
            fail(ErrorCode::PayloadTooLarge, "a zstd frame's window is larger than the limit of 128 MiB");
        insideFrame = checked(result, ErrorCode::Malformed) != 0;
        input = input.subspan(in.pos);
        if (out.pos > 0)
            return ByteView(piece).first(out.pos);
        if (insideFrame && input.empty())
            fail(ErrorCode::Truncated, "the zstd stream ends early");
    }
    return {};
}

} // namespace woglac::region
