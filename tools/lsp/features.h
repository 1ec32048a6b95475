#pragma once

#include "tools/lsp/cursor.h"
#include "tools/lsp/pictures.h"

/// The answers to an editor's requests.
namespace woglac::lsp {

// reports.cpp

/// By URI. Each of the programs' files has an entry, even if it is empty.
std::map<std::string, std::set<Report>> reportsOf(const std::vector<SharedProgram>& programs);
std::vector<CodeAction> quickFixesIn(const Source& source, Range range);

// hover.cpp

std::optional<Hover> hoverAt(const Cursor& cursor, Painter& painter, bool takesMarkdown);

// navigation.cpp

/// A place where a name is written.
struct Occurrence {
    std::string path;
    std::size_t offset, bytes; ///< In the `n_2` that names a second node `n`, only the `n`.
    Location location;
    bool defines;
};

/// Of the name at the cursor, in every program that shares a file with it. They are sorted by path and offset.
std::vector<Occurrence> occurrencesOf(const Cursor& cursor, Workspace& workspace);
std::vector<Location> definitionsOf(const Cursor& cursor, const Imports& imports);
std::vector<DocumentHighlight> highlightsOf(const Cursor& cursor);
std::vector<DocumentSymbol> outlineOf(const Source& source);

// rename.cpp. Both throw a `Refusal`.

Range prepareRename(const Cursor& cursor);
WorkspaceEdit rename(const Cursor& cursor, const std::string& newName, Workspace& workspace);

// completion.cpp and signatures.cpp

std::vector<CompletionItem> completionsAt(const Cursor& cursor, const std::vector<std::string>& lookupDirectories);
std::optional<SignatureHelp> signatureHelpAt(const Cursor& cursor);

// colours.cpp

inline constexpr std::array kTokenTypes{"namespace", "enum",     "struct",   "class",     "enumMember",
                                        "variable",  "property", "function", "parameter", "macro",
                                        "keyword",   "type",     "number",   "string",    "comment"};
inline constexpr std::array kTokenModifiers{"declaration", "defaultLibrary", "readonly", "flat", "solid"};

SemanticTokens coloursOf(const Source& source);
std::vector<InlayHint> hintsIn(const Source& source, Range range);

} // namespace woglac::lsp
