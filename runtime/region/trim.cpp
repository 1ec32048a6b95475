#include "runtime/region/trim.h"

namespace woglac::region {

TrimReport trimStore(Provider& store, const TrimOptions& options) {
    const Manifest manifest = store.manifest();
    const auto isStale = [&](u32 version) {
        return options.current && (version - 1 >= manifest.versions.size() ||
                                   !isVersionOf(*options.current, manifest.versions[version - 1]));
    };

    TrimReport report;
    const auto trim = [&](const LayerName&, LayerHandle layer, const RegionListing& region) {
        const u64 before = report.dropped;
        for (const auto& [pos, version] : region.chunks) {
            const bool isEdit = manifest.makerOf(version) != Maker::Program;
            const bool isOutside = options.isInside && !options.isInside(pos);
            const bool drops = isEdit ? isOutside && options.dropsEdits : isOutside || isStale(version);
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
