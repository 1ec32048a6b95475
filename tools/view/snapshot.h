#pragma once

#include "tools/render/guess.h"
#include "tools/render/palette.h"
#include "tools/world/world.h"

#include <list>

namespace woglac::view {

/// A world as its files were at one moment, with one seed and one set of inputs. Thread-safe.
class Snapshot {
public:
    /// The world must be valid. Throws a `std::runtime_error` if its blocks cannot be started.
    Snapshot(std::string id, std::unique_ptr<World> world, render::Palette palette, unsigned threads);

    const std::string& id() const { return id_; }
    World& world() { return *world_; }
    unsigned threads() const { return threads_; }

    /// The export that the page shows as the world, if there is one.
    const std::optional<passes::Wanted>& mainBlocks() const { return mainBlocks_; }
    /// Its generator. Throws a `std::runtime_error` if there is none.
    Generator& blocks();
    /// By ID.
    const std::vector<render::Material>& blockMaterials() const { return blockMaterials_; }
    /// For each value of a subject, or none if it is made of numbers.
    std::vector<render::Material> materialsOf(const passes::Wanted& subject) const;

    /// With an output for each subject. The last few are kept. Throws a `std::runtime_error` if it cannot be started.
    std::shared_ptr<Generator> generatorOf(const std::vector<passes::Wanted>& subjects);

private:
    struct Started {
        std::vector<std::optional<ir::ExprId>> expressions;
        std::string names;
        std::shared_ptr<Generator> generator;
    };

    std::string id_;
    std::unique_ptr<World> world_;
    render::Palette palette_;
    unsigned threads_;

    std::optional<passes::Wanted> mainBlocks_;
    std::vector<render::Material> blockMaterials_;
    std::shared_ptr<Generator> blocks_;

    std::mutex starting_;
    std::list<Started> started_; ///< The last to be used comes first.
};

} // namespace woglac::view
