#include <algorithm>
#include <array>
#include <iterator>
#include <set>

#include <fmt/core.h>

#include "compiler/expressions.hpp"
#include "compiler/passes.hpp"
#include "expr/parser.hpp"
#include "expr/spelling.hpp"

namespace formic::compiler {
namespace {

// A var, a local or an item, or a part of one.
struct Assignee {
    Operand current;  ///< Of the whole. That of an item is read only if it is needed.
    StaticType type = current.type;
    std::optional<std::size_t> local{};
    std::optional<ExpressionCompiler::Item> item{};
    std::uint32_t variable = 0;
    std::uint32_t first_word = 0;
};

/// The names that the block assigns to, whole or in part.
void find_assigned(const expr::Block& block, std::set<std::string>& names) {
    for (const expr::Statement& statement : block) {
        if (const auto* assign = std::get_if<expr::Assign>(&statement.action)) {
            const Expression* whole = &assign->target;
            while (whole->kind == Expression::Kind::Field) whole = whole->operands.data();
            if (whole->kind == Expression::Kind::Name) names.insert(whole->name);
        } else if (const auto* choice = std::get_if<expr::If>(&statement.action)) {
            find_assigned(choice->then, names);
            find_assigned(choice->otherwise, names);
        } else if (const auto* loop = std::get_if<expr::For>(&statement.action)) {
            find_assigned(loop->body, names);
        }
    }
}

class StatementCompiler {
public:
    StatementCompiler(ExpressionCompiler& expressions, StepEmitter& emitter, Locals& locals, Unit& unit)
        : unit_(unit), emit_(emitter), locals_(locals), expressions_(expressions) {}

    void add(const expr::Block& block) {
        ++unit_.inlining.depth;
        for (const expr::Statement& statement : block) {
            const std::uint32_t local_collections = emit_.local_collections;
            std::visit([&](const auto& action) { this->add(action, statement.offset); }, statement.action);
            if (!std::holds_alternative<expr::Let>(statement.action))
                emit_.local_collections = local_collections;
        }
        --unit_.inlining.depth;
    }

    /// The call comes first, so the target is worked out only when the task has ended.
    void add(const expr::TaskStart& task) {
        const Checked result = expressions_.start_task(task.call, task.target.has_value());
        if (!task.target) return;
        const std::optional<Assignee> place = find_place(*task.target, false);
        if (!place || !result) return;
        expressions_.assume(task.call, *result);
        const Checked value =
            expressions_.evaluate_as(task.call, place->type, subject_of(*place, *task.target));
        if (value && !value->stored) write(*place, *value);
    }

private:
    static std::string subject_of(const Assignee& place, const Expression& target) {
        return fmt::format("'{}'", place.item ? expr::spell(target) : target.name);
    }

    void add(const expr::Let& let, std::uint32_t offset) {
        if (auto objection = unit_.declarations.objection_to(let.name))
            expressions_.fail(offset, std::move(*objection));
        const DeclaredCalculation* const function = expressions_.calculation_in(let.value);
        if (function == nullptr || function->results.size() <= 1) {
            const std::uint32_t local_collections = emit_.local_collections;
            Checked value = expressions_.evaluate(let.value);
            if (value) value->literal.reset();
            // The result of a query is a copy already.
            const bool is_queried =
                let.value.kind == Expression::Kind::Call && unit_.declarations.function(let.value.name);
            if (value && value->stored && is_queried) {
                value->stored =
                    std::make_shared<StoredValue>(StoredValue{value->stored->place, let.name, {}});
            } else if (value && value->stored) {
                const Operand copy =
                    expressions_.local_collection(value->type, value->stored->place.shape, let.name);
                expressions_.copy_contents(copy, *value, offset);
                value = copy;
            } else {
                emit_.local_collections = local_collections;
            }
            return locals_.declare(let.name, value);
        }
        const std::vector<Operand> results = expressions_.calculate(let.value, *function);
        locals_.declare(let.name + ".", std::nullopt);
        for (std::size_t i = 0; i < function->results.size(); ++i)
            locals_.declare(let.name + "." + function->results[i].name,
                            results.empty() ? Checked() : results[i]);
    }

    void add(const expr::Assign& assign, std::uint32_t offset) {
        const std::optional<Assignee> place = find_place(assign.target, assign.is_compound);
        if (!place) {
            expressions_.evaluate(assign.is_compound ? assign.value.operands[1] : assign.value);
            return;
        }
        if (assign.is_compound && place->item) {
            const bool is_part = assign.target.kind == Expression::Kind::Field;
            expressions_.assume(assign.value.operands[0],
                                is_part ? part_of(place->current, place->first_word) : place->current);
        }
        const Checked value =
            expressions_.evaluate_as(assign.value, place->type, subject_of(*place, assign.target));
        if (!value) return;
        if (value->stored) return expressions_.copy_contents(place->current, *value, offset);
        write(*place, *value);
    }

    void add(const expr::For& loop, std::uint32_t offset) {
        emit_.flush();
        const auto set = expressions_.evaluate_set(loop.each.operands[0], "'for'");
        const Locals::Changes carried = carry_locals(loop.body);
        std::optional<ExpressionCompiler::Walk> walk;
        if (set) walk = expressions_.begin_walk(*set, offset);
        const Locals::Scope scope = locals_.open();
        expressions_.name_element(loop.each, walk ? Checked(walk->element) : std::nullopt);
        add(loop.body);
        const Locals::Changes changes = locals_.close(scope);
        if (!walk) return;
        for (const auto& [local, value] : changes) {
            for (std::uint32_t i = 0; i < value.type.words(); ++i)
                emit_.leave_for_next_round(walk->loop, carried.at(local).words[i], value.words[i]);
        }
        emit_.end_loop(walk->loop, runtime::Reduction::None, {}, 0);
    }

    /// Gives each outer local that the body may assign to a value that a round can change.
    Locals::Changes carry_locals(const expr::Block& body) {
        std::set<std::string> names;
        find_assigned(body, names);
        Locals::Changes carried;
        for (const std::string& name : names) {
            const auto local = locals_.find(name);
            if (!local) continue;
            const Checked before = locals_.value(*local);
            if (!before || before->stored) continue;
            Operand value{before->type};
            for (std::uint32_t i = 0; i < value.type.words(); ++i)
                value.words[i] = emit_.carry(before->words[i]);
            locals_.assign(*local, value);
            carried.emplace(*local, value);
        }
        return carried;
    }

    void add(const expr::Invoke& invoke, std::uint32_t offset) {
        const Expression& call = invoke.call;
        if (call.name == "log" && !unit_.declarations.function(call.name) &&
            unit_.declarations.own_function(call.name) == nullptr) {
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
            value.symbols = symbols_of_either(value, other);
            locals_.assign(local, value);
        }
    }

    void write(const Assignee& place, const Operand& value) {
        if (!place.local && !place.item) {
            for (std::uint32_t i = 0; i < place.type.words(); ++i) {
                emit_.store(place.variable, place.first_word + i, value.words[i]);
            }
            return;
        }
        Operand whole{.type = place.current.type, .words = place.current.words, .symbols = value.symbols};
        std::ranges::copy(value.used_words(), whole.words.begin() + place.first_word);
        if (place.item) expressions_.write_item(*place.item, whole);
        if (place.local) locals_.assign(*place.local, whole);
    }

    std::optional<Assignee> find_place(const Expression& target, bool is_read) {
        if (target.kind == Expression::Kind::Index) return find_item(target, is_read);
        const bool is_field = target.kind == Expression::Kind::Field;
        if (is_field && target.operands[0].kind == Expression::Kind::Index) {
            const std::optional<Assignee> whole = find_item(target.operands[0], true);
            if (!whole) return std::nullopt;
            expressions_.assume(target.operands[0], whole->current);
            return expressions_.evaluate(target) ? part(*whole, target) : std::nullopt;
        }
        // Reading the target first finds the unknown names and parts.
        const Checked current = expressions_.evaluate(target);
        if (!current) return std::nullopt;
        if (current->stored && target.kind != Expression::Kind::Call)
            return expressions_.may_change(*current, target) ? std::optional(Assignee{*current})
                                                             : std::nullopt;
        if (target.kind == Expression::Kind::Name) {
            const auto local = locals_.find(target.name);
            if (!local) return find_var(target, *current);
            if (locals_.is_fixed(*local))
                return refuse(target, fmt::format("'{}' is the loop's element, so it cannot be assigned to",
                                                  target.name));
            return Assignee{.current = *current, .local = local};
        }
        if (!is_field) return refuse(target, "only a var or a local can be assigned to");
        if (ExpressionCompiler::is_event(target.operands[0]))
            return refuse(target, "an event can only be read");
        if (ExpressionCompiler::is_self(target.operands[0])) return find_var(target, *current);
        const Checked owner = expressions_.evaluate(target.operands[0]);
        if (!owner || !owner->type.is_vector()) return refuse_other_agent(target);
        const std::optional<Assignee> whole = find_place(target.operands[0], true);
        return whole ? part(*whole, target) : std::nullopt;
    }

    std::optional<Assignee> find_item(const Expression& target, bool is_read) {
        const auto item = expressions_.find_item(target);
        if (!item || !expressions_.may_change(item->collection, target)) return std::nullopt;
        return Assignee{
            .current = is_read ? expressions_.read_item(*item) : Operand{item->collection.type.item()},
            .item = item};
    }

    std::optional<Assignee> find_var(const Expression& target, const Operand& current) {
        if (target.kind == Expression::Kind::Name && expressions_.is_argument(target.name)) {
            auto [variable, problem] = expressions_.output_of(target.name);
            if (!variable) return refuse(target, std::move(problem));
            return Assignee{.current = current, .variable = *variable};
        }
        const auto index = unit_.declarations.variable(target.name);
        if (!index) return refuse(target, fmt::format("'{}' cannot be assigned to", target.name));
        const model::Variable& declared = unit_.behavior.variables[*index];
        if (declared.role == Role::Var) return Assignee{.current = current, .variable = *index};
        return refuse(target, only_host_writes(declared));
    }

    std::optional<Assignee> part(Assignee whole, const Expression& field) {
        const auto index = part_index(whole.type, field.name);
        if (!index) return refuse_other_agent(field);
        whole.type = {Type::Float};
        whole.first_word = *index;
        return whole;
    }

    std::nullopt_t refuse_other_agent(const Expression& field) {
        return refuse(field, fmt::format("another agent's '{}' can only be read", field.name));
    }

    std::nullopt_t refuse(const Expression& target, std::string message) {
        return expressions_.fail(start_of(target), std::move(message));
    }

    Unit& unit_;
    StepEmitter& emit_;
    Locals& locals_;
    ExpressionCompiler& expressions_;
};

}  // namespace

void add_statements(const model::Statements& statements, ExpressionCompiler& expressions,
                    StepEmitter& emitter, Locals& locals, Unit& unit) {
    for (const Text& text : statements) {
        expressions.read_from(text);
        if (text.function) {
            expressions.call_hook(text, std::nullopt);
        } else {
            StatementCompiler(expressions, emitter, locals, unit)
                .add(expr::parse_statements(text, unit.diagnostics));
        }
    }
}

runtime::Code compile_statements(const model::Statements& statements, Site site, Unit& unit) {
    if (statements.empty()) return {};
    StepEmitter emitter;
    Locals locals;
    ExpressionCompiler expressions(unit, site, emitter, locals);
    add_statements(statements, expressions, emitter, locals, unit);
    return emitter.finish(unit.nodes, unit.program);
}

void compile_task(const Text& text, Site site, runtime::TreeNode& node, Unit& unit) {
    const std::optional<expr::TaskStart> task = expr::parse_task(text, unit.diagnostics);
    if (!task) return;
    StepEmitter emitter;
    Locals locals;
    ExpressionCompiler expressions(unit, site, emitter, locals);
    expressions.read_from(text);
    StatementCompiler(expressions, emitter, locals, unit).add(*task);
    node.code = emitter.finish(unit.nodes, unit.program);
    const auto start = std::ranges::find_if(node.code, [&](const runtime::Step& step) {
        const auto* const call = std::get_if<runtime::CallHost>(&step.action);
        return call != nullptr && call->callee == runtime::CallHost::Callee::Host &&
               unit.program.host[call->function].task;
    });
    if (start == node.code.end()) return;
    std::move(start + 1, node.code.end(), std::back_inserter(node.assignment));
    node.code.erase(start + 1, node.code.end());
}

}  // namespace formic::compiler
