#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/core.h>

#include "expr/parser.hpp"
#include "expr/spelling.hpp"
#include "expr/token_stream.hpp"

namespace formic::expr {
namespace {

using Kind = Expression::Kind;

const OperatorInfo* find_infix(const Token& token) {
    for (const OperatorInfo& info : operators) {
        if (info.kind == Operator::Not || info.kind == Operator::Negate) continue;
        if (token.is(info.spelling) || (!info.alias.empty() && token.is(info.alias))) return &info;
    }
    return nullptr;
}

struct Tree {
    Expression root;
    std::size_t height = 0;
};

Tree node(Kind kind, const Token& token, std::string_view name = {}) {
    return {{.kind = kind, .offset = token.offset, .name = std::string(name)}};
}

Tree literal(Kind kind, const Token& token, double number) {
    return {{.kind = kind, .offset = token.offset, .number = number}};
}

Tree whole_number(const Token& token, double number) {
    using Limits = std::numeric_limits<std::int32_t>;
    return literal(number >= Limits::min() && number <= Limits::max() ? Kind::Int : Kind::Float, token,
                   number);
}

class ExpressionParser {
public:
    explicit ExpressionParser(TokenStream& tokens) : tokens_(tokens) {}

    // Takes the operators that bind more tightly than `outer`.
    Tree binary(Strength outer) {
        Tree left = outer <= Strength::Not && tokens_.peek().is("not") ? prefixed(Operator::Not) : unary();
        Strength previous = Strength::Any;
        for (const OperatorInfo* infix = find_infix(tokens_.peek());
             infix != nullptr && infix->strength > outer; infix = find_infix(tokens_.peek())) {
            const Token& token = tokens_.take();
            if (infix->strength == Strength::Order && previous == Strength::Order) {
                tokens_.fail(token, "comparisons do not chain; write 'a < b and b < c'");
            }
            previous = infix->strength;
            tokens_.skip_line_breaks();
            Tree joined = node(Kind::Binary, token);
            joined.root.op = infix->kind;
            attach(joined, std::move(left), token);
            attach(joined, binary(infix->strength), token);
            left = std::move(joined);
        }
        return left;
    }

    Tree each() {
        const Token& name = tokens_.take();
        Tree tree = node(Kind::Each, name, name.text);
        tokens_.take();
        attach(tree, binary(Strength::Any), name);
        return tree;
    }

private:
    void attach(Tree& parent, Tree operand, const Token& at) {
        parent.height = std::max(parent.height, operand.height + 1);
        parent.root.operands.push_back(std::move(operand.root));
        if (parent.height > max_chain) {
            tokens_.fail(at, fmt::format("more than {} operations in a chain; split it up", max_chain));
        }
    }

    Tree unary() {
        if (tokens_.peek().is("-") && tokens_.peek(1).kind == Token::Kind::Digits) {
            const Token& minus = tokens_.take();
            return whole_number(minus, 0 - tokens_.take().number);  // An int has no negative zero.
        }
        if (tokens_.peek().is("-")) return prefixed(Operator::Negate);
        if (tokens_.peek().is("!")) return prefixed(Operator::Not);
        return suffixed(primary());
    }

    Tree prefixed(Operator op) {
        const Token& token = tokens_.take();
        Tree tree = node(Kind::Unary, token);
        tree.root.op = op;
        tokens_.skip_line_breaks();
        tokens_.open(token);
        attach(tree, token.is("not") ? binary(Strength::Not) : unary(), token);
        tokens_.close();
        return tree;
    }

    Tree suffixed(Tree owner) {
        while (tokens_.peek().is(".") || tokens_.peek().is("["))
            owner = tokens_.peek().is(".") ? field(std::move(owner)) : indexed(std::move(owner));
        return owner;
    }

    Tree field(Tree owner) {
        tokens_.take();
        if (tokens_.peek().kind != Token::Kind::Word) tokens_.fail_expecting("a name after '.'");
        const Token& name = tokens_.take();
        Tree tree = node(Kind::Field, name, name.text);
        attach(tree, std::move(owner), name);
        if (tokens_.peek().is("("))
            tokens_.fail(name, fmt::format("there are no methods, and of another agent only data can be "
                                           "read; for a function, write {}(...)",
                                           name.text));
        return tree;
    }

    Tree indexed(Tree owner) {
        const Token& bracket = tokens_.take();
        Tree tree = node(Kind::Index, bracket);
        attach(tree, std::move(owner), bracket);
        tokens_.open(bracket);
        attach(tree, binary(Strength::Any), bracket);
        if (!tokens_.accept("]")) tokens_.fail_expecting("']'");
        tokens_.close();
        return tree;
    }

    Tree primary() {
        const Token& token = tokens_.peek();
        if (token.is("(")) return parenthesised();
        if (token.is("["))
            tokens_.fail(token, tokens_.peek(1).is("]") ? "unexpected '['; to empty a list, write clear(xs)"
                                                        : "unexpected '['; a vector is written vec2(x, y) or "
                                                          "vec3(x, y, z), and a list is declared as data");
        if (token.is("true") || token.is("false")) {
            return literal(Kind::Bool, tokens_.take(), token.is("true") ? 1 : 0);
        }
        switch (token.kind) {
        case Token::Kind::Digits: return whole_number(tokens_.take(), token.number);
        case Token::Kind::Number: return literal(Kind::Float, tokens_.take(), token.number);
        case Token::Kind::Symbol:
            return node(Kind::Symbol, tokens_.take(), token.text.substr(1, token.text.size() - 2));
        case Token::Kind::Word:
            if (tokens_.peek(1).is("(") && (token.is("if") || !is_keyword(token.text))) return call();
            if (!is_keyword(token.text)) return node(Kind::Name, tokens_.take(), token.text);
            if (token.is("if")) tokens_.fail(token, "in an expression, write if(condition, a, b)");
            break;
        default: break;
        }
        tokens_.fail_expecting("a value");
        return {};
    }

    Tree parenthesised() {
        tokens_.open(tokens_.take());
        Tree inner = binary(Strength::Any);
        if (!tokens_.accept(")")) tokens_.fail_expecting("')'");
        tokens_.close();
        return inner;
    }

    Tree call() {
        const Token& name = tokens_.take();
        Tree tree = node(Kind::Call, name, name.text);
        tokens_.open(tokens_.take());
        for (bool more = !tokens_.peek().is(")"); more; more = tokens_.accept(",")) {
            tokens_.skip_line_breaks();
            attach(tree, tree.root.operands.empty() && starts_each(tokens_) ? each() : binary(Strength::Any),
                   name);
        }
        if (!tokens_.accept(")")) tokens_.fail_expecting("',' or ')'");
        tokens_.close();
        return tree;
    }

    TokenStream& tokens_;
};

}  // namespace

bool starts_each(const TokenStream& tokens, std::size_t ahead) {
    const Token& name = tokens.peek(ahead);
    return name.kind == Token::Kind::Word && !is_keyword(name.text) && tokens.peek(ahead + 1).is("in");
}

Expression read_each(TokenStream& tokens) {
    return ExpressionParser(tokens).each().root;
}

Expression read_expression(TokenStream& tokens) {
    return ExpressionParser(tokens).binary(Strength::Any).root;
}

}  // namespace formic::expr
