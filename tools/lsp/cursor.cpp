#include "tools/lsp/cursor.h"

#include "compiler/check/prelude.h"
#include "stdlib/library.h"

namespace woglac::lsp {

Callable describeCallable(const check::Model& model, const check::Referent& function) {
    if (const auto* builtin = std::get_if<const ir::Signature*>(&function))
        return {function, stdlib::toString(**builtin), stdlib::library().find((*builtin)->name)->description};
    if (const auto* written = std::get_if<const syntax::Function*>(&function))
        return {function, (*written)->signature(), findInPrelude((*written)->name.text)->description};
    const syntax::Statement& statement = *model.definitionOf(*std::get<const check::Symbol*>(function)).syntax;
    return {function, std::get<syntax::Function>(statement.form).signature(), model.commentOn(statement)};
}

std::span<const syntax::Parameter> parametersAt(const check::Model& model, Span place) {
    const check::PlacedStatement* statement = model.statementAt(place);
    const auto* function = statement ? std::get_if<syntax::Function>(&statement->syntax->form) : nullptr;
    return function ? function->parameters : std::span<const syntax::Parameter>();
}

Source::Source(SharedProgram within, u32 number)
    : program(std::move(within)), file(number), model(program->model()), document(program->documents[file]),
      tokens(model.files[file].tokens) {}

const Token* Source::before(const Token& token) const {
    for (const Token* at = &token; at != tokens.data();)
        if ((--at)->kind != TokenKind::Comment)
            return at;
    return nullptr;
}

const Token* Source::after(const Token& token) const {
    for (const Token* at = &token; at != &tokens.back();)
        if ((++at)->kind != TokenKind::Comment)
            return at;
    return nullptr;
}

bool Source::isFollowedBy(const Token& token, std::string_view text) const {
    const Token* next = after(token);
    return next && next->text == text;
}

bool Source::follows(const Token& token, std::string_view text) const {
    const Token* previous = before(token);
    return previous && previous->text == text;
}

const Token* Source::prefixOf(const Token& name) const { return follows(name, ".") ? before(*before(name)) : nullptr; }

const Token& Source::startOfPath(const Token& name) const {
    const Token* first = &name;
    while (const Token* prefix = prefixOf(*first))
        first = prefix;
    return *first;
}

const check::Symbol* Source::lookUpPath(const Token& last) const {
    const Token* name = &startOfPath(last);
    check::Symbol* found = lookUp(name->text, model.scopesAt(last.span));
    while (found && name != &last) {
        name = after(*after(*name));
        found = check::lookUp(name->text, {found});
    }
    return found;
}

std::vector<Callable> Source::callablesAt(const Token& name) const {
    std::vector<Callable> all;
    const auto addThoseIn = [&](const check::Symbol* scope) {
        if (scope && scope->functions.contains(name.text))
            for (const auto& [types, function] : scope->functions.at(name.text))
                all.push_back(describeCallable(model, function));
    };
    if (const Token* prefix = prefixOf(name)) {
        addThoseIn(lookUpPath(*prefix));
        return all;
    }
    for (const check::ScopeChain* at = &model.scopesAt(name.span); at; at = at->outer)
        addThoseIn(at->scope);
    if (const stdlib::Function* builtin = stdlib::library().find(name.text))
        for (const ir::BuiltinId id : builtin->overloads)
            if (const ir::Signature& signature = stdlib::library().signatures()[id]; signature.isIn(model.edition))
                all.push_back(describeCallable(model, &signature));
    if (const PreludeFunction* function = findInPrelude(name.text))
        for (const syntax::Function* overload : function->overloads)
            all.push_back(describeCallable(model, overload));
    return all;
}

std::optional<check::Mention> Source::mentionOf(const Token& token) const {
    if (const check::Mention* known = model.mentionOf(token))
        return *known;
    if (token.kind != TokenKind::Name)
        return std::nullopt;
    if (isFollowedBy(token, "(")) {
        const std::vector<Callable> callables = callablesAt(token);
        return callables.empty() ? std::nullopt : std::optional(check::Mention{callables[0].referent});
    }
    if (std::ranges::none_of(model.files[file].guesses,
                             [&](const Stretch& guess) { return guess.contains(token.span); }))
        return std::nullopt;
    for (const syntax::Parameter& parameter : parametersAt(model, token.span))
        if (parameter.name.text == token.text)
            return check::Mention{&parameter};
    const check::Symbol* symbol = lookUpPath(token);
    return symbol ? std::optional(check::Mention{symbol}) : std::nullopt;
}

bool Source::namesPragma(const Token& token) const {
    return token.kind == TokenKind::Name && !isFollowedBy(token, ".") && follows(startOfPath(token), "pragma");
}

const Token* Cursor::token() const {
    const auto first = std::ranges::lower_bound(tokens, pointer(), {}, &Token::end);
    if (first == tokens.end() || first->begin() > pointer())
        return nullptr;
    const bool nextTouches = first + 1 != tokens.end() && first[1].begin() == pointer();
    return &first[nextTouches && first[1].kind != TokenKind::Punctuation ? 1 : 0];
}

std::vector<const Token*> Cursor::statementSoFar() const {
    std::vector<const Token*> found;
    for (auto at = std::ranges::upper_bound(tokens, pointer(), {}, &Token::end);
         at != tokens.begin() && !at[-1].endsStatement();)
        if ((--at)->kind != TokenKind::Comment)
            found.push_back(&*at);
    std::ranges::reverse(found);
    return found;
}

std::optional<OpenCall> openCallIn(const Source& source, std::span<const Token* const> tokens) {
    u32 closed = 0, commas = 0;
    for (std::size_t i = tokens.size(); i-- > 1;) {
        const std::string_view mark = tokens[i]->text;
        const Token* name = tokens[i - 1];
        if (mark == ")") {
            ++closed;
        } else if (mark == "(" && closed > 0) {
            --closed;
        } else if (mark == "," && closed == 0) {
            ++commas;
        } else if (mark == "(") {
            // At the start of a statement, `area` is no call.
            if (name->kind == TokenKind::Name || name->text == "biome" || (name->text == "area" && i > 1))
                return OpenCall{name, commas + (source.follows(source.startOfPath(*name), "::") ? 1 : 0)};
            commas = 0;
        }
    }
    return std::nullopt;
}

} // namespace woglac::lsp
