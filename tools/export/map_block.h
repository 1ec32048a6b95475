#pragma once

#include "runtime/region/compression.h"
#include "tools/export/light.h"
#include "tools/export/local_palette.h"

namespace woglac::exporting {

/// Luanti's nodes, by the numbers of their states.
struct Nodes {
    explicit Nodes(const std::vector<games::State>& states);

    struct Node {
        u16 name; ///< An index into `names`, where air is first.
        u8 param2;
        bool isChest;
    };

    std::vector<std::string_view> names;
    std::vector<Node> nodes;
    std::vector<Optics> optics;
};

/// Makes the blobs of a map, in version 29 of their format. A chunk is one block.
class MapBlockEncoder {
public:
    explicit MapBlockEncoder(const Nodes& nodes);

    Bytes encode(const games::Volume& volume, const Light& light, Int3 origin);

private:
    void appendNames(Bytes& plain) const;
    Bytes compressed(ByteView plain) const;

    const Nodes& nodes_;
    LocalPalette palette_;
    std::unique_ptr<ZSTD_CCtx_s, region::ZstdDeleter> compressor_;
};

} // namespace woglac::exporting
