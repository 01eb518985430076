#include "lua/translation.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <tuple>
#include <utility>

#include <xxhash.h>

#include "base/number_text.hpp"
#include "base/text.hpp"
#include "lua/api.hpp"
#include "lua/tokens.hpp"

namespace formic::lua {
namespace {

constexpr bool is_luajit = LUA_VERSION_NUM == 501;
constexpr int unary_priority = 12;

// 0 for anything but a binary operator.
int priority_of(std::string_view token) {
    constexpr std::array<std::pair<std::string_view, int>, 21> priorities{
        {{"or", 1}, {"and", 2}, {"<", 3},  {">", 3},  {"<=", 3}, {">=", 3},  {"~=", 3},
         {"==", 3}, {"|", 4},   {"~", 5},  {"&", 6},  {"<<", 7}, {">>", 7},  {"..", 9},
         {"+", 10}, {"-", 10},  {"*", 11}, {"/", 11}, {"%", 11}, {"//", 11}, {"^", 14}}};
    for (const auto& [spelling, priority] : priorities) {
        if (token == spelling) return priority;
    }
    return 0;
}

bool is_string_token(std::string_view token) {
    return token.starts_with('"') || token.starts_with('\'') || (token.starts_with('[') && token.size() > 1);
}

bool is_for_integers(std::string_view library, std::string_view name) {
    return (library == "math" && is_any_of(name, {"type", "tointeger", "maxinteger", "mininteger", "ult"})) ||
           (library == "string" && is_any_of(name, {"pack", "unpack"}));
}

std::uint64_t digest_of(std::string_view text, bool is_method) {
    std::uint64_t digest = is_method ? 1 : 0;
    while (!text.empty()) {
        const std::string_view token = text.substr(0, token_length(text));
        text.remove_prefix(token.size());
        if (!is_blank(token)) digest = XXH3_64bits_withSeed(token.data(), token.size(), digest);
    }
    return (digest >> 12U) + 1;
}

/// It nests as deeply as the source does, which Lua has limited.
class Translator {
public:
    Translator(std::string_view source, bool with_integers) : source_(source), token_(source.substr(0, 0)) {
        result_.has_integers = with_integers;
    }

    Translation run() && {
        advance();
        block();
        std::ranges::sort(edits_, {},
                          [](const Edit& edit) { return std::tuple(edit.offset, edit.kind, edit.order); });
        std::string& text = result_.text;
        for (const std::string_view name : operator_names) (text += text.empty() ? "local " : ",") += name;
        text += " = ... return function(...) ";
        std::size_t copied = 0;
        for (const Edit& edit : edits_) {
            if (edit.kind == Edit::Kind::Fraction && result_.has_integers) continue;
            (text += source_.substr(copied, edit.offset - copied)) += edit.text;
            copied = edit.offset + edit.removed;
        }
        (text += source_.substr(copied)) += "\nend";
        return std::move(result_);
    }

private:
    struct Edit {
        /// In the order in which they go at one place.
        enum class Kind : std::uint8_t { Fraction, Closing, Opening, Replacement };

        std::size_t offset;
        Kind kind;
        std::ptrdiff_t order;
        std::string text;
        std::size_t removed = 0;
    };

    [[nodiscard]] std::size_t offset_of(std::string_view token) const {
        return static_cast<std::size_t>(token.data() - source_.data());
    }
    [[nodiscard]] std::size_t here() const { return offset_of(token_); }

    [[noreturn]] void refuse_token(std::string_view why) const {
        refuse("line:{}: '{}' {}", std::ranges::count(source_.substr(0, here()), '\n') + 1, token_, why);
    }

    // At the end, the token is empty.
    std::string_view advance() {
        const std::string_view taken = token_;
        end_ = here() + token_.size();
        do {
            const std::string_view rest = source_.substr(here() + token_.size());
            token_ = rest.substr(0, rest.empty() ? 0 : token_length(rest));
        } while (!token_.empty() && is_blank(token_));
        return taken;
    }
    bool take(std::string_view token) {
        if (token_ != token) return false;
        advance();
        return true;
    }

    void replace(std::string_view token, const char* text) {
        edits_.push_back({offset_of(token), Edit::Kind::Replacement, 0, text, token.size()});
    }
    void append(std::string text) {
        edits_.push_back({end_, Edit::Kind::Closing, std::ssize(edits_), std::move(text)});
    }
    // From `start` to the last token taken. The outer brackets keep it from being a tail call, which would
    // lose the line of an error.
    void wrap(std::size_t start, std::string_view opening, std::string_view closing = "") {
        edits_.push_back({start, Edit::Kind::Opening, -std::ssize(edits_), fmt::format("({}", opening)});
        append(fmt::format("{}))", closing));
    }

    // Up to its `end`. Keywords matter only for finding that, and the expressions between them.
    void block() {
        bool could_be_called = false;
        for (int depth = 0; !token_.empty() && (token_ != "end" || depth > 0);) {
            if (std::exchange(could_be_called, false) && token_ == "(") append(";");
            if (token_ == "if" || token_ == "do") ++depth;
            if (token_ == "end") --depth;
            if (is_any_of(token_, {"=", ",", ";", "::", "if", "then", "else", "elseif", "end", "do", "while",
                                   "for", "in", "repeat", "until", "return", "break"})) {
                may_declare_ =
                    !is_any_of(advance(), {"=", ",", "if", "elseif", "while", "in", "until", "return"});
            } else if (take("local")) {
                if (token_ != "function") local_names();
                may_declare_ = true;
            } else {
                token_ == "function" && may_declare_ ? function_statement() : expression(0);
                could_be_called = may_declare_ = true;
            }
        }
    }

    void local_names() {
        do {
            advance();
            if (token_ != "<") continue;
            const std::array attribute{advance(), advance(), advance()};
            // Lua folds a constant into the closures that use it, and those could not be made again.
            if (attribute[1] != "const") continue;
            for (const std::string_view token : attribute) replace(token, " ");
        } while (take(","));
    }

    void function_statement() {
        advance();
        std::string name(advance());
        bool is_method = false;
        while (token_ == "." || token_ == ":") {
            is_method = advance() == ":";
            (name += '.') += advance();
        }
        if (const std::uint64_t digest = function_body(is_method))
            append(fmt::format(" formic_made({},{})", digest, name));
    }

    // Gives its digest, if it is inside another function.
    std::uint64_t function_body(bool is_method) {
        const std::size_t start = here();
        while (!token_.empty() && advance() != ")") {
        }
        ++open_functions_;
        may_declare_ = true;
        block();
        advance();
        if (--open_functions_ == 0) return 0;
        const std::uint64_t digest = digest_of(source_.substr(start, end_ - start), is_method);
        result_.functions.push_back({digest, start, end_ - start, is_method});
        return digest;
    }

    // With those operators whose priority is above `limit`.
    void expression(int limit) {
        const std::size_t start = here();
        if (is_any_of(token_, {"not", "-", "#", "~"})) {
            const std::string_view sign = advance();
            expression(unary_priority);
            if (sign == "~") result_.has_integers = true;
            if (sign == "#") {
                replace(sign, "");
                wrap(start, "formic_length(");
            }
        } else {
            operand();
        }
        while (priority_of(token_) > limit) token_ == ".." ? joined(start) : operation(start);
    }

    void joined(std::size_t start) {
        while (token_ == "..") {
            replace(advance(), ",");
            expression(priority_of(".."));
        }
        wrap(start, "formic_join(", ",nil");
    }

    void operation(std::size_t start) {
        const std::string_view sign = advance();
        const std::size_t right = here();
        expression(priority_of(sign) - (sign == "^" ? 1 : 0));
        if (is_any_of(sign, {"|", "~", "&", "<<", ">>", "//"})) result_.has_integers = true;
        // Lua 5.4 has the meaning that is wanted for a remainder, and for a square, which it multiplies out.
        if (!is_luajit && (sign == "%" || source_.substr(right, end_ - right) == "2")) return;
        if (sign != "%" && sign != "^") return;
        replace(sign, ",");
        wrap(start, sign == "^" ? "formic_power(" : "formic_remainder(");
    }

    void operand() {
        const std::size_t start = here();
        if (is_numeral(token_)) {
            numeral();
        } else if (token_ == "{") {
            bracketed("}");
        } else if (take("function")) {
            if (const std::uint64_t digest = function_body(false))
                wrap(start, fmt::format("formic_made({},", digest));
        } else if (is_string_token(token_) || is_any_of(token_, {"...", "nil", "true", "false"})) {
            advance();
        } else if (token_ == "(") {
            bracketed(")");
            suffixes("");
        } else if (is_word(token_)) {
            suffixes(advance());
        } else {
            refuse_token("is not in Lua 5.4");
        }
    }

    void suffixes(std::string_view name) {
        for (;; name = "") {
            if (take(".") || take(":")) {
                if (is_for_integers(name, advance())) result_.has_integers = true;
            } else if (token_ == "(" || token_ == "{" || token_ == "[") {
                bracketed(token_ == "(" ? ")" : token_ == "{" ? "}" : "]");
            } else if (is_string_token(token_)) {
                advance();
            } else {
                return;
            }
        }
    }

    // Arguments, an index, or the fields of a table.
    void bracketed(std::string_view closing) {
        for (advance(); !take(closing);) {
            if (token_ == "[") {
                bracketed("]");
            } else if (!take(",") && !take("=") && !take(";")) {
                expression(0);
            }
        }
    }

    void numeral() {
        const bool is_hex = token_.size() > 1 && small_letter(token_[1]) == 'x';
        const std::string_view digits = token_.substr(is_hex ? 2 : 0);
        const bool is_whole = digits.find_first_of(is_hex ? ".pP" : ".eE") == std::string_view::npos;
        const std::uint64_t number = number_from<std::uint64_t>(digits, is_hex ? 16 : 10).value_or(0);
        const bool is_integer = is_hex || number <= std::numeric_limits<std::int64_t>::max();
        if (is_integer && number != 0 && std::bit_width(number >> std::countr_zero(number)) > 53) {
            if (is_luajit) refuse_token("needs the integers of Lua 5.4, and LuaJIT would round it");
            result_.has_integers = true;
        }
        advance();
        if (is_whole && !is_luajit) edits_.push_back({end_, Edit::Kind::Fraction, 0, is_hex ? "p0" : ".0"});
    }

    std::string_view source_;
    std::string_view token_;
    std::size_t end_ = 0;  // Of the last token that was taken.
    int open_functions_ = 0;
    bool may_declare_ = true;  // A statement can start here.
    std::vector<Edit> edits_;
    Translation result_;
};

}  // namespace

Translation translate(std::string_view source, bool with_integers) {
    return Translator(source, with_integers).run();
}

}  // namespace formic::lua
