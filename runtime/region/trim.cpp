#include "runtime/region/trim.h"

#include <algorithm>

namespace woglac::region {

TrimReport trimStore(Provider& store, const TrimOptions& options) {
    const Manifest manifest = store.manifest();
    // One past the table if that program has never been used.
    const auto current = 1 +
                         std::ranges::find(manifest.versions, versionOf(options.current.value_or(WorldIdentity()))) -
                         manifest.versions.begin();

    TrimReport report;
    const auto trim = [&](const LayerName&, LayerHandle layer, const RegionListing& region) {
        const u64 before = report.dropped;
        for (const auto& [pos, version] : region.chunks) {
            const bool isEdit = manifest.makerOf(version) != Maker::Program;
            const bool isOutside = options.isInside && !options.isInside(pos);
            const bool drops =
                isEdit ? isOutside && options.dropsEdits : isOutside || (options.current && version != current);
            ++(drops ? report.dropped : report.kept);
            if (isEdit && isOutside)
                ++(drops ? report.droppedEdits : report.sparedEdits);
            if (drops && !options.isDryRun)
                store.remove(layer, pos);
        }
        if (report.dropped > before && !options.isDryRun)
            store.saveAndShrink();
    };
    forEachRegion(store, report.damage, trim, options.dimension);
    return report;
}

} // namespace woglac::region
