#pragma once

#include "compiler/support/types.h"

#include <bit>
#include <cassert>
#include <cmath>
#include <string_view>

/// The operations of kernel IR. Each works on one cell's values; vectors and loops over cells come later.
namespace woglac::ir {

enum class Kind : u8 { F32, I32, Mask, Ptr, None };

/// How a tile holds one value. Masks take a bit, low bits first; blocks take half a word.
enum class Storage : u8 { Bit, Half, Word };

constexpr u32 bytesFor(Storage storage, u32 cells) {
    return storage == Storage::Bit ? cells / 8 : storage == Storage::Half ? cells * 2 : cells * 4;
}

// Name and cost, which is roughly in vector instructions.
// clang-format off
#define WOGLAC_ARITHMETIC_OPS(X)                                                                                       \
    X(FAdd, 1)                                                                                                         \
    X(FSub, 1)                                                                                                         \
    X(FMul, 1)                                                                                                         \
    X(FDiv, 4)                                                                                                         \
    X(FNeg, 1)                                                                                                         \
    X(FAbs, 1)                                                                                                         \
    X(FSqrt, 5)                                                                                                        \
    X(FFloor, 1)                                                                                                       \
    X(FCeil, 1)                                                                                                        \
    X(FTrunc, 1)                                                                                                       \
    X(FMin, 1)      /* b < a ? b : a */                                                                                \
    X(FMax, 1)      /* a < b ? b : a */                                                                                \
    X(FLt, 1)                                                                                                          \
    X(FLe, 1)                                                                                                          \
    X(FEq, 1)                                                                                                          \
    X(IEq, 1)                                                                                                          \
    X(ILt, 1)       /* signed */                                                                                       \
    X(IAdd, 1)                                                                                                         \
    X(ISub, 1)                                                                                                         \
    X(IMul, 2)                                                                                                         \
    X(And, 1)                                                                                                          \
    X(Or, 1)                                                                                                           \
    X(Xor, 1)                                                                                                          \
    X(URem, 6)      /* by a constant other than 0 */                                                                   \
    X(Shl, 1)       /* by a constant from 1 to 31, as are the next two */                                              \
    X(Shr, 1)       /* logical */                                                                                      \
    X(Rotl, 2)                                                                                                         \
    X(Join, 1)      /* a chunk's origin plus an offset from 0 to 15 */                                                 \
    X(ToInt, 1)     /* truncates; NaN or out of range gives -2^31 */                                                   \
    X(ToFloat, 1)   /* from signed */                                                                                  \
    X(Bits, 0)      /* of a float */                                                                                   \
    X(FromBits, 0)                                                                                                     \
    X(Not, 1)                                                                                                          \
    X(Both, 1)      /* the second operand may go uncomputed if the first decides */                                    \
    X(Either, 1)    /* likewise */                                                                                     \
    X(Select, 1)    /* mask, then, else; the side not chosen may go uncomputed */
// clang-format on

#define WOGLAC_OPS(X)                                                                                                  \
    WOGLAC_ARITHMETIC_OPS(X)                                                                                           \
    X(Const, 0)     /* index: the bits */                                                                              \
    X(Origin, 0)    /* index: axis. The chunk's corner */                                                              \
    X(Local, 0)     /* index: axis. The cell's place in the chunk */                                                   \
    X(Cell, 0)      /* index: 2 for x + 16 y, 3 for x + 16 y + 256 z */                                                \
    X(Input, 0)     /* index: word; detail: Bank */                                                                    \
    X(Window, 0)    /* x, y, z, the same for all cells; index: field. Points to a tile that starts there */            \
    X(Gather, 60)   /* x, y, z; index: field; detail: channel. One value of a field, anywhere */                       \
    X(Constants, 0) /* routine: has the data that the result points to */                                              \
    X(Offset, 0)    /* pointer, bytes */                                                                               \
    X(Load, 1)      /* pointer, element; index: byte offset; detail: channel, if the pointer is a Window */            \
    X(Lanewise, 60) /* a, b; routine: maps cell to cell */                                                             \
    X(Prepare, 30)  /* words, the same for all cells; routine: fills the buffer that the result points to */           \
    /* Only in the graph: */                                                                                           \
    X(AssumeRange, 0) /* value, lowest, highest, witness. The bounds hold wherever the witness is finite */            \
    X(AssumeMean, 0)  /* value, then a mask and a term for each part; see `assumeMean` */                              \
    X(LoopIndex, 0)   /* index: loop */                                                                                \
    X(Carried, 0)     /* index: loop; detail: slot. What the last round left */                                        \
    X(Loop, 20)       /* count, each slot's first value, each slot's next value; index: loop */                        \
    X(Result, 0)      /* Loop; detail: slot */                                                                         \
    X(Table, 20)      /* constant count, element; index: loop. Points to the element for each LoopIndex */             \
    /* Only in scheduled kernels: */                                                                                   \
    X(LazyWindow, 0) /* as Window, but fetched by the first Force */                                                   \
    X(Force, 0)      /* LazyWindow */                                                                                  \
    X(Buffer, 0)     /* index: words */                                                                                \
    X(Put, 0)        /* Buffer, element, value */                                                                      \
    X(Call, 0)       /* argument Buffer, result Buffer; routine */                                                     \
    X(Variable, 0)   /* first value */                                                                                 \
    X(Read, 0)       /* Variable */                                                                                    \
    X(Write, 0)      /* Variable, value */                                                                             \
    X(If, 0)         /* mask; detail: the wanted truth; index: its EndIf. Skips if no cell still active has it */      \
    X(EndIf, 0)      /* value. Gives the value, or zero after a skip */                                                \
    X(For, 0)        /* count; index: its EndFor. Gives the round's number */                                          \
    X(EndFor, 0)     /* For */                                                                                         \
    X(Store, 0)      /* value; index: byte offset in the output */

enum class Op : u8 {
#define WOGLAC_OP(name, cost) name,
    WOGLAC_OPS(WOGLAC_OP)
#undef WOGLAC_OP
};

struct OpInfo {
    std::string_view name;
    u32 cost;
};

constexpr OpInfo kOpInfo[] = {
#define WOGLAC_OP(name, cost) {#name, cost},
    WOGLAC_OPS(WOGLAC_OP)
#undef WOGLAC_OP
};

constexpr const OpInfo& infoOf(Op op) { return kOpInfo[static_cast<int>(op)]; }
/// Gives its first operand. The others only describe it.
constexpr bool isAssumption(Op op) { return op == Op::AssumeRange || op == Op::AssumeMean; }
constexpr bool isArithmetic(Op op) { return op < Op::Const; }
/// From floats to a float.
constexpr bool isFloatArithmetic(Op op) { return op < Op::FLt; }

/// Native code that a built-in calls for work that is rare or done once a chunk, or a table that it reads.
/// The code must be a pure function.
struct Routine {
    std::string_view name;
    void (*lanewise)(const u32* a, const u32* b, u32* out, u32 count) = nullptr;
    void (*prepare)(const u32* args, void* out) = nullptr;
    u32 resultWords = 0;
    const void* data = nullptr;
};

/// What a value really varies with, as a set of bits.
using Variance = u8;
namespace varies {
constexpr Variance kX = 1, kY = 2, kZ = 4;    ///< The cell's place in its chunk.
constexpr Variance kColumn = 8, kHeight = 16; ///< The chunk's place in the world.
constexpr Variance kFrame = 32;
constexpr Variance kIndex = 64, kCarried = 128; ///< The round of a loop.
constexpr Variance kCell = kX | kY | kZ;
constexpr Variance kVertical = kZ | kHeight;
constexpr Variance kLoop = kIndex | kCarried;
} // namespace varies

/// An operation without its operands.
struct Operation {
    Op op;
    Kind kind;
    Storage storage = Storage::Word;
    Variance source = 0; ///< What it varies with by itself, whatever its operands do.
    u32 index = 0;
    u32 detail = 0;
    const Routine* routine = nullptr;

    bool operator==(const Operation&) const = default;
};

constexpr float asFloat(u32 bits) { return std::bit_cast<float>(bits); }
constexpr u32 asBits(float value) { return std::bit_cast<u32>(value); }

/// The language's `int`.
constexpr i32 truncate(float value) {
    return value >= -2147483648.0f && value < 2147483648.0f ? static_cast<i32>(value) : INT32_MIN;
}

/// The meaning of each arithmetic operation, on bit patterns. A mask is 0 or 1.
[[gnu::always_inline]] inline u32 evaluate(Op op, u32 a, u32 b, u32 c) {
    const float x = asFloat(a), y = asFloat(b);
    switch (op) {
    case Op::FAdd: return asBits(x + y);
    case Op::FSub: return asBits(x - y);
    case Op::FMul: return asBits(x * y);
    case Op::FDiv: return asBits(x / y);
    case Op::FNeg: return a ^ 0x80000000;
    case Op::FAbs: return a & 0x7fffffff;
    case Op::FSqrt: return asBits(std::sqrt(x));
    case Op::FFloor: return asBits(std::floor(x));
    case Op::FCeil: return asBits(std::ceil(x));
    case Op::FTrunc: return asBits(std::trunc(x));
    case Op::FMin: return y < x ? b : a;
    case Op::FMax: return x < y ? b : a;
    case Op::FLt: return x < y;
    case Op::FLe: return x <= y;
    case Op::FEq: return x == y;
    case Op::IEq: return a == b;
    case Op::ILt: return static_cast<i32>(a) < static_cast<i32>(b);
    case Op::IAdd: return a + b;
    case Op::ISub: return a - b;
    case Op::IMul: return a * b;
    case Op::Both:
    case Op::And: return a & b;
    case Op::Join:
    case Op::Either:
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::URem: return a % b;
    case Op::Shl: return a << b;
    case Op::Shr: return a >> b;
    case Op::Rotl: return std::rotl(a, static_cast<int>(b));
    case Op::ToInt: return static_cast<u32>(truncate(x));
    case Op::ToFloat: return asBits(static_cast<float>(static_cast<i32>(a)));
    case Op::Bits:
    case Op::FromBits: return a;
    case Op::Not: return a ^ 1;
    case Op::Select: return a != 0 ? b : c;
    default: assert(!"not arithmetic"); return 0;
    }
}

} // namespace woglac::ir
