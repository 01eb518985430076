#include "formats/scxml/ecmascript.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "expr/lexer.hpp"
#include "expr/parser.hpp"
#include "formats/scxml/xml.hpp"

namespace formic::formats::scxml {
namespace {

using Kind = JsTerm::Kind;

constexpr std::size_t most_operations = 500;

struct Operator {
    std::string_view spelling;
    int precedence = 0;  ///< 0 for one that is not supported, and must not be taken for a shorter one.
};

// A spelling comes before any that it starts with.
constexpr auto operators = std::to_array<Operator>({
    {"++"},    {"--"},    {"**"},    {"<<"},    {">>"},    {"+="},    {"-="},     {"*="},
    {"/="},    {"%="},    {"//"},    {"/*"},    {"??"},    {"=>"},    {"===", 3}, {"!==", 3},
    {"==", 3}, {"!=", 3}, {"||", 1}, {"&&", 2}, {"<=", 4}, {">=", 4}, {"<", 4},   {">", 4},
    {"+", 5},  {"-", 5},  {"*", 6},  {"/", 6},  {"%", 6},
});

constexpr auto foreign_words = std::to_array<std::string_view>(
    {"function", "new", "delete", "void", "this", "return", "var", "in", "instanceof", "class", "throw"});

// As a name of Formic's, but it may have `$`.
std::size_t word_length(std::string_view text) {
    std::size_t length = 0;
    while (length < text.size()) {
        const bool extra = text[length] == '$' || (length > 0 && is_digit(text[length]));
        const std::size_t more = extra ? 1 : expr::name_length(text.substr(length));
        if (more == 0) break;
        length += more;
    }
    return length;
}

class JsParser {
public:
    JsParser(const Text& source, Diagnostics& diagnostics)
        : source_(source), diagnostics_(diagnostics), rest_(trim(source.value)) {}

    std::optional<JsTerm> parse() {
        JsTerm term = expression();
        accept(";");
        if (!rest_.empty()) fail_unexpected();
        if (failed_) return std::nullopt;
        return term;
    }

private:
    [[nodiscard]] std::size_t offset() const {
        return static_cast<std::size_t>(rest_.data() - source_.value.data());
    }

    [[nodiscard]] Operator next_operator() const {
        const auto* found = std::find_if(operators.begin(), operators.end(),
                                         [&](const Operator& o) { return rest_.starts_with(o.spelling); });
        return found == operators.end() ? Operator{} : *found;
    }

    // A word, an operator or else one character.
    [[nodiscard]] std::string_view peek() const {
        std::size_t length = std::max({word_length(rest_), next_operator().spelling.size(), std::size_t{1}});
        while (length < rest_.size() && !starts_character(rest_[length])) ++length;
        return rest_.substr(0, length);
    }

    void skip(std::size_t length) {
        rest_.remove_prefix(std::min(length, rest_.size()));
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    }

    bool accept(std::string_view spelling) {
        if (peek() != spelling) return false;
        skip(spelling.size());
        return true;
    }

    void expect(std::string_view spelling) {
        if (!accept(spelling)) fail_unexpected();
    }

    // Nothing is left to read afterwards, so every loop ends.
    void fail(std::string message) {
        if (!std::exchange(failed_, true)) diagnostics_.error(locate(source_, offset()), std::move(message));
        skip(rest_.size());
    }

    void fail_unexpected() {
        if (rest_.empty()) return fail("the expression ends too early");
        if (peek() == "=")
            return fail("assignment in an expression is not supported; to compare, write '=='");
        if (peek() == "[") return fail("arrays are not supported: they need ECMAScript");
        fail(fmt::format("'{}' is not supported here: it is a mistake or needs ECMAScript", peek()));
    }

    JsTerm start(Kind kind, std::string_view token) {
        if (++operations_ > most_operations) fail(fmt::format("more than {} operations", most_operations));
        JsTerm term{kind, std::string(token), offset()};
        skip(token.size());
        return term;
    }

    JsTerm expression() {
        if (++nesting_ > expr::max_nesting)
            fail(fmt::format("this nests more than {} deep", expr::max_nesting));
        JsTerm term = binary(1);
        if (peek() == "?") {
            JsTerm choice = start(Kind::Conditional, "?");
            choice.operands.push_back(std::move(term));
            choice.operands.push_back(expression());
            expect(":");
            choice.operands.push_back(expression());
            term = std::move(choice);
        }
        --nesting_;
        return term;
    }

    JsTerm binary(int loosest) {
        JsTerm left = unary();
        for (Operator next = next_operator(); next.precedence >= loosest; next = next_operator()) {
            JsTerm operation = start(Kind::Binary, next.spelling);
            operation.operands.push_back(std::move(left));
            // These two mean the same when grouped from the right, and their left side is written twice.
            const bool logical = next.spelling == "&&" || next.spelling == "||";
            operation.operands.push_back(binary(next.precedence + (logical ? 0 : 1)));
            left = std::move(operation);
        }
        return left;
    }

    JsTerm unary() {
        const std::string_view sign = peek();
        if (sign != "!" && sign != "-" && sign != "+" && sign != "typeof") return postfix();
        JsTerm operation = start(Kind::Unary, sign);
        operation.operands.push_back(unary());
        return operation;
    }

    JsTerm postfix() {
        JsTerm term = primary();
        for (std::string_view next = peek(); next == "." || next == "[" || next == "("; next = peek()) {
            JsTerm outer = start(next == "(" ? Kind::Call : Kind::Member, next);
            outer.offset = term.offset;
            outer.operands.push_back(std::move(term));
            if (next == "(") {
                list(")", [&] { outer.operands.push_back(expression()); });
            } else if (next == ".") {
                outer.text = word();
            } else {
                if (!at_string()) fail("only a string can be an index: any other needs ECMAScript");
                outer.text = string();
                expect("]");
            }
            term = std::move(outer);
        }
        return term;
    }

    template <class ReadEntry>
    void list(std::string_view closer, ReadEntry read_entry) {
        while (!failed_ && !accept(closer)) {
            read_entry();
            if (peek() != closer) expect(",");
        }
    }

    JsTerm primary() {
        JsTerm term{.offset = offset()};
        if (accept("(")) {
            term = expression();
            expect(")");
        } else if (accept("{")) {
            term.kind = Kind::Object;
            list("}", [&] {
                term.operands.push_back({.kind = Kind::String, .offset = offset()});
                term.operands.back().text = at_string() ? string() : word();
                expect(":");
                term.operands.push_back(expression());
            });
        } else if (at_string()) {
            term.kind = Kind::String;
            term.text = string();
        } else if (!rest_.empty() && (is_digit(rest_[0]) || rest_[0] == '.')) {
            term.kind = Kind::Number;
            term.number = number();
        } else {
            if (std::count(foreign_words.begin(), foreign_words.end(), peek()) > 0) fail_unexpected();
            term.text = word();
        }
        return term;
    }

    std::string word() {
        std::string text(rest_.substr(0, word_length(rest_)));
        if (text.empty()) fail_unexpected();
        skip(text.size());
        return text;
    }

    double number() {
        if (rest_.size() > 1 && rest_[0] == '0' && is_digit(rest_[1])) fail("a number cannot start with 0");
        const bool hex = rest_.starts_with("0x") || rest_.starts_with("0X");
        const char* const last = rest_.data() + rest_.size();
        double value = 0;
        std::uint32_t whole = 0;
        const auto [end, error] = hex ? std::from_chars(rest_.data() + 2, last, whole, 16)
                                      : std::from_chars(rest_.data(), last, value);
        if (error != std::errc()) fail("this number is malformed or out of range");
        if (!failed_) skip(static_cast<std::size_t>(end - rest_.data()));
        return hex ? whole : value;
    }

    [[nodiscard]] bool at_string() const { return rest_.starts_with('\'') || rest_.starts_with('"'); }

    std::string string() {
        std::string text;
        if (failed_) return text;
        const char quote = rest_[0];
        rest_.remove_prefix(1);
        while (!rest_.empty() && rest_[0] != quote) {
            if (rest_[0] == '\\' && rest_.size() > 1) {
                escape(text);
            } else {
                text += rest_[0];
                rest_.remove_prefix(1);
            }
        }
        if (rest_.empty()) fail(fmt::format("this string has no closing {}", quote));
        skip(1);
        return text;
    }

    void escape(std::string& text) {
        constexpr std::string_view letters = "ntr\\/'\"";
        constexpr std::string_view meanings = "\n\t\r\\/'\"";
        if (const std::size_t index = letters.find(rest_[1]); index != std::string_view::npos) {
            text += meanings[index];
            return rest_.remove_prefix(2);
        }
        const std::string_view digits = rest_.substr(2, 4);
        std::uint32_t code = 0;
        const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), code, 16);
        const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
        if (rest_[1] != 'u' || read.ptr - digits.data() != 4 || surrogate || code < ' ') {
            return fail("this escape is not supported; write the character");
        }
        append_utf8(text, code);
        rest_.remove_prefix(2 + digits.size());
    }

    const Text& source_;
    Diagnostics& diagnostics_;
    std::string_view rest_;
    std::size_t nesting_ = 0;
    std::size_t operations_ = 0;
    bool failed_ = false;
};

}  // namespace

std::string JsTerm::path() const {
    if (kind == Kind::Name) return text;
    const std::string outer = kind == Kind::Member ? operands[0].path() : "";
    return outer.empty() ? outer : outer + "." + text;
}

const JsTerm& JsTerm::base() const {
    return kind == Kind::Member ? operands[0].base() : *this;
}

bool JsTerm::mentions(std::string_view name) const {
    return is(Kind::Name, name) || std::any_of(operands.begin(), operands.end(),
                                               [&](const JsTerm& term) { return term.mentions(name); });
}

std::optional<JsTerm> parse_ecmascript(const Text& source, Diagnostics& diagnostics) {
    return JsParser(source, diagnostics).parse();
}

}  // namespace formic::formats::scxml
