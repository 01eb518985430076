#include "fuzzy/rules.hpp"

#include <cmath>
#include <initializer_list>
#include <utility>

#include <fmt/core.h>

#include "fuzzy/names.hpp"
#include "fuzzy/terms.hpp"

namespace formic::fuzzy {
namespace {

constexpr auto hedge_names =
    std::to_array<std::string_view>({"any", "extremely", "not", "seldom", "somewhat", "very"});

class RuleParser {
public:
    RuleParser(const Text& text, const System& system, const RuleBlock& block, Diagnostics& diagnostics)
        : text_{with_plain_spaces(text.value), text.where},
          system_(system),
          block_(block),
          diagnostics_(diagnostics),
          word_(word_from(0)) {}

    std::optional<Rule> parse() {
        if (!expect("if") || !either(0) || !expect("then", "'and', 'or' or 'then'")) return std::nullopt;
        do {
            if (!proposition(rule_.conclusions.emplace_back(), true)) return std::nullopt;
        } while (take("and") || take(","));
        if (take("with") && !weight()) return std::nullopt;
        if (word_.empty()) return std::move(rule_);
        fail_to_find("the end of the rule");
        return std::nullopt;
    }

private:
    using Kind = Rule::Part::Kind;

    [[nodiscard]] std::string_view word_from(std::size_t offset) const {
        std::string_view rest = text_.value;
        rest.remove_prefix(std::min(rest.find_first_not_of(blanks, offset), rest.size()));
        return rest.substr(0, std::max<std::size_t>(rest.find_first_of(" \t\r\n\f\v(),"), 1));
    }
    [[nodiscard]] std::size_t offset() const { return word_.data() - text_.value.data(); }
    [[nodiscard]] std::string_view next_word() const { return word_from(offset() + word_.size()); }

    bool take(std::string_view word) {
        if (!same_name(word_, word)) return false;
        word_ = next_word();
        return true;
    }

    bool fail(std::string message) {
        diagnostics_.error(text_.at(offset()), std::move(message));
        return false;
    }

    bool fail_to_find(std::string_view what) {
        return fail(word_.empty() ? fmt::format("expected {}, but the rule ends here", what)
                                  : fmt::format("expected {}, found '{}'", what, word_));
    }

    bool expect(std::string_view word, std::string_view what = {}) {
        return take(word) || fail_to_find(what.empty() ? fmt::format("'{}'", word) : what);
    }

    /// The operator that is next, if it is one of these.
    [[nodiscard]] std::optional<Kind> operator_among(std::initializer_list<Kind> kinds) const {
        for (const Kind kind : kinds) {
            if (same_name(word_, kind == Kind::And ? "and" : "or")) return kind;
        }
        return std::nullopt;
    }

    bool join(std::initializer_list<Kind> kinds, bool (RuleParser::*operand)(int), int depth) {
        if (!(this->*operand)(depth)) return false;
        while (const std::optional<Kind> kind = operator_among(kinds)) {
            const bool is_and = kind == Kind::And;
            if ((is_and ? block_.conjunction : block_.disjunction) == Norm::None)
                return fail(fmt::format("'{}' needs a {}, and this rule's block has none", word_,
                                        is_and ? "conjunction" : "disjunction"));
            word_ = next_word();
            if (!(this->*operand)(depth)) return false;
            rule_.condition.push_back({*kind});
        }
        return true;
    }

    bool either(int depth) {
        if (system_.dialect == Dialect::JFuzzyLogic)  // Neither binds tighter.
            return join({Kind::And, Kind::Or}, &RuleParser::single, depth);
        return join({Kind::Or}, &RuleParser::both, depth);
    }
    bool both(int depth) { return join({Kind::And}, &RuleParser::single, depth); }

    bool single(int depth) {
        if (depth > deepest_brackets)
            return fail(fmt::format("the rule nests more than {} deep", deepest_brackets));
        if (take("(")) return either(depth + 1) && expect(")");
        if (!same_name(next_word(), "is") && take("not")) {
            if (!single(depth + 1)) return false;
            rule_.condition.push_back({Kind::Not});
            return true;
        }
        return proposition(rule_.condition.emplace_back().proposition, false);
    }

    bool proposition(Proposition& said, bool concludes) {
        const Variable* const subject = variable(said, concludes);
        if (subject == nullptr || !expect("is")) return false;
        while (true) {
            const std::optional<Hedge> hedge = keyword_among<Hedge>(hedge_names, word_);
            // A term may have the name of a hedge.
            if (!hedge || (index_named(subject->terms, word_) && ends_proposition(next_word()))) break;
            if (hedge == Hedge::Any && concludes) return fail("'any' can only be part of a condition");
            said.hedges.push_back(*hedge);
            word_ = next_word();
            if (hedge == Hedge::Any) break;
        }
        std::ranges::reverse(said.hedges);
        return (!said.hedges.empty() && said.hedges.front() == Hedge::Any) || term(*subject, said);
    }

    static bool ends_proposition(std::string_view word) {
        return keyword_among<int>(std::array{"", ")", ",", "and", "or", "then", "with"}, word).has_value();
    }

    const Variable* variable(Proposition& said, bool concludes) {
        const std::optional<std::size_t> input = index_named(system_.inputs, word_);
        const std::optional<std::size_t> output = index_named(system_.outputs, word_);
        said.about_output = concludes || !input ||
                            (output && system_.outputs[*output].name.value == word_ &&
                             system_.inputs[*input].name.value != word_);
        if (said.about_output ? output : input) {
            said.variable = said.about_output ? *output : *input;
            word_ = next_word();
            return said.about_output ? &system_.outputs[said.variable] : &system_.inputs[said.variable];
        }
        if (input) {
            fail(fmt::format("'{}' is an input, and only outputs can follow 'then'", word_));
        } else if (ends_proposition(word_)) {
            fail_to_find("the name of a variable");
        } else {
            NearestName nearest(word_);
            if (!concludes) consider(system_.inputs, nearest);
            consider(system_.outputs, nearest);
            fail(fmt::format("unknown variable '{}'{}", word_, nearest.hint()));
        }
        return nullptr;
    }

    bool term(const Variable& subject, Proposition& said) {
        said.term = index_named(subject.terms, word_);
        if (said.term) return take(word_);
        if (ends_proposition(word_)) return fail_to_find(fmt::format("a term of '{}'", subject.name.value));
        NearestName nearest(word_);
        consider(subject.terms, nearest);
        for (const std::string_view hedge : hedge_names) nearest.consider(hedge);
        return fail(fmt::format("'{}' has no term '{}'{}", subject.name.value, word_, nearest.hint()));
    }

    template <class Items>
    void consider(const Items& items, NearestName& nearest) const {
        if (diagnostics_.full()) return;
        for (const auto& item : items) nearest.consider(item.name.value);
    }

    bool weight() {
        rule_.weight = number_in(word_).value_or(no_value);
        if (rule_.weight < 0) return fail("a rule's weight cannot be negative");
        return std::isfinite(rule_.weight) ? take(word_) : fail_to_find("a weight such as 0.5");
    }

    Text text_;
    const System& system_;
    const RuleBlock& block_;
    Diagnostics& diagnostics_;
    std::string_view word_;
    Rule rule_;
};

}  // namespace

std::optional<Rule> parse_rule(const Text& text, const System& system, const RuleBlock& block,
                               Diagnostics& diagnostics) {
    return RuleParser(text, system, block, diagnostics).parse();
}

}  // namespace formic::fuzzy
