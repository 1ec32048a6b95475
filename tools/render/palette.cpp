#include "tools/render/palette.h"

#include "compiler/support/block_states.h"
#include "compiler/support/spelling.h"
#include "compiler/support/text.h"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace woglac::render {
namespace {

/// What may stand around a name or a colour: blanks, and what spreadsheets and configuration files put there.
constexpr std::string_view kPadding = " \t\r=:,;\"'";
constexpr std::string_view kNoBreakSpace = "\u00a0";

std::string_view unpadded(std::string_view text) {
    for (std::size_t size = 0; std::exchange(size, text.size()) != text.size();) {
        text.remove_prefix(std::min(text.find_first_not_of(kPadding), text.size()));
        text.remove_suffix(text.size() - (text.find_last_not_of(kPadding) + 1));
        while (text.starts_with(kNoBreakSpace))
            text.remove_prefix(kNoBreakSpace.size());
        while (text.ends_with(kNoBreakSpace))
            text.remove_suffix(kNoBreakSpace.size());
    }
    return text;
}

std::string_view shortName(std::string_view name) { return name.substr(name.starts_with("block.") ? 6 : 0); }

} // namespace

Palette::Palette(std::string path, const std::shared_ptr<const std::string>& text, Diagnostics& diagnostics) {
    if (text->find('\0') != std::string::npos) {
        diagnostics.error({}, "the palette '{}' is not UTF-8 text", path).hint("if it is UTF-16, save it as UTF-8");
        return;
    }
    Span span{.file = diagnostics.addFile(std::move(path), text)};
    for (std::string_view line : splitLines(withoutBom(*text))) {
        ++span.line;
        addLine(line, span, diagnostics);
    }
}

void Palette::addLine(std::string_view line, Span span, Diagnostics& diagnostics) {
    const auto spanOf = [&](std::string_view part) {
        span.column = countCodePoints(line.substr(0, part.data() - line.data())) + 1;
        span.length = countCodePoints(part);
        return span;
    };
    if (line.substr(0, line.find_last_not_of('\r') + 1).find('\r') != std::string_view::npos) {
        diagnostics.error(spanOf(line), "these lines end in CR alone").hint("save the palette with LF or CRLF");
        return;
    }
    const std::string_view content = unpadded(line.substr(0, line.find("//")));
    if (content.empty() || content.starts_with('#'))
        return;
    const auto isInName = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '.'; };
    const std::string_view name = leadingUid(content, std::ranges::find_if_not(content, isInName) - content.begin());
    std::string_view value = unpadded(content.substr(name.size()));
    // Only the first '#' can belong to the colour.
    value = unpadded(value.substr(0, value.find('#', 1)));

    if (name.empty() || value.empty())
        diagnostics.error(spanOf(content), "expected a name and a colour")
            .hint("write, for example, block.stone #808080");
    else if (const std::optional<Colour> colour = parseColour(value))
        entries_[spellingOf(shortName(name))] = {*colour, spanOf(name)};
    else
        diagnostics.error(spanOf(value), "{:?} is not a colour", value)
            .hint("write #rrggbb, #rrggbbaa, three whole numbers up to 255, or a basic name such as red");
}

std::optional<Colour> Palette::find(std::string_view name) const {
    const auto entry = entries_.find(shortName(entries_.contains(shortName(name)) ? name : withoutStates(name)));
    return entry == entries_.end() ? std::nullopt : std::optional(entry->second.colour);
}

void Palette::warnOfMisspellings(const std::vector<std::string>& names, Diagnostics& diagnostics) const {
    std::set<std::string_view> known, uncoloured;
    for (const std::string& name : names)
        (find(name) ? known : uncoloured).insert({shortName(name), shortName(withoutStates(name))});
    for (const auto& [name, entry] : entries_) {
        if (known.contains(name))
            continue;
        SpellingHint spelling(name);
        for (std::string_view candidate : uncoloured)
            spelling.consider(candidate);
        if (!spelling.best().empty())
            spelling.addTo(diagnostics.warning(entry.span, "nothing in this program is called '{}'", name));
    }
}

} // namespace woglac::render
