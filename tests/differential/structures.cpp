#include "tests/differential/parts.h"

namespace woglac::test {
namespace {

using enum Dim;

const std::vector<Production> kFrames{
    {"seed", 6, "[localSeed()|(randL(#1) * 50)]"},
    {"scale", 1, "(1 + randL(#2) * 3)"},
    {"drift", 6, "(randL(#[1..4]) * [-9..9])"},
    {"F", 24, "randL(#[1..4])"},
    {"F", 2, "[localSeed()|randL(0 + 1)]"},
    {"F", 24, "[localPos()::[x|y|z]()|length(localPos())]", Solid},
    {"W", 16, "localPos()", Solid},
    {"W", 12, "[localPos|worldPos]($W)"},
    {"B", 10, "(randL(#[1..4]) < 0.6)"},
    {"B", 10, "(localPos()::[x|y|z]() $compare [-2..2])", Solid},
    {"F V W B K", 5, "sampleAt($*T, worldPos(float3($step, $step, $drift)))", Constant, 1},

    // `min` and `max` give their first argument for a NaN, so positions stay small.
    {"coordinate", 14, "[0|[-3..3]|[-6..6]]"},
    {"coordinate", 3, "randL(#[1..4]) * [-6..6]"},
    {"coordinate", 3, "max(-5, min(5, $F[| * 5]))"},
    {"coordinate", 1, "max(-6, min(6, $height - z))", Solid},
    {"point", 9, "($coordinate, $coordinate, $coordinate)"},
    {"point", 1, "(float3($coordinate, $coordinate, $coordinate))"},
    {"box", 2, "$point[| $point| $point]"},
    {"box", 3, "([-5..0], [-5..0], [-3..0]) ([1..6], [1..6], [[1..9]|4 + $coordinate])"},
    {"box", 1, "([-24..0], 0, [-20..0]) ([0..24], 1, [0..20])"},

    {"edges", 6, ""},
    {"edges", 2, "[=|-|=-] "},
    {"edges", 1, "| "},
    {"edges", 1, "[|=]|[|-] "},
    {"flags", 1, ""},
    {"flags", 3, " ($edges[x|x|y|y|z][+|-])"},
    {"flags", 1, " ($edges[x[+|-] [y|z]|y[+|-] [x|z]|z[+|-] [x|y]][+|-])"},
    {"areaFlags", 8, "[| (#)]"},
    {"areaFlags", 2, " ([?|#?|!|!?])"},
    {"odds", 1, "[| ![0|1|2|1.5]][| :[1|10|33.3|200]]"},
    {"likely", 1, "[$B || randL(#[1..9]) < 0.7|randL(#[1..9]) < 0.7 || $B|randL(#[1..9]) < 0.9]"},
    {"paint", 1, "[$material|$K|$B ? $material : $K|$B ? $material : block.undefined|$telling|$telling]"},
    // Blocks in which a small error in a number shows.
    {"telling", 1, "ffract($shown * [1.1..9.9]) < 0.5 ? block.glass : $K"},
    {"shown", 2, "$F"},
};

/// For scopes that have a rule and a node to name.
const std::vector<Production> kNodes{
    {"F", 10, "distanceTo($N)", Solid},
    {"W", 20, "worldPos($N)"},
    {"B", 8, "($N [==|!=] $N)"},
    {"B", 6, "($R [==|!=] $R)"},
    {"B", 10, "(distanceTo($N) < [2..7])", Solid},
    {"F V W B K", 8, "sampleAt($T, $N)", Constant, 1},
};

constexpr std::array kParamTypes{Type::Float,         Type::Float,         Type::Float, Type::Float2,
                                 Type::Float3,        Type::Bool,          Type::Block, Type::Block,
                                 Type::ComponentNode, Type::ComponentNode, Type::Rule};

constexpr Limits kLayout{.depth = 1, .samples = 1};
constexpr Limits kPainting{.depth = 2, .samples = 1};

struct Param {
    std::string name;
    Type type;
    Limits limits; ///< Of all its values, so that passing it on does not pile up samples.
};

std::string asFloat(const Param& param) {
    switch (param.type) {
    case Type::Float: return param.name;
    case Type::Float2:
    case Type::Float3: return fmt::format("length({})", param.name);
    case Type::ComponentNode: return fmt::format("length(localPos(worldPos({})))", param.name);
    default: return fmt::format("({} == {} ? 1 : 0.4)", param.name, anyOf(param.type));
    }
}

/// What a rule, an expansion or a component can name.
struct Scope {
    Grammar all;
    /// The same without the nodes whose position may read a param: passing one of those in a param would be a cycle.
    Grammar passable;

    void add(const Production& production) {
        all.add(production);
        passable.add(production);
    }
};

/// Writes the rules and components of one spawn. A param `fuel` falls at each component with exits, which ends growth.
class StructureWriter {
public:
    StructureWriter(ProgramWriter& writer, std::vector<Param> params)
        : writer_(writer), dice_(writer.dice), params_(std::move(params)) {}

    std::string write() {
        rules_ = freshNames("Grow", dice_.between(1, 3));
        components_ = freshNames("part", dice_.between(1, 3));
        writeSharedNames();
        // Only blocks read a `$shown`, so it may come from the structure's own areas.
        if (writer_.usesAdditions) {
            ownArea_ = writer_.freshName("ownArea");
            shared_.add({"shown", 2, ownArea_, Flat, 1});
        }

        // A statement that names something further down waits for it, which changes the order of nodes and expansions.
        std::size_t rule = 0, component = 0;
        while (rule < rules_.size() || component < components_.size()) {
            if (component == components_.size() || (rule < rules_.size() && dice_.chance(50)))
                writeRule(rule++);
            else
                writeComponent(components_[component++]);
        }
        return dice_.chance(25) ? writeSparseSpawn() : writeDenseSpawn();
    }

private:
    std::vector<std::string> freshNames(std::string_view stem, int count) {
        std::vector<std::string> names(count);
        for (std::string& name : names)
            name = writer_.freshName(stem);
        return names;
    }

    /// Nodes to pass in params, and globals that take the frame of their reader.
    void writeSharedNames() {
        Grammar scope = writer_.globals;
        scope.add(kFrames);
        const std::string marks = writer_.freshName("marks");
        writer_.write(fmt::format("component {} {{", marks));
        writer_.write(scope, "node $point a;", kLayout);
        writer_.write(scope, "node $point b;", kLayout);
        writer_.write("}");

        scope.add({"N", 8, marks + ".[a|b]"});
        for (const std::string& rule : rules_)
            scope.add({"R", 4, rule});
        for (const std::string& component : components_)
            scope.add({"target", 1, component + "::door"});
        scope.add(kNodes);
        for (int left = dice_.between(0, 2); left > 0; --left) {
            const Type type = dice_.pick(kValueTypes);
            writer_.define(scope, {.type = type, .stem = "framed", .limits = {2, dice_.between(0, 1)}});
        }
        shared_ = {scope, scope};
    }

    /// Opens a body, and declares some of the params in it.
    Scope open(const std::string& head, u32 declaredPercent) {
        writer_.write(shared_.all, head + " {");
        Scope scope = shared_;
        for (const Param& param : params_) {
            if (!dice_.chance(declaredPercent))
                continue;
            writer_.write(scope.passable,
                          fmt::format("param {} {}[| ?= {}];", nameOf(param.type), param.name, anyOf(param.type)),
                          param.limits);
            scope.add({symbolOf(param.type), 50, param.name, param.limits.dim, param.limits.samples});
            scope.add({"shown", 2, asFloat(param), param.limits.dim, param.limits.samples});
            scope.add({"coordinate", 2, fmt::format("max(-5, min(5, {}))", asFloat(param)), param.limits.dim,
                       param.limits.samples});
        }
        return scope;
    }

    void setParams(const Scope& scope, u32 percent) {
        for (const Param& param : params_)
            if (dice_.chance(percent))
                writer_.write(scope.passable, fmt::format("param {} = {};", param.name, anyOf(param.type)),
                              param.limits);
    }

    void maybeWrite(u32 percent, const Scope& scope, std::string_view pattern) {
        if (dice_.chance(percent))
            writer_.write(scope.all, pattern, kLayout);
    }

    void writeExpansion(const std::string& target) {
        const std::string head = fmt::format("rule -> {}$odds", target);
        if (dice_.chance(70)) {
            writer_.write(shared_.all, head + ";");
            return;
        }
        const Scope scope = open(head, 30);
        setParams(scope, 30);
        maybeWrite(50, scope, "condition $likely;");
        maybeWrite(15, scope, "pragma [priority = [0..2]|probabilityRatio = [1..300]];");
        writer_.write("}");
    }

    void writeRule(std::size_t index) {
        const Scope scope = open("rule " + rules_[index], 30);
        setParams(scope, 20);
        if (dice_.chance(10)) {
            hasFallibleRule_ = true;
            writer_.write(scope.all, "condition $likely;", kLayout);
        }
        maybeWrite(40, scope, "pragma depthFirstProbability = [0|0.3|0.7];");
        for (int left = dice_.between(1, 3); left > 0; --left)
            writeExpansion("$target");
        for (std::size_t later = index + 1; later < rules_.size(); ++later)
            if (dice_.chance(30))
                writeExpansion(rules_[later]);
        if (dice_.chance(75)) {
            writer_.write("rule -> void;");
        } else {
            hasFallibleRule_ = true;
            if (dice_.chance(60))
                writeExpansion("void");
        }
        writer_.write("}");
    }

    /// An entry's position pins the frame-dependent constants that it reaches, such as the component's `size`.
    void writeNodes(Scope& scope, int exits) {
        for (int left = dice_.between(1, 2); left > 0; --left) {
            const std::string onwards = exits > 0 && dice_.chance(20) ? " -> " + dice_.pick(rules_) : "";
            writer_.write(scope.all,
                          "node $point$flags door" + onwards +
                              "[;|;| { pragma [allowRotation|allowRotation|adjacent] = [true|false]; }]",
                          kLayout);
        }
        scope.all.add({"N", 20, "door"});
        for (const std::string& exit : freshNames("exit", exits)) {
            writer_.write(scope.all, fmt::format("node $point$flags {} -> {};", exit, dice_.pick(rules_)), kLayout);
            scope.all.add({"N", 20, exit});
        }
    }

    void writeComponent(const std::string& name) {
        Scope scope = open("component " + name, 60);
        maybeWrite(40, scope, "pragma allowMirroring;");
        if (writer_.usesAdditions)
            maybeWrite(25, scope, "pragma [maxCount = [1..3]|maxCount = [1..3]|minCount = 1];");
        const int exits = dice_.pick(std::array{0, 1, 1, 2, 2, 3});
        if (exits > 0) {
            writer_.write("param Float fuel;");
            writer_.write("param fuel = fuel - 1;");
            writer_.write("condition fuel > 0;");
            scope.add({"F", 10, "fuel"});
        }
        if (dice_.chance(50)) {
            writer_.write("Float size = [1..3] + randL(#[1..4]) * 4;");
            scope.add({"F", 20, "size"});
            scope.add({"shown", 2, "size"});
            scope.add({"coordinate", 6, "[size|-size|size / 2]"});
        }
        for (int left = dice_.between(0, 2); left > 0; --left) {
            const Type type = dice_.pick(kValueTypes);
            const Limits limits{2, dice_.between(0, 1), dice_.pick(kDims)};
            const std::string local = writer_.define(scope.all, {.type = type, .stem = "own", .limits = limits});
            scope.add({symbolOf(type), 20, local, limits.dim, limits.samples});
        }

        writeNodes(scope, exits);
        setParams(scope, 30);
        maybeWrite(35, scope, "condition $likely;");
        for (int i = 0; i < 2; ++i)
            maybeWrite(45, scope, "area $point $point$areaFlags[| one| two];");
        for (int left = dice_.between(1, 3); left > 0; --left)
            writer_.write(scope.all, "block $box = $paint;", kPainting);
        writer_.write("}");
    }

    /// Now and then it leaves a param out, which fails the structures that need it.
    std::string writeEntry(const std::string& target) {
        std::string name = writer_.freshName("Entry");
        writer_.write(fmt::format("rule {} {{", name));
        writer_.write(hasFallibleRule_ ? "param fuel = [1..2];" : "param fuel = [1..4];");
        setParams(shared_, 98);
        writer_.write(fmt::format("rule -> {};", target));
        writer_.write("}");
        return name;
    }

    /// A first component that paints whatever becomes of the rules at its exits. Returns it as a target.
    std::string writeBase(const std::string& blocks, Limits limits) {
        const std::string name = writer_.freshName("base");
        const Scope scope = open("component " + name, 50);
        writer_.write("node (0, 0, 0) door;");
        if (writer_.usesAdditions)
            writer_.write(scope.all, "area $point $point (#) one;", kLayout);
        for (int left = dice_.between(1, 2); left > 0; --left)
            writer_.write(scope.all, fmt::format("node $point$flags -> {};", dice_.pick(rules_)), kLayout);
        writer_.write(scope.all, blocks, limits);
        writer_.write("}");
        return name + "::door";
    }

    std::string defineSpawn(const std::string& arguments, int axes = 2) {
        std::string spawn = writer_.define({.type = Type::Block,
                                            .stem = "spawned",
                                            .pattern = fmt::format("spawn{}D({})", axes, arguments),
                                            .limits = kLayout,
                                            .exportPercent = 70});
        if (writer_.usesAdditions) {
            writer_.write(
                fmt::format("export Float {} = area({}, one, [distance|floor], [1|[2..20]|64]);", ownArea_, spawn));
            writer_.globals.add({"F", 10, ownArea_, Flat, 1});
        }
        return spawn;
    }

    std::string writeDenseSpawn() {
        const bool hasBase = dice_.chance(60) || writer_.usesAdditions;
        std::string entry = writeEntry(hasBase ? writeBase("block $box = $telling;", kPainting) : rules_.front());
        if (dice_.chance(25))
            entry = fmt::format("$B ? {} : {}", entry, writeEntry(rules_.back()));
        if (writer_.usesAdditions && dice_.chance(35))
            return defineSpawn(entry + ", ~[0|1], $seed, $level + [-3..12], $level + [13..50], "
                                       "rand3D($seed) < 0.0003[| && ($B || rand2D($seed) < 0.5)]",
                               3);
        return defineSpawn(entry + ", ~[0|1|1|1|2], $seed, $level + [[8..40]|$height|$height + $drift], "
                                   "[rand2D($seed) < 0.00[3..6]|poissonDisc2DBool($seed, [7..12])]"
                                   "[| && ($B || rand2D($seed) < 0.5)]");
    }

    /// A few sites in a wide reach. Each has a slab about as wide, so a chunk shows just which sites it found.
    std::string writeSparseSpawn() {
        const int radius = dice_.pick(std::array{3, 4, 5, 7, 8, 12, 17, 32});
        const int side = (2 * radius + 1) * kChunkSide;
        const std::string slab = fmt::format("block (-{0}, -{0}, 0) ({0}, {0}, [0..2]) = "
                                             "rand2D(localSeed()) < 0.3 ? ($telling) : block.undefined;",
                                             side / 2 + dice_.between(-8, 24));
        const std::string entry = writeEntry(writeBase(slab, {.depth = 1}));
        const std::string sites = fmt::format("[rand2D($seed) < 0.002 && randPC($seed) < 2000 / {0}"
                                              "|rand2D($seed) < 0.001 && rand2D($seed) < 4000 / {0}"
                                              "|floorMod(worldPos2D(), {1}) == float2([0..40], [0..40])]",
                                              side * side, side * 2 / 3);
        const std::string_view z = radius > 12 ? "randPC($seed) * 44" : "[$height|rand2D($seed) * 44]";
        return defineSpawn(fmt::format("{}, ~{}, $seed, $level + {}, {}", entry, radius, z, sites));
    }

    ProgramWriter& writer_;
    Dice& dice_;
    std::vector<Param> params_;
    std::vector<std::string> rules_, components_;
    Scope shared_;
    std::string ownArea_;
    bool hasFallibleRule_ = false; ///< That makes the search exponential in the fuel.
};

} // namespace

std::vector<std::string> writeStructures(ProgramWriter& writer, int count) {
    Dice& dice = writer.dice;
    if (dice.chance(30))
        writer.write("pragma seedStructures;");

    std::vector<Param> params;
    std::vector<std::string> spawns;
    for (int i = 0; i < count; ++i) {
        std::erase_if(params, [&](const Param&) { return dice.chance(40); });
        for (int left = dice.between(1, 3); left > 0; --left)
            params.push_back(
                {writer.freshName("p"), dice.pick(kParamTypes), {1, dice.between(0, 1), dice.pick(kDims)}});

        const std::string spawn = StructureWriter(writer, params).write();
        writer.globals.add({"K", 20, spawn, Solid, 1});
        writer.globals.add({"B", 10, fmt::format("bool({})", spawn), Solid, 1});
        writer.globals.add({"B", 5, fmt::format("bool(sampleOffset({}, float3($step, 0, $step)))", spawn), Solid, 1});
        writer.globals.add({"coordinate", 3, fmt::format("({} ? [-3..3] : [-3..3])", spawn), Solid, 1});
        spawns.push_back(spawn);
    }
    return spawns;
}

} // namespace woglac::test
