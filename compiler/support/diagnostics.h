#pragma once

#include "compiler/support/span.h"

#include <fmt/core.h>

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace woglac {

enum class Severity : u8 { Error, Warning };

constexpr std::string_view nameOf(Severity severity) { return severity == Severity::Error ? "error" : "warning"; }

struct Diagnostic {
    Severity severity = Severity::Error;
    Span span; ///< Its line is 0 if the message is about no place in a source, as for a file that is missing.
    std::string message;
    std::vector<std::string> hints;

    /// A word within the span, and the one that was probably meant.
    struct Correction {
        std::string written, meant;
    };
    std::optional<Correction> correction;

    template <class... Args>
    Diagnostic& hint(fmt::format_string<Args...> format, Args&&... args) {
        hints.push_back(fmt::format(format, std::forward<Args>(args)...));
        return *this;
    }
};

/// The messages of one compilation, with the sources that they quote.
class Diagnostics {
public:
    /// Past this many errors, or warnings, the rest are only counted.
    static constexpr std::size_t kMaxKept = 100;

    /// Returns the number by which spans refer to the file. Without its text, messages quote no line.
    u32 addFile(std::string name, std::shared_ptr<const std::string> text);
    const std::vector<std::string>& fileNames() const { return fileNames_; }

    template <class... Args>
    Diagnostic& error(Span span, fmt::format_string<Args...> format, Args&&... args) {
        return add(Severity::Error, span, fmt::format(format, std::forward<Args>(args)...));
    }
    template <class... Args>
    Diagnostic& warning(Span span, fmt::format_string<Args...> format, Args&&... args) {
        return add(Severity::Warning, span, fmt::format(format, std::forward<Args>(args)...));
    }

    /// Drops all further messages about a stretch of text, where they would only follow from an error that is known.
    /// Stretches must not overlap.
    void mute(Stretch stretch) { muted_[stretch.last.start()] = stretch; }
    void muteAll() { isMuted_ = true; }
    void unmute() {
        muted_.clear();
        isMuted_ = false;
    }

    std::size_t count(Severity severity) const { return counts_[static_cast<int>(severity)]; }
    bool hasErrors() const { return count(Severity::Error) > 0; }
    /// Whether further errors would be dropped, so that costly hints can be spared.
    bool isFlooded() const { return count(Severity::Error) >= kMaxKept; }

    /// The messages that were kept, by file, line and column.
    std::vector<Diagnostic> sorted() const;
    /// `FILE:LINE:COLUMN`
    std::string placeOf(Span span) const;
    /// Every message as a terminal should show it: its place, the line with a caret, and its hints.
    std::string toString() const;

private:
    Diagnostic& add(Severity severity, Span span, std::string message);

    std::vector<std::string> fileNames_;
    std::vector<std::shared_ptr<const std::string>> texts_;
    std::deque<Diagnostic> kept_;
    Diagnostic dropped_;
    std::map<std::array<u32, 3>, Stretch> muted_; ///< By their ends.
    bool isMuted_ = false;
    std::array<std::size_t, 2> counts_{};
};

} // namespace woglac
