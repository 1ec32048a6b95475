#pragma once

#include "stdlib/call.h"

/// The meanings that need a frame. Some are overloads of functions in other families.
namespace woglac::stdlib {

/// The origin of the current frame.
ir::Position frameOrigin(ir::Graph& graph);
ir::Position localToWorld(ir::Graph& graph, const ir::Position& local);

/// Where in the world the node lies that an argument names.
inline ir::Position nodeInWorld(Call& call, int arg) {
    return localToWorld(call.environment().graph(), call.environment().nodePosition(arg));
}

inline ir::Signature inFrame(ir::Signature signature) {
    signature.usesFrame = true;
    return signature;
}

} // namespace woglac::stdlib
