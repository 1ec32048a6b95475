#pragma once

#include "runtime/region/maintenance.h"
#include "runtime/world/stored_world.h"
#include "tools/cli/common_flags.h"

/// The flags that several commands on stores share. What they write to must stay where it is until the command has run.
namespace woglac::cli {

void addCompressionFlag(Command& command, region::CompressionLevel& level);
void addDimensionFlag(Command& command, std::string description, std::string& dimension);

/// The flags of a command that generates into a store, but for `--readOnly`.
void addStoreFlags(Command& command, StoreOptions& options, bool isRequired);
/// Refuses the others without `--store`.
void checkStoreFlags(const StoreOptions& store);

/// Sets the defaults for a walk that never comes back, and so needs only its neighbourhood. More would make memory grow
/// with the area.
void prepareForOnePass(WorldOptions& world, StoreOptions& store);

/// Prints the damage and the result, and gives the exit status.
int conclude(const std::vector<region::Damage>& damage, std::string_view result);

/// Takes the name of a store or a file, which must not be empty.
Command::Take takePath(std::string flagName, std::string& path);

} // namespace woglac::cli
