#pragma once

#include "compiler/assets/files.h"
#include "compiler/assets/vox.h"
#include "compiler/check/context.h"

namespace woglac::check {

/// Reads the models of `component include`, and gives each line of one its voxels.
class Includes {
public:
    explicit Includes(Context& context) : context_(context) {}

    /// Starts the next include, whose lines name these palette indices. Returns false if its file cannot be read.
    bool open(const syntax::Name& file, std::span<const syntax::PaletteIndices* const> lines);
    /// Starts one that is in error.
    void skip() { model_ = nullptr; }

    /// For a line of the latest include. Null if there are none.
    std::shared_ptr<const std::vector<Int3>> voxelsOf(const syntax::PaletteIndices& line);

private:
    using Model = std::shared_ptr<const vox::Voxels>;

    Model load(const syntax::Name& name);
    std::vector<u8> indicesOf(const syntax::PaletteIndices& line) const;
    void warnOfOtherEdition(const LoadedFile& file, const vox::Voxels& voxels, Span span);

    Context& context_;
    std::map<const LoadedFile*, Model> models_;
    Model model_;
    std::string_view name_;
    std::vector<u8> unnamed_; ///< The indices that the model has and no line names.
};

} // namespace woglac::check
