#include "compiler/plan/bundle.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <fmt/format.h>

#include <sstream>

/// Names all members of a structure, so that a new one cannot be forgotten.
#define WOGLAC_PACKED(Structure, ...)                                                                                  \
    template <class Archive>                                                                                           \
    void serialize(Archive& archive, Structure& value) { /* NOLINT(bugprone-macro-parentheses) */                      \
        auto& [__VA_ARGS__] = value;                                                                                   \
        archive(__VA_ARGS__);                                                                                          \
    }

namespace woglac {

WOGLAC_PACKED(Span, file, line, column, length)
WOGLAC_PACKED(Box, low, high)
WOGLAC_PACKED(Orientation, facing, up)

template <class Archive, class Id, class T>
void serialize(Archive& archive, IdVector<Id, T>& items) {
    u64 size = items.size();
    archive(size);
    items.resize(size);
    for (T& item : items)
        archive(item);
}

} // namespace woglac

namespace woglac::ir {

WOGLAC_PACKED(Param, name, type)
WOGLAC_PACKED(BiomeFit, low, high, deviation)
WOGLAC_PACKED(BlockUid, uid, firstUse, base, turned, needsId)

WOGLAC_PACKED(DeclarationCode, param, span, source, kernel)
WOGLAC_PACKED(SettingCode, param, source)
WOGLAC_PACKED(FrameCode, path, span, declarations, settings, settingsKernel, conditions, conditionsKernel)
WOGLAC_PACKED(Entrance, node, orientation)
WOGLAC_PACKED(ExpansionCode, frame, kind, target, entrances)
WOGLAC_PACKED(Choice, expansion, isMirrored, ratio)
WOGLAC_PACKED(Tier, choices, total)
WOGLAC_PACKED(RuleCode, frame, expansions, tiers, widestTier, depthFirstProbability, demanded)
WOGLAC_PACKED(NodeCode, span, orientation, rule, adjacent, horizontalEdge, verticalEdge, entryKernel, pins)
WOGLAC_PACKED(MarkerCode, name, facing)
WOGLAC_PACKED(AreaCode, span, name, mayOverlap, mustOverlap, isVirtual)
WOGLAC_PACKED(VoxelModel, bounds, cubes)
WOGLAC_PACKED(BlockStatementCode, span, field, model, hasStatesToTurn)
WOGLAC_PACKED(ComponentCode, frame, minCount, maxCount, nodes, areas, blocks, markers, markersKernel, nodesKernel,
              areasKernel, blocksKernel)
WOGLAC_PACKED(BlockTurns, rowOf, rows)
WOGLAC_PACKED(Structures, params, sources, pinCount, rules, components, turns)

WOGLAC_PACKED(Computed, kernel, bounds, verdictBytes, isPartial, isGatheredByBricks)
WOGLAC_PACKED(Discs, settings, radii, ignoresChunks, widest)
WOGLAC_PACKED(Extreme, of, minOrMax)
WOGLAC_PACKED(BiomeMap::Biome, index, conditions, mayBeRuledOut)
WOGLAC_PACKED(BiomeMap, gridSize, seed, biomes, conditions, isScattered)
WOGLAC_PACKED(Spawn::Heights, lowest, highest, rules)
WOGLAC_PACKED(Spawn, settings, sites, entryRules, heights, layout)
WOGLAC_PACKED(Areas, layout, name, reach, measure)
WOGLAC_PACKED(MaskTest, field, holds)
WOGLAC_PACKED(HeightSearch, test, ends)
WOGLAC_PACKED(Steps, test, reach)
WOGLAC_PACKED(Pixels, raster, recoding)
WOGLAC_PACKED(ParamValue, param, sources)
WOGLAC_PACKED(Channel, kind, storage, offset, hasSummary, summaryOffset)
WOGLAC_PACKED(Output, name, type, dim, field, spawns)
WOGLAC_PACKED(Given, what, of, recoding)

WOGLAC_PACKED(Synopsis::Export, name, type, dim)
WOGLAC_PACKED(Synopsis, exports, blockUids, biomes)
WOGLAC_PACKED(Bundle, synopsis, files, settings, digest, plans, refusals)

template <class Archive>
void serialize(Archive& archive, Field& field) {
    auto& [source, shape, usesFrame, isCoarse, channels, tileBytes, name, span, variables, lostBounds] = field;
    archive(source, shape, usesFrame, isCoarse, channels, tileBytes, span);
}

template <class Archive>
void serialize(Archive& archive, Plan& plan) {
    auto& [files, outputs, fields, kernels, structures, givens, givenWords] = plan;
    archive(outputs, fields, kernels, structures, givens);
}

template <class Archive>
void save(Archive& archive, const Kernel& kernel) {
    const auto& [name, shape, code, levelStarts, constantOutput, scratchBytes, built] = kernel;
    // Without its code, a kernel could not work that size out.
    archive(shape, constantOutput, static_cast<u32>(kernel.compiledScratchBytes()));
}

template <class Archive>
void load(Archive& archive, Kernel& kernel) {
    archive(kernel.shape, kernel.constantOutput, kernel.scratchBytes);
}

std::string_view bundleVersion() { return WOGLAC_BUNDLE_VERSION; }

std::string pack(const Bundle& bundle) {
    std::ostringstream bytes;
    cereal::BinaryOutputArchive archive(bytes);
    archive(bundle);
    return std::move(bytes).str();
}

Bundle unpack(const Built& built) {
    const std::string_view version(built.version.begin(), std::ranges::find(built.version, '\0'));
    if (version != bundleVersion())
        throw std::invalid_argument(fmt::format("the world was built by {:?}, and this runtime is {:?}; build it again "
                                                "with the compiler that came with the runtime",
                                                version, bundleVersion()));
    Bundle bundle;
    std::istringstream bytes(std::string(built.bundle, built.bundleBytes));
    cereal::BinaryInputArchive archive(bytes);
    archive(bundle);

    const Cpu cpu = simdCpu();
    const auto* chosen = std::ranges::find(Built::kCpus, cpu == Cpu::Native ? Cpu::Sse2 : cpu);
    const KernelFunction* next = built.kernels[chosen - Built::kCpus.begin()];
    for (Plan& plan : bundle.plans) {
        plan.files = bundle.files;
        for (Kernel& kernel : plan.kernels)
            kernel.built = *next++;
    }
    return bundle;
}

} // namespace woglac::ir
