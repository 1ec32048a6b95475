#pragma once

#include "compiler/support/cpu.h"

namespace woglac::codegen {

/// How kernels use a CPU's vectors.
struct Target {
    Cpu cpu = Cpu::Native;
    /// Cells at a time: 16 or 8. A whole patch in two registers would leave AVX2 with only eight, and
    /// double the code to compile.
    unsigned lanes = 8;
    bool hasMaskRegisters = false; ///< Otherwise a mask is a vector of 0 and -1.
    bool hasRounding = true;       ///< SSE2 cannot round a vector.
    unsigned x86ConvertLanes = 0;  ///< The width at which x86 has the language's `int` as one instruction.
    bool isAvx512 = false;

    static Target of(Cpu cpu) {
        const auto is = [&](Cpu level) { return cpu == level || (cpu == Cpu::Native && hostSupports(level)); };
        if (is(Cpu::Avx512))
            return {.cpu = cpu, .lanes = 16, .hasMaskRegisters = true, .x86ConvertLanes = 16, .isAvx512 = true};
        if (is(Cpu::Avx2))
            return {.cpu = cpu, .x86ConvertLanes = 8};
        return {.cpu = cpu, .hasRounding = !is(Cpu::Sse2)};
    }
};

} // namespace woglac::codegen
