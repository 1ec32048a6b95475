#pragma once

#include "compiler/support/span.h"
#include "tools/lsp/protocol.h"

namespace woglac::lsp {

/// Converts between the three ways to name a place in a text: bytes, the compiler's spans, and the editor's positions.
/// A place beyond a line or the text stands for its end.
class Text {
public:
    /// An editor that opens a file by itself hides its byte order mark.
    Text(std::string_view bytes, bool editorSeesBom);

    std::string_view bytes() const { return bytes_; }

    std::size_t offsetOf(Position position) const;
    std::size_t offsetOf(Span place) const;
    std::size_t offsetOf(const char* within) const { return within - bytes_.data(); }
    Span placeOf(std::size_t offset, u32 file) const;
    /// Fast for offsets that come in order, however long the line.
    Position positionOf(std::size_t offset) const;

    std::string_view partAt(Span span) const;
    Range rangeOf(std::string_view part) const;

private:
    std::string_view bytes_;
    /// Where lines start. For an editor, a lone CR ends one too.
    std::vector<std::size_t> editorLines_, compilerLines_;
    mutable std::size_t lastOffset_ = 0;
    mutable Position lastPosition_{UINT32_MAX};
};

} // namespace woglac::lsp
