#pragma once

#include "runtime/region/provider.h"

namespace woglac {

/// One dimension's share in an open store. Only one writer can have a store open, so all the dimensions that a process
/// writes to share one provider, which the first opens and the last closes. Readers each have their own.
class StoreShare {
public:
    struct Options {
        /// Only `onBackgroundError` is this dimension's own. The rest count if it is the first.
        region::OpenOptions provider;
        std::optional<std::chrono::milliseconds> saveInterval; ///< Without one, there is no saving thread.
    };

    /// Throws Locked if this dimension is being written already, or another process has the store.
    StoreShare(const std::string& path, std::string dimension, Options options);
    /// Leaves, and cannot tell if that fails.
    ~StoreShare();
    StoreShare(const StoreShare&) = delete;
    StoreShare& operator=(const StoreShare&) = delete;

    region::Provider& provider() const;
    /// Whether this process is a child of the one that opened the store.
    bool isForked() const;

    /// Saves, and closes the store unless other dimensions are using it.
    void leave();

private:
    struct Shared;

    std::string dimension_;
    std::shared_ptr<Shared> shared_;
    bool hasLeft_ = false;
};

} // namespace woglac
