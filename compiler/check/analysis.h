#pragma once

#include "compiler/assets/files.h"
#include "compiler/check/known_values.h"
#include "compiler/ir/program.h"
#include "compiler/support/diagnostics.h"

namespace woglac {

namespace check {
class Model;
} // namespace check

struct SourceText {
    std::string name;
    std::string text;
};

/// `--set name=value`
struct Setting {
    std::string name;
    std::string value;
};

struct SourceOptions {
    std::vector<std::string> sourceFiles;
    std::vector<std::string> lookupDirectories;
    std::vector<SourceText> sourceTexts;  ///< Read after `sourceFiles`. They can be imported by their names.
    std::vector<SourceText> unsavedFiles; ///< Each hides the file on disk whose canonical path is its name.
    FileReader readFile;                  ///< If set, the disk is never touched.
    std::vector<Setting> settings;        ///< The last for a name counts.
    bool lint = false;                    ///< Whether to warn about traps too, as `woglac check` does.
    bool wantsModel = false;
};

struct Analysis {
    std::optional<ir::Program> program;  ///< Present exactly if there were no errors.
    std::shared_ptr<check::Model> model; ///< Present if it was wanted. Its tokens are parts of `files`.
    Diagnostics diagnostics;
    check::KnownValues awaitingIds; ///< What can be judged only once the blocks have their IDs.
    /// Every source and `.vox` file that was read, in that order, even if there were errors.
    std::vector<LoadedFile> files;
    /// Where a file was looked for in vain. One that appears there may change the result.
    std::vector<std::string> missedPaths;
    /// The inputs that were set to other than their defaults, by path, each value in its one canonical spelling.
    std::map<std::string, std::string> settings;
};

} // namespace woglac
