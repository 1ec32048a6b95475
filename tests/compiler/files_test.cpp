#include "compiler/assets/vox.h"
#include "tests/compiler/front_end_support.h"

#include <fstream>

namespace woglac::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using Dictionary = std::map<std::string, std::string>;

std::string words(std::initializer_list<std::size_t> values) {
    std::string bytes;
    for (std::size_t value : values)
        for (int shift = 0; shift < 32; shift += 8)
            bytes += static_cast<char>(value >> shift);
    return bytes;
}

std::string chunk(const std::string& tag, const std::string& content) {
    return tag + words({content.size(), 0}) + content;
}
std::string voxFile(const std::string& chunks, std::size_t version = 150) {
    return "VOX " + words({version}) + "MAIN" + words({0, chunks.size()}) + chunks;
}

std::string dictionary(const Dictionary& entries) {
    std::string bytes = words({entries.size()});
    for (const auto& [key, value] : entries)
        bytes.append(words({key.size()})).append(key).append(words({value.size()})).append(value);
    return bytes;
}

/// `voxels` holds x, y, z and the palette index of each.
std::string model(std::size_t width, const std::string& voxels) {
    return chunk("SIZE", words({width, 1, 1})) + chunk("XYZI", words({voxels.size() / 4}) + voxels);
}

std::string transform(u32 id, u32 child, const Dictionary& frame, const Dictionary& attributes = {}, u32 layer = 0) {
    return chunk("nTRN", words({id}) + dictionary(attributes) + words({child, ~0u, layer, 1}) + dictionary(frame));
}

std::string group(u32 id, std::initializer_list<std::size_t> children) {
    return chunk("nGRP", words({id, 0, children.size()}) + words(children));
}

std::string shape(u32 id, u32 modelIndex) { return chunk("nSHP", words({id, 0, 1, modelIndex, 0})); }

/// Index 1 at x = 0 and index 2 at x = 2.
std::string bar() { return model(3, {0, 0, 0, 1, 2, 0, 0, 2}); }
/// Node 10 shows the bar, and node 11 a dot of index 3.
std::string scene(const std::string& nodes) {
    return voxFile(bar() + model(1, {0, 0, 0, 3}) + shape(10, 0) + shape(11, 1) + nodes);
}

vox::Voxels read(std::string_view bytes, u32 edition = 1) { return vox::read(bytes, edition); }

auto failsWith(const std::string& text) { return ThrowsMessage<vox::FormatError>(HasSubstr(text)); }

TEST(Vox, OneModelKeepsItsCoordinatesWhateverElseTheFileHolds) {
    const vox::Voxels voxels =
        read(voxFile(chunk("NOTE", "hi") + model(9, {5, 6, 7, 9, 1, 2, 3, 9}) + transform(0, 0, {{"_t", "broken"}})));
    EXPECT_THAT(voxels[9], ElementsAre(Int3{5, 6, 7}, Int3{1, 2, 3}));
}

TEST(Vox, WithoutASceneTheFirstModelIsUsed) {
    const vox::Voxels voxels = read(voxFile(bar() + model(1, {0, 0, 0, 3})));
    EXPECT_THAT(voxels[2], ElementsAre(Int3{2, 0, 0}));
    EXPECT_THAT(voxels[3], IsEmpty());
}

TEST(Vox, ASceneIsTurnedMovedAndBroughtToTheOrigin) {
    // 17 is a quarter turn, (x, y) to (-y, x). The bar's voxels have their centres at (-0.5, 0.5) and (1.5, 0.5).
    const vox::Voxels voxels = read(scene(group(0, {1, 11}) + transform(1, 2, {{"_r", "17"}, {"_t", "0 0 5"}}) +
                                          transform(2, 10, {{"_t", "-4 0 0"}})));
    EXPECT_THAT(voxels[1], ElementsAre(Int3{0, 0, 5}));
    EXPECT_THAT(voxels[2], ElementsAre(Int3{0, 2, 5}));
    EXPECT_THAT(voxels[3], ElementsAre(Int3{1, 5, 0}));
}

TEST(Vox, HiddenPartsAreLeftOutAndTheLaterVoxelWins) {
    const vox::Voxels voxels = read(scene(group(0, {10, 1, 2, 3}) + transform(1, 11, {{"_t", "1 0 0"}}) +
                                          transform(2, 11, {}, {{"_hidden", "1"}}) + transform(3, 11, {}, {}, 7) +
                                          chunk("LAYR", words({7}) + dictionary({{"_hidden", "1"}}) + words({~0u}))));
    EXPECT_THAT(voxels[1], ElementsAre(Int3{0, 0, 0}));
    EXPECT_THAT(voxels[2], IsEmpty());
    EXPECT_THAT(voxels[3], ElementsAre(Int3{2, 0, 0}));
}

TEST(Vox, InEditionTwoALoneModelStandsWhereverTheSceneShowsIt) {
    const std::string twice = voxFile(bar() + shape(10, 0) + group(0, {10, 1}) + transform(1, 10, {{"_t", "0 4 0"}}));
    EXPECT_THAT(read(twice, 1)[2], ElementsAre(Int3{2, 0, 0}));
    EXPECT_THAT(read(twice, 2)[2], ElementsAre(Int3{2, 0, 0}, Int3{2, 4, 0}));
    EXPECT_THAT(read(voxFile(model(9, {5, 6, 7, 9}) + shape(10, 0) + transform(0, 10, {{"_t", "1 2 3"}})), 2)[9],
                ElementsAre(Int3{5, 6, 7}));
}

TEST(Vox, InEditionTwoTheEarlierObjectWinsInVersion200) {
    const std::string nodes = bar() + model(1, {0, 0, 0, 3}) + shape(10, 0) + shape(11, 1) + group(0, {10, 1}) +
                              transform(1, 11, {{"_t", "1 0 0"}});
    EXPECT_THAT(read(voxFile(nodes, 200), 2)[2], ElementsAre(Int3{2, 0, 0}));
    EXPECT_THAT(read(voxFile(nodes, 200), 1)[2], IsEmpty());
    EXPECT_THAT(read(voxFile(nodes, 150), 2)[2], IsEmpty());
}

/// The bar, with the swatches 1 and 9 swapped.
std::string reordered() {
    std::string order;
    for (int swatch = 1; swatch <= 256; ++swatch)
        order += static_cast<char>(swatch == 1 ? 9 : swatch == 9 ? 1 : swatch);
    return voxFile(bar() + chunk("IMAP", order) + chunk("RGBA", "\x11\x22\x33" + std::string(1021, 0)));
}

TEST(Vox, InEditionTwoIndicesAndColoursFollowThePalettesOrder) {
    EXPECT_THAT(read(reordered(), 1)[1], ElementsAre(Int3{0, 0, 0}));
    EXPECT_THAT(read(reordered(), 2)[1], IsEmpty());
    EXPECT_THAT(read(reordered(), 2)[9], ElementsAre(Int3{0, 0, 0}));
    EXPECT_EQ(vox::readColours(reordered(), 1)[1], 0x112233);
    EXPECT_EQ(vox::readColours(reordered(), 2)[9], 0x112233);
    EXPECT_THAT([] { read(voxFile(bar() + chunk("IMAP", "short")), 2); }, failsWith("IMAP chunk is cut short"));
}

TEST(Include, FollowsAnEditionThatIsGivenFurtherDownAndWarnsInTheFirst) {
    const std::string source =
        R"(component c { component include "m.vox" { 1..8 -> block block.a; * -> block block.b; } })";
    const auto analyse = [&](const std::string& more) {
        return analyseText(source + more, {.lint = true}, {{"m.vox", reordered()}});
    };
    EXPECT_THAT(messagesOf(analyse("")), isOnly("read otherwise than MagicaVoxel shows it"));
    EXPECT_THAT(messagesOf(analyse("{ pragma edition = 2; }")), IsEmpty());
    EXPECT_THAT(*programOf(analyse("pragma edition = 2;")).components[0].blocks.at(1).voxels,
                ElementsAre(Int3{0, 0, 0}));
}

TEST(Include, TakesListsRangesAndTheRest) {
    const auto analyse = [](const std::string& lines) {
        return analyseText(
            "component c { component include \"m.vox\" { " + lines + " } }", {.lint = true},
            {{"m.vox", voxFile(model(9, {0, 0, 0, 1, 1, 0, 0, 4, 2, 0, 0, 12, 3, 0, 0, 20, 4, 0, 0, 30}))}});
    };
    const Analysis all =
        analyse("* -> block block.b; 12, 1..8, 4 -> block block.a; 30 -> node n; 40..50 -> block block.c;");
    EXPECT_THAT(messagesOf(all), IsEmpty());
    const ir::Component component = programOf(all).components[0];
    EXPECT_THAT(*component.blocks.at(0).voxels, ElementsAre(Int3{3, 0, 0}));
    EXPECT_THAT(*component.blocks.at(1).voxels, ElementsAre(Int3{2, 0, 0}, Int3{0, 0, 0}, Int3{1, 0, 0}));

    EXPECT_THAT(messagesOf(analyse("1..12 -> block block.a;")),
                isOnly("2 voxels of 'm.vox' are left unmapped, of the palette indices 20, 30"));
    EXPECT_THAT(messagesOf(analyse("1..12 -> block block.a; 20, 30 -> block block.undefined;")), IsEmpty());
    EXPECT_THAT(messagesOf(analyse("0..255, 7 -> block block.a;")), isOnly("no voxel of palette index 7"));
    EXPECT_THAT(messagesOf(analyse("* -> block block.a; 8..1 -> block block.a;")), isOnly("this range runs backwards"));
}

TEST(Vox, DamageIsRefused) {
    const std::string whole = scene(group(0, {10}));
    for (std::size_t size = 0; size < whole.size(); ++size)
        EXPECT_THROW(read(whole.substr(0, size)), vox::FormatError) << size;
    const std::vector<std::pair<std::string, std::string>> faults{
        {voxFile(""), "no model"},
        {"VOX " + words({99}), "version is 99"},
        {voxFile(chunk("SIZE", words({1, 1, 1})) + chunk("XYZI", words({~0u, 0}))), "XYZI chunk is cut short"},
        {scene(group(0, {1}) + group(1, {0})), "contains itself"},
        {scene(group(0, {5})), "lacks node 5"},
        {scene(shape(0, 2)), "shows model 2"},
        {scene(transform(0, 10, {{"_t", "1 2"}})), "_t is malformed"},
        {scene(transform(0, 10, {{"_r", "0"}})), "no rotation"},
        {scene(transform(0, 10, {{"_t", "2147483647 0 0"}})), "beyond 32-bit"}};
    for (const auto& fault : faults)
        EXPECT_THAT([&] { read(fault.first); }, failsWith(fault.second));
}

TEST(Vox, ASceneThatDoublesAtEachLevelIsRefused) {
    std::string nodes = group(0, {100}) + group(160, {10});
    for (u32 id = 100; id < 160; ++id)
        nodes += group(id, {id + 1, id + 1});
    EXPECT_THAT([&] { read(scene(nodes)); }, failsWith("2^26"));
}

TEST(Include, MakesABlockStatementOrNodesOfEachIndex) {
    const Analysis analysis = analyseText(R"(component c { component include "m.vox" {
                           1 -> block block.a; 2 -> node (z+) n { pragma adjacent = false; } 7 -> node n;
                       } node (9, 9, 9) n; } rule r { rule -> c::n; })",
                                          {}, {{"m.vox", voxFile(model(9, {0, 0, 0, 1, 4, 0, 0, 2, 3, 0, 0, 2}))}});
    EXPECT_THAT(messagesOf(analysis), isOnly("warning: 'm.vox' has no voxel of palette index 7"));
    const ir::Program program = programOf(analysis);
    EXPECT_THAT(*program.components[0].blocks.at(0).voxels, ElementsAre(Int3{0, 0, 0}));
    Strings nodes;
    for (u32 node : program.rules[0].expansions[0].entries)
        nodes.push_back(show(program, program.nodes[node].position) + (program.nodes[node].adjacent ? "" : " ="));
    EXPECT_THAT(nodes, ElementsAre("float3(4, 0, 0) =", "float3(3, 0, 0) =", "float3(9, 9, 9)"));
}

TEST(Include, MakesNoMoreNodesThanTheLimit) {
    const std::string file = voxFile(model(2, repeated("\1\1\1\1", (1 << 20) + 1)));
    EXPECT_THAT(
        messagesOf(analyseText(R"(component c { component include "m.vox" { 1 -> node; } })", {}, {{"m.vox", file}})),
        isOnly("more than 1048576 nodes"));
}

TEST(Include, ADamagedFileGivesOneMessageThatNamesIt) {
    EXPECT_THAT(messagesOf(analyseText(R"(component c { component include "m.vox" { 1 -> node n; } }
                                          rule r { rule -> c::n; })",
                                       {}, {{"m.vox", "PNG"}})),
                isOnly("1:33: error: cannot read 'm.vox': it does not start with 'VOX '"));
}

class Lookup : public testing::Test {
protected:
    Lookup() : root_(testing::TempDir() + "woglac-lookup-XXXXXX") { EXPECT_NE(mkdtemp(root_.data()), nullptr); }
    ~Lookup() override { fs::remove_all(root_); }

    std::string at(const std::string& path) const { return root_ + "/" + path; }
    void write(const std::string& path, const std::string& bytes) const {
        fs::create_directories(fs::path(at(path)).parent_path());
        std::ofstream(at(path), std::ios::binary) << bytes;
    }

private:
    std::string root_;
};

TEST_F(Lookup, TriesTheDirectoriesInOrderAndThenBesideTheSource) {
    write("mé světy/w.woglac", R"(import "a"; import "b"; import "link";)");
    write("mé světy/a", "beside");
    write("mé světy/b", "Float b = 1;");
    write("first/a/not a file", "");
    write("second/a", "Float a = 1;");
    fs::create_symlink(at("second/a"), at("first/link"));
    const Analysis analysis =
        analyse({.sourceFiles = {at("mé světy/w.woglac")}, .lookupDirectories = {at("first"), at("second")}});
    EXPECT_THAT(programOf(analysis).files, ElementsAre(at("mé světy/w.woglac"), at("second/a"), at("mé světy/b")));
    EXPECT_EQ(analysis.files.at(1).name, "a");
    EXPECT_EQ(*analysis.files.at(1).bytes, "Float a = 1;");
    EXPECT_THAT(analysis.missedPaths, ElementsAre(at("first/a"), at("first/b"), at("second/b")));
}

TEST_F(Lookup, NamesEveryFileThatCannotBeUsed) {
    write("folder/big", "");
    fs::resize_file(at("folder/big"), (16 << 20) + 1);
    write("w", R"(component c { component include "big.vox" { } })");
    write("big.vox", "");
    fs::resize_file(at("big.vox"), (256 << 20) + 1);
    const std::string text = analyse({.sourceFiles = {at("folder"), at("folder/big")}}).diagnostics.toString();
    EXPECT_THAT(text, HasSubstr("folder' (a folder)"));
    EXPECT_THAT(text, HasSubstr("big': it is larger than the limit of 16 MiB"));
    EXPECT_THAT(messagesOf(analyse({.sourceFiles = {at("w")}})), isOnly("larger than the limit of 256 MiB"));
}

} // namespace
} // namespace woglac::test
