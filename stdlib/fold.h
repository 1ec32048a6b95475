#pragma once

#include "compiler/ir/program.h"
#include "stdlib/call.h"

#include <unordered_map>

namespace woglac::stdlib {

/// Works out expressions made of literals, variables and pointwise functions alone. The program must have no cycle.
class Folder {
public:
    /// Two UIDs may share an ID, so nothing that involves a block is worked out unless `blockIds` has each UID's.
    explicit Folder(const ir::Program& program, std::span<const u16> blockIds = {})
        : program_(program), blockIds_(blockIds) {}

    /// The components of a Float, Float2 or Float3, if it is such an expression.
    std::optional<std::array<float, 3>> numbers(ir::ExprId expr);

private:
    std::optional<Value> fold(ir::ExprId id);
    std::optional<Value> foldOnce(const ir::Expr& expr);

    const ir::Program& program_;
    std::span<const u16> blockIds_;
    std::unordered_map<ir::ExprId, std::optional<Value>> known_;
};

} // namespace woglac::stdlib
