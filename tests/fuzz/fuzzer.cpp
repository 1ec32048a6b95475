// libFuzzer's entry points. Usage: fuzzer --target=NAME [LIBFUZZER_FLAGS...] CORPUS_FOLDER

#include "tests/fuzz/target.h"

#include <fmt/core.h>

#include <cstdint>
#include <fstream>

namespace {

const woglac::fuzz::Target* chosen = nullptr;

} // namespace

/// Chooses the target, and adds its seeds to the corpus. libFuzzer ignores a flag that has two dashes.
extern "C" [[gnu::visibility("default")]] int LLVMFuzzerInitialize(int* count, char*** arguments) {
    std::string names;
    for (const woglac::fuzz::Target* target : woglac::fuzz::allTargets()) {
        names += fmt::format(" {}", target->name);
        if (*count > 2 && (*arguments)[1] == fmt::format("--target={}", target->name))
            chosen = target;
    }
    if (!chosen) {
        fmt::print(stderr, "The targets are:{}\n", names);
        std::exit(1);
    }
    // Given files instead of a folder, libFuzzer runs each once.
    if (const std::filesystem::path corpus = (*arguments)[*count - 1]; is_directory(corpus))
        for (int number = 0; const std::string& seed : corpusOf(*chosen))
            std::ofstream(corpus / fmt::format("seed-{}", number++), std::ios::binary) << seed;
    return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t maxSize);

extern "C" [[gnu::visibility("default")]] std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size,
                                                                              std::size_t maxSize, unsigned seed) {
    if (!chosen->mutate || seed % 4 == 0)
        return LLVMFuzzerMutate(bytes, size, maxSize);
    return chosen->mutate({bytes, bytes + size}, seed / 4).copy(reinterpret_cast<char*>(bytes), maxSize);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    chosen->run({reinterpret_cast<const char*>(bytes), size});
    return 0;
}
