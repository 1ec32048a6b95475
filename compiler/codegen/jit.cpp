#include "compiler/codegen/jit.h"

#include "compiler/codegen/assembler.h"
#include "compiler/codegen/disk_cache.h"
#include "compiler/codegen/emit.h"
#include "compiler/support/platform_tools.h"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/Support/TargetSelect.h>

#include <mutex>

namespace woglac::codegen {
namespace {

Machine describeMachine(Cpu cpu) {
    static std::once_flag once;
    std::call_once(once, [] {
        llvm::InitializeNativeTarget();
        llvm::InitializeNativeTargetAsmPrinter();
    });
    Machine machine = checked(Machine::detectHost());
    if (cpu != Cpu::Native) {
        machine.getFeatures() = llvm::SubtargetFeatures();
        machine.setCPU(llvmNameOf(cpu));
    }
    return withOwnSettings(std::move(machine));
}

class Jit final : public ir::Backend {
public:
    Jit(const Target& target, const std::string& cacheFolder) : target_(target) {
        if (!cacheFolder.empty())
            disk_.emplace(cacheFolder);
    }

    ir::KernelFunction compile(const ir::Kernel& kernel) override { return obtain(kernel, true); }
    ir::KernelFunction recall(const ir::Kernel& kernel) override { return disk_ ? obtain(kernel, false) : nullptr; }

private:
    ir::KernelFunction obtain(const ir::Kernel& kernel, bool mayTranslate) {
        std::call_once(started_, [this] { start(); });
        std::unique_ptr<Assembler> assembler = borrowAssembler();
        std::unique_ptr<llvm::Module> module = assembler->newModule();
        emitKernel(*module, kernel, target_, kSymbol);
        const Sha256 key = disk_ ? assembler->keyOf(*module) : Sha256();
        std::optional<std::string> object = disk_ ? disk_->find(key) : std::nullopt;
        if (!object && mayTranslate) {
            object = assembler->translate(*module, llvm::CodeGenFileType::ObjectFile);
            if (disk_)
                disk_->add(key, *object);
        }
        module.reset();

        const std::lock_guard lock(mutex_);
        idle_.push_back(std::move(assembler));
        if (!object)
            return nullptr;
        // All kernels have one name, so each has a library to itself.
        llvm::orc::JITDylib& library = linker_->getExecutionSession().createBareJITDylib(std::to_string(linked_++));
        check(linker_->addObjectFile(library, llvm::MemoryBuffer::getMemBufferCopy(*object)));
        return checked(linker_->lookup(library, kSymbol)).toPtr<ir::KernelFunction>();
    }

    /// Takes some milliseconds, which a short run never needs to spend.
    void start() {
        machine_ = describeMachine(target_.cpu);
        linker_ = checked(llvm::orc::LLJITBuilder()
                              .setJITTargetMachineBuilder(*machine_)
                              .setLinkProcessSymbolsByDefault(false)
                              .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
                              .create());
        // Each failure also comes back from the look-up, and stderr is the host's.
        linker_->getExecutionSession().setErrorReporter(llvm::consumeError);
    }

    std::unique_ptr<Assembler> borrowAssembler() {
        const std::lock_guard lock(mutex_);
        if (idle_.empty())
            return std::make_unique<Assembler>(*machine_);
        std::unique_ptr<Assembler> assembler = std::move(idle_.back());
        idle_.pop_back();
        return assembler;
    }

    static constexpr const char* kSymbol = "kernel";

    Target target_;
    std::optional<DiskCache> disk_;
    std::once_flag started_;
    std::optional<Machine> machine_;
    std::unique_ptr<llvm::orc::LLJIT> linker_;
    std::mutex mutex_;
    u32 linked_ = 0;
    std::vector<std::unique_ptr<Assembler>> idle_;
};

} // namespace

std::unique_ptr<ir::Backend> makeJit(const Target& target, const std::string& cacheFolder) {
    if (!platform::mayExecuteMemory())
        throw std::runtime_error(
            "this process may not make memory executable, so kernels cannot be compiled; lift that "
            "rule (MemoryDenyWriteExecute, or SELinux's execmem), or use the slower interpreter, "
            "with --backend interpreter or WOGLAC_INTERPRET");
    return std::make_unique<Jit>(target, cacheFolder);
}

std::string list(const ir::Plan& plan, const Target& target, Listing listing) {
    Assembler assembler(describeMachine(target.cpu));
    const std::unique_ptr<llvm::Module> module = assembler.newModule();
    for (const ir::Kernel& kernel : plan.kernels)
        if (!kernel.isConstant())
            emitKernel(*module, kernel, target, kernel.name);
    if (listing == Listing::Assembly)
        return assembler.translate(*module, llvm::CodeGenFileType::AssemblyFile);
    std::string text;
    llvm::raw_string_ostream stream(text);
    module->print(stream, nullptr);
    return text;
}

} // namespace woglac::codegen
