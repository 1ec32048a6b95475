#include "runtime/structures/frames.h"

#include "compiler/support/hash.h"

#include <fmt/format.h>

#include <cstring>

namespace woglac::structures {
namespace {

ir::ParamSlot slotFrom(ir::ParamWords words, ir::SourceId source, const Frame& frame, bool isOwnDefault) {
    return {words.value, words.dim, source, isOwnDefault,
            words.dim == static_cast<u32>(Dim::Constant) ? nullptr : &frame};
}

} // namespace

const Frame& FrameMaker::root(u32 entryRule, Int3 origin, u32 structureSeed, u32 layout) {
    const ir::FrameWords words{structureSeed, origin, origin, kIdentity, entryRule, layout};
    return *arena_.make(Frame{words, noParams_.data(), noParams_.data(), noPins_.data(), 0});
}

Frame& FrameMaker::make(const Frame& parent, Int3 origin, const Matrix& rows) {
    const u32 seed = hash::of(parent.words.seed, origin[0], origin[1], origin[2]);
    const ir::FrameWords words{seed, origin, origin, rows, parent.words.entryRule, parent.words.layout};
    return *arena_.make(Frame{words, parent.passed, nullptr, noPins_.data(), evaluator_.newSerial()});
}

void FrameMaker::takeDefaults(Frame& frame, const ir::FrameCode& code, bool marksDefaults) {
    std::span<ir::ParamSlot> own;
    for (const ir::DeclarationCode& declared : code.declarations) {
        if (frame.params[declared.param].source != ir::kNoSource)
            continue;
        if (!declared.kernel) {
            const ir::Param& param = plan_.structures.params[declared.param];
            throw Failure{Failure::Kind::MissingParam, declared.span,
                          fmt::format("'{}' needs the param '{} {}', which nothing passed", code.path,
                                      nameOf(param.type), param.name)};
        }
        if (own.empty()) {
            own = arena_.copy(std::span(frame.params, noParams_.size()));
            frame.params = own.data();
        }
        const auto words = ir::wordsAs<ir::ParamWords>(evaluator_.evaluate(*declared.kernel, frame));
        own[declared.param] = slotFrom(words, declared.source, frame, marksDefaults);
    }
}

Frame& FrameMaker::child(const Frame& parent, Int3 origin, const ir::FrameCode& code) {
    Frame& frame = make(parent, origin, parent.words.rows);
    takeDefaults(frame, code);
    return frame;
}

Frame& FrameMaker::entered(const Frame& expansion, std::optional<Orientation> joint, const ir::ComponentCode& component,
                           const ir::Entrance& entrance, bool isMirrored) {
    const ir::NodeCode& node = component.nodes[entrance.node];
    Matrix rows = expansion.words.rows;
    Int3 translation = expansion.words.translation;
    if (joint && entrance.orientation) {
        const Matrix toJoint = rows * transposed(basisOf({opposite(joint->facing), joint->up}));
        translation =
            translation + toJoint * Int3{node.horizontalEdge && !isMirrored, node.verticalEdge, node.adjacent};
        rows = rows * turnAt(*joint, *entrance.orientation, isMirrored);
    }

    // The entry position is needed to place the frame, so it is read in the frame as it stands before that.
    // The constants that it reaches there keep those values.
    const ir::Kernel& kernel = plan_.kernels[*node.entryKernel];
    const u32* entry = kernel.constantOutput.data();
    if (!kernel.isConstant()) {
        Frame& early = make(expansion, expansion.words.origin, rows);
        early.words.translation = translation;
        takeDefaults(early, component.frame, true);
        entry = evaluator_.evaluate(*node.entryKernel, early);
    }
    Frame& frame = make(expansion, translation - rows * ir::wordsAs<ir::EntryWords>(entry).position, rows);
    if (node.pins) {
        const std::span<ir::PinSlot> pins = arena_.array<ir::PinSlot>(noPins_.size());
        std::memcpy(pins.data(), entry + kWordsIn<ir::EntryWords>, pins.size_bytes());
        frame.pins = pins.data();
    }
    takeDefaults(frame, component.frame);
    return frame;
}

void FrameMaker::passOn(Frame& frame, const ir::FrameCode& code) {
    frame.passed = frame.params;
    if (!code.settingsKernel)
        return;
    const std::span<ir::ParamSlot> passed = arena_.copy(std::span(frame.params, noParams_.size()));
    const u32* words = evaluator_.evaluate(*code.settingsKernel, frame);
    for (std::size_t i = 0; i < code.settings.size(); ++i)
        passed[code.settings[i].param] =
            slotFrom(ir::wordsAs<ir::ParamWords>(words, i), code.settings[i].source, frame, false);
    frame.passed = passed.data();
}

} // namespace woglac::structures
