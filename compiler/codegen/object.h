#pragma once

#include "compiler/plan/bundle.h"

namespace woglac::codegen {

/// What a world can be built for.
struct System {
    std::string_view name, triple;
};

inline constexpr std::array kSystems{System{"linux-x64", "x86_64-unknown-linux-gnu"},
                                     System{"windows-x64", "x86_64-w64-windows-gnu"},
                                     System{"linux-arm64", "aarch64-unknown-linux-gnu"}};

/// The one that this process runs on, if it is among those.
std::optional<System> hostSystem();

/// An object file that defines one symbol, an `ir::Built`, and needs none.
std::string writeObject(const ir::Bundle& bundle, const System& system, const std::string& symbol);

} // namespace woglac::codegen
