#include "runtime/world/generator.h"

namespace woglac {

Generator::Generator(std::unique_ptr<engine::Engine> plain, Start start, unsigned threads)
    : start_(std::move(start)), threads_(threads), hasSpawns_(plain->plan().hasSpawns()) {
    variants_[0].engine = std::move(plain);
    variants_[0].workers.emplace(*variants_[0].engine, threads);
}

Generator::Started& Generator::started(ir::Variant variant) {
    variant.isBare &= hasSpawns_;
    Started& known = variants_[variant.number()];
    if (variant.isCoarse || variant.isBare) {
        std::call_once(known.once, [&] {
            known.engine = start_(variant);
            known.workers.emplace(*known.engine, threads_);
        });
    }
    return known;
}

ir::Produced Generator::generate(u32 index, Int3 origin, Detail detail, std::byte* payload) {
    ir::Produced produced;
    withWorker(detail.variant(), [&](engine::Worker& worker) {
        const ir::Output& output = worker.engine().plan().outputs[index];
        worker.setStep({detail.step, detail.step, detail.step});
        produced = {payloadBytes(output), worker.generateUnlessUniform(output, origin, payload)};
    });
    return produced;
}

void Generator::findSurface(u32 index, Int3 low, i32 highest, Detail detail, engine::Surface& surface) {
    withWorker(detail.variant(), [&](engine::Worker& worker) {
        worker.setStep({detail.step, detail.step, 1});
        worker.findSurface(worker.engine().plan().outputs[index], low, highest, surface);
    });
}

void Generator::summariseWarnings() {
    for (const Started& variant : variants_)
        if (variant.engine)
            variant.engine->warnings().summarise();
}

} // namespace woglac
