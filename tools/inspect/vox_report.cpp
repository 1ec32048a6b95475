#include "tools/inspect/vox_report.h"

#include "compiler/assets/vox.h"
#include "compiler/support/text.h"
#include "runtime/world/sampling.h"

#include <fmt/format.h>

namespace woglac::inspect {
namespace {

std::string describe(const LoadedFile& file, u32 edition) {
    const vox::Voxels voxels = vox::read(*file.bytes, edition);
    const std::array<u32, 256> colours = vox::readColours(*file.bytes, edition);
    Box bounds = Box::empty();
    std::size_t count = 0;
    std::string lines;
    for (std::size_t index = 0; index < voxels.size(); ++index) {
        for (const Int3& voxel : voxels[index])
            bounds = bounds.joined({voxel, voxel});
        count += voxels[index].size();
        if (!voxels[index].empty())
            lines += fmt::format("\t{0} -> block block.colour{0}; // {1}, #{2:06x}\n", index,
                                 counted(voxels[index].size(), "voxel"), colours[index]);
    }
    const std::string size = count == 0 ? "No voxels"
                                        : fmt::format("{} x {} x {}, from ({}) to ({}), {}", sideOf(bounds, 0),
                                                      sideOf(bounds, 1), sideOf(bounds, 2), fmt::join(bounds.low, ", "),
                                                      fmt::join(bounds.high, ", "), counted(count, "voxel"));
    return fmt::format("// {}, as edition {} reads it.\ncomponent include {} {{\n{}}}\n", size, edition,
                       quotedForSource(file.name), lines);
}

} // namespace

std::string describeModel(const LoadedFile& file, u32 edition) {
    try {
        return describe(file, edition);
    } catch (const vox::FormatError& error) {
        throw std::runtime_error(fmt::format("cannot read '{}': {}", file.path, error.what()));
    }
}

} // namespace woglac::inspect
