#include "runtime/world/store_share.h"

#include "compiler/support/paths.h"
#include "compiler/support/platform.h"

#include <mutex>

namespace woglac {

struct StoreShare::Shared {
    /// The stores that are open for writing.
    struct Registry {
        std::mutex mutex;
        std::vector<std::shared_ptr<Shared>> stores;
    };

    static Registry& registry() {
        static Registry instance;
        return instance;
    }

    void tellAll(const region::StoreError& error) {
        const std::lock_guard lock(mutex);
        for (const auto& [dimension, listener] : listeners)
            listener(error);
    }

    const u64 process = platform::processId();
    std::filesystem::path path;
    std::mutex mutex;
    std::map<std::string, std::function<void(const region::StoreError&)>> listeners; ///< By dimension.
    std::unique_ptr<region::Provider> provider; ///< Its saver uses the members above, so it goes first.
};

StoreShare::StoreShare(const std::string& path, std::string dimension, Options options)
    : dimension_(std::move(dimension)) {
    auto listener = std::move(options.provider.onBackgroundError);
    const bool writes = !options.provider.readOnly;
    Shared::Registry& registry = Shared::registry();
    const std::lock_guard opening(registry.mutex);
    for (const std::shared_ptr<Shared>& open : registry.stores)
        if (std::error_code absent;
            writes && open->process == platform::processId() && equivalent(open->path, pathOf(path), absent))
            shared_ = open;

    if (!shared_) {
        shared_ = std::make_shared<Shared>();
        shared_->path = std::filesystem::absolute(pathOf(path));
        options.provider.onBackgroundError = std::bind_front(&Shared::tellAll, shared_.get());
        shared_->provider = region::Provider::open(path, options.provider);
        if (options.saveInterval)
            shared_->provider->enableBackgroundSaves(options.saveInterval);
        if (writes)
            registry.stores.push_back(shared_);
    }
    const std::lock_guard lock(shared_->mutex);
    if (!shared_->listeners.emplace(dimension_, std::move(listener)).second)
        fail(region::ErrorCode::Locked, "{}: the dimension '{}' is already in use", path, dimension_);
}

StoreShare::~StoreShare() {
    try {
        leave();
    } catch (const region::StoreError&) { // NOLINT(bugprone-empty-catch): whoever wants to know calls `leave` first.
    }
}

region::Provider& StoreShare::provider() const { return *shared_->provider; }

bool StoreShare::isForked() const { return shared_->process != platform::processId(); }

void StoreShare::leave() {
    if (std::exchange(hasLeft_, true))
        return;
    // After a fork, any mutex may be held by a thread that is not there.
    if (isForked())
        return provider().close();

    std::unique_lock closing(Shared::registry().mutex);
    std::unique_lock lock(shared_->mutex);
    shared_->listeners.erase(dimension_);
    const bool isLast = shared_->listeners.empty();
    lock.unlock();
    if (isLast) {
        std::erase(Shared::registry().stores, shared_);
        return provider().close();
    }
    provider().leaveProgram(dimension_);
    provider().save();
}

} // namespace woglac
