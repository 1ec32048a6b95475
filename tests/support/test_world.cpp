#include "tests/support/test_world.h"

namespace woglac::test {

WorldOptions TestWorld::completed(std::string source, WorldOptions options) {
    options.source.sourceTexts.push_back({"test.woglac", std::move(source)});
    options.autoMapping = true;
    options.verifies = true;
    options.engine.warn = [this](std::string_view line) { warnings_.emplace_back(line); };
    return options;
}

TestWorld::TestWorld(std::string source, WorldOptions options)
    : world_(completed(std::move(source), std::move(options))) {
    if (world_.isValid())
        engine_ = world_.start(world_.exports());
    if (!engine_)
        throw std::runtime_error(world_.diagnostics().toString());
    worker_ = std::make_unique<engine::Worker>(*engine_);
}

const ir::Output& TestWorld::output(std::string_view name) const {
    const auto found = std::ranges::find(plan().outputs, name, &ir::Output::name);
    if (found == plan().outputs.end())
        throw std::invalid_argument("no export " + std::string(name));
    return *found;
}

std::string TestWorld::payload(std::string_view name, Int3 origin) const {
    std::string bytes(payloadBytes(output(name)), '\0');
    worker_->generate(output(name), origin, reinterpret_cast<std::byte*>(bytes.data()));
    return bytes;
}

} // namespace woglac::test
