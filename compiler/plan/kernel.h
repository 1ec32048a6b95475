#pragma once

#include "compiler/plan/abi.h"

#include <span>
#include <string>

namespace woglac::ir {

/// The loop that computes a value. One that varies along a single axis is computed once a chunk, as a row.
enum class Level : u8 { Uniform, Y, Z, X, Plane, Cell };
constexpr u32 kLevelCount = 6;

struct Instruction : Operation {
    std::array<Register, 4> args{};
    u8 argCount = 0;
    Level level = Level::Uniform;
    bool isVector = false; ///< Differs from cell to cell along its level's row.

    std::span<const Register> operands() const { return std::span(args).first(argCount); }
};

/// Kernel IR after scheduling: structured code for each level of the loops over a chunk, which nest like this:
///
///     Uniform; Y and Z, each as one row; for each part of a row { X; for y { Plane; for z { Cell } } }
struct Kernel {
    std::string name;
    Shape shape = Shape::Point;
    IdVector<Register, Instruction> code;
    std::array<Register, kLevelCount + 1> levelStarts{};
    /// A point kernel's output is an array of words. These are the constant ones; it stores only the others.
    std::vector<u32> constantOutput;

    Register begin(Level level) const { return levelStarts[indexOf(level)]; }
    Register end(Level level) const { return levelStarts[indexOf(level) + 1]; }
};

/// Turns kernels into machine code. Thread-safe. The code lives as long as the back end.
class Backend {
public:
    virtual ~Backend() = default;
    virtual KernelFunction compile(const Kernel& kernel) = 0;
};

} // namespace woglac::ir
