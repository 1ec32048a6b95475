#include "stdlib/families.h"

namespace woglac::stdlib {
namespace {

Mask equal(const Value& a, const Value& b) {
    switch (a.parts[0].kind()) {
    case ir::Kind::Mask: return ir::select(a.mask(), b.mask(), !b.mask());
    case ir::Kind::I32: return a.word() == b.word();
    default:
        Mask all = true;
        for (int i = 0; i < a.size; ++i)
            all = all && a[i] == b[i];
        return all;
    }
}

void equality(Library& library, std::string name, std::string description, const Meaning& meaning) {
    library.function(std::move(name), std::move(description));
    for (Type type : kAllTypes) {
        Signature signature = pointwise(Type::Bool, {{type, "a"}, {type, "b"}});
        signature.comparesBlocks = type == Type::Block;
        library.overload(signature, meaning);
    }
    for (Type type : kVectorTypes)
        library.overload(pointwise(Type::Bool, {{type, "a"}, {Type::Float, "b"}}), meaning);
}

void binary(Library& library, std::string name, Type type, std::string description, Meaning meaning) {
    library.function(std::move(name), std::move(description))
        .overload(pointwise(Type::Bool, {{type, "a"}, {type, "b"}}), std::move(meaning));
}

} // namespace

void defineLogic(Library& library) {
    library.section("Logic");
    library.function("select", "`a` where the condition holds and `b` elsewhere, also written `condition ? a : b`. "
                               "A costly side is computed only where it is chosen.");
    for (Type type : kAllTypes) {
        Signature signature = pointwise(type, {{Type::Bool, "condition"}, {type, "a"}, {type, "b"}});
        signature.isSelect = true;
        library.overload(signature, [](Call& call) { return select(call[0].mask(), call[1], call[2]); });
    }

    equality(library, "compEq", "Whether all components are equal, also written `a == b`. NaN equals nothing.",
             [](Call& call) { return equal(call[0], call[1]); });
    equality(library, "compNeq", "Whether any component differs, also written `a != b`.",
             [](Call& call) { return !equal(call[0], call[1]); });
    binary(library, "compLt", Type::Float, "Whether `a < b`.", [](Call& call) { return call[0][0] < call[1][0]; });
    binary(library, "compLeq", Type::Float, "Whether `a <= b`.", [](Call& call) { return call[0][0] <= call[1][0]; });
    binary(library, "compGt", Type::Float, "Whether `a > b`.", [](Call& call) { return call[0][0] > call[1][0]; });
    binary(library, "compGeq", Type::Float, "Whether `a >= b`.", [](Call& call) { return call[0][0] >= call[1][0]; });

    binary(library, "logAnd", Type::Bool, "Whether both hold, also written `a && b`.",
           [](Call& call) { return call[0].mask() && call[1].mask(); });
    binary(library, "logOr", Type::Bool, "Whether either holds, also written `a || b`.",
           [](Call& call) { return call[0].mask() || call[1].mask(); });
    library.function("logNot", "The opposite, also written `!v`.")
        .overload(pointwise(Type::Bool, {{Type::Bool, "v"}}), [](Call& call) { return !call[0].mask(); });
    library.function("bool", "False for `block.undefined` and true for every other block, air included.")
        .overload(pointwise(Type::Bool, {{Type::Block, "v"}}),
                  [](Call& call) { return call[0].word() != kUndefinedBlock; });
    library.function("base", "The block without its states, as in `base(roof) == block.oak_stairs`.")
        .overload(positional(Type::Block, DimRule::Highest, {{Type::Block, "v"}}),
                  [](Call& call) { return call.environment().withoutStates(call[0].word()); });
}

} // namespace woglac::stdlib
