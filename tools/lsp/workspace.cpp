#include "tools/lsp/workspace.h"

#include "tools/lsp/paths.h"

namespace woglac::lsp {

Program::Program(WorldOptions chosen, const Buffers& buffers) : options(std::move(chosen)), compilation(options) {
    if (compilation.isValid())
        compilation.plan(compilation.exports());
    diagnostics = compilation.diagnostics().sorted();
    isValid = compilation.isValid();

    const Analysis& analysis = compilation.analysis();
    for (const std::string& name : analysis.diagnostics.fileNames()) {
        const std::string path = canonical(name);
        const auto buffer = buffers.find(path);
        const bool isOpen = buffer != buffers.end();
        const std::string& bytes = *std::ranges::find(analysis.files, name, &LoadedFile::path)->bytes;
        documents.push_back({path, isOpen ? buffer->second.uri : uriOf(path), Text(bytes, isOpen)});
    }
    const auto watch = [&](const std::string& name) { stamps.try_emplace(canonical(name), canonical(name), buffers); };
    std::ranges::for_each(analysis.files, watch, &LoadedFile::path);
    std::ranges::for_each(analysis.missedPaths, watch);
}

std::optional<u32> Program::fileAt(const std::string& path) const {
    const auto found = std::ranges::find(documents, path, &Document::path);
    return found == documents.end() ? std::nullopt : std::optional<u32>(found - documents.begin());
}

Location Program::locationOf(const syntax::Token& token) const {
    const Document& document = documents[token.span.file];
    return {document.uri, document.text.rangeOf(token.text)};
}

bool Program::isCurrent(const Buffers& buffers) const {
    return std::ranges::all_of(stamps, [&](const auto& each) { return each.second == Stamp(each.first, buffers); });
}

Workspace::Workspace(WorldOptions options) : options_(std::move(options)), imports_(buffers_, lookupDirectories()) {
    options_.autoMapping = options_.source.lint = options_.source.wantsModel = true;
    Diagnostics ignored;
    Files files(lookupDirectories(), nullptr, ignored);
    for (std::string& name : options_.source.sourceFiles)
        if (const LoadedFile* file = files.load(name, {}, kMaxSourceMiB))
            name = canonical(file->path);
}

void Workspace::addFolder(const std::string& uri) {
    folders_.insert(pathOf(uri));
    noteDiskChange();
}

void Workspace::removeFolder(const std::string& uri) {
    folders_.erase(pathOf(uri));
    noteDiskChange();
}

void Workspace::setText(const std::string& uri, std::string text, int version) {
    needsSurvey_ |= buffers_.insert_or_assign(pathOf(uri), Buffer{uri, std::move(text), version, ++revisions_}).second;
}

void Workspace::close(const std::string& uri) {
    buffers_.erase(pathOf(uri));
    noteDiskChange();
}

std::vector<SharedProgram> Workspace::allProgramsWith(const std::string& path) {
    std::vector<SharedProgram> all;
    for (const Sources& sources : sourcesOf(path))
        all.push_back(programFor(sources));
    return all;
}

std::vector<SharedProgram> Workspace::activePrograms() {
    std::vector<SharedProgram> active;
    for (const auto& [path, buffer] : buffers_)
        if (SharedProgram program = programOf(path); std::ranges::count(active, program) == 0)
            active.push_back(std::move(program));
    std::erase_if(programs_, [&](const auto& each) { return std::ranges::count(active, each.second) == 0; });
    return active;
}

std::vector<Workspace::Sources> Workspace::sourcesOf(const std::string& path) {
    if (std::exchange(needsSurvey_, false))
        imports_.survey(folders_);
    const Sources& named = options_.source.sourceFiles;
    const auto isInNamedProgram = [&](const std::string& file) {
        return std::ranges::any_of(named,
                                   [&](const std::string& each) { return imports_.reachedFrom(each).contains(file); });
    };
    std::vector<Sources> all;
    if (isInNamedProgram(path))
        all.push_back(named);
    for (const std::string& root : imports_.rootsOf(path))
        if (!isInNamedProgram(root))
            all.push_back({root});
    return all;
}

SharedProgram Workspace::programFor(const Sources& sources) {
    SharedProgram& program = programs_[sources];
    if (program && program->isCurrent(buffers_))
        return program;
    WorldOptions options = options_;
    if (!options.source.sourceFiles.empty() && sources != options.source.sourceFiles)
        options.source.settings.clear();
    options.source.sourceFiles = sources;
    for (const auto& [path, buffer] : buffers_)
        options.source.unsavedFiles.push_back({path, buffer.text});
    return program = std::make_shared<Program>(std::move(options), buffers_);
}

} // namespace woglac::lsp
