#pragma once

#include "tests/region/fake_file_system.h"
#include "tests/region/support.h"

#include "runtime/region/index.h"

namespace woglac::region {

inline const std::string kFirstRegion = "/overworld/resultBlock.Block/r.0.0.0.synr";
inline const std::string kRegion = "/store" + kFirstRegion;

/// An open store on a simulated disk, with a program in use.
class StoreTest : public testing::Test {
protected:
    /// Closes the store, if it is open, and opens it as a new process would.
    void reopen(OpenOptions options = {}, const std::string& path = "/store") {
        store.reset();
        warnings.clear();
        options.files = &files;
        store = Provider::open(path, options);
        layer = store->layer({});
    }

    void SetUp() override {
        reopen();
        use(1);
    }

    u32 use(u8 seed, const BlockMapping& mapping = {}, Regenerate regenerate = Regenerate::None) {
        return useProgram(*store, seed, mapping, regenerate,
                          [this](const std::string& message) { warnings.push_back(message); });
    }

    void put(ChunkPos pos, const Blocks& blocks) { storeBlocks(*store, pos, blocks); }
    void edit(ChunkPos pos, const Blocks& blocks) { store->edit(layer, pos, valuesOf(blocks)); }
    Blocks get(ChunkPos pos) { return loadValues(*store, pos); }
    void save() { store->save(); }
    bool needs(ChunkPos pos) { return store->needsGenerating(layer, pos); }
    RegionIndex index() { return decodeIndex(files.bytesOf(kRegion)); }

    FakeFileSystem files;
    std::vector<std::string> warnings;
    Store store;
    LayerHandle layer = nullptr;
};

} // namespace woglac::region
