// Prints the random program of a seed as a case, so that a failure can be looked at and cut down.

#include "tests/differential/random_program.h"

#include <fmt/ranges.h>

int main(int argc, char** argv) {
    const std::string seed = argc == 2 ? argv[1] : "";
    if (seed.empty() || seed.size() > 10 || seed.find_first_not_of("0123456789") != std::string::npos) {
        fmt::print(stderr, "Usage: print_program SEED\n");
        return 1;
    }
    const woglac::test::RandomProgram program = woglac::test::randomProgram(std::stoul(seed));
    fmt::print("// @seed 0\n");
    for (const woglac::Int3& chunk : program.chunks)
        fmt::print("// @chunk {}\n", fmt::join(chunk, " "));
    fmt::print("{}", program.source);
}
