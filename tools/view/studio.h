#pragma once

#include "tools/render/watch.h"
#include "tools/view/snapshot.h"

namespace woglac::view {

/// What the command line says.
struct Project {
    WorldOptions world;
    std::optional<std::string> palette;
    unsigned threads = 1;
};

/// What a page has chosen instead.
struct Choices {
    std::optional<i64> seed;
    std::map<std::string, std::string> inputs;

    bool operator==(const Choices&) const = default;
};

/// Keeps the worlds that pages are looking at, and compiles them again when their files change. It has no thread: a
/// page asks for the status many times a second, and so nothing runs while nobody looks. Thread-safe.
class Studio {
public:
    struct Status {
        std::string id;       ///< Of the last world without errors, or empty.
        std::string messages; ///< From the files as they are now.
        bool hasErrors = false;
    };

    explicit Studio(Project project);

    unsigned threads() const { return project_.threads; }
    Status statusOf(const Choices& choices);
    /// Null if that world has been replaced.
    std::shared_ptr<Snapshot> find(const std::string& id);

private:
    struct Entry {
        Choices choices;
        render::Watch watch;
        std::shared_ptr<Snapshot> snapshot;
        Status status;
    };

    void compile(Entry& entry);

    const Project project_;
    std::mutex mutex_;
    u64 nextId_;
    std::list<Entry> entries_; ///< The last to be used comes first.
    /// Freeing a world waits for its compiler, so that is put off until the page has heard of the next.
    std::shared_ptr<Snapshot> replaced_;
};

} // namespace woglac::view
