#pragma once

#include "tools/cli/common_flags.h"

namespace woglac::cli {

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
