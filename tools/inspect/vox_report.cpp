#include "tools/inspect/vox_report.h"

#include "compiler/assets/vox.h"
#include "compiler/support/geometry.h"
#include "compiler/support/text.h"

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
    const auto side = [&](int axis) { return i64{bounds.high[axis]} - bounds.low[axis] + 1; };
    const std::string size =
        count == 0 ? "No voxels"
                   : fmt::format("{} x {} x {}, from ({}) to ({}), {}", side(0), side(1), side(2),
                                 fmt::join(bounds.low, ", "), fmt::join(bounds.high, ", "), counted(count, "voxel"));
    return fmt::format("// {}, as edition {} reads it.\ncomponent include \"{}\" {{\n{}}}\n", size, edition, file.name,
                       lines);
}

} // namespace

std::string describeModel(const LoadedFile& file, u32 edition) {
    if (file.name.find('"') != std::string::npos || validUtf8Bytes(file.name) < file.name.size())
        throw std::runtime_error(
            fmt::format("a source cannot name {:?}; rename it in UTF-8, without quotes", file.name));
    try {
        return describe(file, edition);
    } catch (const vox::FormatError& error) {
        throw std::runtime_error(fmt::format("cannot read '{}': {}", file.path, error.what()));
    }
}

} // namespace woglac::inspect
