#pragma once

#include "compiler/assets/files.h"
#include "compiler/check/known_values.h"
#include "compiler/check/source_options.h"
#include "compiler/ir/program.h"
#include "compiler/support/diagnostics.h"

namespace woglac {

namespace check {
class Model;
} // namespace check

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
