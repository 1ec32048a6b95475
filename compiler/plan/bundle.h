#pragma once

#include "compiler/plan/plan.h"
#include "compiler/support/cpu.h"
#include "compiler/support/sha256.h"

/// A world that is compiled ahead of time, as it lies in its object file.
namespace woglac::ir {

/// What a host may learn of a program without running it.
struct Synopsis {
    struct Export {
        std::string name;
        Type type;
        Dim dim;
    };

    std::vector<Export> exports;
    std::vector<BlockUid> blockUids;
    std::vector<std::string> biomes;
};

struct Bundle {
    static constexpr u32 kInputs = Variant::kCount;

    Synopsis synopsis;
    std::vector<std::string> files;              ///< The sources' names, without their folders.
    std::map<std::string, std::string> settings; ///< As they were typed.
    Sha256 digest{};                             ///< For the fingerprint.
    /// Open plans: each variant by its number, and then one whose outputs are the inputs. Without spawns, the bare
    /// variants are empty.
    std::array<Plan, kInputs + 1> plans;
    std::map<u32, std::string> refusals; ///< Why a variant other than the first is empty, if it passed a limit.
};

/// What the object file's one symbol names.
struct Built {
    static constexpr std::size_t kVersionBytes = 64;
    static constexpr std::array kCpus{Cpu::Sse2, Cpu::Avx2, Cpu::Avx512};

    /// The compiler's `bundleVersion`, padded with zeros. Only this member keeps its place in all releases.
    std::array<char, kVersionBytes> version;
    const char* bundle;
    u64 bundleBytes;
    /// For each of `kCpus`, the kernels of all plans in turn. Constant ones are null. On ARM, all three are the same.
    std::array<const KernelFunction*, kCpus.size()> kernels;
};

/// The release, and a hash of the sources in which kernels and the runtime agree on things.
std::string_view bundleVersion();

/// Leaves out the kernels' IR, and what only tools read.
std::string pack(const Bundle& bundle);

/// Gives each kernel its machine code for `simdCpu`. Throws a `std::invalid_argument` if another version built it.
Bundle unpack(const Built& built);

} // namespace woglac::ir
