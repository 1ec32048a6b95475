#include "compiler/check/includes.h"

#include "compiler/support/text.h"

#include <fmt/format.h>

#include <cmath>

namespace woglac::check {

bool Includes::open(const syntax::Name& file, std::span<const syntax::PaletteIndices* const> lines) {
    name_ = file.text;
    model_ = load(file);
    if (!model_)
        return false;
    unnamed_.clear();
    std::set<u8> named;
    for (const syntax::PaletteIndices* line : lines)
        std::ranges::copy(indicesOf(*line), std::inserter(named, named.end()));
    std::size_t voxels = 0;
    for (u32 index = 0; index < model_->size(); ++index) {
        if (!(*model_)[index].empty() && !named.contains(index)) {
            unnamed_.push_back(index);
            voxels += (*model_)[index].size();
        }
    }
    const bool takesRest = std::ranges::any_of(lines, [](const auto* line) { return line->ranges.empty(); });
    if (context_.lints && voxels > 0 && !takesRest)
        context_.diagnostics
            .warning(file.span, "{} of '{}' {} left unmapped, of the palette {} {}", counted(voxels, "voxel"), name_,
                     voxels == 1 ? "is" : "are", unnamed_.size() == 1 ? "index" : "indices", fmt::join(unnamed_, ", "))
            .hint("if that is meant, add '* -> block block.undefined;'");
    return true;
}

Includes::Model Includes::load(const syntax::Name& name) {
    const LoadedFile* file = context_.files.load(name.text, name.span, kMaxVoxMiB);
    if (!file)
        return nullptr;
    const auto [entry, isNew] = models_.try_emplace(file);
    try {
        if (isNew)
            entry->second = std::make_shared<const vox::Voxels>(vox::read(*file->bytes, context_.program.edition));
    } catch (const vox::FormatError& error) {
        context_.diagnostics.error(name.span, "cannot read '{}': {}", file->path, error.what());
    }
    if (isNew && entry->second && context_.lints && context_.program.edition == 1)
        warnOfOtherEdition(*file, *entry->second, name.span);
    return entry->second;
}

void Includes::warnOfOtherEdition(const LoadedFile& file, const vox::Voxels& voxels, Span span) {
    const auto sorted = [](vox::Voxels all) {
        std::ranges::for_each(all, std::ranges::sort);
        return all;
    };
    try {
        if (sorted(voxels) != sorted(vox::read(*file.bytes, 2)))
            context_.diagnostics.warning(span, "'{}' is read otherwise than MagicaVoxel shows it", name_)
                .hint("its palette has been reordered, or its scene repeats or overlaps models")
                .hint(kEditionHint);
    } catch (const vox::FormatError&) { // NOLINT(bugprone-empty-catch): this edition does not read the damaged part.
    }
}

/// Those that the model has, each once, in the order written.
std::vector<u8> Includes::indicesOf(const syntax::PaletteIndices& line) const {
    if (line.ranges.empty())
        return unnamed_;
    std::vector<u8> indices;
    for (const auto& [first, last] : line.ranges)
        for (auto index = static_cast<int>(std::clamp(std::ceil(first.value), 0.0f, 256.0f));
             index < 256 && static_cast<float>(index) <= last.value_or(first).value; ++index)
            if (!(*model_)[index].empty() && std::ranges::count(indices, index) == 0)
                indices.push_back(index);
    return indices;
}

std::shared_ptr<const std::vector<Int3>> Includes::voxelsOf(const syntax::PaletteIndices& line) {
    if (!model_)
        return nullptr;
    const std::vector<u8> indices = indicesOf(line);
    for (const auto& [first, last] : line.ranges)
        if (!last && std::ranges::count(indices, first.value) == 0)
            context_.diagnostics.warning(first.span, "'{}' has no voxel of palette index {}", name_, first.value);
    if (indices.size() == 1)
        return {model_, &(*model_)[indices[0]]};
    std::vector<Int3> voxels;
    for (const u8 index : indices)
        voxels.insert(voxels.end(), (*model_)[index].begin(), (*model_)[index].end());
    return voxels.empty() ? nullptr : std::make_shared<const std::vector<Int3>>(std::move(voxels));
}

} // namespace woglac::check
