#include "tools/view/studio.h"

#include "tools/render/palette_file.h"

namespace woglac::view {
namespace {

/// Each has a cache of its own. It takes as many tabs with different choices to need more.
constexpr std::size_t kMostWorlds = 3;

} // namespace

// A page may outlive its server, so IDs start from the clock.
Studio::Studio(Project project)
    : project_(std::move(project)), nextId_(std::chrono::system_clock::now().time_since_epoch().count()) {}

Studio::Status Studio::statusOf(const Choices& choices) {
    std::shared_ptr<Snapshot> toFree;
    const std::lock_guard lock(mutex_);
    toFree = std::exchange(replaced_, nullptr);

    if (const auto known = std::ranges::find(entries_, choices, &Entry::choices); known != entries_.end()) {
        entries_.splice(entries_.begin(), entries_, known);
        if (known->watch.hasChanged())
            compile(*known);
        return known->status;
    }
    Entry entry{choices};
    compile(entry);
    entries_.push_front(std::move(entry));
    if (entries_.size() > kMostWorlds) {
        // Choices that gave no world go first, since a page that made them is still showing an earlier one.
        auto oldest = std::find_if(std::next(entries_.begin()), entries_.end(),
                                   [](const Entry& other) { return !other.snapshot; });
        oldest = oldest == entries_.end() ? std::prev(oldest) : oldest;
        replaced_ = std::move(oldest->snapshot);
        entries_.erase(oldest);
    }
    return entries_.front().status;
}

std::shared_ptr<Snapshot> Studio::find(const std::string& id) {
    const std::lock_guard lock(mutex_);
    const auto entry = std::ranges::find(entries_, id, [](const Entry& one) { return one.status.id; });
    return entry == entries_.end() ? nullptr : entry->snapshot;
}

void Studio::compile(Entry& entry) {
    WorldOptions options = project_.world;
    options.seed = entry.choices.seed.value_or(options.seed);
    for (const auto& [name, value] : entry.choices.inputs)
        options.source.settings.push_back({name, value});
    auto world = std::make_unique<World>(options);

    entry.watch = {};
    entry.watch.add(world->analysis().files, world->analysis().missedPaths);
    Diagnostics ofPalette;
    render::Palette palette;
    if (project_.palette)
        palette = render::readPalette(*project_.palette, *world, entry.watch, ofPalette);

    Status& status = entry.status;
    status.messages = world->diagnostics().toString() + ofPalette.toString();
    status.hasErrors = !world->isValid() || ofPalette.hasErrors();
    if (status.hasErrors)
        return;
    try {
        auto snapshot = std::make_shared<Snapshot>(std::to_string(nextId_++), std::move(world), std::move(palette),
                                                   project_.threads);
        status.id = snapshot->id();
        replaced_ = std::exchange(entry.snapshot, std::move(snapshot));
    } catch (const std::runtime_error& error) {
        status.messages = error.what();
        status.hasErrors = true;
    }
}

} // namespace woglac::view
