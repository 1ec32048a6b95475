#pragma once

#include "compiler/ir/program.h"

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace woglac::stdlib {

class Call;
struct Value;

/// What a call computes, stated as kernel IR.
using Meaning = std::function<Value(Call&)>;

/// A name with its overloads, as the function list shows it.
struct Function {
    std::string name;
    std::string section;
    std::string description;
    std::vector<ir::BuiltinId> overloads;
};

/// Every built-in, once.
class Library {
public:
    /// In the order of the function list.
    std::span<const Function> functions() const { return functions_; }
    const Function* find(std::string_view name) const;

    /// Indexed by `ir::BuiltinId`.
    std::span<const ir::Signature> signatures() const { return signatures_; }
    const Meaning& meaning(ir::BuiltinId id) const { return meanings_[id]; }

    /// Starts a section of the function list.
    void section(std::string title) { section_ = std::move(title); }
    /// Starts a function, to which the overloads that follow belong.
    Library& function(std::string name, std::string description);
    /// Adds an overload. The signature's name is filled in.
    Library& overload(ir::Signature signature, Meaning meaning);

private:
    std::vector<Function> functions_;
    std::map<std::string, std::size_t, std::less<>> byName_;
    std::vector<ir::Signature> signatures_;
    std::vector<Meaning> meanings_;
    std::string section_;
};

const Library& library();

inline const ir::Signature& signatureOf(const ir::Expr& call) { return library().signatures()[call.index]; }
inline bool isSpawn(const ir::Expr& expr) { return expr.kind == ir::ExprKind::Call && signatureOf(expr).spawns; }

/// `Float perlin2D(Float scale, Float seed)`
std::string toString(const ir::Signature& signature);

} // namespace woglac::stdlib
