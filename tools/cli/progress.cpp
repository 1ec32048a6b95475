#include "tools/cli/progress.h"

#include "compiler/support/platform.h"
#include "tools/cli/console.h"

#include <fmt/format.h>

#include <atomic>

namespace woglac::cli {
namespace {

std::atomic<int> caughtSignal = 0;

} // namespace

double secondsSince(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

void ProgressLine::show(u64 done, u64 made, u64 total) {
    std::string text = fmt::format("{} of {} chunks ({}%)", done, total, done * 100 / std::max<u64>(total, 1));
    if (madeAtStart_ == 0) {
        madeAtStart_ = made;
        start_ = Clock::now();
    } else if (made > madeAtStart_) {
        const double rate = static_cast<double>(made - madeAtStart_) / secondsSince(start_);
        const auto left = static_cast<u64>(static_cast<double>(total - done) / rate) + 1;
        text += fmt::format(", {:.0f} a second, {}:{:02}:{:02} left", rate, left / 3600, left / 60 % 60, left % 60);
    }
    showProgress(text);
}

void catchStopSignals() {
    platform::holdStopSignals();
    platform::onStopSignal([](int number) { caughtSignal = number; });
}

int stopSignal() { return caughtSignal; }

} // namespace woglac::cli
