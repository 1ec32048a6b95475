#include "tests/region/fake_file_system.h"

#include <algorithm>

namespace woglac::region {
namespace {

constexpr std::size_t kPage = 4096;

std::string nameOf(const std::string& path) { return path.substr(path.rfind('/') + 1); }

void garblePage(Bytes& bytes, std::size_t page) {
    if (page * kPage < bytes.size())
        std::memset(&bytes[page * kPage], 0xA5, std::min(kPage, bytes.size() - page * kPage));
}

void copyPage(const Bytes& from, Bytes& to, std::size_t page) {
    if (const std::size_t size = std::min(from.size(), to.size()); page * kPage < size)
        std::memcpy(&to[page * kPage], &from[page * kPage], std::min(kPage, size - page * kPage));
}

} // namespace

class FakeFileSystem::OpenFile final : public File {
public:
    OpenFile(FakeFileSystem& files, std::size_t index) : files_(files), index_(index) { ++files_.openFiles; }
    ~OpenFile() override {
        const std::lock_guard lock(files_.mutex_);
        --files_.openFiles;
    }

    u64 size() override {
        const std::lock_guard lock(files_.mutex_);
        return node().cached.size();
    }

    void read(u64 offset, std::span<u8> bytes) override {
        const std::lock_guard lock(files_.mutex_);
        if (offset + bytes.size() > node().cached.size())
            fail(ErrorCode::Truncated, "the file ends early");
        std::copy_n(node().cached.data() + offset, bytes.size(), bytes.data());
    }

    void write(u64 offset, ByteView bytes) override {
        const std::lock_guard lock(files_.mutex_);
        const bool alive = !files_.fired_ || files_.fault_ != Fault::Stop;
        try {
            files_.step();
        } catch (const StoreError&) {
            if (alive)
                put(offset, bytes.first(bytes.size() / 2));
            throw;
        }
        put(offset, bytes);
    }

    void truncate(u64 size) override {
        const std::lock_guard lock(files_.mutex_);
        files_.step();
        resize(size);
    }

    void sync(SyncReason reason) override {
        if (files_.beforeSync)
            files_.beforeSync(reason);
        const std::lock_guard lock(files_.mutex_);
        try {
            files_.step(true);
        } catch (const StoreError&) {
            if (files_.fault_ == Fault::IoError)
                for (const std::size_t page : startFlush())
                    garblePage(node().durable, page);
            throw;
        }
        if (files_.takesEffect({reason, ""}))
            for (const std::size_t page : startFlush())
                copyPage(node().cached, node().durable, page);
    }

private:
    Node& node() { return files_.nodes_[index_]; }

    void put(u64 offset, ByteView bytes) {
        if (bytes.empty())
            return;
        resize(std::max(node().cached.size(), offset + bytes.size()));
        std::memcpy(&node().cached[offset], bytes.data(), bytes.size());
        markDirty(offset, offset + bytes.size());
        ++files_.writes;
    }

    /// Makes the size durable, and gives the dirty pages, which now count as clean.
    std::set<std::size_t> startFlush() {
        node().durable.resize(node().cached.size());
        return std::exchange(node().dirtyPages, {});
    }

    void markDirty(std::size_t begin, std::size_t end) {
        for (std::size_t page = begin / kPage; begin < end && page * kPage < end; ++page)
            node().dirtyPages.insert(page);
    }

    void resize(std::size_t size) {
        markDirty(std::min(size, node().cached.size()), std::max(size, node().cached.size()));
        node().cached.resize(size);
    }

    FakeFileSystem& files_;
    std::size_t index_;
};

void FakeFileSystem::DirectoryChange::applyTo(Entries& entries) const {
    entries.erase(removed);
    if (!added.empty())
        entries[added] = node;
}

FakeFileSystem::FakeFileSystem(const FakeFileSystem& other)
    : FileSystem(other), ignoredSync(other.ignoredSync), nodes_(other.nodes_) {}

void FakeFileSystem::inject(Fault kind, std::size_t skipped) {
    const std::lock_guard guard(mutex_);
    fault_ = kind;
    untilFault_ = skipped;
    fired_ = firedInSync_ = false;
}

void FakeFileSystem::restart() { inject(Fault::Stop, SIZE_MAX); }

void FakeFileSystem::cutPower(std::minstd_rand& random) {
    for (Node& node : nodes_) {
        for (const DirectoryChange& each : std::exchange(node.changes, {}))
            if (random() % 2)
                each.applyTo(node.durableEntries);
        node.entries = node.durableEntries;

        if (random() % 2 && !node.dirtyPages.empty())
            node.durable.resize(node.cached.size());
        for (const std::size_t page : std::exchange(node.dirtyPages, {})) {
            const auto fate = random() % 3;
            if (fate == 0)
                copyPage(node.cached, node.durable, page);
            else if (fate == 1)
                garblePage(node.durable, page);
        }
        node.cached = node.durable;
    }
    restart();
}

void FakeFileSystem::step(bool isSync) {
    if (fired_ && fault_ == Fault::Stop)
        fail(ErrorCode::Io, "the process is dead");
    if (fired_ || untilFault_-- > 0)
        return;
    fired_ = true;
    firedInSync_ = isSync;
    fail(ErrorCode::Io, "{}", fault_ == Fault::NoSpace ? "No space left on device" : "Input/output error");
}

bool FakeFileSystem::takesEffect(const SyncPoint& point) {
    seenSyncs.insert(point);
    return point != ignoredSync;
}

std::optional<std::size_t> FakeFileSystem::find(const std::string& path) const {
    std::size_t node = 0;
    for (std::size_t start = 1; start < path.size();) {
        const std::size_t end = std::min(path.find('/', start), path.size());
        const auto entry = nodes_[node].entries.find(path.substr(start, end - start));
        if (entry == nodes_[node].entries.end())
            return std::nullopt;
        node = entry->second;
        start = end + 1;
    }
    return node;
}

void FakeFileSystem::change(const std::string& path, const DirectoryChange& what) {
    Node& directory = nodes_[find(parentOf(path)).value()];
    what.applyTo(directory.entries);
    directory.changes.push_back(what);
}

std::size_t FakeFileSystem::add(const std::string& path) {
    nodes_.emplace_back();
    change(path, {"", nameOf(path), nodes_.size() - 1});
    return nodes_.size() - 1;
}

Bytes& FakeFileSystem::bytesOf(const std::string& path) { return nodes_[find(path).value()].cached; }

bool FakeFileSystem::exists(const std::string& path) {
    const std::lock_guard guard(mutex_);
    return find(path).has_value();
}

std::unique_ptr<File> FakeFileSystem::open(const std::string& path, Access) {
    const std::lock_guard guard(mutex_);
    const std::optional<std::size_t> node = find(path);
    return node ? std::make_unique<OpenFile>(*this, *node) : nullptr;
}

std::unique_ptr<File> FakeFileSystem::create(const std::string& path) {
    const std::lock_guard guard(mutex_);
    step();
    return std::make_unique<OpenFile>(*this, add(path));
}

void FakeFileSystem::rename(const std::string& from, const std::string& to) {
    const std::lock_guard guard(mutex_);
    step();
    change(from, {nameOf(from), nameOf(to), find(from).value()});
}

void FakeFileSystem::remove(const std::string& path) {
    const std::lock_guard guard(mutex_);
    step();
    change(path, {nameOf(path)});
}

void FakeFileSystem::makeDirectory(const std::string& path) {
    const std::lock_guard guard(mutex_);
    step();
    if (!find(path))
        add(path);
}

void FakeFileSystem::syncDirectory(const std::string& path, SyncReason reason) {
    const std::lock_guard guard(mutex_);
    step(true);
    if (takesEffect({reason, path})) {
        Node& directory = nodes_[find(path).value()];
        directory.durableEntries = directory.entries;
        directory.changes.clear();
    }
}

std::vector<std::string> FakeFileSystem::list(const std::string& path) {
    const std::lock_guard guard(mutex_);
    std::vector<std::string> names;
    if (const std::optional<std::size_t> node = find(path))
        for (const auto& entry : nodes_[*node].entries)
            names.push_back(entry.first);
    return names;
}

// Locking is tested on the real file system.
std::unique_ptr<DirectoryLock> FakeFileSystem::lock(const std::string&, Access) {
    return std::make_unique<DirectoryLock>();
}

} // namespace woglac::region
