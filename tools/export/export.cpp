#include "tools/export/export.h"

#include "compiler/driver/fingerprint.h"
#include "tools/export/formats.h"
#include "tools/games/naming.h"
#include "tools/render/scene.h"
#include "tools/world/subject.h"

#include <fmt/format.h>

namespace woglac::exporting {
namespace {

i32 liftOf(const Request& request) {
    return request.lift.value_or(request.format == Format::Anvil ? liftForAnvil(request.source.area) : 0);
}

passes::Wanted chooseBlocks(const World& world, const std::optional<std::string>& name) {
    for (const passes::Wanted& wanted : world.exports())
        if (wanted.name == name && wanted.expr && world.program().exprs[*wanted.expr].type == Type::Block)
            return wanted;
    if (name)
        throw std::runtime_error(
            fmt::format("the program exports no Block {:?}; --exportList shows what it has", *name));
    if (const std::optional<passes::Wanted> main = mainBlocks(world.program()))
        return *main;
    throw std::runtime_error("the program exports no Block");
}

/// Names the values of a biome map, of a Block or of a Float as they turn up. Thread-safe.
class BiomeNames {
public:
    BiomeNames(const World& world, const passes::Wanted& subject, games::Naming& naming)
        : path_(subject.name), type_(subject.expr ? world.program().exprs[*subject.expr].type : Type::Float),
          names_(valueNames(world, subject)), naming_(naming) {
        if (type_ != Type::Block && type_ != Type::Float)
            throw std::runtime_error(
                fmt::format("'{}' is a {}, and biomes need a biome map, a Block or a Float", path_, nameOf(type_)));
    }

    std::string_view of(u32 word) {
        const std::lock_guard lock(mutex_);
        const auto [entry, isNew] = chosen_.try_emplace(word);
        if (isNew)
            entry->second = naming_.chooseBiome(games::minecraftBiomes(), ownName(word)).name;
        return entry->second;
    }

private:
    std::string ownName(u32 word) const {
        if (names_) {
            const u32 index = nameIndexOf(type_, word);
            return index < names_->size() ? (*names_)[index] : "";
        }
        const auto number = std::bit_cast<float>(word);
        if (number != std::floor(number) || number < 0 || number > UINT16_MAX)
            throw std::runtime_error(fmt::format("'{}' has the value {}, and biomes need whole numbers from 0 to {}",
                                                 path_, number, UINT16_MAX));
        return std::to_string(static_cast<u16>(number));
    }

    std::string path_;
    Type type_;
    std::optional<std::vector<std::string>> names_;
    games::Naming& naming_;
    std::mutex mutex_;
    std::map<u32, std::string> chosen_;
};

class Exporter {
public:
    Exporter(World& world, const Request& request, Diagnostics& tables)
        : world_(world), request_(request), tables_(tables),
          files_(world.options().source.lookupDirectories, nullptr, tables) {}

    std::optional<Outcome> run() {
        readTables();
        std::vector<passes::Wanted> wanted{chooseBlocks(world_, request_.blocks)};
        if (request_.biomes)
            biomeNames_.emplace(world_, wanted.emplace_back(subjectAt(world_.program(), *request_.biomes)), naming_);
        const Draft draft(request_.target, {landmark(), request_.overwrites, inputs()});
        const std::unique_ptr<engine::Engine> engine = tables_.hasErrors() ? nullptr : world_.start(wanted);
        if (!engine)
            return std::nullopt;

        const std::span<const ir::Output> outputs = engine->plan().outputs;
        Source::Options options = request_.source;
        std::optional<StoredWorld> store;
        if (!request_.store.path.empty())
            options.store = &store.emplace(identityOf(world_), outputs.first(1), request_.store);
        const std::vector<std::string> uids =
            uidsById(withFixedBlocks(world_.mapping(), store ? store->addedMapping() : BlockMapping()));
        Source source(*engine, uids, options);
        if (request_.format == Format::Vox)
            writeModel(source, uids, draft);
        else
            writeForGame(source, uids, outputs.back(), draft);

        engine->warnings().summarise();
        if (store)
            store->close();
        if (store && store->hasFailed())
            throw std::runtime_error("nothing was exported, because the store's disk failed");
        if (tables_.hasErrors())
            return std::nullopt;
        source.checkInterruption();
        draft.publish();
        return outcome_;
    }

private:
    void readTables() {
        if (const LoadedFile* file = request_.names ? files_.load(*request_.names, {}, kMaxPairFileMiB) : nullptr)
            names_ = PairFile(PairFile::kNames, file->path, file->bytes, tables_);
        if (const LoadedFile* file = request_.palette ? files_.load(*request_.palette, {}, kMaxPairFileMiB) : nullptr)
            palette_ = render::Palette(file->path, file->bytes, tables_);
    }

    std::string_view landmark() const {
        return request_.format == Format::Luanti ? "world.mt" : request_.format == Format::Anvil ? "level.dat" : "";
    }

    std::vector<std::filesystem::path> inputs() const {
        std::vector<std::filesystem::path> paths;
        for (const std::vector<LoadedFile>& files : {world_.analysis().files, files_.loaded()})
            for (const LoadedFile& file : files)
                paths.emplace_back(file.path);
        if (!request_.store.path.empty())
            paths.emplace_back(request_.store.path);
        return paths;
    }

    void writeModel(Source& source, const std::vector<std::string>& uids, const Draft& draft) {
        palette_.file().warnOfMisspellings(uids, tables_);
        outcome_.component = writeVox(source, render::materialsOf(Type::Block, uids, palette_), draft);
    }

    void writeForGame(Source& source, const std::vector<std::string>& uids, const ir::Output& biomeOutput,
                      const Draft& draft) {
        const games::Game& game = request_.format == Format::Luanti ? games::luanti() : games::minecraft();
        const games::Translation translation(game, uids, naming_.chooseBlocks(game, uids));
        if (tables_.hasErrors())
            return;
        Biomes biomes;
        if (biomeNames_)
            biomes = {&biomeOutput, std::bind_front(&BiomeNames::of, &*biomeNames_)};

        outcome_.lift = liftOf(request_);
        if (request_.format == Format::Luanti)
            outcome_.spawn = writeLuanti(source, translation, outcome_.lift, draft);
        else if (request_.format == Format::Anvil)
            outcome_.spawn = writeAnvil(source, translation, outcome_.lift, biomes, draft);
        else
            writeSchematic(source, translation, draft);
        naming_.warnOfMisspellings();
        outcome_.doubts = naming_.doubts([&](u16 id) { return source.hasSeen(id); });
    }

    World& world_;
    const Request& request_;
    Diagnostics& tables_;
    Files files_;
    PairFile names_;
    render::Palette palette_;
    games::Naming naming_{names_, tables_};
    std::optional<BiomeNames> biomeNames_;
    Outcome outcome_;
};

} // namespace

void check(const Request& request) {
    const Box& area = request.source.area;
    switch (request.format) {
    case Format::Luanti: return checkLuanti(area, liftOf(request));
    case Format::Anvil: return checkAnvil(area, liftOf(request));
    case Format::Schematic: return checkSchematic(area);
    case Format::Vox: return checkVox(area);
    }
}

std::optional<Outcome> run(World& world, const Request& request, Diagnostics& tables) {
    return Exporter(world, request, tables).run();
}

} // namespace woglac::exporting
