// Has Highway compile the including file once for each instruction set. Since nothing is fused or reordered, all copies
// give the same bits. Such a file defines HWY_TARGET_INCLUDE as its own path, includes this last, keeps its loops in
// HWY_NAMESPACE, and calls them through WOGLAC_SIMD under `#if HWY_ONCE`.
//
// Only Highway's headers are used. Its library times the CPU's clock when it is loaded, and we choose the copy by the
// same test as the JIT's target.

#ifndef WOGLAC_SIMD

#include "compiler/support/cpu.h"

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_DISABLE_PCLMUL_AES
#define HWY_DISABLE_F16C
// ARM has one copy. Without this, Highway would build it for the cryptographic extension, which not all CPUs have.
#define TOOLCHAIN_MISS_SYS_AUXV_H
#define HWY_IS_DEBUG_BUILD 0

/// Stands before a loop in which no lane reads what another writes.
#ifdef __clang__
#define WOGLAC_INDEPENDENT_LANES
#else
#define WOGLAC_INDEPENDENT_LANES _Pragma("GCC ivdep")
#endif

namespace woglac {

template <class Function>
Function* copyForCpu(Function* plain, std::type_identity_t<Function*> avx2, std::type_identity_t<Function*> avx512) {
    const Cpu cpu = simdCpu().load(std::memory_order_relaxed);
    return cpu == Cpu::Avx512 && avx512 != nullptr ? avx512 : cpu == Cpu::Avx2 && avx2 != nullptr ? avx2 : plain;
}

} // namespace woglac

#define WOGLAC_SIMD(name) copyForCpu(&HWY_STATIC_DISPATCH(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name))

#include <hwy/foreach_target.h>
#endif

#include <hwy/highway.h>
