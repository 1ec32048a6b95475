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
    cover(valueAt(fmt::format("{}/extras.pile", dimension), readColumns(*file, Layout::Legacy, keep)).range);
}

void Extras::cover(SectionRange other) {
    if (sections)
        other = {std::min(sections->min, other.min), std::max(sections->max, other.max)};
    other.check(ErrorCode::InvalidArgument);
    sections = other;
}

void Extras::put(Column column, SectionRange columnRange) {
    cover(columnRange);
    for (Section& section : column.sections)
        section.blocks = Section().blocks;
    Bytes& file = columns[column.pos];
    World world{{columnRange}};
    world.columns.push_back(std::move(column));
    file = encodeWorld(world, kEncoding).value();
}

size_t Extras::absorb(const Extras& other) {
    if (other.sections)
        cover(*other.sections);
    size_t conflicts = 0;
    for (const auto& [pos, file] : other.columns) {
        const auto [kept, isNew] = columns.emplace(pos, file);
        conflicts += !isNew && kept->second != file && get(pos, *sections) != other.get(pos, *sections);
    }
    return conflicts;
}

std::vector<ColumnPos> Extras::positions() const {
    std::vector<ColumnPos> all;
    all.reserve(columns.size());
    for (const auto& entry : columns)
        all.push_back(entry.first);
    return all;
}

Column Extras::get(ColumnPos pos, SectionRange wanted) const {
    Column result{pos};
    std::vector<Section> framed(wanted.size());
    if (const auto file = columns.find(pos); file != columns.end()) {
        readColumns(file->second, Layout::Legacy, [&](const Header& header, Column& column) {
            for (int32_t y = header.range.min; y < header.range.max; ++y)
                if (wanted.contains(y))
                    framed[y - wanted.min] = std::move(column.sections[y - header.range.min]);
            result = std::move(column);
        }).check();
    }
    result.sections = std::move(framed);
    return result;
}

Bytes Extras::encode() const {
    const SectionRange all = sections.value_or(SectionRange());
    Bytes file;
    Writer writer({all}, columns.size(), kEncoding, [&](ByteView bytes) { appendBytes(file, bytes); });
    for (const auto& entry : columns)
        writer.write(get(entry.first, all));
    writer.finish();
    return file;
}

} // namespace woglac::region::pile
