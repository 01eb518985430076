#include "tools/tune/arena/fitness.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <tuple>

#include <fmt/core.h>

#include "expr/lexer.hpp"
#include "expr/parser.hpp"

namespace formic::tuning {
namespace {

using expr::Token;

constexpr auto questions =
    std::to_array<std::string_view>({"count", "any", "all", "sum", "avg", "min", "max", "best"});
/// They would be about the judge.
constexpr auto own_words =
    std::to_array<std::string_view>({"self", "dt", "time_in_state", "event", "members"});
constexpr auto answer_types =
    std::to_array({Type::Int, Type::Float, Type::Bool, Type::Vec2, Type::Vec3, Type::Agent});
constexpr std::size_t most_questions = 64;

template <class Words>
bool is_among(const Words& words, std::string_view word) {
    return std::ranges::find(words, word) != words.end();
}

/// Code that is put together from pieces of a user's text, and knows where each byte came from.
class Excerpt {
public:
    explicit Excerpt(const Text& whole) : whole_(&whole) {}

    void copy(std::uint32_t from, std::uint32_t to) {
        for (; from < to; ++from) insert(std::string_view(whole_->value).substr(from, 1), from);
    }

    /// Other code, which stands for what is written at `offset`.
    void insert(std::string_view code, std::uint32_t offset) {
        code_ += code;
        origins_.resize(code_.size(), offset);
    }

    [[nodiscard]] Text text() const {
        return {code_,
                {std::make_shared<const SourceFile>("", code_), 0, static_cast<std::uint32_t>(code_.size())}};
    }

    /// Reports errors in `text()` at their places in the user's file.
    void report(const Error& error, Diagnostics& diagnostics) const {
        for (const Diagnostic& diagnostic : error.diagnostics())
            expr::report(*whole_, diagnostic.file.empty() ? origin_of(diagnostic) : 0, diagnostic.text,
                         diagnostics);
    }

private:
    [[nodiscard]] std::uint32_t origin_of(const Diagnostic& diagnostic) const {
        const SourceFile file("", code_);
        const auto is_before = [&](const std::uint32_t& origin) {
            const Diagnostic place = file.diagnose(static_cast<std::size_t>(&origin - origins_.data()), {});
            return std::tie(place.line, place.column) <= std::tie(diagnostic.line, diagnostic.column);
        };
        const auto after = std::partition_point(origins_.begin(), origins_.end(), is_before);
        return after == origins_.begin() ? 0 : *(after - 1);
    }

    const Text* whole_;
    std::string code_;
    std::vector<std::uint32_t> origins_;
};

class FitnessCompiler {
public:
    FitnessCompiler(const Text& text, const scenario::Scenario& scenario, const Models& models,
                    Diagnostics& diagnostics)
        : text_(text),
          tokens_(expr::tokenize(text.value)),
          scenario_(scenario),
          models_(models),
          diagnostics_(diagnostics) {
        for (std::size_t i = 0; i < scenario.agents.size(); ++i) declare_entry(i);
        for (const model::Behavior& behavior : models.own) {
            for (const model::Variable& variable : behavior.variables) {
                if (variable.role == Role::Global && declared_.insert(variable.name.value).second)
                    variables_.push_back(variable);
                if (variable.role != Role::Global) fields_.insert(variable.name.value);
            }
        }
    }

    std::optional<Jury> compile() {
        const std::string result = unused_name("fitness");
        Excerpt code(text_);
        code.insert(result + " = (", 0);
        if (!copy_tokens(0, tokens_.size() - 1, false, code)) return std::nullopt;
        code.insert("\n)", tokens_.back().offset);
        if (!add_judge(code, result, std::array{Type::Float}, std::nullopt)) return std::nullopt;
        return std::move(jury_);
    }

private:
    [[nodiscard]] Text behavior_of(std::size_t index) const {
        const scenario::AgentEntry& entry = scenario_.agents[index];
        return entry.kind.empty() ? models_.own[entry.behavior].name : Text{entry.kind, text_.where};
    }

    void declare_entry(std::size_t index) {
        const scenario::AgentEntry& entry = scenario_.agents[index];
        if (entry.name.empty()) return;
        entries_.emplace(entry.name, index);
        if (entry.is_group || !expr::is_identifier(entry.name) || expr::is_keyword(entry.name) ||
            is_among(own_words, entry.name))
            return;
        declared_.insert(entry.name);
        variables_.push_back({.name = {entry.name, entry.where},
                              .role = Role::Var,
                              .type = {Type::Agent, behavior_of(index)},
                              .initial = Agent{}});
        jury_.named.push_back(index);
    }

    [[nodiscard]] std::string unused_name(std::string name) const {
        const auto spells = [&](const Token& token) { return token.is(name); };
        while (declared_.contains(name) || fields_.contains(name) || models_.find(name) != nullptr ||
               std::ranges::any_of(tokens_, spells))
            name += '_';
        return name;
    }

    bool fail(const Token& token, std::string message) {
        expr::report(text_, token.offset, std::move(message), diagnostics_);
        return false;
    }

    static std::string name_in(const Token& token) {
        const bool quoted = token.kind == Token::Kind::Symbol;
        return std::string(quoted ? token.text.substr(1, token.text.size() - 2) : token.text);
    }

    /// Whether `x in` starts there.
    [[nodiscard]] bool names_element(std::size_t at) const {
        return tokens_[at].kind == Token::Kind::Word && tokens_[at + 1].is("in");
    }

    /// Where the set is named, in the question that starts there.
    [[nodiscard]] std::size_t set_of(std::size_t at) const { return at + (names_element(at + 2) ? 4 : 2); }

    // `min` and `max` are plain functions too, and a list or a range is asked as in any code.
    [[nodiscard]] bool asks_group(std::size_t at, bool among_members) const {
        if (!is_among(questions, tokens_[at].text) || !tokens_[at + 1].is("(")) return false;
        const std::string set = name_in(tokens_[set_of(at)]);
        const Token& next = tokens_[set_of(at) + 1];
        const bool is_plain = tokens_[at].is("min") || tokens_[at].is("max");
        if (entries_.contains(set) && (next.is(",") || (next.is(")") && !is_plain))) return true;
        const bool is_data = declared_.contains(set) || (among_members && fields_.contains(set));
        return !is_plain && !is_data && !next.is(".") && !next.is("(");
    }

    [[nodiscard]] std::size_t closing(std::size_t open) const {
        for (int depth = 0;; ++open) {
            depth += static_cast<int>(tokens_[open].is("(")) - static_cast<int>(tokens_[open].is(")"));
            if (depth == 0) return open;
        }
    }

    bool check_word(std::size_t at, bool among_members) {
        const Token& word = tokens_[at];
        const std::string name(word.text);
        if (tokens_[at + 1].is("(")) {
            return name != "in" || fail(word, "a fitness cannot ask for states; have the state set a var");
        }
        if (names_element(at)) elements_.insert(name);
        if (elements_.contains(name) || declared_.contains(name) || (among_members && fields_.contains(name)))
            return true;
        if (is_among(own_words, name))
            return fail(word, fmt::format("'{}' means nothing in a fitness", name));
        if (entries_.contains(name))
            return fail(word,
                        fmt::format("'{0}' is a group; ask it, as in count({0}) or avg({0}, ...)", name));
        if (!fields_.contains(name)) return true;
        return fail(word, fmt::format("whose '{0}'? Write NAME.{0} for an agent, or sum(GROUP, {0})", name));
    }

    // Each question to a group gets a judge, and the name of its answer takes its place.
    bool copy_tokens(std::size_t first, std::size_t end, bool among_members, Excerpt& code) {
        for (std::size_t at = first; at < end; ++at) {
            const Token& token = tokens_[at];
            if (token.kind == Token::Kind::LineBreak) continue;
            const bool is_name = token.kind == Token::Kind::Word && (at == 0 || !tokens_[at - 1].is("."));
            if (is_name && asks_group(at, among_members)) {
                if (!add_question(at)) return false;
                code.insert(jury_.judges.back().result, token.offset);
                at = closing(at + 1);
            } else {
                if (is_name && !check_word(at, among_members)) return false;
                code.copy(token.offset, token.end());
            }
            code.insert(" ", tokens_[at].end());
        }
        return true;
    }

    bool add_question(std::size_t at) {
        const Token& call = tokens_[at];
        const std::size_t set = set_of(at);
        const Token& group = tokens_[set];
        const auto entry = entries_.find(name_in(group));
        if (entry == entries_.end() || !(tokens_[set + 1].is(",") || tokens_[set + 1].is(")"))) {
            NearestName nearest(name_in(group));
            for (const auto& [name, index] : entries_) nearest.consider(name);
            return fail(group, fmt::format("'{}' takes the name of a group or a behaviour first{}", call.text,
                                           entry == entries_.end() ? nearest.hint() : ""));
        }
        if (++asked_ > most_questions)
            return fail(call, fmt::format("a fitness can ask groups at most {} times", most_questions));
        const std::string result = unused_name(fmt::format("answer{}", asked_));
        Excerpt code(text_);
        code.insert(fmt::format("{} = {}(", result, call.text), call.offset);
        if (!copy_tokens(at + 2, set, true, code)) return false;
        code.insert("members", call.offset);
        return copy_tokens(set + 1, closing(at + 1) + 1, true, code) &&
               add_judge(code, result, answer_types, entry->second);
    }

    // The result has the first of the types that the compiler accepts.
    bool add_judge(const Excerpt& code, const std::string& result, std::span<const Type> types,
                   std::optional<std::size_t> group) {
        model::Behavior judge{.name = {result, text_.where}, .variables = variables_};
        if (group) judge.members = behavior_of(*group);
        judge.root.enter = {code.text()};
        model::Variable& answer = judge.variables.emplace_back(model::Variable{.name = judge.name});
        std::optional<Error> first_error;
        for (const Type type : types) {
            answer.type = {type, type == Type::Agent ? judge.members : std::nullopt};
            answer.initial = Value(type, {});
            auto program = models_.compile(judge);
            if (program) {
                variables_.push_back(answer);
                jury_.judges.push_back({std::move(*program), result, group});
                return true;
            }
            if (!first_error) first_error = program.error();
        }
        code.report(*first_error, diagnostics_);
        return false;
    }

    const Text& text_;
    std::vector<Token> tokens_;
    const scenario::Scenario& scenario_;
    const Models& models_;
    Diagnostics& diagnostics_;

    std::map<std::string, std::size_t> entries_;
    std::set<std::string> fields_;    // The params, inputs and vars of all behaviours.
    std::set<std::string> declared_;  // Named agents and globals.
    std::set<std::string> elements_;  // The `x` of each `x in SET` so far.
    std::vector<model::Variable> variables_;
    std::size_t asked_ = 0;
    Jury jury_;
};

}  // namespace

std::optional<Jury> compile_fitness(const Text& fitness, const scenario::Scenario& scenario,
                                    const Models& models, Diagnostics& diagnostics) {
    // From here on, the parentheses are known to pair up.
    if (!expr::parse_expression(fitness, diagnostics)) return std::nullopt;
    return FitnessCompiler(fitness, scenario, models, diagnostics).compile();
}

Result<double> measure(const Jury& jury, const scenario::Scenario& scenario, scenario::Stage& stage) {
    World& world = stage.world();
    std::vector<NamedValue> known;
    for (const std::size_t entry : jury.named)
        known.push_back({scenario.agents[entry].name, stage.agents({.entry = entry, .member = 0}).front()});
    for (const Judge& judge : jury.judges) {
        const auto population = world.add(judge.program);
        if (!population) return population.error();
        const auto made = population->create(1);
        if (!made) return made.error();
        const Agent agent = made->front();
        for (const auto& [name, value] : known) {
            if (const Status set = population->set(agent, name, value); !set) return set.error();
        }
        for (const Agent member :
             judge.group ? stage.living({.entry = *judge.group}) : std::vector<Agent>()) {
            if (const Status joined = world.join(member, agent); !joined) return joined.error();
        }
        if (const Status entered = world.start(); !entered) return entered.error();
        known.push_back({judge.result, *population->get(agent, judge.result)});
    }
    return static_cast<double>(*known.back().value.as<float>());
}

}  // namespace formic::tuning
