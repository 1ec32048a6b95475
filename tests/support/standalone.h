#pragma once

#include "tests/support/process.h"
#include "tests/support/words.h"

namespace woglac::test {

/// One standalone server with any number of worlds in it. Those for other systems run under Wine or qemu.
class Standalone {
public:
    /// `system` is as `--target` has it.
    explicit Standalone(std::string system = "linux-x64");

    /// Builds a world, and gives its index. Of a server's flags, it takes those that a build has. Throws if it fails.
    std::size_t add(const Words& flags);
    std::filesystem::path objectOf(std::size_t world) const;
    /// With one world, it uses the ready `main`.
    void link();
    std::filesystem::path executable() const { return folder_.path() / "world.exe"; }

    Words command(const Words& args, std::size_t world = 0) const;

private:
    std::string system_;
    TempFolder folder_;
    std::size_t worlds_ = 0;
};

} // namespace woglac::test
