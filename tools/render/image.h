#pragma once

#include "tools/render/colour.h"

#include <filesystem>
#include <vector>

namespace woglac::render {

/// Rows run from the top down. It starts filled with the background.
class Image {
public:
    Image(int width, int height);

    int width() const { return width_; }
    int height() const { return height_; }

    /// Fills one square of a grid whose squares are `side` pixels wide.
    void set(int x, int y, Colour colour, int side = 1);
    /// Fills the part of a rectangle that lies in the image.
    void fill(int left, int top, int width, int height, Colour colour);
    /// Puts another image to the right, after a gap, with their lower edges level.
    void append(const Image& other);

    Colour at(int x, int y) const;
    std::vector<u8> asPng() const;
    /// Replaces the file in one step, so that a viewer never reads half a picture. Throws a `std::runtime_error`.
    void save(const std::filesystem::path& path) const;

private:
    using Pixel = std::array<u8, 3>;

    int width_, height_;
    std::vector<Pixel> pixels_;
};

} // namespace woglac::render
