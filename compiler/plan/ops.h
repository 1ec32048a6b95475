#pragma once

#include "compiler/support/floats.h"
#include "compiler/support/id.h"
#include "stdlib/native/routines.h"

#include <cmath>
#include <string_view>
#include <variant>

/// The operations of kernel IR. Each works on one cell's values; vectors and loops over cells come later.
namespace woglac::ir {

using native::RoutineId;

enum class FieldId : u32 {};
enum class KernelId : u32 {};
enum class LoopId : u32 {};
enum class GivenId : u32 {};
/// An instruction's result is named by its position in the kernel.
enum class Register : u32 {};

enum class Kind : u8 { F32, I32, Mask, Ptr, None };

/// The cells that a kernel computes or a tile holds.
enum class Shape : u32 { Point, Flat, Solid };

constexpr u32 cellCount(Shape shape) {
    return shape == Shape::Solid ? kChunkCells : shape == Shape::Flat ? kColumnCells : 1;
}

/// How a tile holds one value. Masks take a bit, low bits first; blocks take half a word.
enum class Storage : u32 { Bit, Half, Word };

constexpr u32 bytesFor(Storage storage, u32 cells) {
    return storage == Storage::Bit ? cells / 8 : storage == Storage::Half ? cells * 2 : cells * 4;
}

/// The arrays of words that describe the current frame. `abi.h` has their layouts.
enum class Bank : u32 { Frame, Params, Pins };

// What an operation may say besides its operands.

struct Plain {
    bool operator==(const Plain&) const = default;
};

struct Literal {
    u32 bits;
    bool operator==(const Literal&) const = default;
};

enum class Axis : u32 { X, Y, Z };

struct BankWord {
    Bank bank;
    u32 word;
    bool operator==(const BankWord&) const = default;
};

/// One of the values that a field has in each cell.
struct ChannelRef {
    FieldId field;
    u32 channel;
    bool operator==(const ChannelRef&) const = default;
};

/// An array that starts `offset` bytes after a pointer.
struct Array {
    Storage storage;
    u32 offset;
    bool operator==(const Array&) const = default;
};

/// One of the values that a loop carries from round to round.
struct LoopSlot {
    LoopId loop;
    u32 slot;
    bool operator==(const LoopSlot&) const = default;
};

/// A part of the kernel's scratch memory.
struct Size {
    u32 words;
    u32 offset = 0; ///< In bytes.
    bool operator==(const Size&) const = default;
};

/// Where an `If` or a `For` ends.
struct Extent {
    Register end;
    bool operator==(const Extent&) const = default;
};

using Attribute = std::variant<Plain, Literal, Axis, Shape, BankWord, FieldId, ChannelRef, Array, RoutineId, LoopId,
                               LoopSlot, Size, Extent, GivenId>;

// Each line has the name, the signature, the attribute, and the cost, which is roughly in vector instructions.
// A signature has a letter for each operand and, after the colon, for the result: f for a float, i for an integer,
// m for a mask, p for a pointer, a for any kind, T for the result's kind, and - for none. A * repeats the letter before
// it any number of times.
// clang-format off
#define WOGLAC_ARITHMETIC_OPS(X)                                                                                       \
    X(FAdd,          "ff:f",      Plain,      1)                                                                       \
    X(FSub,          "ff:f",      Plain,      1)                                                                       \
    X(FMul,          "ff:f",      Plain,      1)                                                                       \
    X(FDiv,          "ff:f",      Plain,      4)                                                                       \
    X(FNeg,          "f:f",       Plain,      1)                                                                       \
    X(FAbs,          "f:f",       Plain,      1)                                                                       \
    X(FSqrt,         "f:f",       Plain,      5)                                                                       \
    X(FFloor,        "f:f",       Plain,      1)                                                                       \
    X(FCeil,         "f:f",       Plain,      1)                                                                       \
    X(FTrunc,        "f:f",       Plain,      1)                                                                       \
    X(FMin,          "ff:f",      Plain,      1)  /* b < a ? b : a */                                                  \
    X(FMax,          "ff:f",      Plain,      1)  /* a < b ? b : a */                                                  \
    X(FLt,           "ff:m",      Plain,      1)                                                                       \
    X(FLe,           "ff:m",      Plain,      1)                                                                       \
    X(FEq,           "ff:m",      Plain,      1)                                                                       \
    X(IEq,           "ii:m",      Plain,      1)                                                                       \
    X(ILt,           "ii:m",      Plain,      1)  /* signed */                                                         \
    X(IAdd,          "ii:i",      Plain,      1)                                                                       \
    X(ISub,          "ii:i",      Plain,      1)                                                                       \
    X(IMul,          "ii:i",      Plain,      2)                                                                       \
    X(And,           "ii:i",      Plain,      1)                                                                       \
    X(Or,            "ii:i",      Plain,      1)                                                                       \
    X(Xor,           "ii:i",      Plain,      1)                                                                       \
    X(URem,          "ii:i",      Plain,      6)  /* by a constant other than 0 */                                     \
    X(Shl,           "ii:i",      Plain,      1)  /* by a constant from 1 to 31, as are the next two */                \
    X(Shr,           "ii:i",      Plain,      1)  /* logical */                                                        \
    X(Rotl,          "ii:i",      Plain,      2)                                                                       \
    X(Join,          "ii:i",      Plain,      1)  /* a chunk's origin plus an offset from 0 to 15 */                   \
    X(ToInt,         "f:i",       Plain,      1)  /* truncates; NaN or out of range gives -2^31 */                     \
    X(ToFloat,       "i:f",       Plain,      1)  /* from signed */                                                    \
    X(Bits,          "f:i",       Plain,      0)                                                                       \
    X(FromBits,      "i:f",       Plain,      0)                                                                       \
    X(Not,           "m:m",       Plain,      1)                                                                       \
    X(Both,          "mm:m",      Plain,      1)  /* the second operand may go uncomputed if the first decides */      \
    X(Either,        "mm:m",      Plain,      1)  /* likewise */                                                       \
    X(Select,        "mTT:T",     Plain,      1)  /* the side that is not chosen may go uncomputed */

#define WOGLAC_OTHER_SHARED_OPS(X)                                                                                     \
    X(Const,         ":a",        Literal,    0)                                                                       \
    X(Origin,        ":i",        Axis,       0)  /* the chunk's corner */                                             \
    X(Local,         ":i",        Axis,       0)  /* the cell's place in the chunk */                                  \
    X(Step,          ":i",        Axis,       0)  /* how many blocks apart the cells of a coarse tile are */           \
    X(Places,        ":p",        Plain,      0)  /* the Places that the caller asks about */                          \
    X(Cell,          ":i",        Shape,      0)  /* the cell's index in a tile of that shape */                       \
    X(FrameWord,     ":i",        BankWord,   0)                                                                       \
    X(Given,         ":i",        GivenId,    0)  /* the seed or a block, in a plan that is left open */               \
    X(Window,        "iiimii:p",  FieldId,    0)  /* the tile that starts at x, y, z; zeros unless the mask holds. */  \
                                                  /* The last two words are the bricks that will be read */            \
    X(Gather,        "iiim:a",    ChannelRef, 60) /* the value at x, y, z; anything unless the mask holds */           \
    X(Summary,       "iiim:p",    ChannelRef, 0)  /* of the tile that starts there; refined if the mask holds */        \
    X(Survey,        "iiiiiim:a", ChannelRef, 60) /* a lower and an upper bound over the box between two corners; */   \
                                                  /* close ones only where the mask holds */                           \
    X(Second,        "T:T",       Plain,      0)  /* the second result of a Survey or a routine */                     \
    X(Brick,         ":i",        Plain,      0)  /* the index of the cell's brick */                                  \
    X(Wanted,        ":p",        Plain,      0)  /* the Bricks that this run computes */                              \
    X(Verdicts,      ":p",        Plain,      0)  /* what the field's bounds kernel last gave for this chunk */        \
    X(Constants,     ":p",        RoutineId,  0)                                                                       \
    X(Offset,        "pi:p",      Plain,      0)  /* by bytes */                                                       \
    X(Load,          "pi:a",      Array,      1)                                                                       \
    X(Lanewise,      "aa*:a",     RoutineId,  0)  /* maps cell to cell */

#define WOGLAC_GRAPH_OPS(X)                                                                                            \
    X(Sample,        "iiim:a",    ChannelRef, 1)  /* as Gather, before it is decided how to fetch the value */         \
    X(Prepare,       "a*:p",      RoutineId,  0)  /* a buffer, filled once a chunk from uniform words */               \
    X(AssumeRange,   "fff:f",     Plain,      0)  /* value, lowest, highest; see `assumeRange` */                      \
    X(AssumeEqual,   "ff:f",      Plain,      0)  /* value, the same in a form that is easier to bound */              \
    X(AssumeSummary, "Tp:T",      Plain,      0)  /* a load from a 2D array, and that array's PatchSummary */          \
    X(AssumeMean,    "fa*:f",     Plain,      0)  /* value, then a mask and a term for each part; see `assumeMean` */  \
    X(Sparse,        "T:T",       Array,      0)  /* a value that only the bricks in that array of Verdicts need */    \
    X(LoopIndex,     ":i",        LoopId,     0)                                                                       \
    X(Carried,       ":a",        LoopSlot,   0)  /* what the last round left */                                       \
    X(Loop,          "ia*:-",     LoopId,     20) /* count, each slot's first value, each slot's next value */         \
    X(Result,        "-:a",       LoopSlot,   0)  /* of a Loop */                                                      \
    X(Table,         "ia:p",      LoopId,     20) /* constant count, element; points to the element of each round */

#define WOGLAC_SCHEDULED_OPS(X)                                                                                        \
    X(LazyWindow,    "iiimii:p",  FieldId,    0)  /* as Window, but fetched by the first Force */                      \
    X(LazyCall,      "pp:p",      RoutineId,  0)  /* as Call, but made by the first Force; gives the result Buffer */  \
    X(Force,         "p:p",       Plain,      0)                                                                       \
    X(Buffer,        ":p",        Size,       0)                                                                       \
    X(Put,           "pia:-",     Plain,      0)  /* Buffer, element, value */                                         \
    X(Call,          "pp:-",      RoutineId,  0)  /* argument Buffer, result Buffer */                                 \
    X(Variable,      "T:T",       Plain,      0)  /* first value */                                                    \
    X(Read,          "T:T",       Plain,      0)  /* Variable */                                                       \
    X(Write,         "aa:-",      Plain,      0)  /* Variable, value */                                                \
    X(If,            "m:-",       Extent,     0)  /* skips unless some cell that is still active has the mask */       \
    X(Unless,        "m:-",       Extent,     0)  /* the same for a cell that lacks it */                              \
    X(EndIf,         "T:T",       Plain,      0)  /* gives the value, or zero after a skip */                          \
    X(For,           "i:i",       Extent,     0)  /* count; gives the round's number */                                \
    X(EndFor,        "i:-",       Plain,      0)  /* For */                                                            \
    X(Store,         "a:-",       Array,      0)  /* into the kernel's output */
// clang-format on

enum class Op : u8 {
#define WOGLAC_OP(name, ...) name,
    WOGLAC_ARITHMETIC_OPS(WOGLAC_OP) WOGLAC_OTHER_SHARED_OPS(WOGLAC_OP) WOGLAC_GRAPH_OPS(WOGLAC_OP)
        WOGLAC_SCHEDULED_OPS(WOGLAC_OP)
#undef WOGLAC_OP
};

/// Where an operation may stand. Arithmetic is shared, and `evaluate` gives its meaning.
enum class Form : u8 { Arithmetic, Shared, Graph, Scheduled };

struct OpInfo {
    std::string_view name, signature;
    std::size_t attribute; ///< An index into `Attribute`.
    u32 cost;
    Form form;
};

// clang-format off
inline constexpr OpInfo kOpInfo[] = {
#define WOGLAC_INFO(form, name, signature, type, cost)                                                                 \
    {#name, signature, Attribute(std::in_place_type<type>).index(), cost, Form::form},
#define WOGLAC_ARITHMETIC(...) WOGLAC_INFO(Arithmetic, __VA_ARGS__)
#define WOGLAC_SHARED(...) WOGLAC_INFO(Shared, __VA_ARGS__)
#define WOGLAC_GRAPH(...) WOGLAC_INFO(Graph, __VA_ARGS__)
#define WOGLAC_SCHEDULED(...) WOGLAC_INFO(Scheduled, __VA_ARGS__)
    WOGLAC_ARITHMETIC_OPS(WOGLAC_ARITHMETIC)
    WOGLAC_OTHER_SHARED_OPS(WOGLAC_SHARED)
    WOGLAC_GRAPH_OPS(WOGLAC_GRAPH)
    WOGLAC_SCHEDULED_OPS(WOGLAC_SCHEDULED)
};
// clang-format on

constexpr const OpInfo& infoOf(Op op) { return kOpInfo[indexOf(op)]; }
constexpr bool isArithmetic(Op op) { return infoOf(op).form == Form::Arithmetic; }
/// Gives its first operand. The others only describe it.
constexpr bool isAssumption(Op op) {
    return op == Op::AssumeRange || op == Op::AssumeEqual || op == Op::AssumeSummary || op == Op::AssumeMean;
}

/// An operation without its operands.
struct Operation {
    Op op;
    Kind kind;
    Attribute attribute;

    /// The attribute, which must be of the type that the operation's line names.
    template <class T>
    const T& as() const {
        return std::get<T>(attribute);
    }

    bool operator==(const Operation&) const = default;
};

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
    case Op::ToInt: return static_cast<u32>(toInt32(x));
    case Op::ToFloat: return asBits(static_cast<float>(static_cast<i32>(a)));
    case Op::Bits:
    case Op::FromBits: return a;
    case Op::Not: return a ^ 1;
    case Op::Select: return a != 0 ? b : c;
    default: assert(!"not arithmetic"); return 0;
    }
}

} // namespace woglac::ir
