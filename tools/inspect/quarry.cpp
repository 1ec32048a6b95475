#include "tools/inspect/quarry.h"

#include "compiler/ir/walks.h"
#include "compiler/support/spelling.h"
#include "runtime/world/outlines.h"
#include "runtime/world/sampling.h"
#include "tools/world/subject.h"

#include <fmt/format.h>

#include <set>

namespace woglac::inspect {
namespace {

using Spawns = std::set<ir::FieldId>;

/// The columns in which a 2D value has these bits.
std::optional<Quarry> columnsWith(World& world, const passes::Wanted& subject, u32 word, std::string_view name) {
    std::vector subjects{subject};
    if (const std::optional<passes::Wanted> blocks = mainBlocks(world.program()))
        subjects.push_back(*blocks);
    Quarry quarry{world.start(subjects)};
    if (!quarry.engine)
        return std::nullopt;
    const std::vector<ir::Output>& outputs = quarry.engine->plan().outputs;
    quarry.ground = outputs.size() > 1 ? &outputs[1] : nullptr;
    quarry.finderFor = [=, &output = outputs[0]](engine::Worker& worker) {
        return [=, &output, &worker](Int3 column, const Quarry::Report& report) {
            const Words words(worker, output, column);
            for (i32 cell = 0; cell < kColumnCells; ++cell)
                if (words[cell] == word)
                    report(column + Int3{cell % kChunkSide, cell / kChunkSide, 0}, name);
        };
    };
    return quarry;
}

/// In a set that changes with height, each column's highest block of the biome.
std::optional<Quarry> ofBiome(World& world, u32 biome, std::string_view name) {
    passes::Wanted subject{std::string(name), std::nullopt, world.program().biomes[biome].set};
    if (dimOf(world.program(), subject) != Dim::Solid)
        return columnsWith(world, subject, asBits(static_cast<float>(biome)), name);
    subject.onlyBiome = biome;
    Quarry quarry{world.start({subject})};
    if (!quarry.engine)
        return std::nullopt;
    quarry.finderFor = [=, &output = quarry.engine->plan().outputs[0]](engine::Worker& worker) {
        return [=, &output, &worker](Int3 column, const Quarry::Report& report) {
            engine::Surface top;
            worker.findSurface(output, {column[0], column[1], kLowestGround}, kHighestGround, top);
            for (i32 cell = 0; cell < kColumnCells; ++cell)
                if (top.blocks[cell] != kAir)
                    report(column + Int3{cell % kChunkSide, cell / kChunkSide, top.heights[cell]}, name);
        };
    };
    return quarry;
}

/// `pick` reports what it wants of a structure, whose spawn has that radius.
using Pick = std::function<void(const Outline&, i32 radius, const Quarry::Report&)>;

auto findersOfStructures(const Spawns& spawns, const Pick& pick) {
    return [=](engine::Worker& worker) {
        const auto outliners = std::make_shared<std::deque<Outliner>>();
        for (ir::FieldId spawn : spawns)
            outliners->emplace_back(worker, spawn);
        return [=](Int3 column, const Quarry::Report& report) {
            for (Outliner& outliner : *outliners)
                for (const Outline& outline : outliner.startingIn(column))
                    pick(outline, outliner.radius(), report);
        };
    };
}

/// Those that the outputs read, and whose entry rules pass the test.
Spawns spawnsOf(const ir::Plan& plan, const std::function<bool(u32 rule)>& test) {
    Spawns spawns;
    for (const ir::Output& output : plan.outputs)
        for (ir::FieldId spawn : output.spawns)
            if (std::ranges::any_of(plan.fields[spawn].as<ir::Spawn>()->entryRules, test))
                spawns.insert(spawn);
    return spawns;
}

/// The structures of some values: all, or those that start with one rule.
std::optional<Quarry> structuresOf(World& world, std::vector<passes::Wanted> subjects, std::string_view path,
                                   std::optional<u32> rule) {
    Quarry quarry{world.start(std::move(subjects))};
    if (!quarry.engine)
        return std::nullopt;
    const ir::Plan& plan = quarry.engine->plan();
    const Spawns spawns = spawnsOf(plan, [&](u32 entry) { return entry == rule.value_or(entry); });
    if (spawns.empty())
        throw std::runtime_error(rule ? fmt::format("no spawn that an export reads starts with the rule '{}'", path)
                                      : fmt::format("'{}' reads no spawn2D or spawn3D", path));
    quarry.finderFor =
        findersOfStructures(spawns, [&plan, rule](const Outline& outline, i32, const Quarry::Report& report) {
            if (!rule || outline.rule == &plan.structures.rules[*rule])
                report(outline.origin, outline.rule->frame.path);
        });
    return quarry;
}

std::optional<Quarry> piecesOf(World& world, u32 component, std::string_view path) {
    Quarry quarry{world.start(world.exports())};
    if (!quarry.engine)
        return std::nullopt;
    const ir::Plan& plan = quarry.engine->plan();
    const Spawns spawns = spawnsOf(
        plan, [&](u32 entry) { return ir::StructureParts(world.program(), {entry}).components.contains(component); });
    if (spawns.empty())
        throw std::runtime_error(fmt::format("no spawn that an export reads can place the component '{}'", path));
    engine::Worker worker(*quarry.engine);
    for (ir::FieldId spawn : spawns) {
        const i64 radius = std::min(Outliner(worker, spawn).radius(), kMaxSpawnRadius);
        quarry.reach = std::max(quarry.reach, radius * kChunkSide * 3 / 2 + 2 * kChunkSide);
    }
    const ir::ComponentCode* wanted = &plan.structures.components[component];
    quarry.finderFor =
        findersOfStructures(spawns, [=](const Outline& outline, i32 radius, const Quarry::Report& report) {
            for (const Outline::Piece& piece : outline.pieces) {
                const auto shows = [&](int axis) {
                    return std::abs((piece.origin[axis] >> 4) - (outline.origin[axis] >> 4)) <= radius;
                };
                if (piece.component == wanted && shows(0) && shows(1))
                    report(piece.origin, path);
            }
        });
    return quarry;
}

std::optional<Quarry> ofVariable(World& world, std::string_view path) {
    const passes::Wanted subject = subjectAt(world.program(), path);
    if (!subject.expr) {
        const u32 first = world.program().biomeSets[subject.biomeSet].biomes.front();
        throw std::runtime_error(
            fmt::format("name the biome itself, such as '{}'", world.program().biomes[first].path));
    }
    const ir::Expr& expr = world.program().exprs[*subject.expr];
    if (expr.type == Type::Block)
        return structuresOf(world, {subject}, path, std::nullopt);
    if (expr.type != Type::Bool || expr.dim == Dim::Solid)
        throw std::runtime_error(fmt::format("'{}' is a {} {}; name a 2D Bool, or a variable with a spawn", path,
                                             nameOf(expr.dim), nameOf(expr.type)));
    return columnsWith(world, subject, 1, path);
}

} // namespace

std::optional<Quarry> quarryAt(World& world, std::string_view path) {
    const ir::Program& program = world.program();
    SpellingHint spelling(path);
    const auto isMeant = [&](const std::string& candidate) {
        spelling.consider(candidate);
        return candidate == path;
    };
    for (u32 biome = 0; biome < program.biomes.size(); ++biome)
        if (isMeant(program.biomes[biome].path))
            return ofBiome(world, biome, path);
    for (u32 component = 0; component < program.components.size(); ++component)
        if (isMeant(program.components[component].body.path))
            return piecesOf(world, component, path);
    for (u32 rule = 0; rule < program.rules.size(); ++rule)
        if (isMeant(program.rules[rule].body.path))
            return structuresOf(world, world.exports(), path, rule);
    const auto isVariable = [&](const ir::Variable& variable) { return variable.path == path; };
    if (!spelling.best().empty() && std::ranges::none_of(program.variables, isVariable) && path != kBiomePath)
        throw std::runtime_error(fmt::format("nothing is called {:?}; did you mean '{}'?", path, spelling.best()));
    return ofVariable(world, path);
}

} // namespace woglac::inspect
