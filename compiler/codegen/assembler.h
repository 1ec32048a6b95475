#pragma once

#include "compiler/support/cpu.h"
#include "compiler/support/sha256.h"

#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

/// What the JIT and the writer of object files share of LLVM.
namespace woglac::codegen {

/// Throws a `std::runtime_error` if there is one.
void check(llvm::Error error);

template <class T>
T checked(llvm::Expected<T> result) {
    check(result.takeError());
    return std::move(*result);
}

/// LLVM's name for a level of x86-64.
const char* llvmNameOf(Cpu cpu);

using Machine = llvm::orc::JITTargetMachineBuilder;

/// Adds the settings that all our code is made with.
Machine withOwnSettings(Machine machine);

/// One thread's means of turning modules into machine code.
class Assembler {
public:
    explicit Assembler(Machine description) : machine_(checked(description.createTargetMachine())) {}

    std::unique_ptr<llvm::Module> newModule();
    std::string translate(llvm::Module& module, llvm::CodeGenFileType type);
    /// A digest of all that the code depends on.
    Sha256 keyOf(const llvm::Module& module) const;

private:
    llvm::LLVMContext context_;
    std::unique_ptr<llvm::TargetMachine> machine_;
};

} // namespace woglac::codegen
