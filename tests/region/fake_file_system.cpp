#include "tests/region/fake_file_system.h"

#include <algorithm>

namespace woglac::region {
namespace {

constexpr size_t kPage = 4096;

std::string nameOf(const std::string& path) { return path.substr(path.rfind('/') + 1); }

void garblePage(Bytes& bytes, size_t page) {
    if (page * kPage < bytes.size())
        std::memset(&bytes[page * kPage], 0xA5, std::min(kPage, bytes.size() - page * kPage));
}

void copyPage(const Bytes& from, Bytes& to, size_t page) {
    if (const size_t size = std::min(from.size(), to.size()); page * kPage < size)
        std::memcpy(&to[page * kPage], &from[page * kPage], std::min(kPage, size - page * kPage));
}

} // namespace

class FakeFileSystem::OpenFile final : public File {
public:
    OpenFile(FakeFileSystem& owner, size_t nodeIndex) : files(owner), index(nodeIndex) { ++files.openFiles; }
    ~OpenFile() override {
        const std::lock_guard lock(files.mutex);
        --files.openFiles;
    }

    uint64_t size() override {
        const std::lock_guard lock(files.mutex);
        return node().cached.size();
    }

    void read(uint64_t offset, std::span<uint8_t> bytes) override {
        const std::lock_guard lock(files.mutex);
        if (offset + bytes.size() > node().cached.size())
            fail(ErrorCode::Truncated, "the file ends early");
        std::copy_n(node().cached.data() + offset, bytes.size(), bytes.data());
    }

    void write(uint64_t offset, ByteView bytes) override {
        const std::lock_guard lock(files.mutex);
        const bool alive = !files.fired || files.fault != Fault::Stop;
        const Status status = guarded([&] { files.step(); });
        const size_t size = status.ok() ? bytes.size() : alive ? bytes.size() / 2 : 0;
        if (size > 0) {
            resize(std::max(node().cached.size(), offset + size));
            std::memcpy(&node().cached[offset], bytes.data(), size);
            markDirty(offset, offset + size);
            ++files.writes;
        }
        status.check();
    }

    void truncate(uint64_t size) override {
        const std::lock_guard lock(files.mutex);
        files.step();
        resize(size);
    }

    void sync(SyncReason reason) override {
        if (files.beforeSync)
            files.beforeSync(reason);
        const std::lock_guard lock(files.mutex);
        const Status status = guarded([&] { files.step(true); });
        if (status.ok() ? files.takesEffect({reason, ""}) : files.fault == Fault::IoError) {
            node().durable.resize(node().cached.size());
            for (const size_t page : std::exchange(node().dirtyPages, {}))
                status.ok() ? copyPage(node().cached, node().durable, page) : garblePage(node().durable, page);
        }
        status.check();
    }

private:
    Node& node() { return files.nodes[index]; }

    void markDirty(size_t begin, size_t end) {
        for (size_t page = begin / kPage; begin < end && page * kPage < end; ++page)
            node().dirtyPages.insert(page);
    }

    void resize(size_t size) {
        markDirty(std::min(size, node().cached.size()), std::max(size, node().cached.size()));
        node().cached.resize(size);
    }

    FakeFileSystem& files;
    size_t index;
};

void FakeFileSystem::DirectoryChange::applyTo(Entries& entries) const {
    entries.erase(removed);
    if (!added.empty())
        entries[added] = node;
}

FakeFileSystem::FakeFileSystem(const FakeFileSystem& other)
    : FileSystem(other), ignoredSync(other.ignoredSync), nodes(other.nodes) {}

void FakeFileSystem::inject(Fault kind, size_t skipped) {
    const std::lock_guard guard(mutex);
    fault = kind;
    untilFault = skipped;
    fired = firedInSync = false;
}

void FakeFileSystem::restart() { inject(Fault::Stop, SIZE_MAX); }

void FakeFileSystem::cutPower(std::minstd_rand& random) {
    for (Node& node : nodes) {
        for (const DirectoryChange& each : std::exchange(node.changes, {}))
            if (random() % 2)
                each.applyTo(node.durableEntries);
        node.entries = node.durableEntries;

        if (random() % 2 && !node.dirtyPages.empty())
            node.durable.resize(node.cached.size());
        for (const size_t page : std::exchange(node.dirtyPages, {})) {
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
    if (fired && fault == Fault::Stop)
        fail(ErrorCode::Io, "the process is dead");
    if (fired || untilFault-- > 0)
        return;
    fired = true;
    firedInSync = isSync;
    fail(ErrorCode::Io, "{}", fault == Fault::NoSpace ? "No space left on device" : "Input/output error");
}

bool FakeFileSystem::takesEffect(const SyncPoint& point) {
    seenSyncs.insert(point);
    return point != ignoredSync;
}

std::optional<size_t> FakeFileSystem::find(const std::string& path) const {
    size_t node = 0;
    for (size_t start = 1; start < path.size();) {
        const size_t end = std::min(path.find('/', start), path.size());
        const auto entry = nodes[node].entries.find(path.substr(start, end - start));
        if (entry == nodes[node].entries.end())
            return std::nullopt;
        node = entry->second;
        start = end + 1;
    }
    return node;
}

void FakeFileSystem::change(const std::string& path, const DirectoryChange& what) {
    Node& directory = nodes[find(parentOf(path)).value()];
    what.applyTo(directory.entries);
    directory.changes.push_back(what);
}

size_t FakeFileSystem::add(const std::string& path) {
    nodes.emplace_back();
    change(path, {"", nameOf(path), nodes.size() - 1});
    return nodes.size() - 1;
}

Bytes& FakeFileSystem::bytesOf(const std::string& path) { return nodes[find(path).value()].cached; }

bool FakeFileSystem::exists(const std::string& path) {
    const std::lock_guard guard(mutex);
    return find(path).has_value();
}

std::unique_ptr<File> FakeFileSystem::open(const std::string& path, Access) {
    const std::lock_guard guard(mutex);
    const std::optional<size_t> node = find(path);
    return node ? std::make_unique<OpenFile>(*this, *node) : nullptr;
}

std::unique_ptr<File> FakeFileSystem::create(const std::string& path) {
    const std::lock_guard guard(mutex);
    step();
    return std::make_unique<OpenFile>(*this, add(path));
}

void FakeFileSystem::rename(const std::string& from, const std::string& to) {
    const std::lock_guard guard(mutex);
    step();
    change(from, {nameOf(from), nameOf(to), find(from).value()});
}

void FakeFileSystem::remove(const std::string& path) {
    const std::lock_guard guard(mutex);
    step();
    change(path, {nameOf(path)});
}

void FakeFileSystem::makeDirectory(const std::string& path) {
    const std::lock_guard guard(mutex);
    step();
    if (!find(path))
        add(path);
}

void FakeFileSystem::syncDirectory(const std::string& path, SyncReason reason) {
    const std::lock_guard guard(mutex);
    step(true);
    if (takesEffect({reason, path})) {
        Node& directory = nodes[find(path).value()];
        directory.durableEntries = directory.entries;
        directory.changes.clear();
    }
}

std::vector<std::string> FakeFileSystem::list(const std::string& path) {
    const std::lock_guard guard(mutex);
    std::vector<std::string> names;
    if (const std::optional<size_t> node = find(path))
        for (const auto& entry : nodes[*node].entries)
            names.push_back(entry.first);
    return names;
}

// Locking is tested on the real file system.
std::unique_ptr<DirectoryLock> FakeFileSystem::lock(const std::string&, Access) {
    return std::make_unique<DirectoryLock>();
}

} // namespace woglac::region
