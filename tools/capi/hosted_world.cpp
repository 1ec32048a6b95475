#include "tools/capi/hosted_world.h"

#include "compiler/support/block_states.h"
#include "compiler/support/stack.h"
#include "compiler/support/text.h"
#include "tools/world/built_world.h"
#include "tools/world/choices.h"
#include "tools/world/info.h"

#include <fmt/format.h>

namespace woglac::capi {
namespace {

constexpr std::size_t kFirstOptionsSize = offsetof(woglac_options, on_warning) + sizeof(woglac_options::on_warning);

woglac_type publicType(Type type) {
    switch (type) {
    case Type::Float: return WOGLAC_TYPE_FLOAT;
    case Type::Float2: return WOGLAC_TYPE_FLOAT2;
    case Type::Float3: return WOGLAC_TYPE_FLOAT3;
    case Type::Bool: return WOGLAC_TYPE_BOOL;
    case Type::Block: return WOGLAC_TYPE_BLOCK;
    case Type::Rule: return WOGLAC_TYPE_RULE;
    case Type::ComponentNode: break;
    }
    return WOGLAC_TYPE_COMPONENT_NODE;
}

WorldOptions worldOptions(const woglac_options& options, engine::Warnings::Sink warn) {
    checkFlags(options.flags, WOGLAC_AUTO_MAPPING | WOGLAC_LINT | WOGLAC_INTERPRET);
    WorldOptions world;
    world.seed = options.seed;
    world.autoMapping = (options.flags & WOGLAC_AUTO_MAPPING) != 0;
    world.interprets = (options.flags & WOGLAC_INTERPRET) != 0;
    world.engine.warn = std::move(warn);
    if (options.code_cache != nullptr)
        world.codeCache = options.code_cache;
    if (options.cache_bytes != 0)
        world.engine.cacheBytes = options.cache_bytes;
    for (const woglac_block& block : arrayOf(options.mapping, options.mapping_count, "options.mapping")) {
        const std::string_view uid = required(block.uid, "a UID of options.mapping");
        if (withoutStates(uid).find_first_of(",=") != std::string_view::npos)
            badArgument("{:?} in options.mapping is not a block UID", uid);
        world.blockIds.emplace_back(trimmed(uid), block.id);
    }
    return world;
}

void deliver(const Diagnostics& diagnostics, const woglac_options& options) {
    for (const auto& [severity, span, message, hints, correction] : diagnostics.sorted()) {
        std::vector<const char*> hintTexts(hints.size());
        std::ranges::transform(hints, hintTexts.begin(), [](const std::string& hint) { return hint.c_str(); });
        const woglac_diagnostic diagnostic{.severity = severity == Severity::Error ? WOGLAC_SEVERITY_ERROR
                                                                                   : WOGLAC_SEVERITY_WARNING,
                                           .line = span.line,
                                           .column = span.column,
                                           .length = span.length,
                                           .file = span.line > 0 ? diagnostics.fileNames()[span.file].c_str() : "",
                                           .message = message.c_str(),
                                           .hints = hintTexts.data(),
                                           .hint_count = hintTexts.size()};
        onHostStack([&] { options.on_diagnostic(options.context, &diagnostic); });
    }
}

std::unique_ptr<Generator> start(Servable& world, const woglac_options& options) {
    std::unique_ptr<Generator> generator =
        world.diagnostics().hasErrors() ? nullptr : world.startExports(platform::usableCores());
    if (options.on_diagnostic != nullptr)
        deliver(world.diagnostics(), options);
    if (!generator)
        throw Refusal(WOGLAC_ERROR_PROGRAM, std::string(trimmed(world.diagnostics().toString())));
    return generator;
}

} // namespace

BlockList::BlockList(BlockMapping mapping) : mapping_(withFixedBlocks(std::move(mapping), {})) {
    for (const auto& [uid, id] : mapping_)
        blocks_.push_back({uid.c_str(), id});
}

HostedWorld::HostedWorld(const woglac_options& options, const Make& make)
    : onWarning_(options.on_warning), context_(options.context),
      world_(make(options, worldOptions(options, [this](std::string_view message) { warn(message); }))),
      generator_(start(*world_, options)), blocks_(world_->blocks().mapping) {
    for (const ir::Output& output : outputs()) {
        const std::size_t bytes = payloadBytes(output);
        const u32 records = bytes > 0 ? recordCount(output.dim) : 0;
        exports_.push_back({output.name.c_str(), publicType(output.type), records, bytes});
    }
}

const std::string& HostedWorld::info() {
    std::call_once(described_, [this] { info_ = withStack([this] { return infoOf(*world_); }); });
    return info_;
}

u32 HostedWorld::indexOf(const woglac_export* what) const {
    const std::less<> isBefore;
    if (isBefore(required(what, "the export"), exports_.data()) || !isBefore(what, exports_.data() + exports_.size()))
        badArgument("the export is not one of this world's");
    return static_cast<u32>(what - exports_.data());
}

const ir::Output& HostedWorld::outputOf(const woglac_export* what) const {
    const ir::Output& output = outputs()[indexOf(what)];
    if (what->chunk_bytes == 0)
        badArgument("'{}' is a {}, which cannot be generated", output.name, nameOf(output.type));
    return output;
}

const ir::Output& HostedWorld::checkRequest(const woglac_export* what, const void* buffer, std::size_t capacity) const {
    const ir::Output& output = outputOf(what);
    required(buffer, "buffer");
    if (capacity < what->chunk_bytes)
        badArgument("a chunk of '{}' takes {} bytes, and the buffer has {}", output.name, what->chunk_bytes, capacity);
    return output;
}

void HostedWorld::warn(std::string_view message) {
    const std::lock_guard lock(warning_);
    if (onWarning_ != nullptr)
        onHostStack([&] { onWarning_(context_, std::string(message).c_str()); });
}

woglac_status openWorld(const woglac_options* options, woglac_world** world, const HostedWorld::Make& make) {
    return guarded([&] {
        *required(world, "world") = nullptr;
        const woglac_options known = readOptions(options, kFirstOptionsSize);
        auto hosted = withStack([&] { return std::make_shared<HostedWorld>(known, make); });
        *world = new woglac_world{std::move(hosted)};
    });
}

} // namespace woglac::capi

using namespace woglac;
using namespace woglac::capi;

woglac_status woglac_load(const woglac_built* built, const woglac_options* options, woglac_world** world) {
    return openWorld(options, world, [built](const woglac_options& given, const WorldOptions& chosen) {
        if (given.file_count > 0 || given.source_count > 0 || given.input_count > 0)
            badArgument("the options have sources or inputs, but those are fixed when a world is built");
        return std::make_unique<BuiltWorld>(*reinterpret_cast<const ir::Built*>(required(built, "built")), chosen);
    });
}

int64_t woglac_seed_from_text(const char* text) { return seedFromText(text != nullptr ? text : ""); }

void woglac_world_free(woglac_world* world) { delete world; }

const woglac_export* woglac_export_at(const woglac_world* world, size_t index) {
    return world != nullptr && index < world->hosted->exports().size() ? &world->hosted->exports()[index] : nullptr;
}

woglac_status woglac_find_export(const woglac_world* world, const char* name, const woglac_export** found) {
    return guarded([&] {
        *required(found, "found") = nullptr;
        const std::span exports = required(world, "world")->hosted->exports();
        const std::string_view wanted = required(name, "name");
        const auto match = std::ranges::find(exports, wanted, &woglac_export::name);
        if (match == exports.end())
            badArgument("the program has no export {:?}", wanted);
        *found = &*match;
    });
}

const woglac_block* woglac_block_at(const woglac_world* world, size_t index) {
    return world != nullptr ? world->hosted->blocks().at(index) : nullptr;
}

woglac_status woglac_generate(woglac_world* world, const woglac_export* what, int32_t x, int32_t y, int32_t z,
                              void* buffer, size_t capacity) {
    return guarded([&] {
        HostedWorld& hosted = *required(world, "world")->hosted;
        const ir::Output& output = hosted.checkRequest(what, buffer, capacity);
        hosted.generator().withWorker({}, [&](engine::Worker& worker) {
            worker.generate(output, chunkOrigin({x, y, z}), static_cast<std::byte*>(buffer));
        });
    });
}
