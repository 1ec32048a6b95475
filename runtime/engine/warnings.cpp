#include "runtime/engine/warnings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace woglac::engine {

void Warnings::add(u32 entryRule, Int3 origin, const structures::Failure& failure) {
    const Span span = failure.span;
    const std::lock_guard lock(mutex_);
    Seen& seen = seen_[{span.file, span.line, span.column, static_cast<u32>(failure.kind)}];
    if (seen.count++ > 0 || !sink_)
        return;
    seen.place = fmt::format("{}:{}", lineOf(plan_, span), span.column);
    seen.what = failure.what;
    sink_(fmt::format("{}: warning: the structure of rule '{}' at ({}) is left out: {}", seen.place,
                      plan_.structures.rules[entryRule].frame.path, fmt::join(origin, ", "), seen.what));
}

void Warnings::summarise() {
    const std::lock_guard lock(mutex_);
    for (const auto& [key, seen] : seen_)
        if (seen.count > 1 && sink_)
            sink_(fmt::format("{}: note: structures were left out {} times in all because {}", seen.place, seen.count,
                              seen.what));
}

} // namespace woglac::engine
