#pragma once

#include "compiler/plan/abi.h"

#include <span>
#include <string>

namespace woglac::ir {

/// The loop that computes a value.
enum class Level : u8 { Uniform, Z, Plane, Band, Cell };
constexpr u32 kLevelCount = 5;

struct Instruction : Operation {
    std::array<Register, native::kMostOperands> args{};
    u8 argCount = 0;
    Level level = Level::Uniform;
    bool isVector = false; ///< Differs from lane to lane: by z in the level Z, and otherwise within a patch.

    std::span<const Register> operands() const { return std::span(args).first(argCount); }
};

inline bool hasSecondResult(const Instruction& at) {
    return at.op == Op::Survey || (at.op == Op::Lanewise && infoOf(at.as<RoutineId>()).results == 2);
}

/// Kernel IR after scheduling: structured code for each level of the loops over a chunk, which nest like this:
///
///     Uniform; Z, as one vector of 16 heights; for each patch { Plane; for each band { Band; for each z { Cell } } }
///
/// A *band* is a run of heights over which nothing changes that the level Band takes from the level Z.
struct Kernel {
    std::string name;
    Shape shape = Shape::Point;
    IdVector<Register, Instruction> code;
    std::array<Register, kLevelCount + 1> levelStarts{};
    /// A point kernel's output is an array of words. These are the constant ones; it stores only the others.
    std::vector<u32> constantOutput;
    u32 scratchBytes = 0;           ///< For its buffers.
    KernelFunction built = nullptr; ///< A built world's kernels have this instead of `code`.

    bool isConstant() const { return code.empty() && built == nullptr; }

    /// A register allocator's time grows with the square of the values that are alive at once. So compiled code for a
    /// large kernel parks each long-lived value in a cache line of its own, behind the buffers.
    bool isLarge() const { return code.size() > 3000; }
    std::size_t compiledScratchBytes() const { return scratchBytes + (isLarge() ? 2 * code.size() * 64 : 0); }

    Register begin(Level level) const { return levelStarts[indexOf(level)]; }
    Register end(Level level) const { return levelStarts[indexOf(level) + 1]; }
};

/// Turns kernels into machine code. Thread-safe. The code lives as long as the back end.
class Backend {
public:
    virtual ~Backend() = default;
    virtual KernelFunction compile(const Kernel& kernel) = 0;
    /// The same if an earlier run has left the code behind, which takes a small part of the time. Otherwise null.
    virtual KernelFunction recall(const Kernel& kernel) = 0;
};

} // namespace woglac::ir
