#pragma once

#include "compiler/support/types.h"

#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

/// The structures of the Language Server Protocol that we use, with its names and numbers.
namespace woglac::lsp {

/// Both count from 0, and `character` counts units of UTF-16.
struct Position {
    u32 line = 0, character = 0;

    auto operator<=>(const Position&) const = default;
};

struct Range {
    Position start, end;

    auto operator<=>(const Range&) const = default;
};

struct Location {
    std::string uri;
    Range range;
};

struct TextEdit {
    Range range;
    std::string newText;
};

struct WorkspaceEdit {
    std::map<std::string, std::vector<TextEdit>> changes; ///< By URI.
};

struct MarkupContent {
    std::string kind, value;
};

struct Hover {
    MarkupContent contents;
    Range range;
};

/// The protocol's `Diagnostic`.
struct Report {
    enum class Severity : u8 { Error = 1, Warning = 2 };

    Range range;
    Severity severity;
    std::string message;
    std::string source = "woglac";

    auto operator<=>(const Report&) const = default;
};

struct CodeAction {
    std::string title;
    std::vector<Report> diagnostics;
    WorkspaceEdit edit;
    std::string kind = "quickfix";
    bool isPreferred = true;
};

struct DocumentHighlight {
    Range range;
};

struct DocumentSymbol {
    enum class Kind : u8 {
        Namespace = 3,
        Class = 5,
        Property = 7,
        Field = 8,
        Enum = 10,
        Function = 12,
        Variable = 13,
        Struct = 23
    };

    std::string name, detail;
    Kind kind;
    Range range, selectionRange;
    std::vector<DocumentSymbol> children;
};

struct CompletionItem {
    enum class Kind : u8 {
        Function = 3,
        Field = 5,
        Variable = 6,
        Class = 7,
        Module = 9,
        Property = 10,
        Enum = 13,
        Keyword = 14,
        File = 17,
        Folder = 19,
        EnumMember = 20,
        Struct = 22,
    };

    std::string label;
    Kind kind;
    std::optional<std::string> detail, documentation;
    TextEdit textEdit;
    std::string sortText;
};

struct ParameterInformation {
    std::string label;
};

struct SignatureInformation {
    std::string label, documentation;
    std::vector<ParameterInformation> parameters;
    u32 activeParameter = 0;
};

struct SignatureHelp {
    std::vector<SignatureInformation> signatures;
    u32 activeSignature = 0, activeParameter = 0;
};

struct InlayHint {
    Position position;
    std::string label;
    int kind = 1; ///< That of a type.
};

struct SemanticTokens {
    std::vector<u32> data;
};

/// A request that was understood and cannot be granted. The editor shows its message.
struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

} // namespace woglac::lsp
