#include "runtime/region/compression.h"

#include "compiler/support/per_thread.h"

#include <zstd.h>
#include <zstd_errors.h>

#include <array>

namespace woglac::region {
namespace {

constexpr std::size_t kPieceSize = 16 << 10;

int zstdLevel(CompressionLevel level) { return std::array{0, 1, 3, 9}.at(static_cast<std::size_t>(level)); }

template <class Context>
std::unique_ptr<Context, ZstdDeleter> own(Context* context) {
    if (!context)
        throw std::bad_alloc();
    return std::unique_ptr<Context, ZstdDeleter>(context);
}

std::size_t checked(std::size_t result, ErrorCode code) {
    if (ZSTD_isError(result))
        fail(code, "zstd: {}", ZSTD_getErrorName(result));
    return result;
}

struct Compressor {
    std::unique_ptr<ZSTD_CCtx, ZstdDeleter> context = own(ZSTD_createCCtx());
};

struct Decompressor {
    std::unique_ptr<ZSTD_DCtx, ZstdDeleter> context = own(ZSTD_createDCtx());
};

} // namespace

void ZstdDeleter::operator()(ZSTD_CCtx* context) const { ZSTD_freeCCtx(context); }
void ZstdDeleter::operator()(ZSTD_DCtx* context) const { ZSTD_freeDCtx(context); }

bool appendIfSmaller(Bytes& out, ByteView plain, CompressionLevel level) {
    if (level == CompressionLevel::None)
        return false;
    const auto& context = perThread<Compressor>().context;
    const std::size_t start = out.size();
    out.resize(start + ZSTD_compressBound(plain.size()));
    const std::size_t size = checked(ZSTD_compressCCtx(context.get(), out.data() + start, out.size() - start,
                                                       plain.data(), plain.size(), zstdLevel(level)),
                                     ErrorCode::Io);
    const bool smaller = size < plain.size();
    out.resize(start + (smaller ? size : 0));
    return smaller;
}

void decompressFrame(ByteView frame, std::span<u8> plain) {
    const auto& context = perThread<Decompressor>().context;
    if (checked(ZSTD_findFrameCompressedSize(frame.data(), frame.size()), ErrorCode::Malformed) != frame.size())
        fail(ErrorCode::Malformed, "bytes follow the zstd frame");
    const std::size_t size =
        checked(ZSTD_decompressDCtx(context.get(), plain.data(), plain.size(), frame.data(), frame.size()),
                ErrorCode::Malformed);
    if (size != plain.size())
        fail(ErrorCode::Malformed, "the zstd frame holds {} bytes instead of {}", size, plain.size());
}

StreamCompressor::StreamCompressor(CompressionLevel level) : context_(own(ZSTD_createCCtx())) {
    checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, zstdLevel(level)), ErrorCode::Io);
    checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1), ErrorCode::Io);
}

void StreamCompressor::write(ByteView plain, bool last, const ByteSink& sink) {
    Bytes piece(kPieceSize);
    ZSTD_inBuffer in{plain.data(), plain.size(), 0};
    for (bool done = false; !done;) {
        ZSTD_outBuffer out{piece.data(), piece.size(), 0};
        const std::size_t unflushed = checked(
            ZSTD_compressStream2(context_.get(), &out, &in, last ? ZSTD_e_end : ZSTD_e_continue), ErrorCode::Io);
        sink(ByteView(piece).first(out.pos));
        done = last ? unflushed == 0 : in.pos == in.size;
    }
}

StreamDecompressor::StreamDecompressor(ByteView frames)
    : context_(own(ZSTD_createDCtx())), input_(frames), piece_(kPieceSize) {}

ByteView StreamDecompressor::next() {
    while (insideFrame_ || !input_.empty()) {
        ZSTD_inBuffer in{input_.data(), input_.size(), 0};
        ZSTD_outBuffer out{piece_.data(), piece_.size(), 0};
        const std::size_t result = ZSTD_decompressStream(context_.get(), &out, &in);
        if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge)
            fail(ErrorCode::PayloadTooLarge, "a zstd frame's window is larger than the limit of 128 MiB");
        insideFrame_ = checked(result, ErrorCode::Malformed) != 0;
        input_ = input_.subspan(in.pos);
        if (out.pos > 0)
            return ByteView(piece_).first(out.pos);
        if (insideFrame_ && input_.empty())
            fail(ErrorCode::Truncated, "the zstd stream ends early");
    }
    return {};
}

} // namespace woglac::region
