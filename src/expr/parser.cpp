#include "expr/parser.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "expr/spelling.hpp"
#include "expr/token_stream.hpp"

namespace formic::expr {
namespace {

constexpr auto keywords =
    std::to_array<std::string_view>({"and", "or", "not", "if", "else", "let", "true", "false"});

using Form = EffectKindInfo::Form;

bool ends_statement(const Token& token) {
    return token.kind == Token::Kind::End || token.kind == Token::Kind::LineBreak || token.is(";") ||
           token.is("}");
}

bool is_label(const Token& token) {
    return token.kind == Token::Kind::Word || token.kind == Token::Kind::Symbol;
}

// Tells `log x` from `log = 1`, and `send hit` from a call of a host function named `send`.
bool starts_post(Form form, const Token& next) {
    if (form == Form::Values) return next.kind != Token::Kind::Punctuation || next.is("-") || next.is("!");
    return is_label(next) || ends_statement(next);
}

Label read_label(TokenStream& tokens, std::string_view wanted) {
    if (!is_label(tokens.peek())) tokens.fail_expecting(wanted);
    const Token& first = tokens.take();
    if (first.kind == Token::Kind::Symbol)
        return {std::string(first.text.substr(1, first.text.size() - 2)), first.offset};
    Label label{std::string(first.text), first.offset};
    while (tokens.accept(".")) {
        if (tokens.peek().kind != Token::Kind::Word) tokens.fail_expecting("a name after '.'");
        label.name.append(".").append(tokens.take().text);
    }
    return label;
}

std::vector<FieldValue> read_fields(TokenStream& tokens) {
    std::vector<FieldValue> fields;
    if (!tokens.accept("(")) return fields;
    while (!tokens.failed() && !tokens.accept(")")) {
        if (!is_label(tokens.peek()) || !tokens.peek(1).is("=")) tokens.fail_expecting("'name = value'");
        Label field = read_label(tokens, "a name");
        tokens.take();
        fields.push_back({std::move(field), read_expression(tokens)});
        if (!tokens.accept(",") && !tokens.peek().is(")")) tokens.fail_expecting("',' or ')'");
    }
    return fields;
}

std::optional<Expression> read_key(TokenStream& tokens) {
    if (!tokens.accept("(")) return std::nullopt;
    Expression key = read_expression(tokens);
    if (!tokens.accept(")")) tokens.fail_expecting("')'");
    return key;
}

void read_receiver(TokenStream& tokens, Post& post) {
    const Token& next = tokens.peek(1);
    if (tokens.peek().is("all") && is_label(next) && !next.is("after") && !next.is("as")) {
        tokens.take();
        post.population = read_label(tokens, "a behaviour");
    } else {
        post.agent = read_expression(tokens);
    }
}

void read_address(TokenStream& tokens, Post& post) {
    for (;;) {
        if (!post.agent && !post.population && tokens.accept("to")) {
            read_receiver(tokens, post);
        } else if (!post.delay && tokens.accept("after")) {
            post.delay = read_expression(tokens);
        } else if (!post.label && tokens.accept("as")) {
            post.label = read_label(tokens, "a label");
            post.key = read_key(tokens);
        } else {
            return;
        }
    }
}

/// Reads `send`, `raise` and their kin, if one of them is next. Their words stay free to be used as names.
std::optional<Post> read_post(TokenStream& tokens) {
    const auto* const info = std::ranges::find(effect_kinds, tokens.peek().text, &EffectKindInfo::name);
    if (info == effect_kinds.end() || info->form == Form::None || !starts_post(info->form, tokens.peek(1)))
        return std::nullopt;
    tokens.take();
    Post post{.kind = info->kind};
    if (info->form == Form::Values) {
        do {
            post.shown.push_back(read_expression(tokens));
        } while (tokens.accept(","));
    } else if (info->form == Form::AgentToAgent) {
        post.leader = read_expression(tokens);
        if (tokens.accept("to")) post.agent = std::exchange(post.leader, read_expression(tokens));
    } else if (info->form == Form::Agent) {
        if (!ends_statement(tokens.peek())) post.agent = read_expression(tokens);
    } else if (info->form == Form::Id) {
        post.subject = read_label(tokens, "the id of a node or a transition");
    } else {
        post.subject = read_label(tokens, info->form == Form::Behavior ? "a behaviour" : "an event");
        if (info->form != Form::Label) post.fields = read_fields(tokens);
        if (info->form == Form::Label) post.key = read_key(tokens);
        if (info->form == Form::Message) read_address(tokens, post);
    }
    return post;
}

class StatementParser {
public:
    explicit StatementParser(TokenStream& tokens) : tokens_(tokens) {}

    Block statements(bool in_braces) {
        Block block;
        while (tokens_.peek().kind != Token::Kind::End && !(in_braces && tokens_.peek().is("}"))) {
            tokens_.skip_line_breaks();
            if (tokens_.accept(";") || tokens_.peek().kind == Token::Kind::End) continue;
            if (in_braces && tokens_.peek().is("}")) break;
            add_statement(block);
        }
        return block;
    }

private:
    void add_statement(Block& block) {
        Statement next = statement();
        const bool ends_in_brace =
            std::holds_alternative<If>(next.action) || std::holds_alternative<For>(next.action);
        if (!ends_in_brace && !ends_statement(tokens_.peek())) {
            tokens_.fail_expecting("the end of the statement");
        }
        if (!tokens_.failed()) return block.push_back(std::move(next));
        tokens_.recover();
        if (auto* let = std::get_if<Let>(&next.action); let != nullptr && !let->name.empty()) {
            let->value = {.kind = Expression::Kind::Name};
            block.push_back(std::move(next));
        }
    }

    Statement statement() {
        const Token& first = tokens_.peek();
        if (first.is("if")) return conditional();
        if (first.is("for") && starts_each(tokens_, 1)) return loop();
        if (tokens_.accept("let")) return let();
        if (auto post = read_post(tokens_)) return {first.offset, std::move(*post)};
        if (first.is("else")) tokens_.fail(first, "this 'else' follows no 'if { ... }'");
        if (first.is("}")) tokens_.fail(first, "this '}' closes nothing");
        if (first.kind == Token::Kind::Punctuation || first.is("and") || first.is("or")) {
            tokens_.fail(first, fmt::format("a statement cannot start with '{}'; to go on in the next line, "
                                            "break after the operator",
                                            first.text));
        }
        if (first.kind != Token::Kind::Word) tokens_.fail_expecting("a statement");
        reject_foreign_statement();
        return assignment_or_call();
    }

    // Such as `var x = 1`, `while x < 3`, `return` and `x--`.
    void reject_foreign_statement() {
        const Token& first = tokens_.peek();
        const Token& second = tokens_.peek(1);
        const bool jumps = first.is("return") || first.is("break") || first.is("continue");
        if (jumps && (second.kind != Token::Kind::Punctuation || ends_statement(second) || second.is("-"))) {
            tokens_.fail(first,
                         fmt::format("there is no '{}'; statements run to their end, so put those that "
                                     "should be skipped inside 'if ... {{ }}'",
                                     first.text));
        }
        const bool loops = first.is("for") || first.is("foreach") || first.is("while");
        if (loops && (second.kind == Token::Kind::Word || (second.is("(") && starts_each(tokens_, 2))))
            tokens_.fail(first, "a loop is written 'for x in SET { ... }', as in for i in range(3) { ... }");
        if (second.is("-") && tokens_.peek(2).is("-")) tokens_.fail(second, "unexpected '--'; write '-= 1'");
        if (second.kind != Token::Kind::Word || is_keyword(first.text) || is_keyword(second.text)) return;
        const char* help = tokens_.peek(2).is("=") ? "; a local is declared with 'let'" : "";
        if (first.is("elif") || first.is("elseif")) help = "; write 'else if'";
        tokens_.fail(first, fmt::format("unknown statement '{}'{}", first.text, help));
    }

    Statement assignment_or_call() {
        const std::uint32_t offset = tokens_.peek().offset;
        const Token& start = tokens_.peek();
        Expression target = read_expression(tokens_);
        const Token& sign = tokens_.peek();
        if (tokens_.accept("=")) return {offset, Assign{std::move(target), value()}};
        for (const auto& [op, spelling, strength, alias] : operators) {
            const bool is_arithmetic = strength == Strength::Sum || strength == Strength::Product;
            if (!is_arithmetic || !tokens_.accept(std::string(spelling) + '=')) continue;
            Expression result{.kind = Expression::Kind::Binary, .op = op, .offset = sign.offset};
            result.operands.push_back(target);
            result.operands.push_back(value());
            return {offset, Assign{std::move(target), std::move(result), true}};
        }
        if (target.kind != Expression::Kind::Call) {
            if (!ends_statement(sign)) tokens_.fail_expecting("'='");
            tokens_.fail(start, fmt::format("this does nothing; {}", advice_for_idle(target)));
        }
        return {offset, Invoke{std::move(target)}};
    }

    static std::string advice_for_idle(const Expression& expression) {
        if (expression.kind == Expression::Kind::Name) {
            return fmt::format("assign to it, or call it as {}()", expression.name);
        }
        return expression.op == Operator::Equal ? "to assign, write '='" : "assign the value to a var";
    }

    Expression value() {
        tokens_.skip_line_breaks();
        return read_expression(tokens_);
    }

    Statement let() {
        const Token& name = tokens_.peek();
        if (name.kind != Token::Kind::Word || is_keyword(name.text))
            tokens_.fail_expecting("a name after 'let'");
        Let declaration{std::string(tokens_.take().text)};
        if (!tokens_.accept("=")) tokens_.fail_expecting("'='");
        declaration.value = value();
        return {name.offset, std::move(declaration)};
    }

    Statement conditional() {
        const Token& keyword = tokens_.take();
        if (++open_ifs_ > max_chain) {
            tokens_.fail(keyword, fmt::format("more than {} 'if's in a chain; split it up", max_chain));
        }
        If choice{read_expression(tokens_)};
        choice.then = braced();
        if (tokens_.accept_past_line_breaks("else")) {
            if (tokens_.peek().is("if")) {
                choice.otherwise.push_back(conditional());
            } else {
                choice.otherwise = braced();
            }
        }
        --open_ifs_;
        return {keyword.offset, std::move(choice)};
    }

    Statement loop() {
        const Token& keyword = tokens_.take();
        Expression each = read_each(tokens_);
        return {keyword.offset, For{std::move(each), braced()}};
    }

    Block braced() {
        tokens_.skip_line_breaks();
        const Token& brace = tokens_.peek();
        if (!brace.is("{")) tokens_.fail_expecting("'{'");
        tokens_.open(brace);
        tokens_.take();
        Block block = statements(true);
        if (!tokens_.accept("}")) tokens_.fail(brace, "this '{' is never closed");
        tokens_.close();
        return block;
    }

    TokenStream& tokens_;
    std::size_t open_ifs_ = 0;
};

}  // namespace

std::optional<Expression> parse_expression(const Text& text, Diagnostics& diagnostics) {
    TokenStream tokens(text, diagnostics);
    tokens.drop_line_breaks();
    Expression expression = read_expression(tokens);
    if (tokens.peek().kind != Token::Kind::End) tokens.fail_expecting("an operator");
    if (tokens.failed()) return std::nullopt;
    return expression;
}

std::optional<TaskStart> parse_task(const Text& text, Diagnostics& diagnostics) {
    TokenStream tokens(text, diagnostics);
    tokens.drop_line_breaks();
    TaskStart task{read_expression(tokens)};
    if (tokens.accept("=")) task.target = std::exchange(task.call, read_expression(tokens));
    const Token& next = tokens.peek();
    if (next.kind == Token::Kind::Punctuation && next.text.size() == 2 && next.text.ends_with('='))
        tokens.fail(next, "the result of a task is assigned with a plain '='");
    if (tokens.peek().kind != Token::Kind::End) tokens.fail_expecting("an operator");
    if (tokens.failed()) return std::nullopt;
    return task;
}

Block parse_statements(const Text& text, Diagnostics& diagnostics) {
    TokenStream tokens(text, diagnostics);
    return StatementParser(tokens).statements(false);
}

bool is_identifier(std::string_view text) {
    return !text.empty() && name_length(text) == text.size();
}

bool is_keyword(std::string_view text) {
    return std::find(keywords.begin(), keywords.end(), text) != keywords.end();
}

void report(const Text& text, std::uint32_t offset, std::string message, Diagnostics& diagnostics) {
    diagnostics.error(diagnostics.full() ? text.where : text.at(offset), std::move(message));
}

}  // namespace formic::expr
