#include "runtime/structures/frames.h"

#include "compiler/support/hash.h"

#include <fmt/format.h>

#include <cstring>

namespace woglac::structures {
namespace {

ir::ParamSlot slotFrom(ir::ParamWords words, ir::ExprId source, const Frame& frame, bool isOwnDefault) {
    return {words.value, words.dim, source + 1, isOwnDefault,
            words.dim == static_cast<u32>(Dim::Constant) ? nullptr : &frame};
}

} // namespace

const Frame& FrameMaker::root(Int3 origin, u32 structureSeed) {
    const ir::ParamSlot* none = catalogue_.noParams.data();
    return *arena_.make(Frame{{structureSeed, origin, origin, kIdentity}, none, none, catalogue_.noPins.data(), 0});
}

Frame& FrameMaker::make(const Frame& parent, Int3 origin, const Matrix& rows) {
    const u32 seed = hash::of(parent.words.seed, origin[0], origin[1], origin[2]);
    return *arena_.make(
        Frame{{seed, origin, origin, rows}, parent.outputs, nullptr, catalogue_.noPins.data(), evaluator_.newSerial()});
}

void FrameMaker::takeInputs(Frame& frame, const ir::FrameBody& body, const ir::FrameCode& code, bool marksDefaults) {
    std::span<ir::ParamSlot> own;
    for (std::size_t i = 0; i < body.declarations.size(); ++i) {
        const ir::ParamDeclaration& declared = body.declarations[i];
        if (frame.inputs[declared.param].source != 0)
            continue;
        if (!declared.defaultValue) {
            const ir::Param& param = catalogue_.program.params[declared.param];
            throw Failure{Failure::Kind::MissingParam, declared.span,
                          fmt::format("'{}' needs the param '{} {}', which nothing passed", body.path,
                                      nameOf(param.type), param.name)};
        }
        if (own.empty())
            frame.inputs = (own = arena_.copy(std::span(frame.inputs, catalogue_.noParams.size()))).data();
        own[declared.param] = slotFrom(ir::wordsAs<ir::ParamWords>(evaluator_.evaluate(*code.defaults[i], frame)),
                                       *declared.defaultValue, frame, marksDefaults);
    }
}

Frame& FrameMaker::child(const Frame& parent, Int3 origin, const ir::FrameBody& body, const ir::FrameCode& code) {
    Frame& frame = make(parent, origin, parent.words.rows);
    takeInputs(frame, body, code);
    return frame;
}

Frame& FrameMaker::entered(const Frame& expansion, std::optional<Orientation> joint, u32 component,
                           const Entrance& entrance, bool isMirrored) {
    const ir::FrameBody& body = catalogue_.program.components[component].body;
    const ir::FrameCode& code = catalogue_.plan.components[component].frame;
    Matrix rows = expansion.words.rows;
    Int3 translation = expansion.words.translation;
    if (joint && entrance.orientation) {
        const ir::Node& node = catalogue_.program.nodes[entrance.node];
        const Matrix toJoint = rows * transposed(basisOf({opposite(joint->facing), joint->up}));
        Matrix fromEntrance = basisOf(*entrance.orientation);
        fromEntrance[0] = fromEntrance[0] * (isMirrored ? -1 : 1);
        translation =
            translation + toJoint * Int3{node.horizontalEdge && !isMirrored, node.verticalEdge, node.adjacent};
        rows = toJoint * fromEntrance;
    }

    // The entry position is needed to place the frame, so it is read in the frame as it stands before that.
    // The constants that it reaches there keep those values.
    const u32* entry = catalogue_.plan.kernels[entrance.code->kernel].constantOutput.data();
    if (!entrance.code->isConstant) {
        Frame& early = make(expansion, expansion.words.origin, rows);
        early.words.translation = translation;
        takeInputs(early, body, code, true);
        entry = evaluator_.evaluate(entrance.code->kernel, early);
    }
    Frame& frame = make(expansion, translation - rows * ir::wordsAs<Int3>(entry), rows);
    if (entrance.code->pins) {
        const std::span<ir::PinSlot> pins = arena_.array<ir::PinSlot>(catalogue_.noPins.size());
        std::memcpy(pins.data(), entry + 3, pins.size_bytes());
        frame.pins = pins.data();
    }
    takeInputs(frame, body, code);
    return frame;
}

void FrameMaker::passOn(Frame& frame, const ir::FrameBody& body, const ir::FrameCode& code) {
    frame.outputs = frame.inputs;
    if (!code.settings)
        return;
    const std::span<ir::ParamSlot> outputs = arena_.copy(std::span(frame.inputs, catalogue_.noParams.size()));
    const u32* words = evaluator_.evaluate(*code.settings, frame);
    for (std::size_t i = 0; i < body.settings.size(); ++i)
        outputs[body.settings[i].param] =
            slotFrom(ir::wordsAs<ir::ParamWords>(words, i), body.settings[i].value, frame, false);
    frame.outputs = outputs.data();
}

} // namespace woglac::structures
