#pragma once

#include "tools/cli/common_flags.h"
#include "tools/world/world.h"

/// Each command declares its own flags and action, in a file of its own.
namespace woglac::cli {

/// What the executable does without a subcommand.
void declareServe(Command& root);
void declareBuild(Command& root);
void declarePregen(Command& root);
void declareStore(Command& root);
void declareTrim(Command& store);
void declareExport(Command& root);
void declareView(Command& root);
void declareRender(Command& root);
void declareProbe(Command& root);
void declareLocate(Command& root);
void declareStats(Command& root);
void declareCheck(Command& root);
void declareExplain(Command& root);
void declareVox(Command& root);
void declareFormat(Command& root);
void declareLsp(Command& root);

} // namespace woglac::cli
