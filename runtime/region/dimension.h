#pragma once

#include "runtime/region/catalog.h"
#include "runtime/region/palette.h"
#include "runtime/region/program.h"

#include <bitset>

namespace woglac::region {

struct Layer;

/// One dimension of an open store, and what its chunks mean to the program that is in use there. Thread-safe.
class Dimension {
public:
    Dimension(Catalog& catalog, std::string storePath) : catalog_(catalog), storePath_(std::move(storePath)) {}

    /// Gives its version.
    u32 use(Program program, bool hasChunks);
    void leave();
    /// The block's ID, which is the lowest free one if it had none.
    u16 mapBlock(const std::string& uid);

    /// Both throw InvalidArgument unless a program is in use.
    u32 programVersion() const;
    u32 editVersion();

    Provenance provenanceOf(u32 version) const;
    /// Null if the version's block IDs need no translation. Warns if its chunks can leave seams.
    std::shared_ptr<const PaletteFilter> translationFrom(u32 version, bool isOfBlocks);

    bool wantsRegenerated(const Layer& layer, ChunkPos pos, u32 version);
    void noteGenerated(const Layer& layer, ChunkPos pos);

private:
    void warnOfSeams();
    void warnOnce(const std::string& message);

    Catalog& catalog_;
    const std::string storePath_;
    std::atomic<u32> programVersion_ = 0;
    std::atomic<Regenerate> regenerate_ = Regenerate::None;

    std::shared_mutex mutex_;
    /// The program's, and the further blocks that loads and edits may have.
    BlockMapping mapping_;
    u32 editVersion_ = 0;
    bool hasAddedEditVersion_ = false;
    /// From a stored version to `mapping_`, made on first use.
    std::map<u32, std::shared_ptr<const PaletteFilter>> translations_;

    std::mutex regeneratedMutex_;
    /// Kept for `Regenerate::All` only.
    std::map<std::pair<const Layer*, RegionPos>, std::bitset<kRegionSlots>> regenerated_;

    std::mutex warningMutex_;
    WarningSink warn_;
    std::set<std::string> warnings_;
    std::atomic<bool> warnedOfSeams_ = false;
};

} // namespace woglac::region
