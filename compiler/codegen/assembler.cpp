#include "compiler/codegen/assembler.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Support/CommandLine.h>

#include <fmt/ranges.h>

#include <mutex>

namespace woglac::codegen {
namespace {

/// Our own passes have hoisted and simplified all there is, and the CPU reorders what is left. So LLVM only selects
/// instructions and allocates registers, both by its better methods. Its optimisations would double its time for no
/// gain.
constexpr std::array kLlvmOptions{"woglac",
                                  "-fast-isel=false",
                                  "-optimize-regalloc",
                                  "-regalloc=greedy",
                                  "-enable-misched=false",
                                  "-disable-copyprop",
                                  "-disable-postra-machine-licm"};

} // namespace

void check(llvm::Error error) {
    if (error)
        throw std::runtime_error("LLVM: " + llvm::toString(std::move(error)));
}

const char* llvmNameOf(Cpu cpu) { return cpu == Cpu::Sse2 ? "x86-64" : cpu == Cpu::Avx2 ? "x86-64-v3" : "x86-64-v4"; }

Machine withOwnSettings(Machine machine) {
    // The options are process-wide, but this copy of LLVM is linked statically and hidden.
    static std::once_flag once;
    std::call_once(once, [] { llvm::cl::ParseCommandLineOptions(kLlvmOptions.size(), kLlvmOptions.data()); });

    machine.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
    // Without these two, each constant would cost a 64-bit move.
    machine.setCodeModel(llvm::CodeModel::Small).setRelocationModel(llvm::Reloc::PIC_);
    // At the lowest level, ARM's back end chooses instructions by another method, which splits vectors up.
    machine.setCodeGenOptLevel(machine.getTargetTriple().isX86() ? llvm::CodeGenOptLevel::None
                                                                 : llvm::CodeGenOptLevel::Default);
    return machine;
}

std::unique_ptr<llvm::Module> Assembler::newModule() {
    auto module = std::make_unique<llvm::Module>("woglac", context_);
    module->setDataLayout(machine_->createDataLayout());
    module->setTargetTriple(machine_->getTargetTriple().str());
    return module;
}

std::string Assembler::translate(llvm::Module& module, llvm::CodeGenFileType type) {
    llvm::SmallString<0> bytes;
    llvm::raw_svector_ostream stream(bytes);
    llvm::legacy::PassManager passes;
    if (machine_->addPassesToEmitFile(passes, stream, nullptr, type))
        throw std::runtime_error("LLVM cannot generate code for this machine");
    passes.run(module);
    return std::string(bytes);
}

Sha256 Assembler::keyOf(const llvm::Module& module) const {
    std::string bitcode;
    llvm::raw_string_ostream stream(bitcode);
    llvm::WriteBitcodeToFile(module, stream);
    const std::string settings = fmt::format("{} {} {} {}", LLVM_VERSION_STRING, machine_->getTargetCPU().str(),
                                             machine_->getTargetFeatureString().str(), kLlvmOptions);
    return sha256(std::array<std::string_view, 2>{settings, bitcode});
}

} // namespace woglac::codegen
