#include "compiler/check/passes.h"
#include "compiler/ir/walks.h"
#include "stdlib/fold.h"
#include "stdlib/simplex.h"

#include <numeric>

namespace woglac::check {
namespace {

/// In chunks. Around the origin, such a noise is near 0 for as far as a player sees.
constexpr float kWideScale = 16;
constexpr int kSamples = 2000;
/// Chance gives so many samples a seventh of this.
constexpr double kTellingCorrelation = 0.15;
constexpr std::size_t kMostComparedNoises = 32;

struct Simplex {
    Span span;
    int axes;
    float scale, seed;
};

std::vector<double> samplesOf(const Simplex& noise) {
    std::vector<double> samples;
    for (int i = 0; i < kSamples; ++i) {
        const std::array cell{i % 13, i / 13 % 13, i / 169};
        const auto along = [&](int axis) {
            return ir::F32(static_cast<float>(cell[axis] * 3) +
                           static_cast<float>(i) * (0.37f + 0.21f * static_cast<float>(axis)));
        };
        const ir::F32 value =
            stdlib::simplexLayer(1, 0, static_cast<i64>(noise.seed), 0, stdlib::Value::build(noise.axes, along));
        samples.push_back(value.known().value());
    }
    return samples;
}

/// Their means are 0.
double correlationOf(const std::vector<double>& a, const std::vector<double>& b) {
    const auto dot = [](const auto& x, const auto& y) {
        return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
    };
    return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
}

class EditionLint {
public:
    explicit EditionLint(Context& context) : context_(context), program_(context.program), sources_(program_) {}

    void warn() {
        std::set<ExprId> seen;
        for (const auto& [id, span] : context_.callSites)
            if (seen.insert(id).second)
                checkCall(program_.exprs[id], span);
        warnOfRelatedNoises();
        const auto widest = std::ranges::max_element(noises_, {}, &Simplex::scale);
        if (widest != noises_.end() && widest->scale >= kWideScale)
            context_.diagnostics
                .warning(widest->span, "this wide noise is 0 at the origin in every world, as is all simplex noise")
                .hint(kEditionHint);
    }

private:
    void checkCall(const ir::Expr& call, Span span) {
        const std::string& name = signatureOf(call).name;
        if (name.starts_with("osimplex") || name.starts_with("fbm")) {
            const auto scale = folder_.numbers(call.args[0]), seed = folder_.numbers(call.args[1]);
            if (scale && seed && !std::isnan(scale->front()) && std::abs(seed->front()) < 0x1p62f)
                noises_.push_back({span, name.ends_with("2D") ? 2 : 3, scale->front(), seed->front()});
        } else if (name == "poissonDisc2DBool") {
            context_.diagnostics
                .warning(span, "these discs crowd at the edges of chunks, and may overlap at their corners")
                .hint(kEditionHint);
        } else if (signatureOf(call).spawns && !context_.saysSeedStructures && !readsWorldSeed(call.args) &&
                   leavesToChance(call)) {
            context_.diagnostics.warning(span, "these structures grow alike in every world, whatever its seed")
                .hint("'pragma seedStructures;' changes that, as does 'pragma edition = 2;'");
        }
    }

    /// Those calls that take a seed, and no frame, mix in the world's.
    bool readsWorldSeed(std::vector<ExprId> pending) const {
        bool reads = false;
        sources_.walk(pending, [&](ExprId, const ir::Expr& expr) {
            reads |= expr.kind == ir::ExprKind::BiomeParam || (takesSeed(expr) && !signatureOf(expr).usesFrame);
            return !reads;
        });
        return reads;
    }

    static bool takesSeed(const ir::Expr& expr) {
        return expr.kind == ir::ExprKind::Call &&
               std::ranges::count(signatureOf(expr).parameters, "seed", &ir::Parameter::name) > 0;
    }

    bool leavesToChance(const ir::Expr& spawn) const {
        const ir::StructureParts parts(program_, sources_.referentsOf(spawn.args[0]));
        bool draws = false;
        for (u32 rule : parts.rules) {
            std::set<float> priorities;
            for (const ir::Expansion& expansion : program_.rules[rule].expansions)
                draws |= !priorities.insert(expansion.priority).second || expansion.entries.size() > 1;
        }
        std::vector<ExprId> pending;
        for (u32 component : parts.components) {
            for (u32 node : program_.components[component].nodes)
                pending.push_back(program_.nodes[node].position);
            for (const ir::BlockStatement& block : program_.components[component].blocks) {
                pending.push_back(block.value);
                if (!block.voxels)
                    pending.insert(pending.end(), block.corners.begin(), block.corners.end());
            }
        }
        sources_.walk(pending, [&](ExprId, const ir::Expr& expr) {
            draws |= expr.kind == ir::ExprKind::Call &&
                     (signatureOf(expr).name == "randL" || signatureOf(expr).name == "localSeed");
            return expr.usesFrame && !draws;
        });
        return draws;
    }

    /// Noises of different scales share no lattice, and one seed used twice is meant.
    void warnOfRelatedNoises() {
        std::map<std::pair<int, float>, std::vector<const Simplex*>> byLattice;
        for (const Simplex& noise : noises_) {
            std::vector<const Simplex*>& earlier = byLattice[{noise.axes, noise.scale}];
            if (earlier.size() == kMostComparedNoises || std::ranges::count(earlier, noise.seed, &Simplex::seed) > 0)
                continue;
            for (const Simplex* other : earlier) {
                const double correlation = correlationOf(samplesFor(*other), samplesFor(noise));
                if (std::abs(correlation) < kTellingCorrelation)
                    continue;
                context_.diagnostics
                    .warning(noise.span,
                             "this noise correlates at about {:.1f} with the one at {}, since their seeds are near",
                             correlation, context_.diagnostics.placeOf(other->span))
                    .hint(kEditionHint);
                break;
            }
            earlier.push_back(&noise);
        }
    }

    const std::vector<double>& samplesFor(const Simplex& noise) {
        std::vector<double>& samples = samples_[{noise.axes, noise.seed}];
        if (samples.empty())
            samples = samplesOf(noise);
        return samples;
    }

    Context& context_;
    const ir::Program& program_;
    const ir::ValueSources sources_;
    stdlib::Folder folder_{program_};
    std::vector<Simplex> noises_;
    std::map<std::pair<int, float>, std::vector<double>> samples_;
};

} // namespace

void lintEdition(Context& context) {
    if (context.program.edition == 1)
        EditionLint(context).warn();
}

} // namespace woglac::check
