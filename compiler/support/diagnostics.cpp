#include "compiler/support/diagnostics.h"

#include "compiler/support/text.h"

#include <algorithm>

namespace woglac {
namespace {

/// In code points: how much of a line is shown on each side of the caret, and how much of a message.
constexpr std::size_t kContext = 100;
constexpr std::size_t kLongestMessage = 1000;

/// Keeps a user's text from breaking the line or steering the terminal.
std::string printable(std::string_view text) {
    std::string result(text.substr(0, validUtf8Bytes(text)));
    std::ranges::replace_if(result, [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7f; }, ' ');
    return result.size() < text.size() ? result + "..." : result;
}

std::string clipped(std::string_view text, std::size_t codePoints) {
    const std::string_view head = firstCodePoints(text, codePoints);
    return printable(head) + (head.size() < text.size() ? "..." : "");
}

std::string excerpt(std::string_view line, Span span) {
    std::string_view before = firstCodePoints(line, span.column - 1);
    const std::string_view after = line.substr(before.size());
    const std::size_t skipped = span.column > kContext ? span.column - kContext : 0;
    before.remove_prefix(firstCodePoints(before, skipped).size());

    const std::string lead = (skipped > 0 ? "..." : "") + printable(before);
    std::string caret;
    for (char c : lead)
        if (startsCodePoint(c))
            caret += c == '\t' ? '\t' : ' ';
    const std::size_t marked = std::min({std::size_t{span.length}, countCodePoints(after), kContext});
    caret += '^' + std::string(std::max<std::size_t>(marked, 1) - 1, '~');
    return fmt::format("    {}{}\n    {}\n", lead, clipped(after, kContext), caret);
}

} // namespace

u32 Diagnostics::addFile(std::string name, std::shared_ptr<const std::string> text) {
    fileNames_.push_back(std::move(name));
    texts_.push_back(std::move(text));
    return texts_.size() - 1;
}

Diagnostic& Diagnostics::add(Severity severity, Span span, std::string message) {
    const auto muted = muted_.lower_bound(span.start());
    if (isMuted_ || (muted != muted_.end() && muted->second.contains(span)))
        return dropped_ = {};
    Diagnostic& slot = ++counts_[static_cast<int>(severity)] > kMaxKept ? dropped_ : kept_.emplace_back();
    return slot = {severity, span, std::move(message), {}};
}

std::vector<Diagnostic> Diagnostics::sorted() const {
    std::multimap<std::array<u32, 3>, const Diagnostic*> byPlace;
    for (const Diagnostic& diagnostic : kept_)
        byPlace.emplace(diagnostic.span.start(), &diagnostic);
    std::vector<Diagnostic> result;
    result.reserve(byPlace.size());
    for (const auto& [place, diagnostic] : byPlace)
        result.push_back(*diagnostic);
    return result;
}

std::string Diagnostics::placeOf(Span span) const {
    return fmt::format("{}:{}:{}", fileNames_[span.file], span.line, span.column);
}

std::string Diagnostics::toString() const {
    std::string out;
    std::map<u32, std::vector<std::string_view>> lines;
    for (const Diagnostic& diagnostic : sorted()) {
        const Span span = diagnostic.span;
        if (span.line > 0)
            out += printable(placeOf(span)) + ": ";
        out += fmt::format("{}: {}\n", nameOf(diagnostic.severity), clipped(diagnostic.message, kLongestMessage));
        if (span.line > 0 && texts_[span.file]) {
            if (!lines.contains(span.file))
                lines[span.file] = splitLines(withoutBom(*texts_[span.file]));
            out += excerpt(lines[span.file].at(span.line - 1), span);
        }
        for (const std::string& hint : diagnostic.hints)
            out += fmt::format("    hint: {}\n", clipped(hint, kLongestMessage));
    }
    for (Severity severity : {Severity::Error, Severity::Warning})
        if (count(severity) > kMaxKept)
            out += fmt::format("note: only the first {} {}s are shown\n", kMaxKept, nameOf(severity));
    return out;
}

} // namespace woglac
