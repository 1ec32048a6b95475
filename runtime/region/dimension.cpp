#include "runtime/region/dimension.h"

#include "runtime/region/translation.h"

namespace woglac::region {

u32 Dimension::use(Program program, bool hasChunks) {
    leave();
    catalog_.renewFingerprints(program.identity);
    const auto [version, isNew] = catalog_.addVersion(versionOf(program.identity));
    {
        const std::scoped_lock lock(mutex_, warningMutex_);
        mapping_ = std::move(program.identity.mapping);
        mapping_.merge(program.moreBlocks);
        warn_ = std::move(program.onWarning);
        regenerate_ = program.regenerate;
        programVersion_ = version;
    }
    // A program that is already in the table may have replaced all other chunks, so it is warned when it meets one.
    if (isNew && hasChunks && catalog_.countVersions(Maker::Program) > 1)
        warnOfSeams();
    return version;
}

void Dimension::leave() {
    const std::scoped_lock lock(mutex_, regeneratedMutex_, warningMutex_);
    programVersion_ = editVersion_ = 0;
    translations_.clear();
    regenerated_.clear();
    warn_ = nullptr;
    warnings_.clear();
    warnedOfSeams_ = false;
}

u16 Dimension::mapBlock(const std::string& uid) {
    const std::unique_lock lock(mutex_);
    if (const auto known = mapping_.find(uid); known != mapping_.end())
        return known->second;
    if (mapToFreeIds({uid}, mapping_).empty())
        fail(ErrorCode::InvalidArgument, "there is no free ID left for {}", uid);
    const u16 id = mapping_.at(uid);
    translations_.clear();
    // A row for each new block would make the manifest grow with the square of their number.
    if (editVersion_ != 0 && hasAddedEditVersion_)
        catalog_.edit([&](Manifest& manifest) { manifest.versions[editVersion_ - 1].blocks = blocksOf(mapping_); });
    else
        editVersion_ = 0;
    return id;
}

u32 Dimension::programVersion() const {
    const u32 version = programVersion_;
    if (version == 0)
        fail(ErrorCode::InvalidArgument, "a chunk cannot be stored before a program is in use");
    return version;
}

u32 Dimension::editVersion() {
    programVersion();
    const std::unique_lock lock(mutex_);
    if (editVersion_ == 0)
        std::tie(editVersion_, hasAddedEditVersion_) =
            catalog_.addVersion({.maker = Maker::Editor, .blocks = blocksOf(mapping_)});
    return editVersion_;
}

Provenance Dimension::provenanceOf(u32 version) const {
    if (version == programVersion_)
        return Provenance::Current;
    switch (catalog_.makerOf(version)) {
    case Maker::Editor: return Provenance::Edited;
    case Maker::Import: return Provenance::Imported;
    case Maker::Program: break;
    }
    const bool isCurrent = programVersion_ == 0 || catalog_.haveOneFingerprint(version, programVersion_);
    return isCurrent ? Provenance::Current : Provenance::Stale;
}

std::shared_ptr<const PaletteFilter> Dimension::translationFrom(u32 version, bool isOfBlocks) {
    if (programVersion_ == 0 || version == programVersion_)
        return nullptr;
    if (!warnedOfSeams_ && provenanceOf(version) == Provenance::Stale)
        warnOfSeams();
    if (!isOfBlocks)
        return nullptr;
    {
        const std::shared_lock lock(mutex_);
        if (const auto known = translations_.find(version); known != translations_.end())
            return known->second;
    }
    const std::unique_lock lock(mutex_);
    PaletteFilter filter = catalog_.read([&](const Manifest& manifest) {
        return translateBlocks(manifest.versions[version - 1], mapping_, [this](const std::string& block) {
            warnOnce(
                fmt::format("the stored block {} is not in the block mapping and loads as {}", block, kUndefinedUid));
        });
    });
    auto shared = filter ? std::make_shared<const PaletteFilter>(std::move(filter)) : nullptr;
    return translations_.emplace(version, std::move(shared)).first->second;
}

bool Dimension::wantsRegenerated(const Layer& layer, ChunkPos pos, u32 version) {
    const Provenance provenance = provenanceOf(version);
    if (regenerate_ == Regenerate::All && provenance != Provenance::Edited) {
        const std::lock_guard lock(regeneratedMutex_);
        const auto slots = regenerated_.find({&layer, regionOf(pos)});
        return slots == regenerated_.end() || !slots->second.test(slotOf(pos));
    }
    if (provenance == Provenance::Stale)
        warnOfSeams();
    return provenance == Provenance::Stale && regenerate_ == Regenerate::Stale;
}

void Dimension::noteGenerated(const Layer& layer, ChunkPos pos) {
    if (regenerate_ == Regenerate::All) {
        const std::lock_guard lock(regeneratedMutex_);
        regenerated_[{&layer, regionOf(pos)}].set(slotOf(pos));
    }
}

void Dimension::warnOfSeams() {
    if (!warnedOfSeams_ && !warnedOfSeams_.exchange(true) && regenerate_ == Regenerate::None)
        warnOnce(fmt::format("{} was generated with another script, prefab, seed or block mapping; its chunks are "
                             "kept, so seams can appear beside new ones",
                             storePath_));
}

void Dimension::warnOnce(const std::string& message) {
    const std::lock_guard lock(warningMutex_);
    if (warn_ && warnings_.insert(message).second)
        warn_(message);
}

} // namespace woglac::region
