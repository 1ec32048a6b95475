#pragma once

#include "compiler/assets/files.h"

namespace woglac {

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

    std::map<std::string, std::string> lastSettings() const {
        std::map<std::string, std::string> last;
        for (const auto& [name, value] : settings)
            last[name] = value;
        return last;
    }
};

} // namespace woglac
