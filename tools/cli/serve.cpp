#include "tools/cli/commands.h"
#include "tools/cli/listings.h"
#include "tools/cli/serving.h"

namespace woglac::cli {

void declareServe(Command& root) {
    const auto flags = std::make_shared<ServeFlags>();
    const auto listings = std::make_shared<Listings>();
    flags->addTo(root);
    listings->addTo(root);
    root.action([flags, listings] {
        if (const std::optional<int> listed = listings->print(flags->common))
            return *listed;
        flags->common.check();
        checkStoreFlags(flags->store);
        World world(flags->common.world);
        return serve(world, *flags);
    });
}

} // namespace woglac::cli
