#include "compiler/syntax/format.h"

#include "compiler/support/block_states.h"
#include "compiler/support/text.h"
#include "compiler/syntax/parser.h"

#include <fmt/format.h>

#include <cassert>

namespace woglac::syntax {
namespace {

constexpr std::string_view kBlanks = " \t\r\n\f";

/// A lone CR counts too, since it ends a comment.
std::size_t countLineBreaks(std::string_view text) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < text.size(); ++i)
        count += text[i] == '\n' || (text[i] == '\r' && !text.substr(i).starts_with("\r\n"));
    return count;
}

/// The one place where a blank has a meaning: `-3::abs()` is 3, and `- 3::abs()` is -3.
bool isMinusApartFromNumber(const Token& first, const Token& second) {
    return first.text == "-" && first.role == Role::Prefix && second.kind == TokenKind::Number &&
           first.end() != second.begin();
}

/// For two tokens on one line.
bool wantsBlank(const Token& first, const Token& second) {
    if (first.kind == TokenKind::Comment || second.kind == TokenKind::Comment)
        return true;
    if (first.role == Role::Prefix)
        return isMinusApartFromNumber(first, second);
    const auto joins = [](const Token& token) { return token.text == "." || token.text == "::"; };
    const bool clings = second.text == "," || second.text == ";" || second.text == ")" || second.role == Role::Suffix ||
                        second.role == Role::CallOpen;
    return !(clings || joins(first) || joins(second) || first.text == "(" ||
             (first.text == "{" && second.text == "}") || (first.role == Role::Flag && second.role == Role::Flag));
}

/// Line breaks are the author's, but for those around statements and bodies. All blanks are ours.
class Formatter {
public:
    Formatter(std::string_view text, std::span<const Token> tokens)
        : tokens_(tokens), out_(text.substr(0, text.size() - withoutBom(text).size())),
          lineEnd_(text.substr(0, text.find('\n')).ends_with('\r') ? "\r\n" : "\n") {
        findTallBodies();
    }

    std::string format() {
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            if (i > 0)
                separate(tokens_[i - 1], tokens_[i]);
            write(tokens_[i]);
            enter(i);
        }
        return tokens_.empty() ? out_ : out_.append(lineEnd_);
    }

private:
    void findTallBodies() {
        isTall_.resize(tokens_.size());
        std::vector<std::pair<std::size_t, std::size_t>> open; // Each brace, and the line breaks before it.
        std::size_t breaks = 0;
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            breaks += i > 0 ? countLineBreaks({tokens_[i - 1].begin(), tokens_[i].begin()}) : 0;
            if (tokens_[i].text == "{") {
                open.emplace_back(i, breaks);
            } else if (tokens_[i].text == "}") {
                isTall_[open.back().first] = breaks > open.back().second;
                open.pop_back();
            }
        }
    }

    void separate(const Token& first, const Token& second) {
        const std::size_t breaks = breaksBetween(first, second);
        for (std::size_t i = 0; i < breaks; ++i)
            out_ += lineEnd_;
        if (breaks > 0)
            out_.append(lineIndent_ = indentOf(second), '\t');
        else if (wantsBlank(first, second))
            out_ += ' ';
    }

    std::size_t breaksBetween(const Token& first, const Token& second) const {
        const std::size_t written = std::min<std::size_t>(countLineBreaks({first.end(), second.begin()}), 2);
        const bool isAtEdge = first.text == "{" || second.text == "}";
        const std::size_t kept = isAtEdge ? std::min<std::size_t>(written, 1) : written;
        if (second.kind == TokenKind::Comment)
            return kept;
        if (first.kind != TokenKind::Comment && !isBetweenStatements_ &&
            (second.text == ";" || second.text == "{" || second.text == ","))
            return 0;
        // A comment that starts a line may stay before its statement.
        const bool isAfterStatement = isBetweenStatements_ && !isLineOfComments_ && second.text != ";";
        const bool isInTallBody = bodies_.empty() || bodies_.back();
        return isInTallBody && (isAfterStatement || second.text == "}") ? std::max<std::size_t>(kept, 1) : kept;
    }

    std::size_t indentOf(const Token& token) const {
        if (!brackets_.empty())
            return brackets_.back() + (token.text == ")" ? 0 : 1);
        return token.text == "}" ? bodies_.size() - 1 : bodies_.size() + (isBetweenStatements_ ? 0 : 1);
    }

    void write(const Token& token) {
        if (token.kind == TokenKind::Comment) {
            std::vector<std::string_view> lines = splitLines(token.text);
            for (std::string_view& line : lines)
                line = line.substr(0, line.find_last_not_of(kBlanks) + 1);
            out_ += fmt::to_string(fmt::join(lines, lineEnd_));
        } else if (token.kind == TokenKind::BlockUid) {
            for (const char character : token.text)
                if (kBlanks.find(character) == std::string_view::npos)
                    out_.append(1, character).append(character == ',' ? " " : "");
        } else {
            out_ += token.text;
        }
    }

    /// Notes what a token opens or closes.
    void enter(std::size_t index) {
        const Token& token = tokens_[index];
        if (token.kind == TokenKind::Comment) {
            isLineOfComments_ |= index > 0 && countLineBreaks({tokens_[index - 1].end(), token.begin()}) > 0;
            return;
        }
        isLineOfComments_ = false;
        isBetweenStatements_ = token.endsStatement();
        if (token.text == "{")
            bodies_.push_back(isTall_[index]);
        else if (token.text == "}")
            bodies_.pop_back();
        else if (token.text == "(")
            brackets_.push_back(lineIndent_);
        else if (token.text == ")")
            brackets_.pop_back();
    }

    std::span<const Token> tokens_;
    std::string out_;
    std::string_view lineEnd_;
    std::vector<bool> isTall_; ///< For each `{`, whether its body spans lines.

    std::vector<bool> bodies_;          ///< Whether each open one is tall.
    std::vector<std::size_t> brackets_; ///< The indent of the line on which each open one stands.
    std::size_t lineIndent_ = 0;
    bool isBetweenStatements_ = true, isLineOfComments_ = true;
};

} // namespace

std::optional<std::string> format(std::string_view text, u32 file, Diagnostics& diagnostics) {
    const std::size_t errors = diagnostics.count(Severity::Error);
    const File tree = parse(text, file, diagnostics, Keep::TokensToo);
    if (!tree.isWhole || diagnostics.count(Severity::Error) > errors)
        return std::nullopt;
    std::string formatted = Formatter(text, tree.tokens).format();
    assert(formatted == text || essenceOf(formatted) == essenceOf(text));
    return formatted;
}

std::string essenceOf(std::string_view text) {
    Diagnostics ignored;
    const File tree = parse(text, 0, ignored, Keep::TokensToo);
    std::string essence;
    const Token* previous = nullptr;
    for (const Token& token : tree.tokens) {
        if (token.kind == TokenKind::Comment)
            continue;
        if (previous && isMinusApartFromNumber(*previous, token))
            essence += ' ';
        essence.append(token.kind == TokenKind::BlockUid ? canonicalUid(token.text) : std::string(token.text)) += '\0';
        previous = &token;
    }
    return essence;
}

} // namespace woglac::syntax
