#pragma once

#include "compiler/codegen/target.h"
#include "compiler/plan/kernel.h"

#include <llvm/IR/IRBuilder.h>

namespace woglac::codegen {

/// How the values and the arithmetic of kernel IR look in LLVM's, on one target. A vector of masks has a bit for each
/// lane if the target has registers for that, and otherwise a word that is 0 or -1.
class VectorBuilder {
protected:
    VectorBuilder(llvm::LLVMContext& context, const Target& target) : target_(target), b_(context) {}

    llvm::Type* lanesOf(llvm::Type* scalar, bool isVector) const;
    llvm::Type* words(bool isVector);
    llvm::Type* typeOf(ir::Kind kind, bool isVector);

    llvm::Value* toBools(llvm::Value* mask);
    llvm::Value* fromBools(llvm::Value* bools);
    llvm::Value* laneBits(llvm::Value* mask);
    llvm::Value* fromLaneBits(llvm::Value* bits);
    /// As words in a table, where a mask is 0 or -1.
    llvm::Value* toWords(llvm::Value* value, ir::Kind kind);
    /// From words in a tile, where a mask is 0 or 1.
    llvm::Value* fromWords(llvm::Value* value, ir::Kind kind);

    /// Gives every lane one value. A mask may be a bit, or a word of a table.
    llvm::Value* splat(llvm::Value* value, ir::Kind kind);
    llvm::Value* countingFrom(llvm::Value* first);
    llvm::Value* arithmetic(const ir::Instruction& at, const std::array<llvm::Value*, 3>& operands);

    const Target& target_;
    llvm::IRBuilder<> b_;
    unsigned lanes_ = 0; ///< In the level that is being emitted.

private:
    llvm::Value* toInt(llvm::Value* x);
    llvm::Value* isBelow(llvm::Value* x, double size);
    llvm::Value* round(ir::Op op, llvm::Value* x);
};

} // namespace woglac::codegen
