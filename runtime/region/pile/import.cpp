#include "runtime/region/pile/transfer.h"

#include "runtime/region/pile/extras.h"
#include "runtime/region/pile/settings.h"

#include <unordered_map>

namespace woglac::region::pile {
namespace {

/// Gives every distinct block string its own ID, in order of appearance.
class ImportedBlocks {
public:
    ImportedBlocks(const Fingerprint& fingerprint, const NameTable& nameTable)
        : version{fingerprint, 0, true, {{kAirId, std::string(kAirUid), std::string(kAir)}}}, names(nameTable) {}

    void add(const std::string& name) {
        if (ids.contains(name))
            return;
        // Air has taken ID 0, and ID 1 stays reserved.
        const size_t id = ids.size() + 1;
        if (id > UINT16_MAX)
            fail(ErrorCode::PayloadTooLarge, "there are more than {} different blocks besides air", UINT16_MAX - 1);
        nameBytes += name.size();
        if (nameBytes > kMaxNameBytes)
            failTooLarge("bytes in the names of different blocks", nameBytes, kMaxNameBytes);
        ids.emplace(name, uint16_t(id));
        version.blocks.push_back({uint16_t(id), names.uidOf(name), name});
    }

    CellIndices idsOf(const Cells& blocks) const {
        std::vector<uint16_t> palette(std::max<size_t>(blocks.palette.size(), 1), kAirId);
        for (size_t i = 0; i < blocks.palette.size(); ++i)
            palette[i] = ids.at(blocks.palette[i]);
        CellIndices cells = blocks.unpack();
        for (uint16_t& cell : cells)
            cell = palette[cell];
        return cells;
    }

    WorldVersion version;

private:
    /// The names stay in the manifest, which is always in memory.
    static constexpr size_t kMaxNameBytes = 16 << 20;

    const NameTable& names;
    size_t nameBytes = 0;
    std::unordered_map<std::string, uint16_t> ids{{std::string(kAir), kAirId}};
};

} // namespace

Result<ImportReport> importFile(Provider& store, ByteView file, std::string_view fileName,
                                const Fingerprint& fingerprint, const ImportOptions& options) {
    return guarded([&] {
        if (options.layer.type != ValueType::Block)
            fail(ErrorCode::InvalidArgument, "a Pile file can only become a Block export");
        const LayerHandle layer = store.layer(options.layer).value();
        const std::string& dimension = options.layer.dimension;

        // Everything that can be wrong with the file shows before the store is first changed.
        ImportReport report{.layout = valueAt(fileName, detectLayout(file, options.layout))};
        ImportedBlocks blocks(fingerprint, options.names);
        Extras extras;
        const auto survey = [&](const Header& header, Column& column) {
            for (const Section& section : column.sections)
                for (const std::string& name : section.blocks.palette)
                    blocks.add(name);
            extras.put(std::move(column), header.range);
        };
        const Header header = valueAt(fileName, readColumns(file, report.layout, survey));
        report.range = header.range;
        report.columns = extras.positions().size();
        report.chunks = report.columns * header.range.size();
        extras.cover(header.range);
        extras.absorb(Extras(store.extras(dimension).value(), dimension));
        Bytes extrasFile = extras.encode();

        report.version = store.addVersion(blocks.version).value();
        store.setExtras(dimension, std::move(extrasFile)).check();
        if (const std::optional<Settings> settings = decodeSettings(header.userData)) {
            store.saveSettings(*settings).check();
            report.tookSettings = true;
        } else if (!header.userData.empty()) {
            store.setUserData(dimension, header.userData).check();
        }
        readColumns(file, report.layout, [&](const Header&, const Column& column) {
            ChunkPos pos{column.pos.x, column.pos.z, header.range.min};
            for (const Section& section : column.sections) {
                const CellIndices ids = blocks.idsOf(section.blocks);
                store.storePinned(layer, pos, std::as_bytes(std::span(ids)), report.version).check();
                ++pos.z;
            }
        }).check();
        store.save().check();
        return report;
    });
}

} // namespace woglac::region::pile
