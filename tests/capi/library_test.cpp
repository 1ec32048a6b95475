#include "tests/capi/support.h"
#include "tests/support/process.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cfenv>
#include <thread>
#include <xmmintrin.h>

namespace woglac::test {
namespace {

using namespace testing;
using Lines = std::vector<std::string>;

void collect(void* lines, const char* message) { static_cast<Lines*>(lines)->emplace_back(message); }

template <class Handle>
Lines blocksOf(const woglac_block* (*at)(const Handle*, size_t), const Handle* handle) {
    Lines lines;
    while (const woglac_block* block = at(handle, lines.size()))
        lines.push_back(fmt::format("{}={}", block->uid, block->id));
    return lines;
}

TEST(Library, GivesTheExecutablesChunksForManyWorldsOnManyThreads) {
    struct Job {
        OwnedWorld world;
        Case example;
        Replies expected;
    };
    std::vector<Job> jobs;
    for (const char* name : {"village", "meadow", "caverns"}) {
        const Case example(examplePath(name));
        jobs.push_back(
            {compileExample(name), example, parseReplies(runWoglac(example.flags, requestsFor(example.chunks)).out)});
    }
    const auto compareAll = [&] {
        for (const auto& [world, example, expected] : jobs) {
            for (const auto [x, y, z] : example.chunks) {
                const std::vector<char> chunk = generate<char>(world, "resultBlock", {x + 15, y + 1, z});
                ASSERT_TRUE(std::ranges::equal(chunk, expected.at(fmt::format("{} {} {} resultBlock", x, y, z))));
            }
        }
    };
    std::array<std::jthread, 12> threads;
    std::ranges::generate(threads, [&] { return std::jthread(compareAll); });
}

TEST(Library, ReadsImportsAndPrefabsThroughTheCallback) {
    const auto read = [](void* held, const char* path, const void** bytes, size_t* size) {
        const std::string_view name = path;
        if (!name.starts_with("pack/"))
            return false;
        std::string& text = *static_cast<std::string*>(held);
        text = readFile(examplePath("village").parent_path() / name.substr(5));
        *bytes = text.data();
        *size = text.size();
        return true;
    };
    std::string held;
    const std::array folders{"nowhere", "pack"};
    const OwnedWorld packed = compileText("import \"village.woglac\";", {.lookup_directories = folders.data(),
                                                                         .lookup_directory_count = folders.size(),
                                                                         .seed = 52,
                                                                         .flags = WOGLAC_AUTO_MAPPING,
                                                                         .context = &held,
                                                                         .read_file = read});
    const OwnedWorld onDisk = compileExample("village");
    for (const Int3 chunk : Case(examplePath("village")).chunks)
        ASSERT_TRUE(generate<u16>(packed, "resultBlock", chunk) == generate<u16>(onDisk, "resultBlock", chunk));
}

TEST(Library, ListsExportsAndBlocksAndTakesAMappingAndInputs) {
    const woglac_block mapping{"block.stone", 700};
    const woglac_input input{"level", "2.5"};
    const OwnedWorld world = compileText(R"(
        input Float level = 1;
        export Float a = level;
        export Float3 b = worldPos();
        export Bool c = worldPos()::x() < 1;
        export Block d = worldPos()::z() < level ? block.stone : block.clay;)",
                                         {.mapping = &mapping,
                                          .mapping_count = 1,
                                          .inputs = &input,
                                          .input_count = 1,
                                          .flags = WOGLAC_AUTO_MAPPING | WOGLAC_INTERPRET});
    EXPECT_THAT(*woglac_export_at(world.get(), 0), FieldsAre(StrEq("a"), WOGLAC_TYPE_FLOAT, 1, 4));
    EXPECT_THAT(*woglac_export_at(world.get(), 1), FieldsAre(StrEq("b"), WOGLAC_TYPE_FLOAT3, 4096, 49152));
    EXPECT_EQ(woglac_export_at(world.get(), 2)->type, WOGLAC_TYPE_BOOL);
    EXPECT_THAT(*woglac_export_at(world.get(), 3), FieldsAre(StrEq("d"), WOGLAC_TYPE_BLOCK, 4096, 8192));
    EXPECT_EQ(woglac_export_at(world.get(), 4), nullptr);
    EXPECT_EQ(blocksOf(woglac_block_at, world.get()),
              (Lines{"block.air=0", "block.clay=2", "block.stone=700", "block.undefined=1"}));
    EXPECT_EQ(generate<float>(world, "a").at(0), 2.5f);
    EXPECT_EQ(generate<u16>(world, "d").at(2 * 256), 700);
    EXPECT_EQ(generate<u16>(world, "d").at(3 * 256), 2);
}

TEST(Library, WritesOnlyTheChunkAtAnyAlignment) {
    const OwnedWorld world = compileExample("meadow");
    for (const auto& [name, z] : {std::pair("resultBlock", 96), {"resultBlock", 1600}, {"height", 0}}) {
        const std::vector<char> chunk = generate<char>(world, name, {0, 0, z});
        std::string buffer(chunk.size() + 2, '#');
        check(woglac_generate(world.get(), exportOf(world, name), 0, 0, z, &buffer[1], chunk.size()));
        EXPECT_TRUE(buffer == '#' + std::string(chunk.begin(), chunk.end()) + '#');
    }
}

TEST(Library, GivesDiagnosticsAsDataAndAsText) {
    const auto describe = [](void* lines, const woglac_diagnostic* it) {
        collect(lines, fmt::format("{} {}:{}:{}+{} {} [{}]", int{it->severity}, it->file, it->line, it->column,
                                   it->length, it->message, fmt::join(it->hints, it->hints + it->hint_count, "|"))
                           .c_str());
    };
    Lines lines;
    const std::string_view text = "Float height = 1;\nexport Float peak = heigth;";
    const woglac_source source{"hills", text.data(), text.size()};
    const woglac_options options{
        .size = sizeof options, .sources = &source, .source_count = 1, .context = &lines, .on_diagnostic = describe};
    auto* world = reinterpret_cast<woglac_world*>(&lines);
    EXPECT_EQ(woglac_compile(&options, &world), WOGLAC_ERROR_PROGRAM);
    EXPECT_EQ(world, nullptr);
    EXPECT_EQ(lines, Lines{"0 hills:2:21+6 unknown name 'heigth' [did you mean 'height'?]"});
    EXPECT_THAT(woglac_last_error(), StartsWith("hills:2:21: error: unknown name 'heigth'\n"));
    std::jthread([] { EXPECT_STREQ(woglac_last_error(), ""); }).join();

    lines.clear();
    compileText("Float idle = 1;", {.flags = WOGLAC_LINT, .context = &lines, .on_diagnostic = describe});
    EXPECT_THAT(lines, Contains(StartsWith("1 main.woglac:1:7+4 ")));
}

TEST(Library, WarnsOfAStructureThatFails) {
    Lines lines;
    const OwnedWorld world = compileText(R"(
        component link { node (0, 0, 0) bottom; node (0, 0, 1) -> climb; block (0, 0, 0) = block.link; }
        rule climb { rule -> link::bottom; }
        export Block resultBlock = spawn2D(climb, 0, #1, 0, worldPos()::y() == 0 && worldPos()::x() < 2);)",
                                         {.flags = WOGLAC_AUTO_MAPPING, .context = &lines, .on_warning = collect});
    generate<u16>(world);
    EXPECT_THAT(lines, ElementsAre(HasSubstr("is left out")));
}

TEST(Library, RefusesBadOptions) {
    const woglac_source source{"empty", nullptr, 0};
    struct Newer {
        woglac_options known;
        u64 unknown = 0;
    };
    const auto compileWith = [&](const std::function<void(Newer&)>& change) {
        Newer options{{.size = sizeof(Newer), .sources = &source, .source_count = 1}};
        change(options);
        woglac_world* world = nullptr;
        const woglac_status status = woglac_compile(&options.known, &world);
        woglac_world_free(world);
        return status;
    };
    const woglac_block twoInOne{"block.a=5,block.b", 6};
    EXPECT_EQ(compileWith([](Newer&) {}), WOGLAC_OK);
    EXPECT_THAT(compileWith([](Newer& it) { it.unknown = 1; }), IsRefusedWith("does not know"));
    EXPECT_THAT(compileWith([](Newer& it) { it.known.size = 0; }), IsRefusedWith("options.size is 0"));
    EXPECT_THAT(compileWith([](Newer& it) { it.known.flags = 65; }), IsRefusedWith("0x40"));
    EXPECT_THAT(compileWith([](Newer& it) { it.known.source_count = 0; }), IsRefusedWith("no source"));
    EXPECT_THAT(compileWith([](Newer& it) { it.known.file_count = 1; }), IsRefusedWith("options.files is null"));
    EXPECT_THAT(compileWith([&](Newer& it) { it.known.mapping = &twoInOne, it.known.mapping_count = 1; }),
                IsRefusedWith("not a block UID"));
    EXPECT_THAT(woglac_compile(nullptr, nullptr), IsRefusedWith("is null"));
}

TEST(Library, RefusesBadRequests) {
    constexpr std::string_view kText = "rule r { rule -> void; } export Rule start = r; export Float a = 1;";
    const OwnedWorld world = compileText(kText), other = compileText(kText);
    const woglac_export* a = exportOf(world, "a");
    float value = 0;
    EXPECT_THAT(woglac_generate(nullptr, a, 0, 0, 0, &value, 4), IsRefusedWith("world is null"));
    EXPECT_THAT(woglac_generate(other.get(), a, 0, 0, 0, &value, 4), IsRefusedWith("not one of this world's"));
    EXPECT_THAT(woglac_generate(world.get(), nullptr, 0, 0, 0, &value, 4), IsRefusedWith("export is null"));
    EXPECT_THAT(woglac_generate(world.get(), a, 0, 0, 0, nullptr, 4), IsRefusedWith("buffer is null"));
    EXPECT_THAT(woglac_generate(world.get(), a, 0, 0, 0, &value, 3), IsRefusedWith("takes 4 bytes"));
    EXPECT_THAT(woglac_generate(world.get(), exportOf(world, "start"), 0, 0, 0, &value, 4), IsRefusedWith("a Rule"));
    EXPECT_THAT(woglac_find_export(world.get(), "b", &a), IsRefusedWith("no export \"b\""));
    EXPECT_EQ(a, nullptr);
    EXPECT_EQ(value, 0);
}

TEST(Library, IgnoresAndKeepsTheHostsFloatingPointMode) {
    constexpr std::string_view kText = "export Float a = (worldPos()::x() + 0.1) / 3 / pow(2, 100) / pow(2, 30);";
    const std::vector<u32> expected = generate<u32>(compileText(kText), "a");
    ASSERT_THAT(expected, Each(AllOf(Gt(0), Lt(1 << 23)))) << "the values must be subnormal";
    std::jthread([&] {
        fesetround(FE_UPWARD);
        _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
        EXPECT_EQ(generate<u32>(compileText(kText), "a"), expected);
        EXPECT_EQ(fegetround(), FE_UPWARD);
        EXPECT_EQ(_MM_GET_FLUSH_ZERO_MODE(), _MM_FLUSH_ZERO_ON);
    }).join();
}

class LibraryStore : public Test {
protected:
    woglac_status tryToOpen(const OwnedWorld& world, woglac_store_options options, woglac_store** store) const {
        options.size = sizeof options;
        options.path = path.c_str();
        return woglac_store_open(world.get(), &options, store);
    }
    OwnedStore open(const OwnedWorld& world, const woglac_store_options& options = {}) const {
        woglac_store* store = nullptr;
        check(tryToOpen(world, options, &store));
        return {store, woglac_store_close};
    }
    static std::vector<u16> fetch(const OwnedStore& store, const woglac_export* what, i32 z = 0) {
        std::vector<u16> ids(kChunkCells);
        std::size_t size = 0;
        check(woglac_store_fetch(store.get(), what, 0, 0, z, ids.data(), 2 * ids.size(), &size));
        ids.resize(size / 2);
        return ids;
    }

    TempFolder folder;
    std::filesystem::path path = folder.path() / "store";
    Lines warnings;
    OwnedWorld old = compileText("export Block resultBlock = worldPos()::z() < 3 ? block.stone : block.tuff;");
    OwnedWorld edited = compileText("export Block resultBlock = block.clay;",
                                    {.flags = WOGLAC_AUTO_MAPPING, .context = &warnings, .on_warning = collect});
};

TEST_F(LibraryStore, KeepsChunksThroughAnEditUntilTheyAreRegenerated) {
    const std::vector<u16> original = generate<u16>(old);
    OwnedStore store = open(old);
    const woglac_export* what = exportOf(old);
    old.reset();
    EXPECT_EQ(fetch(store, what), original);
    EXPECT_EQ(fetch(store, what, 16), std::vector<u16>(kChunkCells, 3));
    EXPECT_EQ(woglac_store_close(store.release()), WOGLAC_OK);

    what = exportOf(edited);
    store = open(edited, {.flags = WOGLAC_STORE_READ_ONLY});
    EXPECT_THAT(blocksOf(woglac_store_block_at, store.get()), IsSupersetOf({"block.clay=2", "block.tuff=4"}));
    EXPECT_EQ(fetch(store, what, 16), std::vector<u16>(kChunkCells, 4));
    EXPECT_THAT(warnings, Contains(HasSubstr("seams")));
    u16 id = 0;
    std::size_t size = 0;
    EXPECT_THAT(woglac_store_fetch(store.get(), what, 0, 0, 0, &id, 2, &size), IsRefusedWith("stored with 8192"));
    EXPECT_EQ(size, 8192);
    EXPECT_EQ(woglac_store_fetch(store.get(), what, 0, 0, 32, &id, 2, &size), WOGLAC_OK);
    EXPECT_EQ(id, 2);
    EXPECT_EQ(woglac_store_close(store.release()), WOGLAC_OK);

    EXPECT_EQ(fetch(open(edited, {.dimension = "nether"}), what), std::vector<u16>{2});
    EXPECT_EQ(fetch(open(edited, {.regenerate = WOGLAC_REGENERATE_STALE}), what), std::vector<u16>{2});
}

TEST_F(LibraryStore, SaysWhyItDoesNotOpen) {
    woglac_store* second = nullptr;
    EXPECT_THAT(tryToOpen(old, {.compression = 9}, &second), IsRefusedWith("options.compression is 9"));
    EXPECT_THAT(tryToOpen(old, {.dimension = ""}, &second), IsRefusedWith("dimension"));
    const OwnedStore first = open(old);
    EXPECT_EQ(tryToOpen(edited, {}, &second), WOGLAC_ERROR_LOCKED);
    path = folder.write("file", "no store");
    EXPECT_EQ(tryToOpen(old, {}, &second), WOGLAC_ERROR_STORE);
    EXPECT_THAT(woglac_last_error(), HasSubstr(path));
    EXPECT_EQ(second, nullptr);
}

TEST_F(LibraryStore, ServesButFailsToSaveWhenItCannotWrite) {
    OwnedStore store = open(edited);
    folder.write("store/overworld", "a file in the place of a folder");
    EXPECT_EQ(fetch(store, exportOf(edited)), std::vector<u16>{2});
    EXPECT_EQ(woglac_store_save(store.get()), WOGLAC_ERROR_STORE);
    EXPECT_EQ(woglac_store_close(store.release()), WOGLAC_ERROR_STORE);
    EXPECT_THAT(warnings, Contains(HasSubstr("overworld")));
}

TEST(Library, MapsABlockWithStates) {
    const woglac_block mapping{"block.log[axis=x,old=true]", 9};
    const OwnedWorld world =
        compileText("export Block b = block.log[axis=x,old=true];", {.mapping = &mapping, .mapping_count = 1});
    EXPECT_EQ(generate<u16>(world, "b").at(0), 9);
}

} // namespace
} // namespace woglac::test
