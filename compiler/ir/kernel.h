#pragma once

#include "compiler/ir/abi.h"
#include "compiler/ir/graph.h"

#include <string>
#include <vector>

namespace woglac::ir {

/// The cells that a kernel computes or a tile holds.
enum class Shape : u8 { Point, Flat, Solid };

constexpr u32 cellCount(Shape shape) {
    return shape == Shape::Solid ? kChunkCells : shape == Shape::Flat ? kColumnCells : 1;
}

/// An instruction's result is named by its position in the kernel.
using Register = u32;

struct Instruction : Operation {
    std::array<Register, 3> args{};
    u8 argCount = 0;
    Level level = Level::Uniform;
    bool isVector = false; ///< Differs from cell to cell along its level's row.
};

/// Kernel IR after scheduling: structured code for each level of the loops over a chunk, which nest like this:
///
///     Uniform; Y and Z, each as one row; for each part of a row { X; for y { Plane; for z { Cell } } }
struct Kernel {
    std::string name;
    Shape shape = Shape::Point;
    std::vector<Instruction> code;
    std::array<Register, kLevelCount + 1> levelStarts{};
    /// A point kernel's output is an array of words. These are the constant ones; it stores only the others.
    std::vector<u32> constantOutput;

    Register begin(Level level) const { return levelStarts[static_cast<int>(level)]; }
    Register end(Level level) const { return levelStarts[static_cast<int>(level) + 1]; }
};

std::string toString(const Kernel& kernel);

/// Turns kernels into machine code. Thread-safe. The code lives as long as the back end.
class Backend {
public:
    virtual ~Backend() = default;
    virtual KernelFunction compile(const Kernel& kernel) = 0;
};

} // namespace woglac::ir
