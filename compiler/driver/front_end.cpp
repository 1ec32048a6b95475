#include "compiler/driver/front_end.h"

#include "compiler/check/check.h"
#include "compiler/check/model.h"
#include "compiler/support/stack.h"
#include "compiler/syntax/parser.h"

#include <set>

namespace woglac {
namespace {

/// Joins files into one run of statements, in which an imported file stands where it is first imported.
class Loader {
public:
    Loader(Files& files, Diagnostics& diagnostics, std::deque<syntax::File>& trees, syntax::Keep keep)
        : files_(files), diagnostics_(diagnostics), trees_(trees), keep_(keep) {}

    void addSource(const LoadedFile* file) {
        if (!imported_.contains(file))
            add(file);
    }

    bool isWhole() const { return isWhole_; }
    const check::Sources& sources() const { return sources_; }

private:
    void add(const LoadedFile* file) {
        if (!file) {
            isWhole_ = false;
            return;
        }
        read_.insert(file);
        const u32 index = diagnostics_.addFile(file->path, file->bytes);
        const syntax::File& tree = trees_.emplace_back(syntax::parse(*file->bytes, index, diagnostics_, keep_));
        isWhole_ &= tree.isWhole;
        sources_.lostNames.insert(tree.lostNames.begin(), tree.lostNames.end());
        for (const syntax::Statement& statement : tree.statements) {
            if (const auto* import = std::get_if<syntax::Import>(&statement.form))
                addImport(statement, import->file);
            else
                sources_.statements.push_back(&statement);
        }
    }

    void addImport(const syntax::Statement& statement, const syntax::Name& name) {
        if (statement.depth > 0) {
            diagnostics_.error(statement.span, "an import must stand outside all braces")
                .hint("an imported file shares the root scope, and may have namespaces of its own");
            isWhole_ = false;
        } else if (const LoadedFile* file = files_.load(name.text, name.span, kMaxSourceMiB); !read_.contains(file)) {
            imported_.insert(file);
            withStack([&] { add(file); });
        }
    }

    Files& files_;
    Diagnostics& diagnostics_;
    std::deque<syntax::File>& trees_;
    syntax::Keep keep_;
    std::set<const LoadedFile*> read_;
    std::set<const LoadedFile*> imported_;
    check::Sources sources_;
    bool isWhole_ = true;
};

Analysis loadAndCheck(const SourceOptions& options) {
    Analysis analysis;
    Files files(options.lookupDirectories, options.readFile, analysis.diagnostics);
    for (const SourceText& source : options.sourceTexts)
        files.supply(source.name, source.text);
    for (const SourceText& file : options.unsavedFiles)
        files.supply(file.name, file.text);

    const auto model = std::make_shared<check::Model>();
    if (options.wantsModel)
        analysis.model = model;
    Loader loader(files, analysis.diagnostics, model->files,
                  options.wantsModel ? syntax::Keep::TokensToo : syntax::Keep::Statements);
    for (const std::string& name : options.sourceFiles)
        loader.addSource(files.load(name, {}, kMaxSourceMiB));
    std::set<std::filesystem::path> names;
    for (const SourceText& source : options.sourceTexts) {
        if (names.insert(std::filesystem::path(source.name).lexically_normal()).second)
            loader.addSource(files.loadSupplied(source.name));
        else
            analysis.diagnostics.error({}, "two sources are named '{}'", source.name);
    }

    for (const syntax::File& tree : model->files)
        for (const Stretch& guess : tree.guesses)
            analysis.diagnostics.mute(guess);
    if (!loader.isWhole())
        analysis.diagnostics.muteAll();
    if (loader.isWhole() || options.wantsModel)
        check::check(loader.sources(), options, files, analysis);
    analysis.diagnostics.unmute();
    analysis.files = files.loaded();
    analysis.missedPaths = files.missed();
    return analysis;
}

} // namespace

Analysis analyse(const SourceOptions& options) {
    return withStack([&] { return loadAndCheck(options); });
}

} // namespace woglac
