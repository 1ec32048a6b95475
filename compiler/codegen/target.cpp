#include "compiler/codegen/target.h"

namespace woglac::codegen {

Target Target::of(Cpu cpu) {
    const auto is = [&](Cpu level) { return cpu == level || (cpu == Cpu::Native && hostSupports(level)); };
    if (is(Cpu::Avx512))
        return {.cpu = cpu, .lanes = 16, .hasMaskRegisters = true, .x86ConvertLanes = 16, .isAvx512 = true};
    if (is(Cpu::Avx2))
        return {.cpu = cpu, .x86ConvertLanes = 8};
    return {.cpu = cpu, .hasRounding = !is(Cpu::Sse2)};
}

} // namespace woglac::codegen
