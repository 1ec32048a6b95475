#pragma once

#include <array>
#include <string_view>

namespace woglac {

/// Each fast path can be turned off, to measure it or to rule it out. None changes a byte of any reply.
/// `docs/architecture.md` says what each does.
struct Switches {
    bool lazy = true;
    bool columns = true;
    bool prune = true;
    bool guards = true;
    bool inlining = true;
    bool windows = true;
    bool tiering = true;
    bool splice = true;
};

struct SwitchInfo {
    std::string_view name;
    bool Switches::* member;
};

inline constexpr std::array kSwitches{
    SwitchInfo{"lazy", &Switches::lazy},         SwitchInfo{"columns", &Switches::columns},
    SwitchInfo{"prune", &Switches::prune},       SwitchInfo{"guards", &Switches::guards},
    SwitchInfo{"inlining", &Switches::inlining}, SwitchInfo{"windows", &Switches::windows},
    SwitchInfo{"tiering", &Switches::tiering},   SwitchInfo{"splice", &Switches::splice},
};

} // namespace woglac
