#pragma once

#include <array>
#include <string_view>

namespace woglac {

/// Each fast path can be turned off, to measure it or to rule it out. None changes a byte of any reply.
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
    SwitchInfo{"lazy", &Switches::lazy},         // Skip the side of a choice that no cell of a row takes.
    SwitchInfo{"columns", &Switches::columns},   // Store 2D values for all of a column's chunks.
    SwitchInfo{"prune", &Switches::prune},       // Prove by bounds that a whole chunk has one value.
    SwitchInfo{"guards", &Switches::guards},     // Skip a noise in rows where its value cannot matter.
    SwitchInfo{"inlining", &Switches::inlining}, // Recompute cheap samples and single points instead of storing them.
    SwitchInfo{"windows", &Switches::windows},   // Read a constant offset as a shifted tile instead of gathering.
    SwitchInfo{"tiering", &Switches::tiering},   // Compile point kernels once they prove hot.
    SwitchInfo{"splice", &Switches::splice},     // Lend the pages of uniform replies to a pipe instead of copying.
};

} // namespace woglac
