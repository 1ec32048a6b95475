#pragma once

#include <array>
#include <string_view>

namespace woglac {

/// Each fast path can be turned off, to measure it or to rule it out. None changes a byte of any reply.
/// `docs/architecture.md` says what each does.
struct Switches {
    bool baking = true;
    bool lazy = true;
    bool columns = true;
    bool bands = true;
    bool split = true;
    bool prune = true;
    bool refine = true;
    bool partial = true;
    bool tables = true;
    bool sparse = true;
    bool guards = true;
    bool inlining = true;
    bool windows = true;
    bool scans = true;
    bool coarse = true;
    bool tiering = true;
    bool splice = true;
    bool squares = true;
};

struct SwitchInfo {
    std::string_view name;
    bool Switches::* member;
};

// clang-format off
inline constexpr std::array kSwitches{
    SwitchInfo{"baking", &Switches::baking},
    SwitchInfo{"lazy", &Switches::lazy},
    SwitchInfo{"columns", &Switches::columns},
    SwitchInfo{"bands", &Switches::bands},
    SwitchInfo{"split", &Switches::split},
    SwitchInfo{"prune", &Switches::prune},
    SwitchInfo{"refine", &Switches::refine},
    SwitchInfo{"partial", &Switches::partial},
    SwitchInfo{"tables", &Switches::tables},
    SwitchInfo{"sparse", &Switches::sparse},
    SwitchInfo{"guards", &Switches::guards},
    SwitchInfo{"inlining", &Switches::inlining},
    SwitchInfo{"windows", &Switches::windows},
    SwitchInfo{"scans", &Switches::scans},
    SwitchInfo{"coarse", &Switches::coarse},
    SwitchInfo{"tiering", &Switches::tiering},
    SwitchInfo{"splice", &Switches::splice},
    SwitchInfo{"squares", &Switches::squares},
};
// clang-format on

} // namespace woglac
