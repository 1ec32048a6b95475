#pragma once

#include <array>
#include <string_view>

namespace woglac::codegen {

/// The instruction set to compile for. All give the same bytes.
enum class Cpu { Native, Sse2, Avx2, Avx512 };

struct CpuName {
    std::string_view name;
    Cpu cpu;
};

inline constexpr std::array kCpuNames{CpuName{"native", Cpu::Native}, CpuName{"sse2", Cpu::Sse2},
                                      CpuName{"avx2", Cpu::Avx2}, CpuName{"avx512", Cpu::Avx512}};

/// Whether this machine can run code for it.
bool hostSupports(Cpu cpu);

/// How kernels use a CPU's vectors.
struct Target {
    Cpu cpu = Cpu::Native;
    /// Cells at a time along x: 16 or 8. A whole row in two registers would leave AVX2 with only eight, and
    /// double the code to compile.
    unsigned lanes = 8;
    bool hasMaskRegisters = false; ///< Otherwise a mask is a vector of 0 and -1.
    bool hasRounding = true;       ///< SSE2 cannot round a vector.
    unsigned x86ConvertLanes = 0;  ///< The width at which x86 has the language's `int` as one instruction.

    static Target of(Cpu cpu);
};

} // namespace woglac::codegen
