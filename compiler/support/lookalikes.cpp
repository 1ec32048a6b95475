#include "compiler/support/lookalikes.h"

#include "compiler/support/text.h"

namespace woglac {
namespace {

struct Run {
    char32_t first, last;
    std::string_view name, plain;
};

/// Has all of Unicode's white space, controls and default-ignorable code points, apart from the language's blanks.
constexpr Run kRuns[] = {
    {0x0000, 0x0008, "a control character", ""},
    {0x000b, 0x000b, "a vertical tab", " "},
    {0x000e, 0x001f, "a control character", ""},
    {0x007f, 0x0084, "a control character", ""},
    {0x0085, 0x0085, "a next-line character", "\n"},
    {0x0086, 0x009f, "a control character", ""},
    {0x00a0, 0x00a0, "a no-break space", " "},
    {0x00ab, 0x00ab, "an angle quote", "\""},
    {0x00ad, 0x00ad, "a soft hyphen", ""},
    {0x00b1, 0x00b1, "a plus-minus sign", "+-"},
    {0x00b4, 0x00b4, "an acute accent", "'"},
    {0x00b7, 0x00b7, "a middle dot", "*"},
    {0x00bb, 0x00bb, "an angle quote", "\""},
    {0x00d7, 0x00d7, "a multiplication sign", "*"},
    {0x00f7, 0x00f7, "a division sign", "/"},
    {0x02bc, 0x02bc, "a modifier apostrophe", "'"},
    {0x02dc, 0x02dc, "a small tilde", "~"},
    {0x034f, 0x034f, "a grapheme joiner", ""},
    {0x037e, 0x037e, "a Greek question mark", ";"},
    {0x060c, 0x060c, "an Arabic comma", ","},
    {0x061b, 0x061b, "an Arabic semicolon", ";"},
    {0x061c, 0x061c, "a mark of text direction", ""},
    {0x115f, 0x1160, "a Hangul filler", ""},
    {0x1680, 0x1680, "an Ogham space", " "},
    {0x17b4, 0x17b5, "an inherent vowel", ""},
    {0x180b, 0x180f, "a Mongolian format character", ""},
    {0x2000, 0x2006, "a typographic space", " "},
    {0x2007, 0x2007, "a figure space", " "},
    {0x2008, 0x2008, "a punctuation space", " "},
    {0x2009, 0x2009, "a thin space", " "},
    {0x200a, 0x200a, "a hair space", " "},
    {0x200b, 0x200b, "a zero-width space", ""},
    {0x200c, 0x200c, "a zero-width non-joiner", ""},
    {0x200d, 0x200d, "a zero-width joiner", ""},
    {0x200e, 0x200f, "a mark of text direction", ""},
    {0x2010, 0x2010, "a typographic hyphen", "-"},
    {0x2011, 0x2011, "a non-breaking hyphen", "-"},
    {0x2012, 0x2012, "a figure dash", "-"},
    {0x2013, 0x2013, "an en dash", "-"},
    {0x2014, 0x2014, "an em dash", "-"},
    {0x2015, 0x2015, "a horizontal bar", "-"},
    {0x2018, 0x201b, "a curly quote", "'"},
    {0x201c, 0x201f, "a curly quote", "\""},
    {0x2028, 0x2028, "a line separator", "\n"},
    {0x2029, 0x2029, "a paragraph separator", "\n"},
    {0x202a, 0x202e, "a mark of text direction", ""},
    {0x202f, 0x202f, "a narrow no-break space", " "},
    {0x2032, 0x2032, "a prime", "'"},
    {0x2033, 0x2033, "a double prime", "\""},
    {0x2039, 0x203a, "an angle quote", "'"},
    {0x2044, 0x2044, "a fraction slash", "/"},
    {0x205f, 0x205f, "a mathematical space", " "},
    {0x2060, 0x2060, "a word joiner", ""},
    {0x2061, 0x2065, "an invisible operator", ""},
    {0x2066, 0x2069, "a mark of text direction", ""},
    {0x206a, 0x206f, "a format character", ""},
    {0x2192, 0x2192, "an arrow", "->"},
    {0x2212, 0x2212, "a minus sign", "-"},
    {0x2215, 0x2215, "a division slash", "/"},
    {0x2217, 0x2217, "an asterisk operator", "*"},
    {0x2219, 0x2219, "a bullet operator", "*"},
    {0x2223, 0x2223, "a divides sign", "|"},
    {0x2236, 0x2236, "a ratio sign", ":"},
    {0x2237, 0x2237, "a proportion sign", "::"},
    {0x223c, 0x223c, "a tilde operator", "~"},
    {0x2260, 0x2260, "a not-equal sign", "!="},
    {0x2264, 0x2264, "a less-or-equal sign", "<="},
    {0x2265, 0x2265, "a greater-or-equal sign", ">="},
    {0x22c5, 0x22c5, "a dot operator", "*"},
    {0x2715, 0x2716, "a multiplication cross", "*"},
    {0x2800, 0x2800, "a blank Braille pattern", " "},
    {0x3000, 0x3000, "an ideographic space", " "},
    {0x3001, 0x3001, "an ideographic comma", ","},
    {0x3002, 0x3002, "an ideographic full stop", "."},
    {0x300a, 0x300f, "an East Asian quote", "\""},
    {0x301c, 0x301c, "a wave dash", "~"},
    {0x301d, 0x301f, "an East Asian quote", "\""},
    {0x30fc, 0x30fc, "a long vowel mark", "-"},
    {0x3164, 0x3164, "a Hangul filler", ""},
    {0xfe00, 0xfe0f, "a variation selector", ""},
    {0xfe58, 0xfe58, "a small em dash", "-"},
    {0xfe63, 0xfe63, "a small hyphen", "-"},
    {0xfeff, 0xfeff, "a byte order mark", ""},
    {0xffa0, 0xffa0, "a Hangul filler", ""},
    {0xfff0, 0xfffb, "a format character", ""},
    {0x1bca0, 0x1bca3, "a format character", ""},
    {0x1d173, 0x1d17a, "a format character", ""},
    {0xe0000, 0xe0fff, "a tag or a variation selector", ""},
};

/// The full-width forms are all of visible ASCII, in order.
constexpr char32_t kFirstFullWidth = 0xff01, kLastFullWidth = 0xff5e;

std::string remedyFor(std::string_view plain) {
    if (plain.empty())
        return "delete it";
    if (plain == " ")
        return "type an ordinary space instead";
    if (plain == "\n")
        return "type an ordinary line break instead";
    return plain == "'" ? "type \"'\" instead" : fmt::format("type '{}' instead", plain);
}

} // namespace

std::string Lookalike::advice() const {
    return fmt::format("U+{:04X} is {}{}; {}", static_cast<u32>(code), name,
                       plain.empty() ? ", which cannot be seen" : "", remedyFor(plain));
}

std::optional<Lookalike> lookalikeOf(char32_t code) {
    if (code >= kFirstFullWidth && code <= kLastFullWidth)
        return Lookalike{code, "a full-width character",
                         std::string(1, static_cast<char>(code - kFirstFullWidth + '!'))};
    for (const Run& run : kRuns)
        if (code >= run.first && code <= run.last)
            return Lookalike{code, std::string(run.name), std::string(run.plain)};
    return std::nullopt;
}

void hintAtLookalike(Diagnostic& diagnostic, std::string_view text) {
    for (const char32_t code : codePointsOf(text)) {
        if (const std::optional<Lookalike> lookalike = lookalikeOf(code)) {
            diagnostic.hints.push_back(lookalike->advice());
            return;
        }
    }
}

} // namespace woglac
