#include "compiler/codegen/object.h"

#include "compiler/codegen/assembler.h"
#include "compiler/codegen/emit.h"

#include <llvm/IR/Constants.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include <fmt/format.h>

namespace woglac::codegen {
namespace {

using llvm::Constant;
using llvm::GlobalValue;

void initialiseBackEnds() {
    for (const auto initialise :
         {LLVMInitializeX86TargetInfo, LLVMInitializeX86Target, LLVMInitializeX86TargetMC, LLVMInitializeX86AsmPrinter,
          LLVMInitializeAArch64TargetInfo, LLVMInitializeAArch64Target, LLVMInitializeAArch64TargetMC,
          LLVMInitializeAArch64AsmPrinter})
        initialise();
}

llvm::GlobalVariable* define(llvm::Module& module, Constant* value, const std::string& name,
                             GlobalValue::LinkageTypes linkage = GlobalValue::InternalLinkage) {
    return new llvm::GlobalVariable(module, value->getType(), true, linkage, value, name);
}

/// All kernels for one instruction set. They are named by number, since their own names have the author's paths.
Constant* defineKernels(llvm::Module& module, const ir::Bundle& bundle, const Target& target, std::string_view label) {
    auto* pointer = llvm::PointerType::getUnqual(module.getContext());
    std::vector<Constant*> table;
    for (const ir::Plan& plan : bundle.plans) {
        for (const ir::Kernel& kernel : plan.kernels) {
            if (kernel.isConstant()) {
                table.push_back(Constant::getNullValue(pointer));
                continue;
            }
            llvm::Function& function = emitKernel(module, kernel, target, fmt::format("{}_{}", label, table.size()));
            function.setLinkage(GlobalValue::InternalLinkage);
            // Our stacks are mapped whole, and Windows's probe would be a symbol that each toolchain names otherwise.
            function.addFnAttr("no-stack-arg-probe");
            if (target.cpu != Cpu::Native)
                function.addFnAttr("target-cpu", llvmNameOf(target.cpu));
            table.push_back(&function);
        }
    }
    return define(module, llvm::ConstantArray::get(llvm::ArrayType::get(pointer, table.size()), table),
                  fmt::format("{}_kernels", label));
}

} // namespace

std::optional<System> hostSystem() {
    const llvm::Triple host(llvm::sys::getProcessTriple());
    for (const System& system : kSystems)
        if (const llvm::Triple triple(system.triple);
            triple.getArch() == host.getArch() && triple.getOS() == host.getOS())
            return system;
    return std::nullopt;
}

std::string writeObject(const ir::Bundle& bundle, const System& system, const std::string& symbol) {
    initialiseBackEnds();
    const llvm::Triple triple(system.triple);
    Assembler assembler(withOwnSettings(Machine(triple)));
    const std::unique_ptr<llvm::Module> module = assembler.newModule();
    llvm::LLVMContext& context = module->getContext();
    const auto text = [&](std::string_view bytes) { return llvm::ConstantDataArray::getString(context, bytes, false); };

    std::string version(ir::bundleVersion());
    version.resize(ir::Built::kVersionBytes);
    const std::string packed = pack(bundle);
    std::vector<Constant*> members{text(version), define(*module, text(packed), "bundle"),
                                   llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), packed.size())};
    if (triple.isX86()) {
        for (const Cpu cpu : ir::Built::kCpus)
            members.push_back(defineKernels(*module, bundle, Target::of(cpu),
                                            std::ranges::find(kCpuNames, cpu, &CpuName::cpu)->name));
    } else {
        members.insert(members.end(), ir::Built::kCpus.size(), defineKernels(*module, bundle, Target(), "neon"));
    }
    define(*module, llvm::ConstantStruct::getAnon(members), symbol, GlobalValue::ExternalLinkage);
    return assembler.translate(*module, llvm::CodeGenFileType::ObjectFile);
}

} // namespace woglac::codegen
