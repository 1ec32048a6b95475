#include "runtime/region/pile/extras.h"

#include <algorithm>

namespace woglac::region::pile {
namespace {

constexpr EncodeOptions kEncoding{Layout::Legacy, CompressionLevel::Fast, true};

} // namespace

Extras::Extras(const std::optional<Bytes>& file, std::string_view dimension) {
    if (!file)
        return;
    const auto keep = [&](const Header& header, Column& column) { put(std::move(column), header.range); };
    try {
        cover(readColumns(*file, Layout::Legacy, keep).range);
    } catch (const StoreError& error) {
        throw error.at(fmt::format("{}/extras.pile", dimension));
    }
}

void Extras::cover(SectionRange other) {
    if (sections_)
        other = {std::min(sections_->min, other.min), std::max(sections_->max, other.max)};
    other.check(ErrorCode::InvalidArgument);
    sections_ = other;
}

void Extras::put(Column column, SectionRange columnRange) {
    cover(columnRange);
    for (Section& section : column.sections)
        section.blocks = Section().blocks;
    Bytes& file = columns_[column.pos];
    World world{{columnRange}};
    world.columns.push_back(std::move(column));
    file = encodeWorld(world, kEncoding);
}

std::size_t Extras::absorb(const Extras& other) {
    if (other.sections_)
        cover(*other.sections_);
    std::size_t conflicts = 0;
    for (const auto& [pos, file] : other.columns_) {
        const auto [kept, isNew] = columns_.emplace(pos, file);
        conflicts += !isNew && kept->second != file && get(pos, *sections_) != other.get(pos, *sections_);
    }
    return conflicts;
}

std::vector<ColumnPos> Extras::positions() const {
    std::vector<ColumnPos> all;
    all.reserve(columns_.size());
    for (const auto& entry : columns_)
        all.push_back(entry.first);
    return all;
}

Column Extras::get(ColumnPos pos, SectionRange wanted) const {
    Column result{pos};
    std::vector<Section> framed(wanted.size());
    if (const auto file = columns_.find(pos); file != columns_.end()) {
        readColumns(file->second, Layout::Legacy, [&](const Header& header, Column& column) {
            for (i32 y = header.range.min; y < header.range.max; ++y)
                if (wanted.contains(y))
                    framed[y - wanted.min] = std::move(column.sections[y - header.range.min]);
            result = std::move(column);
        });
    }
    result.sections = std::move(framed);
    return result;
}

Bytes Extras::encode() const {
    const SectionRange all = sections_.value_or(SectionRange());
    Bytes file;
    Writer writer({all}, columns_.size(), kEncoding, [&](ByteView bytes) { appendBytes(file, bytes); });
    for (const auto& entry : columns_)
        writer.write(get(entry.first, all));
    writer.finish();
    return file;
}

} // namespace woglac::region::pile
