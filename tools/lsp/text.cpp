#include "tools/lsp/text.h"

#include "compiler/support/text.h"

#include <algorithm>

namespace woglac::lsp {
namespace {

/// The units of UTF-16 that start at a byte of UTF-8.
u32 unitsAt(char byte) { return !startsCodePoint(byte) ? 0 : static_cast<u8>(byte) >= 0xf0 ? 2 : 1; }

std::size_t lineAt(const std::vector<std::size_t>& starts, std::size_t offset) {
    return std::max<std::size_t>(std::ranges::upper_bound(starts, offset) - starts.begin(), 1) - 1;
}

} // namespace

Text::Text(std::string_view bytes, bool editorSeesBom) : bytes_(bytes) {
    const std::size_t bom = bytes.size() - withoutBom(bytes).size();
    editorLines_ = {editorSeesBom ? 0 : bom};
    compilerLines_ = {bom};
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        if (bytes[i] == '\n')
            compilerLines_.push_back(i + 1);
        if (bytes[i] == '\n' || (bytes[i] == '\r' && !bytes.substr(i).starts_with("\r\n")))
            editorLines_.push_back(i + 1);
    }
}

std::size_t Text::offsetOf(Position position) const {
    if (position.line >= editorLines_.size())
        return bytes_.size();
    std::size_t offset = editorLines_[position.line];
    for (u64 units = 0; offset < bytes_.size() && bytes_[offset] != '\n' && bytes_[offset] != '\r'; ++offset) {
        units += unitsAt(bytes_[offset]);
        if (units > position.character)
            break;
    }
    return offset;
}

std::size_t Text::offsetOf(Span place) const {
    if (place.line == 0 || place.line > compilerLines_.size())
        return place.line == 0 ? compilerLines_[0] : bytes_.size();
    const std::size_t start = compilerLines_[place.line - 1];
    return start + firstCodePoints(bytes_.substr(start), place.column - 1).size();
}

Span Text::placeOf(std::size_t offset, u32 file) const {
    const std::size_t line = lineAt(compilerLines_, offset), start = compilerLines_[line];
    const std::size_t column = countCodePoints(bytes_.substr(start, std::max(offset, start) - start));
    return {file, static_cast<u32>(line + 1), static_cast<u32>(column + 1)};
}

Position Text::positionOf(std::size_t offset) const {
    const u32 line = lineAt(editorLines_, offset);
    if (line != lastPosition_.line || offset < lastOffset_) {
        lastOffset_ = editorLines_[line];
        lastPosition_ = {line, 0};
    }
    for (; lastOffset_ < offset; ++lastOffset_)
        lastPosition_.character += unitsAt(bytes_[lastOffset_]);
    return lastPosition_;
}

std::string_view Text::partAt(Span span) const { return firstCodePoints(bytes_.substr(offsetOf(span)), span.length); }

Range Text::rangeOf(std::string_view part) const {
    const char* first = part.data();
    return {positionOf(offsetOf(first)), positionOf(offsetOf(first) + part.size())};
}

} // namespace woglac::lsp
