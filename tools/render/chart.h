#pragma once

#include "tools/render/image.h"

namespace woglac::render {

/// Horizontal bars along one axis of numbers.
struct Chart {
    struct Bar {
        double from, to;
        Colour colour;
        float thickness = 1; ///< As a share of its row's.
    };
    struct Row {
        std::string label;
        std::vector<Bar> bars;
    };

    std::string title;
    std::string unit;      ///< Follows each number on the axis.
    std::vector<Row> rows; ///< From the top down.
    std::vector<std::pair<std::string, Colour>> legend;
};

/// The axis runs over all bars whose ends are finite.
Image draw(const Chart& chart);

} // namespace woglac::render
