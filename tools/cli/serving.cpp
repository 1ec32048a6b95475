#include "tools/cli/serving.h"

#include "compiler/support/platform.h"
#include "runtime/protocol/server.h"
#include "tools/cli/console.h"
#include "tools/world/info.h"

namespace woglac::cli {
namespace {

/// The server's store, which is closed at the end of the input or on a signal, whichever comes first.
class ServedStore {
public:
    /// The result is never freed, since a signal may come at any time. No other thread may be running yet.
    static ServedStore* open(const Servable& world, std::span<const ir::Output> outputs, const StoreOptions& options) {
        platform::holdStopSignals();
        auto* served = new ServedStore(world, outputs, options);
        // The workers are not waited for: they may be stuck on a client that has stopped reading.
        platform::onStopSignal([served](int) { std::_Exit(served->close()); });
        return served;
    }

    StoredWorld& chunks() { return chunks_; }

    /// Once the store is closing, the workers' complaints are only of that.
    void complain(std::string_view message) {
        if (!isClosing_) {
            hasComplained_ = true;
            printError(message);
        }
    }

    /// Gives the exit status.
    int close() {
        isClosing_ = true;
        std::call_once(closing_, [&] {
            chunks_.close();
            status_ = chunks_.hasFailed() || hasComplained_ ? 1 : 0;
        });
        return status_;
    }

private:
    ServedStore(const Servable& world, std::span<const ir::Output> outputs, const StoreOptions& options)
        : chunks_(world.identity(), outputs, options) {}

    StoredWorld chunks_;
    std::atomic<bool> isClosing_ = false, hasComplained_ = false;
    std::once_flag closing_;
    int status_ = 0;
};

} // namespace

void ServeFlags::addTo(Command& command) {
    common.addTo(command);
    command.flag("--errorReplies", "Also answer a bad request with 'error LINE MESSAGE'", errorReplies);
    command.flag("--compactReplies", "Send a chunk whose records are all equal as that one record", compactReplies);
    addStoreFlags(command, store, false);
    command.flag("--readOnly", "Serve from the store, but keep nothing new", store.readOnly);
}

int serve(Servable& world, const ServeFlags& flags) {
    const CommonFlags& common = flags.common;
    // The process is about to end when this returns, and freeing the caches would only keep the client waiting.
    // The pointer is static so that a leak checker finds it.
    static Generator* generator = nullptr;
    generator = world.diagnostics().hasErrors() ? nullptr : world.startExports(common.threads).release();
    if (!report(world))
        return 1;
    const std::span<const ir::Output> outputs = generator->outputs();

    protocol::ServerOptions options{.threads = common.threads,
                                    .errorReplies = flags.errorReplies,
                                    .compactReplies = flags.compactReplies,
                                    .splices = common.world.switches.splice,
                                    .groupsSquares = common.world.switches.squares,
                                    .complain = printError};
    BlockMapping added = world.blocks().added;
    ServedStore* store = flags.store.path.empty() ? nullptr : ServedStore::open(world, outputs, flags.store);
    if (store != nullptr) {
        added.insert(store->chunks().addedMapping().begin(), store->chunks().addedMapping().end());
        options.complain = [store](std::string_view message) { store->complain(message); };
        options.produce = std::bind_front(&StoredWorld::fetch, &store->chunks());
        options.edit = std::bind_front(&StoredWorld::edit, &store->chunks());
        options.save = [store] { store->chunks().save(); };
    }
    if (!added.empty())
        printLine("woglac: added to the block mapping: " + toString(added));

    options.describe = [&] { return infoOf(world, added); };
    const bool wentWell = protocol::serve(*generator, options);
    generator->summariseWarnings();
    if (store != nullptr)
        return store->close();
    return wentWell ? 0 : 1;
}

} // namespace woglac::cli
