#pragma once

#include "compiler/check/analysis.h"
#include "compiler/check/context.h"

/// The checker's passes, in the order in which they run. Each copes with what an earlier error left undone.
namespace woglac::check {

/// Finds the edition. Then goes through the text once and defines every name, so that later passes can look forward.
/// What receives a definition is resolved here, among the names declared so far. Reads `.vox` files, since their voxels
/// become nodes. Returns false if it stopped at a limit, after which nothing can be checked.
bool declare(Context& context, std::span<const syntax::Statement* const> statements);

/// Gives the inputs the host's values. Returns, by path, those that differ from the defaults.
std::map<std::string, std::string> readSettings(Context& context, std::span<const Setting> settings);

/// Resolves names and types, builds the expressions, and leaves each step with its needs and its effect.
void resolve(Context& context);

/// The part of `resolve` that knows the pragmas.
void resolvePragma(Context& context, Step& step, const syntax::Pragma& form);

/// Runs the effects in the language's order of effect, and reports the statements that wait for each other.
void takeEffect(Context& context);

/// Puts each biome and biome param into the set of the nearest namespace that makes one, or else into the grid's.
void assignBiomeSets(Context& context);

/// Lists the spawns that `area()` reads, and checks its arguments. Expects a program without errors.
void findLayouts(Context& context);

/// Gives each expression its dimensionality and its frame dependence. Reports a frame that is needed where there is
/// none, and the cycles that the order of effect cannot see: through biomes, structures and the positions of nodes.
void traceDependencies(Context& context);

/// Lists what there is to `judge`, and reports an argument that must be a constant and is none.
KnownValues findKnownValues(Context& context);

/// Adds the UIDs that blocks with states become in a turned frame or through `base`. Expects a program without errors.
void addBlockVariants(Context& context);

/// Expects a program without errors, in which no node is missing by accident.
void warnOfEmptyGroups(Context& context);

/// Warns of what is legal but seldom meant: an unused variable, a 3D value read at one height, block statements that
/// paint out of text order, and a param that may be missing. Expects a program without errors.
void lint(Context& context);

/// Warns where the noises and structures of edition 1 let a program down. Expects one without errors.
void lintEdition(Context& context);

/// Hands what is known of the text to a model that has its files. It takes the symbols, so it comes last.
void fillModel(Context& context, Model& model);

} // namespace woglac::check
