#include "compiler/codegen/vector_builder.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsX86.h>

#include <numeric>

namespace woglac::codegen {

using namespace ir;
using llvm::Value;

llvm::Type* VectorBuilder::lanesOf(llvm::Type* scalar, bool isVector) const {
    return isVector ? llvm::FixedVectorType::get(scalar, lanes_) : scalar;
}
llvm::Type* VectorBuilder::words(bool isVector) { return lanesOf(b_.getInt32Ty(), isVector); }

llvm::Type* VectorBuilder::typeOf(Kind kind, bool isVector) {
    if (kind == Kind::Mask && (!isVector || target_.hasMaskRegisters))
        return lanesOf(b_.getInt1Ty(), isVector);
    return kind == Kind::Ptr ? b_.getPtrTy() : kind == Kind::F32 ? lanesOf(b_.getFloatTy(), isVector) : words(isVector);
}

Value* VectorBuilder::toBools(Value* mask) {
    return mask->getType()->isIntOrIntVectorTy(1)
               ? mask
               : b_.CreateICmpSLT(mask, llvm::Constant::getNullValue(mask->getType()));
}
Value* VectorBuilder::fromBools(Value* bools) {
    return b_.CreateSExt(bools, typeOf(Kind::Mask, bools->getType()->isVectorTy()));
}
Value* VectorBuilder::laneBits(Value* mask) { return b_.CreateBitCast(toBools(mask), b_.getIntNTy(lanes_)); }

Value* VectorBuilder::fromLaneBits(Value* bits) {
    if (!target_.hasMaskRegisters) {
        // Given a cast, LLVM would move the bits one by one on ARM.
        Value* own = b_.CreateShl(llvm::ConstantInt::get(words(true), 1), countingFrom(b_.getInt32(0)));
        Value* all = b_.CreateVectorSplat(lanes_, b_.CreateZExt(bits, b_.getInt32Ty()));
        return fromBools(b_.CreateICmpEQ(b_.CreateAnd(all, own), own));
    }
    Value* bools = b_.CreateBitCast(bits, lanesOf(b_.getInt1Ty(), true));
    if (!target_.isAvx512)
        return fromBools(bools);
    // LLVM 19 moves logic on such masks to the integers that they came from and back again, at times for ever.
    // An empty piece of assembly hides where they came from, and costs no instruction.
    auto* type = llvm::FunctionType::get(bools->getType(), {bools->getType()}, false);
    return b_.CreateCall(llvm::InlineAsm::get(type, "", "=k,0", false), {bools});
}

Value* VectorBuilder::toWords(Value* value, Kind kind) {
    llvm::Type* type = words(value->getType()->isVectorTy());
    return kind == Kind::Mask ? b_.CreateSExt(value, type) : b_.CreateBitCast(value, type);
}

Value* VectorBuilder::fromWords(Value* value, Kind kind) {
    return kind == Kind::Mask ? fromBools(b_.CreateIsNotNull(value))
                              : b_.CreateBitCast(value, typeOf(kind, value->getType()->isVectorTy()));
}

Value* VectorBuilder::splat(Value* value, Kind kind) {
    if (kind == Kind::Mask && target_.hasMaskRegisters)
        return fromLaneBits(b_.CreateSExt(toBools(value), b_.getIntNTy(lanes_)));
    return b_.CreateVectorSplat(lanes_, kind == Kind::Mask ? b_.CreateSExt(value, b_.getInt32Ty()) : value);
}

Value* VectorBuilder::countingFrom(Value* first) {
    llvm::SmallVector<u32, kChunkSide> steps(lanes_);
    std::iota(steps.begin(), steps.end(), 0);
    return b_.CreateAdd(b_.CreateVectorSplat(lanes_, b_.CreateTrunc(first, b_.getInt32Ty())),
                        llvm::ConstantDataVector::get(b_.getContext(), steps));
}

Value* VectorBuilder::toInt(Value* x) {
    const bool isVector = x->getType()->isVectorTy();
    if (isVector && lanes_ == target_.x86ConvertLanes && lanes_ == 8)
        return b_.CreateIntrinsic(llvm::Intrinsic::x86_avx_cvtt_ps2dq_256, {}, {x});
    if (isVector && lanes_ == target_.x86ConvertLanes) {
        constexpr u32 kCurrentRounding = 4;
        return b_.CreateIntrinsic(
            llvm::Intrinsic::x86_avx512_mask_cvttps2dq_512, {},
            {x, llvm::Constant::getNullValue(words(true)), b_.getInt16(0xffff), b_.getInt32(kCurrentRounding)});
    }
    // Out of range, LLVM's conversion is poison.
    return b_.CreateSelect(isBelow(x, 0x1p31), b_.CreateFPToSI(x, words(isVector)),
                           llvm::ConstantInt::get(words(isVector), 0x80000000));
}

Value* VectorBuilder::isBelow(Value* x, double size) {
    return b_.CreateFCmpOLT(b_.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x),
                            llvm::ConstantFP::get(x->getType(), size));
}

Value* VectorBuilder::round(Op op, Value* x) {
    if (target_.hasRounding)
        return b_.CreateUnaryIntrinsic(op == Op::FFloor  ? llvm::Intrinsic::floor
                                       : op == Op::FCeil ? llvm::Intrinsic::ceil
                                                         : llvm::Intrinsic::trunc,
                                       x);
    if (op == Op::FCeil)
        return b_.CreateFNeg(round(Op::FFloor, b_.CreateFNeg(x)));
    Value* whole =
        b_.CreateSelect(isBelow(x, 0x1p23), b_.CreateCopySign(b_.CreateSIToFP(toInt(x), x->getType()), x), x);
    if (op == Op::FTrunc)
        return whole;
    return b_.CreateSelect(b_.CreateFCmpOGT(whole, x), b_.CreateFSub(whole, llvm::ConstantFP::get(x->getType(), 1)),
                           whole);
}

Value* VectorBuilder::arithmetic(const Instruction& at, const std::array<Value*, 3>& operands) {
    const auto [x, y, z] = operands;
    switch (at.op) {
    case Op::FAdd: return b_.CreateFAdd(x, y);
    case Op::FSub: return b_.CreateFSub(x, y);
    case Op::FMul: return b_.CreateFMul(x, y);
    case Op::FDiv: return b_.CreateFDiv(x, y);
    case Op::FNeg: return b_.CreateFNeg(x);
    case Op::FAbs: return b_.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x);
    case Op::FSqrt: return b_.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, x);
    case Op::FFloor:
    case Op::FCeil:
    case Op::FTrunc: return round(at.op, x);
    case Op::FMin: return b_.CreateSelect(b_.CreateFCmpOLT(y, x), y, x);
    case Op::FMax: return b_.CreateSelect(b_.CreateFCmpOLT(x, y), y, x);
    case Op::FLt: return fromBools(b_.CreateFCmpOLT(x, y));
    case Op::FLe: return fromBools(b_.CreateFCmpOLE(x, y));
    case Op::FEq: return fromBools(b_.CreateFCmpOEQ(x, y));
    case Op::IEq: return fromBools(b_.CreateICmpEQ(x, y));
    case Op::ILt: return fromBools(b_.CreateICmpSLT(x, y));
    case Op::IAdd: return b_.CreateAdd(x, y);
    case Op::ISub: return b_.CreateSub(x, y);
    case Op::IMul: return b_.CreateMul(x, y);
    case Op::Both:
    case Op::And: return b_.CreateAnd(x, y);
    case Op::Join:
    case Op::Either:
    case Op::Or: return b_.CreateOr(x, y);
    case Op::Xor: return b_.CreateXor(x, y);
    case Op::URem: return b_.CreateURem(x, y);
    case Op::Shl: return b_.CreateShl(x, y);
    case Op::Shr: return b_.CreateLShr(x, y);
    case Op::Rotl: return b_.CreateIntrinsic(llvm::Intrinsic::fshl, {x->getType()}, {x, x, y});
    case Op::ToInt: return toInt(x);
    case Op::ToFloat: return b_.CreateSIToFP(x, typeOf(Kind::F32, at.isVector));
    case Op::Bits:
    case Op::FromBits: return b_.CreateBitCast(x, typeOf(at.kind, at.isVector));
    case Op::Not: return b_.CreateNot(x);
    default: assert(at.op == Op::Select); return b_.CreateSelect(toBools(x), y, z);
    }
}

} // namespace woglac::codegen
