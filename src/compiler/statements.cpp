#include <array>

#include <fmt/core.h>

#include "compiler/expressions.hpp"
#include "compiler/passes.hpp"
#include "expr/parser.hpp"

namespace formic::compiler {
namespace {

// A var or a local, or a part of one.
struct Assignee {
    StaticType type;
    std::optional<std::size_t> local{};
    std::uint32_t variable = 0;
    std::uint32_t first_word = 0;
};

class StatementCompiler {
public:
    StatementCompiler(Unit& unit, Site site) : unit_(unit), expressions_(unit, site, emit_, locals_) {}

    runtime::Code compile(const model::Statements& statements) {
        for (const Text& text : statements) {
            expressions_.read_from(text);
            if (text.function) {
                expressions_.call_hook(text, std::nullopt);
            } else {
                add(expr::parse_statements(text, unit_.diagnostics));
            }
        }
        return emit_.finish(unit_.nodes, unit_.program);
    }

private:
    void add(const expr::Block& block) {
        for (const expr::Statement& statement : block) {
            std::visit([&](const auto& action) { this->add(action, statement.offset); }, statement.action);
        }
    }

    void add(const expr::Let& let, std::uint32_t offset) {
        if (auto objection = unit_.declarations.objection_to(let.name))
            expressions_.fail(offset, std::move(*objection));
        const DeclaredCalculation* const function = expressions_.calculation_in(let.value);
        if (function == nullptr || function->results.size() <= 1) {
            Checked value = expressions_.evaluate(let.value);
            if (value) value->literal.reset();
            return locals_.declare(let.name, value);
        }
        const std::vector<Operand> results = expressions_.calculate(let.value, *function);
        locals_.declare(let.name + ".", std::nullopt);
        for (std::size_t i = 0; i < function->results.size(); ++i)
            locals_.declare(let.name + "." + function->results[i].name,
                            results.empty() ? Checked() : results[i]);
    }

    void add(const expr::Assign& assign, std::uint32_t /*offset*/) {
        const std::optional<Assignee> place = find_place(assign.target);
        if (!place) {
            expressions_.evaluate(assign.value);
            return;
        }
        const std::string subject = fmt::format("'{}'", assign.target.name);
        if (const Checked value = expressions_.evaluate_as(assign.value, place->type, subject))
            write(*place, *value);
    }

    void add(const expr::Invoke& invoke, std::uint32_t offset) {
        const Expression& call = invoke.call;
        if (call.name == "log" && !unit_.declarations.function(call.name)) {
            expr::Post post;
            post.kind = EffectKind::Log;
            post.shown = call.operands;
            return add(post, offset);
        }
        emit_.flush();
        expressions_.invoke(call);
    }

    void add(const expr::Post& post, std::uint32_t offset) {
        emit_.flush();
        compile_post(post, offset, expressions_, emit_, unit_);
    }

    void add(const expr::If& choice, std::uint32_t /*offset*/) {
        emit_.flush();
        const Checked condition = expressions_.evaluate_as(choice.condition, {Type::Bool}, "'if'");
        Fork fork = emit_.fork(condition ? condition->words[0] : emit_.constant(0));
        std::array<Locals::Changes, 2> changes;
        for (std::size_t arm = 0; arm < 2; ++arm) {
            const Locals::Scope scope = locals_.open();
            emit_.in_arm(fork, arm, [&] { add(arm == 0 ? choice.then : choice.otherwise); });
            changes[arm] = locals_.close(scope);
        }
        merge_locals(fork, changes[0], changes[1]);
        emit_.join(fork);
    }

    void merge_locals(const Fork& fork, Locals::Changes& then, Locals::Changes& otherwise) {
        for (const auto& [local, value] : otherwise)
            then.try_emplace(local, locals_.value(local).value_or(value));
        for (auto& [local, value] : then) {
            const Operand& other =
                otherwise.try_emplace(local, locals_.value(local).value_or(value)).first->second;
            for (std::uint32_t i = 0; i < value.type.words(); ++i) {
                value.words[i] = emit_.merge(fork, value.words[i], other.words[i]);
            }
            locals_.assign(local, value);
        }
    }

    void write(const Assignee& place, const Operand& value) {
        if (!place.local) {
            for (std::uint32_t i = 0; i < place.type.words(); ++i) {
                emit_.store(place.variable, place.first_word + i, value.words[i]);
            }
            return;
        }
        Operand whole = locals_.value(*place.local).value_or(value);
        std::copy_n(value.words.begin(), place.type.words(), whole.words.begin() + place.first_word);
        locals_.assign(*place.local, whole);
    }

    // Reading the target first finds the unknown names and parts.
    std::optional<Assignee> find_place(const Expression& target) {
        const Checked current = expressions_.evaluate(target);
        if (!current) return std::nullopt;
        if (target.kind == Expression::Kind::Name) {
            if (const auto local = locals_.find(target.name)) return Assignee{current->type, local};
            return find_var(target, current->type);
        }
        if (target.kind != Expression::Kind::Field)
            return refuse(target, "only a var or a local can be assigned to");
        if (ExpressionCompiler::is_event(target.operands[0]))
            return refuse(target, "an event can only be read");
        if (ExpressionCompiler::is_self(target.operands[0])) return find_var(target, current->type);
        return find_part(target);
    }

    std::optional<Assignee> find_var(const Expression& target, const StaticType& type) {
        const auto index = unit_.declarations.variable(target.name);
        if (!index || (target.kind == Expression::Kind::Name && expressions_.is_argument(target.name)))
            return refuse(target, fmt::format("'{}' cannot be assigned to", target.name));
        const Role role = unit_.behavior.variables[*index].role;
        if (role == Role::Var) return Assignee{.type = type, .variable = *index};
        return refuse(
            target,
            fmt::format("'{}' is {}, which only the host writes; to assign to it, declare it under 'vars'",
                        target.name, describe(role)));
    }

    std::optional<Assignee> find_part(const Expression& target) {
        const Checked owner = expressions_.evaluate(target.operands[0]);
        const auto part = owner ? part_index(owner->type, target.name) : std::nullopt;
        if (!part) return refuse(target, fmt::format("another agent's '{}' can only be read", target.name));
        std::optional<Assignee> place = find_place(target.operands[0]);
        if (place) *place = {{Type::Float}, place->local, place->variable, *part};
        return place;
    }

    std::nullopt_t refuse(const Expression& target, std::string message) {
        return expressions_.fail(start_of(target), std::move(message));
    }

    Unit& unit_;
    StepEmitter emit_;
    Locals locals_;
    ExpressionCompiler expressions_;
};

}  // namespace

runtime::Code compile_statements(const model::Statements& statements, Site site, Unit& unit) {
    return statements.empty() ? runtime::Code() : StatementCompiler(unit, site).compile(statements);
}

}  // namespace formic::compiler
