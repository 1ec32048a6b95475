#pragma once

#include "runtime/world/stored_world.h"
#include "tools/cli/command_line.h"

/// The flags that several commands on stores share. What they write to must stay where it is until the command has run.
namespace woglac::cli {

void addCompressionFlag(Command& command, region::CompressionLevel& level);
void addDimensionFlag(Command& command, std::string description, std::string& dimension);

/// The flags of a command that generates into a store, but for `--readOnly`.
void addStoreFlags(Command& command, StoreOptions& options, bool isRequired);

/// Takes the name of a store or a file, which must not be empty.
Command::Take takePath(std::string flagName, std::string& path);

} // namespace woglac::cli
