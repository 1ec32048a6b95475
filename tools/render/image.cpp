#include "tools/render/image.h"

#include "runtime/region/file_system.h"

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

Colour Image::at(int x, int y) const {
    const auto [red, green, blue] = pixels_[y * width_ + x];
    return {red, green, blue, 255};
}

std::vector<u8> Image::asPng() const {
    // The flag turns off row filters, which only scatter the few colours of these pictures.
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<u32>(width_),
                  .height = static_cast<u32>(height_),
                  .format = PNG_FORMAT_RGB,
                  .flags = PNG_IMAGE_FLAG_FAST};
    Bytes file(PNG_IMAGE_PNG_SIZE_MAX(png));
    png_alloc_size_t size = file.size();
    if (png_image_write_to_memory(&png, file.data(), &size, 0, pixels_.data(), 0, nullptr) == 0)
        throw std::runtime_error(png.message);
    file.resize(size);
    return file;
}

void Image::save(const fs::path& path) const {
    try {
        region::replaceUsersFile(region::hostFileSystem(), path, [&](region::File& out) { out.write(0, asPng()); });
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("cannot write '{}': {}", path.string(), error.what()));
    }
}

} // namespace woglac::render
