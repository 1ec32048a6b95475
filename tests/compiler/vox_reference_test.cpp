// Reads files saved by MagicaVoxel, from the folder `vox` under $WOGLAC_FORMATS.
#include "compiler/assets/vox.h"

#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <sstream>

namespace woglac {
namespace {

using testing::ElementsAre;
using testing::IsSupersetOf;
using testing::Pair;

std::string bytesOf(const std::string& name) {
    const char* folder = std::getenv("WOGLAC_FORMATS");
    std::ostringstream bytes;
    if (!folder || !(bytes << std::ifstream(std::string(folder) + "/vox/" + name, std::ios::binary).rdbuf()))
        throw std::runtime_error("WOGLAC_FORMATS must name the folder that holds vox/" + name);
    return bytes.str();
}

vox::Voxels readReference(const std::string& name, u32 edition = 1) { return vox::read(bytesOf(name), edition); }

struct Census {
    std::size_t total = 0;
    Int3 extent{};
    std::map<int, std::size_t> byIndex;

    explicit Census(const vox::Voxels& voxels) {
        for (int index = 0; index < 256; ++index) {
            for (const Int3& voxel : voxels[index]) {
                ++total;
                ++byIndex[index];
                for (int axis = 0; axis < 3; ++axis)
                    extent[axis] = std::max(extent[axis], voxel[axis] + 1);
            }
        }
    }
};

TEST(VoxReference, SingleModels) {
    const vox::Voxels voxels = readReference("placeholder.vox");
    EXPECT_EQ(Census(voxels).total, 4);
    EXPECT_THAT(voxels[226], ElementsAre(Int3{0, 0, 0}));
    EXPECT_THAT(voxels[216], ElementsAre(Int3{0, 1, 1}));
    EXPECT_THAT(voxels[236], ElementsAre(Int3{1, 0, 1}));
    EXPECT_THAT(voxels[6], ElementsAre(Int3{1, 1, 0}));
    EXPECT_THAT(Census(readReference("metal-material.vox")).byIndex, ElementsAre(Pair(85, 20)));
}

TEST(VoxReference, ASceneOfFortyOneModels) {
    const Census census(readReference("test_multiple_model_scene.vox"));
    EXPECT_EQ(census.total, 12'926);
    EXPECT_EQ(census.extent, (Int3{106, 106, 16}));
    EXPECT_EQ(census.byIndex.size(), 7);
    EXPECT_THAT(census.byIndex,
                IsSupersetOf({Pair(17, 6589), Pair(18, 1873), Pair(19, 4172), Pair(20, 64), Pair(23, 120)}));
}

TEST(VoxReference, ASceneAsTheEditorShowsIt) {
    EXPECT_EQ(readReference("test_multiple_model_scene.vox", 1)[21].size(), 48);
    EXPECT_EQ(readReference("test_multiple_model_scene.vox", 2)[24].size(), 48);
    EXPECT_EQ(Census(readReference("axes.vox", 2)).total, 12'452);
}

TEST(VoxReference, TheDefaultPaletteIsTheOneThatTheEditorSaves) {
    std::string without = bytesOf("placeholder.vox");
    without.replace(without.find("RGBA"), 4, "NONE");
    EXPECT_EQ(vox::readColours(without, 1), vox::readColours(bytesOf("placeholder.vox"), 1));
}

TEST(VoxReference, ASceneOfTurnedAxes) {
    const Census census(readReference("axes.vox"));
    EXPECT_EQ(census.extent, (Int3{260, 265, 199}));
    EXPECT_THAT(census.byIndex, ElementsAre(Pair(217, 4440), Pair(229, 2760), Pair(239, 4920), Pair(254, 332)));
}

} // namespace
} // namespace woglac
