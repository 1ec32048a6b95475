#include "runtime/region/pile/transfer.h"

#include "runtime/region/file_system.h"
#include "runtime/region/pile/settings.h"

#include <algorithm>

namespace woglac::region::pile {
namespace {

/// The lowest and the highest of some chunks' heights.
struct Heights {
    i32 lowest = INT32_MAX, highest = INT32_MIN;

    void add(i32 z) { *this = {std::min(lowest, z), std::max(highest, z)}; }
};

/// The ranges that Pile's own provider assumes, whatever a file says.
std::optional<SectionRange> standardRange(std::string_view dimension) {
    if (dimension == "overworld")
        return SectionRange{-4, 20};
    if (dimension == "nether")
        return SectionRange{0, 8};
    if (dimension == "end")
        return SectionRange{0, 16};
    return std::nullopt;
}

class Exporter {
public:
    Exporter(Provider& store, const ExportOptions& options)
        : store_(store), options_(options), layer_(store_.layer(options_.layer)), manifest_(store_.manifest()),
          extras_(store_.extras(options_.layer.dimension), options_.layer.dimension) {
        if (options_.layer.type != ValueType::Block)
            fail(ErrorCode::InvalidArgument, "only a Block export can become a Pile file");
        survey();
    }

    void write(const ByteSink& sink) {
        Writer writer({report.range, userData()}, columns_.size(), options_.encoding, sink);
        for (const auto& [pos, heights] : columns_) {
            Column column = extras_.get(pos, report.range);
            for (i32 z = heights.lowest; z <= heights.highest; ++z)
                loadBlocks({pos.x, pos.z, z}, column.sections[z - report.range.min].blocks);
            writer.write(column);
        }
        writer.finish();
    }

    ExportReport report;

private:
    /// Finds the columns and the section range from the indexes alone.
    void survey() {
        if (options_.clip)
            options_.clip->check(ErrorCode::InvalidArgument);
        const std::vector<RegionPos> regions = store_.regions(layer_);
        // Only the import of a file without any section leaves a dimension that rightly has no chunks.
        const bool importedEmpty = extras_.range() && (extras_.range()->size() == 0 || extras_.positions().empty());
        if (regions.empty() && !importedEmpty)
            fail(ErrorCode::InvalidArgument, "the dimension '{}' has no Block export '{}'", options_.layer.dimension,
                 options_.layer.exportName);
        for (const ColumnPos pos : extras_.positions())
            columns_.try_emplace(pos);
        Heights all;
        for (const RegionPos region : regions) {
            for (const ChunkListing& chunk : store_.listRegion(layer_, region).chunks) {
                if (options_.clip && !options_.clip->contains(chunk.pos.z)) {
                    ++report.clippedChunks;
                    continue;
                }
                columns_[{chunk.pos.x, chunk.pos.y}].add(chunk.pos.z);
                all.add(chunk.pos.z);
                ++report.chunks;
            }
            if (columns_.size() > kMaxColumns)
                fail(ErrorCode::PayloadTooLarge, "a Pile file holds at most {} columns", kMaxColumns);
        }
        report.columns = columns_.size();
        report.range = chooseRange(all);
    }

    SectionRange chooseRange(Heights all) const {
        std::optional<SectionRange> range = options_.clip ? options_.clip : extras_.range();
        if (!range)
            range = standardRange(options_.layer.dimension);
        if (report.chunks == 0)
            return range.value_or(SectionRange());
        if (!range)
            range = {all.lowest, static_cast<i32>(std::min<i64>(
                                     {all.highest + i64{1}, INT32_MAX, all.lowest + static_cast<i64>(kMaxSections)}))};
        if (!range->contains(all.lowest) || !range->contains(all.highest))
            fail(
                ErrorCode::InvalidArgument,
                "the stored chunks have z from {} to {}, but the file's sections are {} to {}; give a range to clip to",
                all.lowest, all.highest, range->min, range->max - i64{1});
        return *range;
    }

    Bytes userData() const {
        if (const auto data = manifest_.userData.find(options_.layer.dimension); data != manifest_.userData.end())
            return data->second;
        return options_.layer.dimension == kDefaultDimension ? encodeSettings(manifest_.settings) : Bytes();
    }

    /// Of several UIDs for one ID, one that the name table lists is preferred, and then the first in byte order.
    const std::map<u16, std::string>& namesOf(u32 version) {
        const auto [entry, isNew] = namesByVersion_.try_emplace(version);
        std::map<u16, std::string>& names = entry->second;
        if (!isNew)
            return names;
        // Another thread may have added the version since the export began.
        if (version > manifest_.versions.size())
            manifest_ = store_.manifest();
        const WorldVersion& row = manifest_.versions.at(version - 1);
        std::vector<MappedBlock> blocks = row.blocks;
        std::ranges::sort(blocks, {}, [&](const MappedBlock& block) {
            return std::pair(!options_.names.hasPairFor(block.uid), std::string_view(block.uid));
        });
        for (const MappedBlock& block : blocks) {
            if (row.maker == Maker::Import) {
                names.emplace(block.id, block.importedName);
            } else if (block.id > kUndefinedBlock) {
                const auto [named, isFirst] = names.emplace(block.id, options_.names.nameOf(block.uid));
                if (isFirst && !options_.names.names(block.uid))
                    report.guesses.emplace(block.uid, named->second);
                report.uids.push_back(block.uid);
            }
        }
        names.emplace(kAir, options_.names.nameOf(std::string(kAirUid)));
        names.emplace(kUndefinedBlock, options_.names.nameOf(std::string(kUndefinedUid)));
        return names;
    }

    /// Leaves `blocks` as it is if the chunk is absent.
    void loadBlocks(ChunkPos pos, Cells& blocks) {
        CellIndices ids;
        const std::optional<LoadedChunk> chunk =
            store_.loadUntranslated(layer_, pos, std::as_writable_bytes(std::span(ids)));
        if (!chunk)
            return;
        const std::map<u16, std::string>& names = namesOf(chunk->version);
        blocks.palette.clear();
        std::map<u16, u16> byId;
        std::map<std::string_view, u16> byName;
        const auto indexOf = [&](u16 id) {
            const auto [entry, isNewId] = byId.try_emplace(id);
            if (isNewId) {
                const std::string& name = names.at(names.contains(id) ? id : kUndefinedBlock);
                const auto [named, isNewName] = byName.try_emplace(name, static_cast<u16>(blocks.palette.size()));
                if (isNewName)
                    blocks.palette.push_back(name);
                entry->second = named->second;
            }
            return entry->second;
        };
        CellIndices indices;
        for (std::size_t cell = 0; cell < chunk->count; ++cell)
            indices[cell] = cell > 0 && ids[cell] == ids[cell - 1] ? indices[cell - 1] : indexOf(ids[cell]);
        // One value stands for the whole chunk, and 256 for each of its layers.
        for (std::size_t cell = chunk->count; cell < indices.size(); ++cell)
            indices[cell] = indices[cell - chunk->count];
        blocks.pack(indices);
    }

    Provider& store_;
    const ExportOptions& options_;
    const LayerHandle layer_;
    Manifest manifest_;
    const Extras extras_;
    std::map<ColumnPos, Heights> columns_;
    std::map<u32, std::map<u16, std::string>> namesByVersion_;
};

} // namespace

ExportReport exportFile(Provider& store, const std::string& path, const ExportOptions& options) {
    FileSystem& files = options.files ? *options.files : hostFileSystem();
    Exporter exporter(store, options);
    replaceUsersFile(files, path, [&](File& file) {
        u64 size = 0;
        exporter.write([&](ByteView bytes) { file.write(std::exchange(size, size + bytes.size()), bytes); });
    });
    return exporter.report;
}

} // namespace woglac::region::pile
