#include "tools/render/image.h"

#include "compiler/support/platform.h"

#include <fmt/core.h>
#include <png.h>

namespace woglac::render {

namespace fs = std::filesystem;

Image::Image(int width, int height)
    : width_(width), height_(height),
      pixels_(static_cast<std::size_t>(width) * height, {kBackground.red, kBackground.green, kBackground.blue}) {}

void Image::set(int x, int y, Colour colour, int side) { fill(x * side, y * side, side, side, colour); }

void Image::fill(int left, int top, int width, int height, Colour colour) {
    const int first = std::clamp(left, 0, width_), last = std::clamp(left + width, first, width_);
    for (int row = std::max(top, 0); row < std::min(top + height, height_); ++row)
        std::fill_n(pixels_.begin() + (row * width_ + first), last - first,
                    Pixel{colour.red, colour.green, colour.blue});
}

void Image::append(const Image& other) {
    constexpr int kGap = 8;
    Image both(width_ + kGap + other.width_, std::max(height_, other.height_));
    const auto place = [&](const Image& part, int left) {
        for (int y = 0; y < part.height_; ++y)
            std::copy_n(&part.pixels_[y * part.width_], part.width_,
                        &both.pixels_[(both.height_ - part.height_ + y) * both.width_ + left]);
    };
    place(*this, 0);
    place(other, width_ + kGap);
    *this = std::move(both);
}

void Image::save(const fs::path& path) const {
    const auto failure = [&](std::string_view reason) {
        return std::runtime_error(fmt::format("cannot write '{}': {}", path.string(), reason));
    };
    // Renaming over a link or a device would replace that, and not the picture behind it.
    std::error_code error;
    const fs::path target = fs::weakly_canonical(path, error);
    if (error || (fs::exists(target, error) && !fs::is_regular_file(target, error)))
        throw failure(error ? error.message() : "it is not a regular file");

    const fs::path draft = target.parent_path() / fmt::format(".woglac-{}.tmp", platform::processId());
    // The flag turns off row filters, which only scatter the few colours of these pictures.
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<u32>(width_),
                  .height = static_cast<u32>(height_),
                  .format = PNG_FORMAT_RGB,
                  .flags = PNG_IMAGE_FLAG_FAST};
    if (png_image_write_to_file(&png, draft.c_str(), 0, pixels_.data(), 0, nullptr) == 0)
        throw failure(png.message);
    if (fs::rename(draft, target, error); error) {
        fs::remove(draft);
        throw failure(error.message());
    }
}

} // namespace woglac::render
