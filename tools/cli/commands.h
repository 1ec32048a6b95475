#pragma once

#include "tools/cli/common_flags.h"

/// Each command declares its own flags and action, in a file of its own.
namespace woglac::cli {

/// What the executable does without a subcommand.
void declareServe(Command& root);
void declarePregen(Command& root);
void declareStore(Command& root);
void declareRender(Command& root);
void declareProbe(Command& root);
void declareCheck(Command& root);
void declareExplain(Command& root);

/// The flags that print something instead of serving.
class Listings {
public:
    void addTo(Command& command);
    /// Gives the exit status if one was asked for.
    std::optional<int> print(const CommonFlags& common) const;

private:
    enum class Stage { Ir, Kernel, Llvm, Assembly };

    bool functions_ = false, exports_ = false, blocks_ = false;
    std::optional<Stage> stage_;
};

} // namespace woglac::cli
