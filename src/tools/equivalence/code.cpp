#include "tools/equivalence/code.hpp"

#include <fmt/format.h>

#include "expr/parser.hpp"
#include "expr/spelling.hpp"

namespace formic::equivalence {
namespace {

using expr::Expression;

std::string in_quotes(const std::string& text) {
    const char quote = text.find('\'') == std::string::npos ? '\'' : '"';
    return quote + text + quote;
}

// `spell` is for people: it writes the float 2.0 as the int 2, and any symbol in single quotes.
void fix_literals(Expression& expression) {
    for (Expression& operand : expression.operands) fix_literals(operand);
    if (expression.kind == Expression::Kind::Symbol) {
        expression = {.kind = Expression::Kind::Name, .name = in_quotes(expression.name)};
    } else if (expression.kind == Expression::Kind::Float) {
        std::string digits = fmt::format("{}", expression.number);
        if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
        expression = {.kind = Expression::Kind::Name, .name = digits};
    }
}

std::string statement_code(const expr::Assign& assign) {
    const std::string target = code_of(assign.target);
    const Expression& value = assign.value;
    // `+=` evaluates an index once.
    const auto is_index = [](const Expression& part) { return part.kind == Expression::Kind::Index; };
    if (value.kind != Expression::Kind::Binary || value.op > expr::Operator::Remainder ||
        code_of(value.operands[0]) != target ||
        (!assign.is_compound && find_part(assign.target, is_index) != nullptr))
        return fmt::format("{} = {}", target, code_of(value));
    return fmt::format("{} {}= {}", target, std::string_view("+-*/%")[static_cast<std::size_t>(value.op)],
                       code_of(value.operands[1]));
}

std::string statement_code(const expr::Let& let) {
    return fmt::format("let {} = {}", let.name, code_of(let.value));
}

std::string statement_code(const expr::If& choice) {
    std::string first = fmt::format("if {} {{ {} }}", code_of(choice.condition), code_of(choice.then));
    if (choice.otherwise.empty()) return first;
    const std::string rest = code_of(choice.otherwise);
    const bool chains =
        choice.otherwise.size() == 1 && std::holds_alternative<expr::If>(choice.otherwise[0].action);
    return first + (chains ? " else " + rest : " else { " + rest + " }");
}

std::string statement_code(const expr::For& loop) {
    return fmt::format("for {} {{ {} }}", code_of(loop.each), code_of(loop.body));
}

std::string statement_code(const expr::Invoke& invoke) {
    return code_of(invoke.call);
}

std::string statement_code(const expr::Post& post) {
    std::string code(info_of(post.kind).name);
    std::vector<std::string> values;
    for (const Expression& shown : post.shown) values.push_back(code_of(shown));
    for (const auto& [field, value] : post.fields) values.push_back(field.name + " = " + code_of(value));
    const std::string list = fmt::format("{}", fmt::join(values, ", "));
    if (info_of(post.kind).form == EffectKindInfo::Form::Values)
        return code + (list.starts_with('(') ? "(" + list + ")" : " " + list);

    if (!post.subject.name.empty()) code += " " + label_code(post.subject.name);
    if (!list.empty()) code += "(" + list + ")";
    if (post.agent) code += (post.kind == EffectKind::Send ? " to " : " ") + code_of(*post.agent);
    if (post.leader) code += (post.agent ? " to " : " ") + code_of(*post.leader);
    if (post.population) code += " to all " + label_code(post.population->name);
    if (post.delay) code += " after " + code_of(*post.delay);
    if (post.label) code += " as " + label_code(post.label->name);
    if (post.key) code += "(" + code_of(*post.key) + ")";
    return code;
}

}  // namespace

void for_each_statement(expr::Statement& statement, const std::function<void(expr::Statement&)>& visit) {
    visit(statement);
    if (auto* choice = std::get_if<expr::If>(&statement.action)) {
        for (expr::Statement& inner : choice->then) for_each_statement(inner, visit);
        for (expr::Statement& inner : choice->otherwise) for_each_statement(inner, visit);
    } else if (auto* loop = std::get_if<expr::For>(&statement.action)) {
        for (expr::Statement& inner : loop->body) for_each_statement(inner, visit);
    }
}

void for_each_expression(expr::Statement& statement, const std::function<void(Expression&)>& visit) {
    for_each_statement(statement, [&](expr::Statement& inner) {
        if (auto* assign = std::get_if<expr::Assign>(&inner.action)) {
            visit(assign->target);
            visit(assign->value);
        } else if (auto* let = std::get_if<expr::Let>(&inner.action)) {
            visit(let->value);
        } else if (auto* choice = std::get_if<expr::If>(&inner.action)) {
            visit(choice->condition);
        } else if (auto* loop = std::get_if<expr::For>(&inner.action)) {
            visit(loop->each);
        } else if (auto* invoke = std::get_if<expr::Invoke>(&inner.action)) {
            visit(invoke->call);
        } else if (auto* post = std::get_if<expr::Post>(&inner.action)) {
            for (expr::FieldValue& field : post->fields) visit(field.value);
            for (Expression& shown : post->shown) visit(shown);
            for (std::optional<Expression>* part : {&post->agent, &post->leader, &post->delay, &post->key}) {
                if (*part) visit(**part);
            }
        }
    });
}

const Expression* find_part(const Expression& whole, const std::function<bool(const Expression&)>& wanted) {
    if (wanted(whole)) return &whole;
    for (const Expression& operand : whole.operands) {
        if (const Expression* found = find_part(operand, wanted)) return found;
    }
    return nullptr;
}

const Expression* find_part(expr::Statement& statement,
                            const std::function<bool(const Expression&)>& wanted) {
    const Expression* found = nullptr;
    for_each_expression(statement, [&](const Expression& whole) {
        if (found == nullptr) found = find_part(whole, wanted);
    });
    return found;
}

const expr::Post* post_of(const expr::Statement& statement, EffectKind verb) {
    const auto* const post = std::get_if<expr::Post>(&statement.action);
    return post != nullptr && post->kind == verb ? post : nullptr;
}

bool despawns_itself(const expr::Statement& statement) {
    const expr::Post* const despawn = post_of(statement, EffectKind::Despawn);
    return despawn != nullptr && (!despawn->agent || is_word(*despawn->agent, "self"));
}

std::string code_of(Expression expression) {
    fix_literals(expression);
    return expr::spell(expression);
}

std::string code_of(const expr::Statement& statement) {
    return std::visit([](const auto& action) { return statement_code(action); }, statement.action);
}

std::string code_of(const expr::Block& block) {
    std::string code;
    for (const expr::Statement& statement : block) code += (code.empty() ? "" : "; ") + code_of(statement);
    return code;
}

std::string label_code(const std::string& name) {
    return expr::is_identifier(name) && !expr::is_keyword(name) ? name : in_quotes(name);
}

}  // namespace formic::equivalence
