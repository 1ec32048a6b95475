#include "tests/capi/support.h"
#include "tests/support/process.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <thread>

namespace woglac::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

class WholeWorld : public testing::Test {
protected:
    /// The payload that the executable gives for a line.
    static std::string served(const std::string& line) {
        const std::string out = runWoglac(Case(examplePath("village")).flags, line).out;
        return out.substr(out.find('\n') + 1);
    }

    std::string coarse(Int3 at, u32 step, u64 flags) const {
        std::string buffer(8192, '\0');
        std::size_t size = 0;
        check(woglac_generate_coarse(world.get(), blocks, at[0], at[1], at[2], step, flags, buffer.data(),
                                     buffer.size(), &size));
        return buffer.substr(0, size);
    }

    const OwnedWorld world = compileExample("village");
    const woglac_export* blocks = exportOf(world);
};

TEST_F(WholeWorld, GivesTheCoarseDataOfThePipe) {
    EXPECT_TRUE(coarse({-60, -220, 90}, 4, 0) == served("getData -60 -220 90 resultBlock Block step=4"));
    EXPECT_TRUE(coarse({-60, -220, 90}, 4, WOGLAC_BARE) == served("getData -60 -220 90 resultBlock Block step=4 bare"));
    EXPECT_TRUE(coarse({-60, -220, 90}, 4, WOGLAC_BARE) != coarse({-60, -220, 90}, 4, WOGLAC_COMPACT));
    EXPECT_EQ(coarse({0, 0, 900}, 1, 0), std::string(8192, '\0'));
    EXPECT_EQ(coarse({0, 0, 900}, 1, WOGLAC_COMPACT), std::string(2, '\0'));
}

TEST_F(WholeWorld, GivesTheSurfaceAndTheHandshakeOfThePipe) {
    woglac_surface surface;
    check(woglac_find_surface(world.get(), blocks, -60, -220, 0, 255, 2, 0, &surface));
    EXPECT_TRUE(std::string(reinterpret_cast<const char*>(&surface), sizeof surface) ==
                served("getSurface -60 -220 resultBlock 0 255 step=2"));
    const char* info = nullptr;
    check(woglac_get_info(world.get(), &info));
    EXPECT_EQ(info, served("getInfo"));
}

TEST_F(WholeWorld, ListsTheStructuresOfThePipe) {
    const auto visit = [](void* context, const woglac_structure* structure) {
        const auto withBounds = [](Json object, const woglac_bounds& bounds) {
            object["low"] = bounds.low[0] > bounds.high[0] ? Json() : Json(bounds.low);
            object["high"] = bounds.low[0] > bounds.high[0] ? Json() : Json(bounds.high);
            return object;
        };
        Json pieces = Json::array(), markers = Json::array();
        for (const woglac_piece& piece : std::span(structure->pieces, structure->piece_count))
            pieces.push_back(withBounds({{"component", piece.component}}, piece.bounds));
        for (const auto& [name, component, position, facing] : std::span(structure->markers, structure->marker_count))
            markers.push_back({{"name", name},
                               {"component", component},
                               {"position", position},
                               {"facing", facing ? Json(facing) : Json()}});
        static_cast<Json*>(context)->push_back(withBounds(
            {{"rule", structure->rule}, {"origin", structure->origin}, {"pieces", pieces}, {"markers", markers}},
            structure->bounds));
    };
    Json list;
    check(woglac_list_structures(world.get(), blocks, -120, -280, -9, -169, visit, &list));
    EXPECT_EQ(list, Json::parse(served("getStructures -120 -280 -9 -169 resultBlock")));
    EXPECT_THAT(list.dump(), HasSubstr("\"position\""));
}

TEST_F(WholeWorld, CompilesAllKernelsAheadOnSeveralThreads) {
    const TempFolder cache;
    const std::filesystem::path path = examplePath("meadow");
    const char* file = path.c_str();
    const OwnedWorld meadow =
        compile({.files = &file, .file_count = 1, .flags = WOGLAC_AUTO_MAPPING, .code_cache = cache.path().c_str()});
    const auto compiled = [&] { return std::distance(std::filesystem::directory_iterator(cache.path()), {}); };
    check(woglac_compile_kernels(meadow.get(), 1, 0, [](void*, size_t, size_t) { return false; }, nullptr));
    EXPECT_EQ(compiled(), 1);

    const auto compileAll = [&] {
        std::array<size_t, 2> last{};
        const auto note = [](void* context, size_t done, size_t total) {
            *static_cast<std::array<size_t, 2>*>(context) = {done, total};
            return true;
        };
        check(woglac_compile_kernels(meadow.get(), 1, 0, note, &last));
        EXPECT_EQ(last[0], last[1]);
    };
    {
        const std::array threads{std::jthread(compileAll), std::jthread(compileAll)};
    }
    const auto all = compiled();
    EXPECT_GT(all, 2);
    for (const Int3& chunk : chunksIn({0, 0, 64}, {1008, 1008, 128}))
        generate<u16>(meadow, "resultBlock", chunk);
    EXPECT_EQ(compiled(), all);
}

TEST_F(WholeWorld, RefusesWhatIsOutOfRange) {
    const auto refusal = [](woglac_status status) {
        return status == WOGLAC_ERROR_ARGUMENT ? woglac_last_error() : "none";
    };
    std::array<char, 8192> buffer{};
    std::size_t size = 0;
    woglac_surface surface;
    woglac_world* it = world.get();
    EXPECT_THAT(refusal(woglac_generate_coarse(it, blocks, 0, 0, 0, 0, 0, buffer.data(), 8192, &size)),
                HasSubstr("the step 0"));
    EXPECT_THAT(refusal(woglac_generate_coarse(it, blocks, 0, 0, 0, 2, 4, buffer.data(), 8192, &size)),
                HasSubstr("0x4"));
    EXPECT_THAT(refusal(woglac_generate_coarse(it, blocks, 0, 0, 0, 2, 0, buffer.data(), 10, &size)),
                HasSubstr("the buffer has 10"));
    EXPECT_EQ(size, 8192);
    EXPECT_THAT(refusal(woglac_find_surface(it, blocks, 0, 0, 1, 0, 1, 0, &surface)), HasSubstr("z_high, 0"));
    EXPECT_THAT(refusal(woglac_find_surface(it, blocks, 0, 0, 0, 1, 1, 0, nullptr)), HasSubstr("surface is null"));
    const auto ignore = [](void*, const woglac_structure*) {};
    EXPECT_THAT(refusal(woglac_list_structures(it, blocks, 0, 0, 4096, 0, ignore, nullptr)), HasSubstr("4097 blocks"));
}

} // namespace
} // namespace woglac::test
