#pragma once

#include <array>
#include <atomic>
#include <string_view>

namespace woglac {

/// An instruction set. All give the same bytes.
enum class Cpu { Native, Sse2, Avx2, Avx512 };

struct CpuName {
    std::string_view name;
    Cpu cpu;
};

inline constexpr std::array kCpuNames{CpuName{"native", Cpu::Native}, CpuName{"sse2", Cpu::Sse2},
                                      CpuName{"avx2", Cpu::Avx2}, CpuName{"avx512", Cpu::Avx512}};

/// Whether this machine can run code for it.
bool hostSupports(Cpu cpu);

/// Which copy of the loops in `simd.h`'s files runs. It starts as the widest that this machine has.
std::atomic<Cpu>& simdCpu();

} // namespace woglac
