#include "runtime/region/pile/transfer.h"

#include "runtime/region/pile/settings.h"

namespace woglac::region::pile {
namespace {

/// The names stay in the manifest, which is always in memory.
constexpr std::size_t kMaxNameBytes = 16 << 20;

} // namespace

Import::Import(ByteView file, std::string_view fileName, const Sha256& fingerprint, const ImportOptions& options)
    : file_(file), layer_(options.layer),
      version_{fingerprint, 0, Maker::Import, {{kAir, std::string(kAirUid), std::string(kAirName)}}},
      ids_{{std::string(kAirName), kAir}} {
    if (layer_.type != ValueType::Block)
        fail(ErrorCode::InvalidArgument, "a Pile file can only become a Block export");
    const auto survey = [&](const Header& header, Column& column) {
        for (const Section& section : column.sections)
            for (const std::string& name : section.blocks.palette)
                addBlock(name, options.names);
        extras_.put(std::move(column), header.range);
    };
    try {
        layout_ = detectLayout(file, options.layout);
        header_ = readColumns(file, layout_, survey);
    } catch (const StoreError& error) {
        throw error.at(fileName);
    }
}

void Import::addBlock(const std::string& name, const NameTable& names) {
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
    version_.blocks.push_back({static_cast<u16>(id), names.uidOf(name), name});
}

CellIndices Import::idsOf(const Cells& blocks) const {
    std::vector<u16> palette(std::max<std::size_t>(blocks.palette.size(), 1), kAir);
    for (std::size_t i = 0; i < blocks.palette.size(); ++i)
        palette[i] = ids_.at(blocks.palette[i]);
    CellIndices cells = blocks.unpack();
    for (u16& cell : cells)
        cell = palette[cell];
    return cells;
}

ImportReport Import::into(Provider& store) && {
    const LayerHandle layer = store.layer(layer_);
    const std::string& dimension = layer_.dimension;
    ImportReport report{.layout = layout_, .range = header_.range, .columns = extras_.positions().size()};
    report.chunks = report.columns * header_.range.size();
    extras_.cover(header_.range);
    extras_.absorb(Extras(store.extras(dimension), dimension));
    Bytes extrasFile = extras_.encode();

    report.version = store.addVersion(version_);
    store.setExtras(dimension, std::move(extrasFile));
    if (const std::optional<Settings> settings = decodeSettings(header_.userData)) {
        store.saveSettings(*settings);
        report.tookSettings = true;
    } else if (!header_.userData.empty()) {
        store.setUserData(dimension, header_.userData);
    }
    readColumns(file_, layout_, [&](const Header&, const Column& column) {
        ChunkPos pos{column.pos.x, column.pos.z, header_.range.min};
        for (const Section& section : column.sections) {
            const CellIndices ids = idsOf(section.blocks);
            store.storeWithVersion(layer, pos, std::as_bytes(std::span(ids)), report.version);
            ++pos.z;
        }
    });
    store.save();
    return report;
}

} // namespace woglac::region::pile
