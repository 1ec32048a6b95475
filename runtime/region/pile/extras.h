#pragma once

#include "runtime/region/pile/format.h"

#include <map>

namespace woglac::region::pile {

/// What imported files held besides blocks: the section range, biomes, entities, ticks, heightmaps and column data.
/// On disk it is `extras.pile`, a legacy-layout file whose blocks are all air.
class Extras {
public:
    Extras() = default;
    /// Reads the `extras.pile` of this dimension, if there is one.
    Extras(const std::optional<Bytes>& file, std::string_view dimension);

    /// The smallest range that covers every import. Empty if there was none.
    std::optional<SectionRange> range() const { return sections_; }
    void cover(SectionRange other);

    /// Drops the column's blocks, and replaces any earlier column at its position.
    void put(Column column, SectionRange columnRange);
    /// Adds the columns that only `other` has. Returns how many both have, with different content.
    std::size_t absorb(const Extras& other);

    std::vector<ColumnPos> positions() const;
    /// The column, cut or padded to the given sections. An unknown position gives an empty one.
    Column get(ColumnPos pos, SectionRange wanted) const;

    Bytes encode() const;

private:
    std::optional<SectionRange> sections_;
    /// Each is a compressed file of one column, which takes a fraction of the memory of a Column.
    std::map<ColumnPos, Bytes> columns_;
};

} // namespace woglac::region::pile
