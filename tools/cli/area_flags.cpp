#include "tools/cli/area_flags.h"

#include "compiler/support/text.h"
#include "runtime/world/generator.h"

#include <fmt/format.h>

namespace woglac::cli {
namespace {

Int3 parsePair(std::string_view flag, const std::string& text, std::string_view form) try {
    return parsePosition(flag, text + ",0");
} catch (const UsageError&) {
    throw UsageError(fmt::format("{}: {:?} is not {} in 32-bit integers", flag, text, form));
}

} // namespace

Corner parseCorner(std::string_view flag, const std::string& text) try {
    const bool hasHeight = std::ranges::count(text, ',') != 1;
    return {parsePosition(flag, hasHeight ? text : text + ",0"), hasHeight};
} catch (const UsageError&) {
    throw UsageError(fmt::format("{}: {:?} is not X,Y,Z or X,Y in 32-bit integers", flag, text));
}

void ExtentFlags::addTo(Command& command, const std::string& defaultHeights) {
    command.option("--from", "X,Y[,Z]", "A corner of the area, in blocks",
                   [this](const std::string& text) { from_ = parseCorner("--from", text); });
    command.option("--to", "X,Y[,Z]", "The opposite corner, which is included too",
                   [this](const std::string& text) { to_ = parseCorner("--to", text); });
    command.option("--around", "X,Y", "The centre of a disc, in place of corners or within them",
                   [this](const std::string& text) { centre_ = parsePair("--around", text, "X,Y"); });
    command.option("--radius", "R", "The disc's radius, in blocks", [this](const std::string& text) {
        radius_ = parseCount("--radius", text, 0, Disc::kLargestRadius);
    });
    command.option("--heights", "LOW,HIGH",
                   fmt::format("The range of z, unless the corners have one (default: {})", defaultHeights),
                   [this](const std::string& text) { heights_ = parsePair("--heights", text, "LOW,HIGH"); });
}

std::optional<Extent> ExtentFlags::get(i32 lowest, i32 highest) const {
    const AreaFlags corners{from_, to_};
    std::optional<Box> box = corners.area();
    if (centre_.has_value() != radius_.has_value())
        throw UsageError("--around and --radius go together");
    if (heights_ && (corners.hasHeights() || (!box && !centre_)))
        throw UsageError("--heights goes with --around, or with corners that have no Z");
    std::optional<Disc> disc;
    if (centre_ && radius_)
        disc = {(*centre_)[0], (*centre_)[1], *radius_};
    if (!box && disc)
        box = disc->bounds(0, 0);
    if (!box)
        return std::nullopt;
    if (!corners.hasHeights()) {
        const Int3 ends = heights_.value_or(Int3{lowest, highest});
        std::tie(box->low[2], box->high[2]) = std::minmax(ends[0], ends[1]);
    }
    return Extent{*box, disc};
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
