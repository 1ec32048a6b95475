#pragma once

#include "compiler/plan/plan.h"
#include "runtime/structures/observer.h"

#include <functional>
#include <map>
#include <mutex>

namespace woglac::engine {

/// Reports failed structures: each kind of failure at each place in the source once, and later how often it came.
/// Thread-safe.
class Warnings {
public:
    /// Takes one line, without its newline. Calls do not overlap.
    using Sink = std::function<void(std::string_view)>;

    Warnings(const ir::Plan& plan, Sink sink) : plan_(plan), sink_(std::move(sink)) {}

    void add(u32 entryRule, Int3 origin, const structures::Failure& failure);
    /// Reports the count of each failure that came more than once.
    void summarise();

private:
    struct Seen {
        std::string place, what;
        u64 count = 0;
    };

    const ir::Plan& plan_;
    Sink sink_;
    std::mutex mutex_;
    std::map<std::array<u32, 4>, Seen> seen_;
};

} // namespace woglac::engine
