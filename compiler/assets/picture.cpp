#include "compiler/assets/picture.h"

#include <fmt/core.h>
#include <png.h>

#include <csetjmp>

namespace woglac::picture {
namespace {

constexpr std::size_t kPixelBytes = 6;

/// Gives every kind of PNG as rows of red, green and blue, of 16 bits each with the high byte first.
class Decoder {
public:
    explicit Decoder(std::string_view bytes)
        : unread_(bytes), png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](auto...) {})),
          info_(png_create_info_struct(png_)) {
        if (info_ == nullptr)
            throw std::bad_alloc();
    }
    ~Decoder() { png_destroy_read_struct(&png_, &info_, nullptr); }
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;

    void readHeader() {
        attempt([this] {
            png_set_read_fn(png_, this, feed);
            png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
            png_read_info(png_, info_);
        });
    }

    void startRows() {
        attempt([this] {
            png_set_expand_16(png_);
            png_set_gray_to_rgb(png_);
            png_set_strip_alpha(png_);
            png_read_update_info(png_, info_);
        });
    }

    void readRow(u8* row) {
        attempt([=, this] { png_read_row(png_, row, nullptr); });
    }

    u32 width() const { return png_get_image_width(png_, info_); }
    u32 height() const { return png_get_image_height(png_, info_); }
    bool isInterlaced() const { return png_get_interlace_type(png_, info_) != PNG_INTERLACE_NONE; }

private:
    /// libpng reports an error by a long jump, so `calls` must make nothing that has a destructor.
    template <class Calls>
    void attempt(Calls calls) {
        if (setjmp(png_jmpbuf(png_)) != 0) // NOLINT(cert-err52-cpp)
            throw FormatError(error_.data());
        calls();
    }

    static void fail(png_structp png, png_const_charp message) {
        auto& error = static_cast<Decoder*>(png_get_error_ptr(png))->error_;
        fmt::format_to_n(error.data(), error.size() - 1, "it is damaged: {}", message);
        png_longjmp(png, 1);
    }

    static void feed(png_structp png, png_bytep to, std::size_t count) {
        std::string_view& unread = static_cast<Decoder*>(png_get_io_ptr(png))->unread_;
        if (count > unread.size())
            png_error(png, "the file is cut short");
        unread.remove_prefix(unread.copy(reinterpret_cast<char*>(to), count));
    }

    std::string_view unread_;
    std::array<char, 256> error_{};
    png_structp png_;
    png_infop info_;
};

void store(const u8* pixel, Reading reading, Raster& raster, i32 x, i32 y) {
    const auto sample = [&](u32 channel) -> u32 { return pixel[2 * channel] << 8 | pixel[2 * channel + 1]; };
    if (reading == Reading::Grey)
        return raster.set(x, y, 0, (sample(0) * 6966 + sample(1) * 23436 + sample(2) * 2366 + 16384) >> 15);
    for (u32 channel = 0; channel < 3; ++channel)
        raster.set(x, y, channel, (sample(channel) + 128) / 257);
}

} // namespace

Raster read(std::string_view bytes, Reading reading) {
    if (!bytes.starts_with("\x89PNG"))
        throw FormatError("it is not a PNG file");
    Decoder decoder(bytes);
    decoder.readHeader();
    if (u64{decoder.width()} * decoder.height() > kMaxPixels)
        throw FormatError(fmt::format("it has {} x {} pixels, more than the limit of 2^26 ({})", decoder.width(),
                                      decoder.height(), kMaxPixels));
    decoder.startRows();

    const auto width = static_cast<i32>(decoder.width()), height = static_cast<i32>(decoder.height());
    Raster raster = reading == Reading::Grey ? Raster(width, height, 1, 2) : Raster(width, height, 3, 1);
    std::vector<u8> row(width * kPixelBytes);
    const auto readGrid = [&](i32 left, i32 top, i32 across, i32 down) {
        for (i32 y = top; y < height && left < width; y += down) {
            decoder.readRow(row.data());
            for (i32 x = left; x < width; x += across)
                store(&row[x / across * kPixelBytes], reading, raster, x, height - 1 - y);
        }
    };
    if (!decoder.isInterlaced())
        readGrid(0, 0, 1, 1);
    for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES && decoder.isInterlaced(); ++pass)
        readGrid(PNG_PASS_START_COL(pass), PNG_PASS_START_ROW(pass), PNG_PASS_COL_OFFSET(pass),
                 PNG_PASS_ROW_OFFSET(pass));
    return raster;
}

} // namespace woglac::picture
