#include "compiler/support/pair_file.h"

#include "compiler/support/block_states.h"
#include "compiler/support/spelling.h"
#include "compiler/support/text.h"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace woglac {
namespace {

/// What may stand around a name or a value: blanks, and what spreadsheets and configuration files put there.
constexpr std::string_view kPadding = " \t\r=:,;\"'";
constexpr std::array<std::string_view, 3> kWidePadding{"\u00a0", "\u201c", "\u201d"};

std::string_view unpadded(std::string_view text) {
    for (std::size_t size = 0; std::exchange(size, text.size()) != text.size();) {
        text.remove_prefix(std::min(text.find_first_not_of(kPadding), text.size()));
        text.remove_suffix(text.size() - (text.find_last_not_of(kPadding) + 1));
        for (const std::string_view wide : kWidePadding) {
            while (text.starts_with(wide))
                text.remove_prefix(wide.size());
            while (text.ends_with(wide))
                text.remove_suffix(wide.size());
        }
    }
    return text;
}

/// Up to the first padding or `separator`, and on to the end of the states that follow there.
std::string_view leadingWord(std::string_view text, std::string_view separators) {
    std::size_t end = std::min(text.find_first_of(separators), text.size());
    for (const std::string_view wide : kWidePadding)
        end = std::min(end, text.find(wide));
    return leadingUid(text, end);
}

/// What a line may call a block, from the most exact.
std::array<std::string_view, 3> keysOf(std::string_view name) {
    return {shortName(name), shortName(withoutStates(name)), shortName(stemOf(name))};
}

} // namespace

PairFile::PairFile(const Form& form, std::string path, const std::shared_ptr<const std::string>& text,
                   Diagnostics& diagnostics) {
    if (text->find('\0') != std::string::npos) {
        diagnostics.error({}, "the {} '{}' is not UTF-8 text", form.file, path)
            .hint("if it is UTF-16, save it as UTF-8");
        return;
    }
    Span span{.file = diagnostics.addFile(std::move(path), text)};
    for (const std::string_view line : splitLines(withoutBom(*text))) {
        ++span.line;
        addLine(form, line, span, diagnostics);
    }
}

void PairFile::addLine(const Form& form, std::string_view line, Span span, Diagnostics& diagnostics) {
    const auto spanOf = [&](std::string_view part) {
        span.column = countCodePoints(line.substr(0, part.data() - line.data())) + 1;
        span.length = countCodePoints(part);
        return span;
    };
    if (line.substr(0, line.find_last_not_of('\r') + 1).find('\r') != std::string_view::npos) {
        diagnostics.error(spanOf(line), "these lines end in CR alone").hint("save the {} with LF or CRLF", form.file);
        return;
    }
    const std::string_view content = unpadded(line.substr(0, line.find("//")));
    if (content.empty() || content.starts_with('#'))
        return;
    const std::string_view name = leadingWord(content, " \t=:,;\"'#[");
    std::string_view value = unpadded(content.substr(name.size()));
    value = unpadded(value.substr(0, value.find('#', form.isName ? 0 : 1)));

    if (shortName(name).empty() || value.empty()) {
        diagnostics.error(spanOf(content), "expected a name and {}", form.value)
            .hint("write, for example, {}", form.example);
    } else if (form.isName && leadingWord(value, " \t,;\"[") != value) {
        diagnostics.error(spanOf(value), "{:?} is not one name", shortened(value, 80))
            .hint("write, for example, {}, and start a comment with '#'", form.example);
    } else {
        pairs_.push_back({spellingOf(shortName(name)), std::string(value), spanOf(name), spanOf(value)});
        indices_[pairs_.back().name] = pairs_.size() - 1;
    }
}

const PairFile::Pair* PairFile::find(std::string_view name) const {
    for (const std::string_view key : keysOf(name))
        if (const auto entry = indices_.find(key); entry != indices_.end())
            return &pairs_[entry->second];
    return nullptr;
}

bool PairFile::has(std::string_view name) const { return indices_.contains(shortName(name)); }

void PairFile::warnOfMisspellings(const std::vector<std::string>& names, Diagnostics& diagnostics) const {
    std::set<std::string_view> paired, unpaired;
    for (const std::string& name : names)
        for (const std::string_view key : keysOf(name))
            (find(name) != nullptr ? paired : unpaired).insert(key);
    for (const auto& [name, index] : indices_) {
        if (paired.contains(name))
            continue;
        SpellingHint spelling(name);
        for (const std::string_view candidate : unpaired)
            spelling.consider(candidate);
        if (!spelling.best().empty())
            spelling.addTo(diagnostics.warning(pairs_[index].nameSpan, "nothing in this world is called '{}'", name));
    }
}

} // namespace woglac
