#pragma once

#include "tools/capi/boundary.h"
#include "tools/world/servable.h"

namespace woglac::capi {

/// A mapping as the header shows it, with the two fixed blocks.
class BlockList {
public:
    explicit BlockList(BlockMapping mapping);
    BlockList(const BlockList&) = delete;
    BlockList& operator=(const BlockList&) = delete;

    const woglac_block* at(std::size_t index) const { return index < blocks_.size() ? &blocks_[index] : nullptr; }

private:
    BlockMapping mapping_;
    std::vector<woglac_block> blocks_;
};

/// A running world, with what its host sees of it.
class HostedWorld {
public:
    /// Gets the host's options in both forms. The second lacks all that is about sources.
    using Make = std::function<std::unique_ptr<Servable>(const woglac_options&, WorldOptions)>;

    /// Gives the host its diagnostics, and then throws if any is an error.
    HostedWorld(const woglac_options& options, const Make& make);

    const Servable& world() const { return *world_; }
    std::span<const ir::Output> outputs() const { return generator_->outputs(); }
    std::span<const woglac_export> exports() const { return exports_; }
    const BlockList& blocks() const { return blocks_; }
    Generator& generator() { return *generator_; }
    const std::string& info();

    /// Refuses an export that is not this world's.
    u32 indexOf(const woglac_export* what) const;
    /// Also one that has no records.
    const ir::Output& outputOf(const woglac_export* what) const;
    /// Also a buffer that cannot hold its chunks.
    const ir::Output& checkRequest(const woglac_export* what, const void* buffer, std::size_t capacity) const;

    /// Any thread may call it.
    void warn(std::string_view message);

private:
    decltype(woglac_options::on_warning) onWarning_;
    void* context_;
    std::mutex warning_;

    std::unique_ptr<Servable> world_;
    std::unique_ptr<Generator> generator_;
    std::once_flag described_;
    std::string info_;
    BlockList blocks_;
    std::vector<woglac_export> exports_; ///< One for each of the outputs.
};

/// The body of a public function that makes a world.
woglac_status openWorld(const woglac_options* options, woglac_world** world, const HostedWorld::Make& make);

} // namespace woglac::capi

struct woglac_world {
    std::shared_ptr<woglac::capi::HostedWorld> hosted; ///< Shared with its stores.
};
