#include "compiler/codegen/target.h"

namespace woglac::codegen {

bool hostSupports(Cpu cpu) {
#ifdef __x86_64__
    const bool hasAvx2 =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
    if (cpu == Cpu::Avx512)
        return hasAvx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return cpu != Cpu::Avx2 || hasAvx2;
#else
    return cpu == Cpu::Native;
#endif
}

Target Target::of(Cpu cpu) {
    const auto is = [&](Cpu level) { return cpu == level || (cpu == Cpu::Native && hostSupports(level)); };
    if (is(Cpu::Avx512))
        return {.cpu = cpu, .lanes = 16, .hasMaskRegisters = true, .x86ConvertLanes = 16};
    if (is(Cpu::Avx2))
        return {.cpu = cpu, .x86ConvertLanes = 8};
    return {.cpu = cpu, .hasRounding = !is(Cpu::Sse2)};
}

} // namespace woglac::codegen
