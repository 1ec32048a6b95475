#pragma once

#include "runtime/engine/worker.h"
#include "tools/world/world.h"

#include <cstring>

namespace woglac::test {

/// A test is too short for any kernel to grow hot.
inline WorldOptions compiledAtOnce() {
    WorldOptions options;
    options.engine.tiering = engine::Tiering::AtFirstCall;
    return options;
}

inline WorldOptions interpreted() {
    WorldOptions options;
    options.interprets = true;
    return options;
}

inline WorldOptions withCacheOf(std::size_t bytes) {
    WorldOptions options;
    options.engine.cacheBytes = bytes;
    return options;
}

/// A program from a string, compiled in this process with every pass verified. Its blocks are mapped automatically.
class TestWorld {
public:
    /// Throws the diagnostics if there are errors.
    explicit TestWorld(std::string source, WorldOptions options = compiledAtOnce());

    const ir::Plan& plan() const { return engine_->plan(); }
    engine::Engine& engine() const { return *engine_; }
    engine::Worker& worker() const { return *worker_; }
    const ir::Output& output(std::string_view name) const;
    u16 block(const std::string& uid) const { return world_.mapping().at(uid); }
    const std::vector<std::string>& warnings() const { return warnings_; }

    std::string payload(std::string_view name, Int3 origin = {}) const;

    template <class T>
    std::vector<T> values(std::string_view name, Int3 origin = {}) const {
        const std::string bytes = payload(name, origin);
        std::vector<T> records(bytes.size() / sizeof(T));
        std::memcpy(records.data(), bytes.data(), bytes.size());
        return records;
    }

    /// An export's record for one block.
    template <class T>
    T at(std::string_view name, Int3 position) const {
        const std::vector<T> records = values<T>(name, chunkOrigin(position));
        return records[cellOf(position) % records.size()];
    }

private:
    WorldOptions completed(std::string source, WorldOptions options);

    std::vector<std::string> warnings_;
    World world_;
    std::unique_ptr<engine::Engine> engine_;
    std::unique_ptr<engine::Worker> worker_;
};

} // namespace woglac::test
