// The resources that code names: in the `of` of a claim, and in `free`.
#include <fmt/core.h>

#include "compiler/expressions.hpp"
#include "expr/parser.hpp"

namespace formic::compiler {

std::optional<ExpressionCompiler::Resource> ExpressionCompiler::find_resource(const Text& text) {
    if (text.function) {
        unit_.diagnostics.error(text.where, "'of' names a resource, so it cannot be a function");
        return std::nullopt;
    }
    const auto named = expr::parse_expression(text, unit_.diagnostics);
    read_from(text);
    return named ? find_resource(*named, "'of'") : std::nullopt;
}

std::optional<ExpressionCompiler::Resource> ExpressionCompiler::find_resource(const Expression& named,
                                                                              std::string_view user) {
    const bool is_own = named.kind == Expression::Kind::Name;
    if (!is_own && named.kind != Expression::Kind::Field)
        return fail(start_of(named), fmt::format("{} takes a resource, such as target.attackers", user));
    if (is_own && (is_argument(named.name) || locals_.find(named.name)))
        return fail(named.offset,
                    fmt::format("{} takes a resource, but '{}' is a value; pass the agent that has "
                                "the resource, and write owner.NAME",
                                user, named.name));
    Checked owner = member_ ? member_ : builtin_name("self");
    if (!is_own) owner = evaluate(named.operands[0]);
    if (!owner) return std::nullopt;
    if (owner->type.base != Type::Agent)
        return mismatch(named.operands[0], user, "an agent before the resource's name", owner->type);
    const std::string kind(owner->type.behavior);
    if (kind.empty())
        return fail(
            named.offset,
            fmt::format("a plain agent has no resource '{}'; declare its behaviour, as in agent<NAME>",
                        named.name));
    const model::Behavior* const has_it = behavior(kind, named.offset);
    if (has_it == nullptr) return std::nullopt;
    const model::Variable* const declared = unit_.declarations.field(kind, named.name);
    if (declared != nullptr && declared->is_resource) return Resource{*owner, declared, named.offset};

    NearestName nearest(named.name);
    for (const model::Variable& other : has_it->variables) {
        if (other.is_resource) nearest.consider(other.name.value);
    }
    std::string hint = nearest.hint();
    if (is_own && declared != nullptr)
        hint = fmt::format("; if that is the agent that has it, write {}.NAME", named.name);
    return fail(named.offset, fmt::format("'{}' has no resource '{}'{}", kind, named.name,
                                          hint.empty() ? "; declare it there under 'resources'" : hint));
}

std::uint32_t ExpressionCompiler::read_resource(const Resource& resource, runtime::Remote::OfResource part) {
    return unit_.declarations.remote(resource.owner.type.behavior, *resource.declared, *text_,
                                     resource.offset, part);
}

Checked ExpressionCompiler::free_places(const Expression& call) {
    using enum runtime::Remote::OfResource;
    if (call.operands.size() != 1)
        return fail(call.offset, "'free' takes a resource, such as target.attackers");
    const std::optional<Resource> resource = find_resource(call.operands[0], "'free'");
    if (!resource) return std::nullopt;
    const Words& owner = resource->owner.words;
    const auto read = [&](Op op, std::uint32_t index) {
        return emit_.compute({.op = op, .index = index}, {owner[0], owner[1]});
    };
    const Word zero = emit_.constant(0);
    const Word left = emit_.compute(Op::IntSubtract, {read(Op::Remote, read_resource(*resource, Capacity)),
                                                      read(Op::Remote, read_resource(*resource, Holders))});
    const std::uint32_t kind =
        unit_.declarations.ask_kind(resource->owner.type.behavior, std::nullopt, locate(call.offset));
    return calculator_.node(Type::Int, Op::Select,
                            {read(Op::IsOfKind, kind), emit_.compute(Op::IntMax, {left, zero}), zero});
}

}  // namespace formic::compiler
