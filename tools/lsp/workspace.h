#pragma once

#include "compiler/check/model.h"
#include "tools/lsp/imports.h"
#include "tools/lsp/text.h"
#include "tools/world/world.h"

namespace woglac::lsp {

/// A source as one program has read it.
struct Document {
    std::string path, uri;
    Text text;
};

/// One program, checked as `woglac check` does.
struct Program {
    Program(WorldOptions chosen, const Buffers& buffers);

    const check::Model& model() const { return *compilation.analysis().model; }
    std::optional<u32> fileAt(const std::string& path) const;
    Location locationOf(const syntax::Token& token) const;
    /// Whether all that it has read, or looked for, is as it was.
    bool isCurrent(const Buffers& buffers) const;

    WorldOptions options;
    Compilation compilation;
    std::vector<Diagnostic> diagnostics;
    bool isValid = false;
    std::vector<Document> documents; ///< By the numbers of the files.
    std::map<std::string, Stamp> stamps;
};

using SharedProgram = std::shared_ptr<Program>;

/// What the editor has open, and the programs that this belongs to. Each is checked when it is first needed.
class Workspace {
public:
    /// If `options` names sources, they are the program of each file that they reach.
    explicit Workspace(WorldOptions options);

    void addFolder(const std::string& uri);
    void removeFolder(const std::string& uri);
    /// Opens it, if it is not open.
    void setText(const std::string& uri, std::string text, int version);
    void close(const std::string& uri);
    /// Files may have come or gone.
    void noteDiskChange() { needsSurvey_ = true; }

    const Buffers& buffers() const { return buffers_; }
    const Imports& imports() const { return imports_; }
    const std::vector<std::string>& lookupDirectories() const { return options_.source.lookupDirectories; }

    /// The one within which a file is checked.
    SharedProgram programOf(const std::string& path) { return programFor(sourcesOf(path).front()); }
    std::vector<SharedProgram> allProgramsWith(const std::string& path);
    /// Those of the open files. All others are forgotten.
    std::vector<SharedProgram> activePrograms();

private:
    using Sources = std::vector<std::string>;

    /// There is at least one.
    std::vector<Sources> sourcesOf(const std::string& path);
    SharedProgram programFor(const Sources& sources);

    WorldOptions options_;
    Buffers buffers_;
    std::uintmax_t revisions_ = 0;
    std::set<std::string> folders_;
    Imports imports_;
    bool needsSurvey_ = true;
    std::map<Sources, SharedProgram> programs_;
};

} // namespace woglac::lsp
