#pragma once

#include "runtime/world/stored_world.h"
#include "tools/capi/hosted_world.h"

/// One dimension of an open store, with what its host sees of it.
struct woglac_store {
    woglac_store(std::shared_ptr<woglac::capi::HostedWorld> world, const woglac_store_options& options);

    /// A copy that lasts as long as the store.
    const char* keep(const std::string& text);
    void addBlock(const std::string& uid, woglac::u16 id);
    /// Null past the last.
    const woglac_block* blockAt(std::size_t index) const;

    std::shared_ptr<woglac::capi::HostedWorld> hosted;
    woglac::StoredWorld stored;

private:
    mutable std::mutex mutex_;
    std::set<std::string> texts_, uids_;
    std::deque<woglac_block> blocks_;
};
