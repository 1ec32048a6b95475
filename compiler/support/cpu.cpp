#include "compiler/support/cpu.h"

namespace woglac {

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

std::atomic<Cpu>& simdCpu() {
    static std::atomic cpu = hostSupports(Cpu::Avx512) ? Cpu::Avx512
                             : hostSupports(Cpu::Avx2) ? Cpu::Avx2
                                                       : Cpu::Native;
    return cpu;
}

} // namespace woglac
