#include "runtime/region/pile/transfer.h"

#include "runtime/region/pile/extras.h"
#include "runtime/region/pile/settings.h"

#include <unordered_map>

namespace woglac::region::pile {
namespace {

/// Gives every distinct block string its own ID, in order of appearance.
class ImportedBlocks {
public:
    ImportedBlocks(const Sha256& fingerprint, const NameTable& names)
        : version{fingerprint, 0, true, {{kAir, std::string(kAirUid), std::string(kAirName)}}}, names_(names) {}

    void add(const std::string& name) {
        if (ids_.contains(name))
            return;
        // Air has taken ID 0, and ID 1 stays reserved.
        const std::size_t id = ids_.size() + 1;
        if (id > UINT16_MAX)
            fail(ErrorCode::PayloadTooLarge, "there are more than {} different blocks besides air", UINT16_MAX - 1);
        nameBytes_ += name.size();
        if (nameBytes_ > kMaxNameBytes)
            failTooLarge("bytes in the names of different blocks", nameBytes_, kMaxNameBytes);
        ids_.emplace(name, static_cast<u16>(id));
        version.blocks.push_back({static_cast<u16>(id), names_.uidOf(name), name});
    }

    CellIndices idsOf(const Cells& blocks) const {
        std::vector<u16> palette(std::max<std::size_t>(blocks.palette.size(), 1), kAir);
        for (std::size_t i = 0; i < blocks.palette.size(); ++i)
            palette[i] = ids_.at(blocks.palette[i]);
        CellIndices cells = blocks.unpack();
        for (u16& cell : cells)
            cell = palette[cell];
        return cells;
    }

    WorldVersion version;

private:
    /// The names stay in the manifest, which is always in memory.
    static constexpr std::size_t kMaxNameBytes = 16 << 20;

    const NameTable& names_;
    std::size_t nameBytes_ = 0;
    std::unordered_map<std::string, u16> ids_{{std::string(kAirName), kAir}};
};

} // namespace

ImportReport importFile(Provider& store, ByteView file, std::string_view fileName, const Sha256& fingerprint,
                        const ImportOptions& options) {
    if (options.layer.type != ValueType::Block)
        fail(ErrorCode::InvalidArgument, "a Pile file can only become a Block export");
    const LayerHandle layer = store.layer(options.layer);
    const std::string& dimension = options.layer.dimension;

    // Everything that can be wrong with the file shows before the store is first changed.
    ImportReport report;
    ImportedBlocks blocks(fingerprint, options.names);
    Extras extras;
    const auto survey = [&](const Header& fileHeader, Column& column) {
        for (const Section& section : column.sections)
            for (const std::string& name : section.blocks.palette)
                blocks.add(name);
        extras.put(std::move(column), fileHeader.range);
    };
    Header header;
    try {
        report.layout = detectLayout(file, options.layout);
        header = readColumns(file, report.layout, survey);
    } catch (const StoreError& error) {
        throw error.at(fileName);
    }
    report.range = header.range;
    report.columns = extras.positions().size();
    report.chunks = report.columns * header.range.size();
    extras.cover(header.range);
    extras.absorb(Extras(store.extras(dimension), dimension));
    Bytes extrasFile = extras.encode();

    report.version = store.addVersion(blocks.version);
    store.setExtras(dimension, std::move(extrasFile));
    if (const std::optional<Settings> settings = decodeSettings(header.userData)) {
        store.saveSettings(*settings);
        report.tookSettings = true;
    } else if (!header.userData.empty()) {
        store.setUserData(dimension, header.userData);
    }
    readColumns(file, report.layout, [&](const Header&, const Column& column) {
        ChunkPos pos{column.pos.x, column.pos.z, header.range.min};
        for (const Section& section : column.sections) {
            const CellIndices ids = blocks.idsOf(section.blocks);
            store.storeWithVersion(layer, pos, std::as_bytes(std::span(ids)), report.version);
            ++pos.z;
        }
    });
    store.save();
    return report;
}

} // namespace woglac::region::pile
