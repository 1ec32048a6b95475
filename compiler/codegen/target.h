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

    static Target of(Cpu cpu);
};

} // namespace woglac::codegen
