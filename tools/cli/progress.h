#pragma once

#include "compiler/support/types.h"

#include <chrono>

/// What the commands that work through an area have in common.
namespace woglac::cli {

using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point start);

class ProgressLine {
public:
    /// Of the chunks that are `done`, only those that were `made` count for the rate.
    void show(u64 done, u64 made, u64 total);

private:
    u64 madeAtStart_ = 0;
    Clock::time_point start_;
};

/// From now on, a signal such as Ctrl+C does not end the process. No other thread may be running yet.
void catchStopSignals();
/// The first that came since, or 0.
int stopSignal();

} // namespace woglac::cli
