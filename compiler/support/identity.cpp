#include "compiler/support/identity.h"

#include "compiler/support/bytes.h"
#include "compiler/support/digest.h"

#include <ranges>

namespace woglac {

BlockMapping mapToFreeIds(const std::set<std::string>& unmapped, BlockMapping& mapping) {
    const auto ids = std::views::values(mapping);
    const std::set<u32> taken(ids.begin(), ids.end());

    BlockMapping added;
    auto next = unmapped.begin();
    for (u32 id = kFixedUids.size(); id <= UINT16_MAX && next != unmapped.end(); ++id)
        if (!taken.contains(id))
            added[*next++] = static_cast<u16>(id);
    mapping.insert(added.begin(), added.end());
    return added;
}

Sha256 fingerprintOf(const Sha256& program, i64 seed, const BlockMapping& mapping) {
    Digest digest;
    digest.add(textOf(program));
    digest.add(static_cast<u64>(seed));
    digest.addPairs(mapping);
    return digest.hash();
}

} // namespace woglac
