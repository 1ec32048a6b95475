#include "tools/cli/area_flags.h"

#include "compiler/support/text.h"

#include <fmt/format.h>

namespace woglac::cli {

Corner parseCorner(std::string_view flag, const std::string& text) try {
    const bool hasHeight = std::ranges::count(text, ',') != 1;
    return {parsePosition(flag, hasHeight ? text : text + ",0"), hasHeight};
} catch (const UsageError&) {
    throw UsageError(fmt::format("{}: {:?} is not X,Y,Z or X,Y in 32-bit integers", flag, text));
}

void addCornerFlags(Command& command, Int3& from, Int3& to) {
    command.option(
        "--from", "X,Y,Z", "A corner of the area, in blocks",
        [&from](const std::string& text) { from = parsePosition("--from", text); }, true);
    command.option(
        "--to", "X,Y,Z", "The opposite corner, which is included too",
        [&to](const std::string& text) { to = parsePosition("--to", text); }, true);
}

void AreaFlags::addTo(Command& command, const std::string& withoutHeights, const std::string& defaultStep) {
    command.option("--from", "X,Y[,Z]", "A corner block of the area; " + withoutHeights,
                   [this](const std::string& text) { from = parseCorner("--from", text); });
    command.option("--to", "X,Y[,Z]", "The opposite corner block",
                   [this](const std::string& text) { to = parseCorner("--to", text); });
    command.option("--step", "N", fmt::format("Look at every Nth block, a power of two (default {})", defaultStep),
                   [this](const std::string& text) {
                       step = parseWhole<i32>(text);
                       if (!isStep(step.value_or(0)))
                           throw UsageError(
                               fmt::format("--step: {:?} is not a power of two from 1 to {}", text, kLargestStep));
                   });
    command.flag("--bare", "Leave out all structures", isBare);
}

std::optional<Box> AreaFlags::area() const {
    if (from.has_value() != to.has_value())
        throw UsageError("--from and --to go together");
    if (from && from->hasHeight != to->hasHeight)
        throw UsageError("give a Z in both of --from and --to, or in neither");
    return from ? std::optional(Box::spanning(from->position, to->position)) : std::nullopt;
}

} // namespace woglac::cli
