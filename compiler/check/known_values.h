#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/diagnostics.h"

namespace woglac::check {

/// The places where constants decide a value that has a limit or stated values.
struct KnownValues {
    struct Argument {
        ir::ExprId call;
        std::size_t index;
        Span span;
    };
    struct Call {
        ir::ExprId call;
        std::vector<std::size_t> known; ///< Which of its arguments.
        Span span;
    };
    struct Corners {
        std::array<ir::ExprId, 2> corners;
        Span span;
    };

    std::vector<Argument> arguments;
    std::vector<Call> calls; ///< Those that may have an objection.
    std::vector<Corners> blockStatements;
    bool warnsOfUnstated = false;
};

/// Reports the values that are wrong. Without `blockIds`, as in the checker, it returns those that depend on them, such
/// as `block.a == block.b ? 40 : 3`, to be judged once the mapping is known.
KnownValues judge(const KnownValues& values, const ir::Program& program, std::span<const u16> blockIds,
                  Diagnostics& diagnostics);

} // namespace woglac::check
