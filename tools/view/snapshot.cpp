#include "tools/view/snapshot.h"

#include "tools/render/scene.h"
#include "tools/world/subject.h"

namespace woglac::view {
namespace {

constexpr std::size_t kMostGenerators = 6;

} // namespace

Snapshot::Snapshot(std::string id, std::unique_ptr<World> world, render::Palette palette, unsigned threads)
    : id_(std::move(id)), world_(std::move(world)), palette_(std::move(palette)), threads_(threads),
      mainBlocks_(woglac::mainBlocks(world_->program())) {
    if (mainBlocks_) {
        blockMaterials_ = materialsOf(*mainBlocks_);
        blocks_ = generatorOf({*mainBlocks_});
    }
}

Generator& Snapshot::blocks() {
    if (!blocks_)
        throw std::runtime_error("the program exports no Block");
    return *blocks_;
}

std::vector<render::Material> Snapshot::materialsOf(const passes::Wanted& subject) const {
    const Type type = subject.expr ? world_->program().exprs[*subject.expr].type : Type::Float;
    return render::materialsOf(type, valueNames(*world_, subject).value_or(std::vector<std::string>()), palette_);
}

std::shared_ptr<Generator> Snapshot::generatorOf(const std::vector<passes::Wanted>& subjects) {
    Started wanted;
    for (const passes::Wanted& subject : subjects) {
        wanted.expressions.push_back(subject.expr);
        wanted.names += subject.name + ' ';
    }
    const std::lock_guard lock(starting_);
    const auto known = std::ranges::find_if(started_, [&](const Started& started) {
        return started.expressions == wanted.expressions && started.names == wanted.names;
    });
    if (known != started_.end()) {
        started_.splice(started_.begin(), started_, known);
    } else {
        wanted.generator = world_->startGenerator(threads_, subjects);
        if (!wanted.generator)
            throw world_->failure();
        started_.push_front(std::move(wanted));
        started_.resize(std::min(started_.size(), kMostGenerators));
    }
    return started_.front().generator;
}

} // namespace woglac::view
