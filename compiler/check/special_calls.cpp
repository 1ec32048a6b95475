// The part of `Expressions` for the calls whose first argument is no value: of biomes, areas and pictures.
#include "compiler/assets/picture.h"
#include "compiler/check/expressions.h"

#include <fmt/format.h>

#include <bit>

namespace woglac::check {

Expressions::Value Expressions::index(u32 number, const syntax::Expr& expr, const Site& site) {
    return leaf(ir::ExprKind::Literal, Type::Float, std::bit_cast<u32>(static_cast<float>(number)), expr, site);
}

Expressions::Value Expressions::biome(const syntax::Expr& expr, const Site& site) {
    if (expr.text.empty())
        return isBiome(expr, site);
    const syntax::Expr& name = *expr.args[0];
    std::vector<Value> args(1);
    if (Symbol* param = context_.symbols.find(Kind::BiomeParam, {name.text, name.span}, *site.step->scopes)) {
        site.need(*param);
        args[0] = leaf(ir::ExprKind::BiomeParam, param->type, param->index, name, site);
    }
    const bool isTyped = evaluateAll(expr.args.subspan(1), site, args);

    const bool isWeighted = expr.text == "weighted";
    if (!isWeighted && expr.text != "nearest" && expr.text != "nearestSet") {
        context_.diagnostics.error(expr.span, "'{}' is no way to read a biome param", expr.text)
            .hint("the ways are 'nearest', 'nearestSet' and 'weighted'");
        return {};
    }
    if (!isTyped)
        return {};
    const Value result = callBuiltin(fmt::format("biomeParam_{}", expr.text), args, expr, site);
    if (result.type)
        return result;
    if (!isWeighted)
        context_.diagnostics.error(expr.span, "'{}' takes no further argument", expr.text);
    else if (args.size() != 2 || args[1].type != Type::Float)
        context_.diagnostics.error(expr.span, "'weighted' takes one further argument, a Float exponent");
    else
        context_.diagnostics
            .error(expr.span, "'weighted' blends numbers and vectors, but '{}' is a {}", name.text,
                   nameOf(*args[0].type))
            .hint("use 'nearest' or 'nearestSet'");
    return {};
}

/// `biome(name)` reads a param that is true in that biome alone.
Expressions::Value Expressions::isBiome(const syntax::Expr& expr, const Site& site) {
    const syntax::Expr& name = *expr.args[0];
    const Symbol* biome = context_.symbols.find({name.text, name.span}, *site.step->scopes);
    if (biome && biome->kind != Kind::Biome) {
        Diagnostic& error =
            context_.diagnostics.error(name.span, "'{}' is {}, not a biome", name.text, describe(biome->kind));
        if (biome->kind == Kind::BiomeParam)
            error.hint("to read it, write 'biome({}, nearest)'", name.text);
    }
    if (!biome || biome->kind != Kind::Biome)
        return {};
    site.need(*biome);

    ir::Program& program = context_.program;
    if (!biomeTests_.contains(biome)) {
        if ((program.biomeParams.size() + 1) * program.biomes.size() > kMaxBiomeValues) {
            context_.diagnostics.error(name.span, "more than {} pairs of a biome and a biome param or test",
                                       kMaxBiomeValues);
            return {};
        }
        const auto truth = [&](bool value) {
            return context_.intern(ir::ExprKind::Literal, Type::Bool, value, name.span);
        };
        biomeTests_[biome] = program.biomeParams.size();
        context_.biomeParamSymbols.push_back(biome);
        ir::BiomeParam& param =
            program.biomeParams.emplace_back(ir::BiomeParam{fmt::format("biome({})", biome->path()), truth(false)});
        param.values.resize(program.biomes.size());
        param.values[biome->index] = truth(true);
    }
    const Value param = leaf(ir::ExprKind::BiomeParam, Type::Bool, biomeTests_.at(biome), name, site);
    return callBuiltin("biomeParam_nearest", {{param}}, expr, site);
}

Expressions::Value Expressions::area(const syntax::Expr& expr, const Site& site) {
    const auto refuse = [&](Span span, std::string_view what) {
        context_.diagnostics.error(span, "{}", what).hint("write, for example, area(villages, pad, distance, 8)");
        return Value{};
    };
    const auto isName = [&](std::size_t i) { return expr.args[i]->kind == syntax::ExprKind::Path; };
    if (expr.args.size() != 4)
        return refuse(expr.span, "area() takes a spawn's variable, an area's name, 'distance' or 'floor', and a reach");
    const syntax::Expr &name = *expr.args[1], &measure = *expr.args[2];
    // It does not wait for the spawn, or a structure's blocks that read it would always paint out of text order.
    const std::size_t needs = site.step->needs.size();
    const Value spawn = evaluate(*expr.args[0], site);
    site.step->needs.resize(needs);
    const Value reach = evaluate(*expr.args[3], site);
    if (spawn.type && (!isName(0) || spawn.type != Type::Block))
        return refuse(expr.args[0]->span, "the first argument of area() names a variable whose value is a spawn");
    if (!isName(1))
        return refuse(name.span, "the second argument of area() is the name of an area");
    mention({name.text, name.span}, {AreaName{name.text}}, site);
    if (!isName(2) || (measure.text != "distance" && measure.text != "floor"))
        return refuse(measure.span, "the third argument of area() is 'distance' or 'floor'");
    if (reach.type && reach.type != Type::Float)
        return refuse(expr.args[3]->span, "the reach of area() is a Float");
    if (!spawn.type || !reach.type)
        return {};
    return callBuiltin(fmt::format("area_{}", measure.text),
                       {{spawn, index(context_.areaNamed(name.text), name, site), reach}}, expr, site);
}

Expressions::Value Expressions::picture(const syntax::Expr& expr, const Site& site) {
    const syntax::Expr& name = *expr.args[0];
    const auto reading = expr.text == "image" ? picture::Reading::Grey : picture::Reading::Colour;
    const auto [ofCall, isNewCall] = picturesByCall_.try_emplace(&expr);
    const LoadedFile* file = isNewCall ? context_.files.load(name.text, name.span, kMaxPictureMiB) : nullptr;
    if (file) {
        const auto [entry, isNew] = pictures_.try_emplace({file, expr.text});
        try {
            if (isNew) {
                context_.program.pictures.push_back(
                    std::make_shared<const Raster>(picture::read(*file->bytes, reading)));
                entry->second = context_.program.pictures.size() - 1;
            }
        } catch (const picture::FormatError& error) {
            context_.diagnostics.error(name.span, "cannot read '{}': {}", file->path, error.what());
        }
        ofCall->second = entry->second;
    }

    std::vector<Value> args{ofCall->second ? index(*ofCall->second, name, site) : Value{}};
    if (!evaluateAll(expr.args.subspan(1), site, args))
        return {};
    const Value result = callBuiltin(expr.text, args, expr, site);
    if (!result.type)
        context_.diagnostics.error(expr.span, "'{}' takes a file's name and a Float2", expr.text)
            .hint("write, for example, {}(\"map.png\", worldPos2D() / 4)", expr.text);
    return result;
}

} // namespace woglac::check
