// What the language server makes of a text that is being typed.

#include "tests/fuzz/target.h"
#include "tools/lsp/features.h"

#include <algorithm>
#include <random>

namespace woglac::fuzz {
namespace {

using namespace lsp;

constexpr const char* kPath = "/nowhere/main.woglac";
constexpr int kCursors = 6;

void requireWithin(const Source& source, Range range) {
    const Text& text = source.document.text;
    require(range.start <= range.end && range.end <= text.positionOf(text.bytes().size()), "a range lies in its text");
}

void requireNested(const Source& source, const std::vector<DocumentSymbol>& symbols) {
    for (const DocumentSymbol& symbol : symbols) {
        requireWithin(source, symbol.range);
        // VS Code drops the whole outline otherwise.
        require(!symbol.name.empty(), "a symbol has a name");
        require(symbol.range.start <= symbol.selectionRange.start && symbol.selectionRange.end <= symbol.range.end,
                "a symbol's name lies in its range");
        requireNested(source, symbol.children);
    }
}

void askAbout(const Source& source) {
    const Range whole = source.document.text.rangeOf(source.document.text.bytes());
    const auto reports = reportsOf({source.program});
    for (const Report& report : reports.at(source.document.uri))
        requireWithin(source, report.range);
    for (const CodeAction& fix : quickFixesIn(source, whole))
        requireWithin(source, fix.edit.changes.at(source.document.uri).at(0).range);
    for (const InlayHint& hint : hintsIn(source, whole))
        requireWithin(source, {hint.position, hint.position});
    requireNested(source, outlineOf(source));
    require(coloursOf(source).data.size() % 5 == 0, "a colour is five numbers");
}

void askAt(const Cursor& cursor, Workspace& workspace) {
    Painter painter(PictureStyle::None);
    if (const std::optional<Hover> hover = hoverAt(cursor, painter, true))
        requireWithin(cursor, hover->range);
    for (const CompletionItem& item : completionsAt(cursor, {})) {
        requireWithin(cursor, item.textEdit.range);
        require(item.textEdit.range.start.line == item.textEdit.range.end.line, "a completion replaces part of a line");
    }
    if (const std::optional<SignatureHelp> help = signatureHelpAt(cursor))
        require(help->activeSignature < help->signatures.size(), "the active signature is one of those given");
    for (const DocumentHighlight& highlight : highlightsOf(cursor))
        requireWithin(cursor, highlight.range);
    for (const Location& definition : definitionsOf(cursor, workspace.imports()))
        if (definition.uri == cursor.document.uri)
            requireWithin(cursor, definition.range);
    try {
        const WorkspaceEdit edits = rename(cursor, "renamed", workspace);
        for (const TextEdit& edit : edits.changes.at(cursor.document.uri))
            requireWithin(cursor, edit.range);
    } catch (const Refusal&) { // NOLINT(bugprone-empty-catch): most places have nothing to rename.
    }
}

bool runEditor(std::string_view input) {
    Workspace workspace({});
    workspace.setText(std::string("file://") + kPath, std::string(input), 1);
    const SharedProgram program = workspace.programOf(kPath);
    const std::optional<u32> file = program->fileAt(kPath);
    if (!file)
        return false;
    const Source source(program, *file);
    askAbout(source);

    // An editor names positions, so a cursor never stands within a character.
    const Text& text = source.document.text;
    std::minstd_rand random(std::hash<std::string_view>()(input));
    for (int count = 0; count < kCursors; ++count) {
        const std::size_t near = count == 0 ? input.size() : random() % (input.size() + 1);
        askAt(Cursor(source, text.offsetOf(text.positionOf(near))), workspace);
    }
    return program->isValid;
}

/// The small ones, since each rename compiles the source again.
Inputs editorSeeds() {
    Inputs seeds = kSource.seeds();
    std::erase_if(seeds, [](const std::string& seed) { return seed.size() > 2000; });
    return seeds;
}

/// Half of the time, it also cuts the text short.
std::string mutateTyping(std::string source, unsigned seed) {
    source = kSource.mutate(std::move(source), seed / 2);
    return seed % 2 == 0 ? source : source.substr(0, seed / 2 % (source.size() + 1));
}

} // namespace

const Target kEditor{"editor", runEditor, editorSeeds, mutateTyping};

} // namespace woglac::fuzz
