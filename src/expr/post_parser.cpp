#include "expr/post_parser.hpp"

#include <algorithm>

#include <utility>

#include "expr/expression_parser.hpp"

namespace formic::expr {
namespace {

using Form = EffectKindInfo::Form;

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
        } else {
            return;
        }
    }
}

}  // namespace

bool ends_statement(const Token& token) {
    return token.kind == Token::Kind::End || token.kind == Token::Kind::LineBreak || token.is(";") ||
           token.is("}");
}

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
    } else {
        post.subject = read_label(tokens, info->form == Form::Behavior ? "a behaviour" : "an event");
        if (info->form != Form::Label) post.fields = read_fields(tokens);
        if (info->form == Form::Message) read_address(tokens, post);
    }
    return post;
}

}  // namespace formic::expr
