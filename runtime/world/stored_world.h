#pragma once

#include "compiler/support/identity.h"
#include "runtime/engine/worker.h"
#include "runtime/world/store_share.h"

#include <set>

namespace woglac {

struct StoreOptions {
    std::string path;
    std::string dimension{region::kDefaultDimension};
    region::CompressionLevel level = region::CompressionLevel::Default;
    /// Missing chunks are still generated, but not kept.
    bool readOnly = false;
    region::Regenerate regenerate = region::Regenerate::None;
    std::size_t maxOpenRegions = region::OpenOptions().maxOpenRegions;
    std::optional<std::chrono::milliseconds> saveInterval = std::chrono::seconds(5); ///< None for no background saves.

    /// Each gets a given line once, on any thread but one at a time, and must not call the store. Warnings are of
    /// seams, unmapped blocks and damage; failures are the disk's.
    std::function<void(std::string_view)> onWarning, onFailure;
};

/// A world whose chunks come from a store if they are there, and go into it if not. It saves in the background.
/// Any number of threads may use it at once, each with a worker of its own. Other dimensions of the store may be open
/// beside it.
class StoredWorld {
public:
    /// `outputs` are those of the workers' plan, and must outlive this object. Throws a `region::StoreError` if the
    /// store does not open.
    StoredWorld(const WorldIdentity& world, std::span<const ir::Output> outputs, StoreOptions options);

    /// With `autoMapping`, the IDs given to stored blocks that the program does not mention.
    const BlockMapping& addedMapping() const { return addedMapping_; }

    /// Gives the chunk at an aligned origin even if the store is damaged or the disk fails, and throws only once the
    /// store is closed. `output` is one of `outputs`, and `payload` has room for 4096 values of its type.
    ir::Produced fetch(engine::Worker& worker, const ir::Output& output, Int3 origin, std::byte* payload);

    enum class Provision { WasStored, Generated, Failed };
    /// Sees to it that a chunk is stored, without reading one that is. `scratch` is as `payload` above.
    Provision provide(engine::Worker& worker, const ir::Output& output, Int3 origin, std::byte* scratch);

    /// Keeps 1, 256 or 4096 records in place of whatever the program makes there. Fewer than the output has are
    /// repeated. Throws a `region::StoreError` if it cannot.
    void edit(const ir::Output& output, Int3 origin, std::span<const std::byte> records);
    void remove(const ir::Output& output, Int3 origin);
    std::optional<region::Provenance> provenanceOf(const ir::Output& output, Int3 origin);

    /// For what is not about chunks.
    region::Provider& provider() const { return share_.provider(); }
    bool isForked() const { return share_.isForked(); }
    const std::string& dimension() const { return options_.dimension; }

    /// Throws a `region::StoreError` unless every chunk that was fetched or edited before is durable, or the store is
    /// read-only.
    void save();
    /// Saves, and unlocks the store if no other dimension is open. A failure is not thrown: it goes to `onFailure`, and
    /// shows in `hasFailed`.
    void close();
    /// Whether `onFailure` has had cause to be called.
    bool hasFailed() const { return hasFailed_; }

private:
    region::LayerHandle layerOf(const ir::Output& output) const { return layers_.at(&output - outputs_.data()); }
    /// Whether the options want a stored chunk made again. An error is left for the load to meet.
    bool isToBeRegenerated(region::LayerHandle layer, Int3 origin);
    /// Gives whether the store took the chunk.
    bool keep(const ir::Output& output, Int3 origin, std::optional<u16> onlyBlock, const std::byte* payload);
    StoreShare::Options shareOptions();
    void warnOfDamage(const region::StoreError& error, region::LayerHandle layer, Int3 origin);
    void giveUpChunk(const region::StoreError& error);
    void warn(const std::string& message);
    void noteFailure(const region::StoreError& error);

    const StoreOptions options_;
    std::span<const ir::Output> outputs_;
    BlockMapping addedMapping_;

    std::mutex reporting_;
    std::set<std::string> reported_;
    std::optional<region::StoreError> firstLoss_; ///< Why a chunk was first left unstored.
    std::atomic<bool> hasFailed_ = false;

    StoreShare share_; ///< The saver reports through the members above, so it goes first.
    std::vector<region::LayerHandle> layers_;
};

} // namespace woglac
