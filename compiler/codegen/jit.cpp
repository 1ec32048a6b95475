#include "compiler/codegen/jit.h"

#include "compiler/codegen/emit.h"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <fmt/format.h>

#include <atomic>
#include <mutex>

namespace woglac::codegen {
namespace {

void check(llvm::Error error) {
    if (error)
        throw std::runtime_error("LLVM: " + llvm::toString(std::move(error)));
}

template <class T>
T checked(llvm::Expected<T> result) {
    check(result.takeError());
    return std::move(*result);
}

void initialiseLlvm() {
    static std::once_flag once;
    std::call_once(once, [] {
        llvm::InitializeNativeTarget();
        llvm::InitializeNativeTargetAsmPrinter();
        // Our own passes have hoisted and simplified all there is, so these would only add to the start-up time.
        // The options are process-wide, but this copy of LLVM is linked statically and hidden.
        const char* options[] = {"woglac", "-disable-machine-licm", "-disable-cgp", "-disable-lsr"};
        llvm::cl::ParseCommandLineOptions(std::size(options), options);
    });
}

llvm::orc::JITTargetMachineBuilder describeMachine(Cpu cpu) {
    initialiseLlvm();
    auto machine = checked(llvm::orc::JITTargetMachineBuilder::detectHost());
    if (cpu != Cpu::Native) {
        machine.getFeatures() = llvm::SubtargetFeatures();
        machine.setCPU(cpu == Cpu::Sse2 ? "x86-64" : cpu == Cpu::Avx2 ? "x86-64-v3" : "x86-64-v4");
    }
    machine.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
    // Without these two, each constant would cost a 64-bit move.
    machine.setCodeModel(llvm::CodeModel::Small).setRelocationModel(llvm::Reloc::PIC_);
    machine.setCodeGenOptLevel(llvm::CodeGenOptLevel::Less);
    return machine;
}

/// One thread's means of turning modules into machine code.
class Assembler {
public:
    explicit Assembler(llvm::orc::JITTargetMachineBuilder description)
        : machine_(checked(description.createTargetMachine())) {}

    std::unique_ptr<llvm::Module> newModule() {
        auto module = std::make_unique<llvm::Module>("woglac", context_);
        module->setDataLayout(machine_->createDataLayout());
        module->setTargetTriple(machine_->getTargetTriple().str());
        return module;
    }

    std::string translate(llvm::Module& module, llvm::CodeGenFileType type) {
        llvm::SmallString<0> bytes;
        llvm::raw_svector_ostream stream(bytes);
        llvm::legacy::PassManager passes;
        if (machine_->addPassesToEmitFile(passes, stream, nullptr, type))
            throw std::runtime_error("LLVM cannot generate code for this machine");
        passes.run(module);
        return std::string(bytes);
    }

private:
    llvm::LLVMContext context_;
    std::unique_ptr<llvm::TargetMachine> machine_;
};

class Jit final : public ir::Backend {
public:
    explicit Jit(const Target& target)
        : target_(target), machine_(describeMachine(target.cpu)),
          linker_(checked(llvm::orc::LLJITBuilder()
                              .setJITTargetMachineBuilder(machine_)
                              .setLinkProcessSymbolsByDefault(false)
                              .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
                              .create())) {}

    ir::KernelFunction compile(const ir::Kernel& kernel) override {
        const std::string name = fmt::format("kernel{}", count_++);
        std::unique_ptr<Assembler> assembler = borrowAssembler();
        std::unique_ptr<llvm::Module> module = assembler->newModule();
        emitKernel(*module, kernel, target_, name);
        const std::string object = assembler->translate(*module, llvm::CodeGenFileType::ObjectFile);
        module.reset();

        const std::lock_guard lock(mutex_);
        idle_.push_back(std::move(assembler));
        check(linker_->addObjectFile(llvm::MemoryBuffer::getMemBufferCopy(object)));
        return checked(linker_->lookup(name)).toPtr<ir::KernelFunction>();
    }

private:
    std::unique_ptr<Assembler> borrowAssembler() {
        const std::lock_guard lock(mutex_);
        if (idle_.empty())
            return std::make_unique<Assembler>(machine_);
        std::unique_ptr<Assembler> assembler = std::move(idle_.back());
        idle_.pop_back();
        return assembler;
    }

    Target target_;
    llvm::orc::JITTargetMachineBuilder machine_;
    std::unique_ptr<llvm::orc::LLJIT> linker_;
    std::atomic<u32> count_ = 0;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Assembler>> idle_;
};

} // namespace

std::unique_ptr<ir::Backend> makeJit(const Target& target) { return std::make_unique<Jit>(target); }

std::string list(const ir::Plan& plan, const Target& target, Listing listing) {
    Assembler assembler(describeMachine(target.cpu));
    const std::unique_ptr<llvm::Module> module = assembler.newModule();
    for (const ir::Kernel& kernel : plan.kernels)
        if (!kernel.code.empty())
            emitKernel(*module, kernel, target, kernel.name);
    if (listing == Listing::Assembly)
        return assembler.translate(*module, llvm::CodeGenFileType::AssemblyFile);
    std::string text;
    llvm::raw_string_ostream stream(text);
    module->print(stream, nullptr);
    return text;
}

} // namespace woglac::codegen
