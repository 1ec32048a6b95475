#pragma once

#include "tools/lsp/workspace.h"

#include <future>

namespace woglac::lsp {

enum class PictureStyle : u8 { Png, Text, None };

/// Draws fields for hovers. It has a thread of its own, since a field may take any time.
class Painter {
public:
    explicit Painter(PictureStyle style) : style_(style) {}

    /// A picture with its caption, or nothing if that takes longer than a hover can wait. A later call may have it
    /// then. The program must be valid, and the value must need no frame.
    std::string draw(const SharedProgram& program, ir::ExprId value, bool inMarkdown);

private:
    PictureStyle style_;
    std::weak_ptr<Program> program_;
    ir::ExprId value_ = 0;
    std::shared_future<std::string> latest_;
};

} // namespace woglac::lsp
