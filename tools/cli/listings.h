#pragma once

#include "tools/cli/common_flags.h"
#include "tools/cli/name_lists.h"
#include "tools/world/world.h"

namespace woglac::cli {

/// The flags that print something instead of serving.
class Listings {
public:
    void addTo(Command& command);
    /// Gives the exit status if one was asked for.
    std::optional<int> print(const CommonFlags& common) const;

private:
    enum class Stage { Ir, Kernel, Llvm, Assembly };

    /// Gives nothing if the world's diagnostics have gained an error.
    std::optional<std::string> listing(World& world, const codegen::Target& target) const;

    NameLists names_;
    bool functions_ = false;
    std::optional<Stage> stage_;
    std::optional<std::string_view> after_;
};

} // namespace woglac::cli
