#include "property/code_writer.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include <fmt/format.h>

#include "property/vocabulary.hpp"

namespace formic::property {
namespace {

// Arithmetic on int literals alone is refused if it wraps. Those of one digit are too small for that.
bool may_wrap_literals(std::string_view text) {
    const auto two_digits = [](char a, char b) { return std::isdigit(a) != 0 && std::isdigit(b) != 0; };
    return text.find_first_not_of("0123456789()+-*/% ") == std::string_view::npos &&
           std::adjacent_find(text.begin(), text.end(), two_digits) != text.end();
}

}  // namespace

CodeWriter::CodeWriter(Dice& dice, const Traits& traits, const Traits& other,
                       std::vector<std::string> state_paths)
    : dice_(dice),
      traits_(traits),
      other_(other),
      state_paths_(std::move(state_paths)),
      depth_(dice.between(1, 3)),
      stores_(traits.stores) {
    for (const std::string_view feature :
         {"random", "wander", "time_in_state", "in($S", "$k.", "$o.", "host_"}) {
        if (dice_.chance(0.25)) avoided_.push_back(feature);
    }
    if (traits.is_base) avoided_.insert(avoided_.end(), {"in($S", "blur(", "net("});
}

bool CodeWriter::avoids(std::string_view pattern) const {
    const auto uses = [&](std::string_view feature) {
        return pattern.find(feature) != std::string_view::npos;
    };
    return std::ranges::any_of(avoided_, uses) || (asks_members_ && uses("in($S"));
}

std::string CodeWriter::value_to_store(char sort) {
    const std::size_t lenient = std::string_view("ifce").find(sort);
    return expression(lenient == std::string_view::npos ? sort : "jnCE"[lenient], 1);
}

std::string CodeWriter::argument(char sort) {
    in_argument_ = true;
    ++loops_;  // It may be read in one.
    const std::string text = value_to_store(sort);
    --loops_;
    in_argument_ = false;
    return text;
}

std::string CodeWriter::task() {
    if (!traits_.shape.coordination || dice_.chance(0.4)) return expand(grammar::tasks(), 1);
    if (!traits_.shape.archetypes || dice_.chance(0.7)) return expand(grammar::tasks_with_results(), 1);
    return expand(std::array<std::string_view, 1>{"vMaf[$a] = task_walk($u, $n)"}, 1);
}

std::string CodeWriter::condition() {
    return expand(
        dice_.chance(traits_.shape.common_share) ? grammar::common_conditions() : grammar::conditions(),
        depth_);
}

std::string CodeWriter::duration() {
    return expand(grammar::durations(), 1);
}

std::string CodeWriter::period() {
    return dice_.chance(0.9) ? expand(grammar::periods(), 0) : duration();
}

std::string CodeWriter::score() {
    return expand(grammar::scores(), 1);
}

std::vector<std::string> CodeWriter::statements(std::size_t count) {
    const std::size_t outer_locals = locals_.size();
    const std::size_t outer_stores = stores_.size();
    std::vector<std::string> lines(count);
    for (std::string& line : lines) line = statement();
    locals_.resize(outer_locals);
    stores_.resize(outer_stores);
    return lines;
}

std::optional<std::string> CodeWriter::archetype_statement() {
    const std::size_t roll = dice_.below(10);
    if (roll < 4) return store_statement();
    if (roll < 6) return loop();
    if (roll < 7) return call('\0');
    if (roll < 8) return expand(grammar::archetype_statements(), depth_);
    const char sort = dice_.pick(std::string_view("ffiibuwskocem"));
    const std::optional<std::string> value = archetype_expression(sort, depth_);
    return value ? std::optional(variable("v", sort) + " = " + *value) : std::nullopt;
}

std::optional<std::string> CodeWriter::archetype_expression(char sort, std::size_t depth) {
    const std::size_t below = depth == 0 ? 0 : depth - 1;
    const std::size_t roll = dice_.below(10);
    if (roll < 3) return store_read(sort);
    if (roll < 6) return asks_members_ ? std::nullopt : question(sort, below);
    if (roll < 8) return asks_members_ ? std::nullopt : call(sort);
    const grammar::Patterns patterns = grammar::archetype_operations(sort);
    return patterns.empty() ? std::nullopt : std::optional(expand(patterns, below, sort));
}

std::string CodeWriter::statement() {
    if (const auto text =
            traits_.shape.coordination && dice_.chance(0.2) ? coordination_statement() : std::nullopt)
        return *text;
    if (const auto text =
            traits_.shape.archetypes && dice_.chance(0.45) ? archetype_statement() : std::nullopt)
        return *text;
    if (const auto text = traits_.knows_others() && dice_.chance(0.4) ? squad_statement() : std::nullopt)
        return *text;
    if (const auto text = dice_.chance(0.4) ? post() : std::nullopt) return *text;
    if (dice_.chance(traits_.shape.common_share)) return expand(grammar::common_statements(), 0);
    if (dice_.chance(0.15)) return declaration();
    if (dice_.chance(0.06)) return swap();
    if (nesting_ < 2 && dice_.chance(0.15)) return branch();
    return expand(grammar::statements(), depth_);
}

std::string CodeWriter::declaration() {
    const char sort =
        dice_.pick(std::string_view(traits_.shape.archetypes ? "fffiibuwskocem" : "fffiibuwsko"));
    const std::string value = expression(sort, dice_.below(depth_ + 1));
    locals_.push_back({fmt::format("local{}", locals_.size()), sort});
    return fmt::format("let {} = {}", locals_.back().name, value);
}

// A compiler that lets a local stand for the variable that it was read from gets this wrong.
std::string CodeWriter::swap() {
    const char sort = dice_.pick(std::string_view("ffibuw"));
    const std::string a = assignable(sort);
    const std::string b = assignable(sort);
    locals_.push_back({fmt::format("local{}", locals_.size()), sort});
    return fmt::format("let {0} = {1}; {1} = {2}; {2} = {0}", locals_.back().name, a, b);
}

std::string CodeWriter::branch() {
    std::string text = "if " + expression('b', depth_);
    text += braces();
    if (dice_.chance(0.3))
        text += " else " + branch();
    else if (dice_.chance(0.5))
        text += " else" + braces();
    return text;
}

std::string CodeWriter::braces() {
    ++nesting_;
    const std::vector<std::string> lines = statements(dice_.between(1, 3));
    --nesting_;
    return fmt::format(" {{ {} }}", fmt::join(lines, "; "));
}

std::string CodeWriter::expand(grammar::Patterns patterns, std::size_t depth, char vector_sort) {
    std::string_view pattern;
    do {
        pattern = dice_.pick(patterns);
    } while (avoids(pattern));

    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        const char marker = pattern[i];
        if (std::string_view("$?^#~@").find(marker) == std::string_view::npos) {
            text += marker;
        } else {
            const char sort = pattern[++i];
            text += fill(marker, sort == 'v' ? vector_sort : sort, depth);
        }
    }
    return text;
}

std::string CodeWriter::fill(char marker, char sort, std::size_t depth) {
    // A bare name is the member's, and its own kind may be our other one.
    const bool is_foreign =
        asks_members_ && traits_.members == 1 - traits_.which && (sort == 'k' || sort == 'o');
    if (is_foreign && (marker == '?' || marker == '^')) return variable("iv", sort == 'k' ? 'o' : 'k');
    switch (marker) {
    case '?': return variable("i", sort);
    case '^': return assignable(sort);
    case '#': return literal(sort);
    case '~': return dice_.chance(0.5) ? literal(sort) : variable("pg", sort);
    case '@': return variable("piv", sort);
    default: return sort == 'S' ? dice_.pick(state_paths_) : expression(sort, depth);
    }
}

std::string CodeWriter::expression(char sort, std::size_t depth) {
    if (sort == 'n') return expression(dice_.chance(0.75) ? 'f' : 'i', depth);
    if (sort == 'C') return expression(dice_.pick(std::string_view("ccko")), depth);
    if (sort == 'E') return dice_.chance(0.3) ? literal('e') : expression('e', depth);
    if (const std::optional<std::string> text = element_read(sort)) return *text;
    if (sort != 'j' && traits_.shape.archetypes && dice_.chance(depth == 0 ? 0.05 : 0.2)) {
        if (const std::optional<std::string> text = archetype_expression(sort, depth)) return *text;
    }
    if (traits_.shape.coordination && dice_.chance(0.06)) {
        if (const std::optional<std::string> text = coordination_expression(sort, depth)) return *text;
    }
    for (const Local& read : event_reads_) {
        if (read.sort == sort && dice_.chance(0.1)) return read.name;
    }
    if (used_files_ + subtrees_ > 0 && argument_sorts.find(sort) != std::string_view::npos &&
        dice_.chance(0.2))
        return fmt::format("{}{}", subtrees_ > 0 ? 't' : 'a', sort);
    if (sort != 'j' && traits_.knows_others() && dice_.chance(0.08)) {
        if (const std::optional<std::string> text = survey(sort, depth)) return *text;
    }
    if (depth == 0 || dice_.chance(0.2)) return expand(grammar::leaves(sort), 0, sort);
    const std::string text = expand(grammar::operations(sort), depth - 1, sort);
    return may_wrap_literals(text) ? expression(sort, depth) : text;
}

std::string CodeWriter::literal(char sort) {
    switch (sort) {
    case 'i': return std::to_string(dice_.integer());
    case 'b': return dice_.one_of({"true", "false"});
    case 'e':
    case 's': return dice_.one_of({"'red'", "'green'", "'blue'"});
    case 'm': return "never";
    case 'c': return "none";
    case 'u': return expand(std::array<std::string_view, 1>{"vec2(#f, #f)"}, 0);
    case 'w': return expand(std::array<std::string_view, 1>{"vec3(#f, #i, #f)"}, 0);
    default:
        return dice_.one_of({"0.0", "-0.0", "1.0", "-1.0", "0.5", "2.0", "-2.5", "3.0", "0.1", "-0.3", "1.25",
                             "-3.5", "1e30"});
    }
}

std::string CodeWriter::variable(std::string_view roles, char sort) {
    std::vector<std::string_view> names;
    for (const Slot& slot : slots) {
        if (slot.sort() == sort && roles.find(slot.name[0]) != std::string_view::npos)
            names.push_back(slot.name);
    }
    return std::string(dice_.pick(names));
}

std::string CodeWriter::assignable(char sort) {
    for (const Local& local : locals_) {
        if (local.sort == sort && dice_.chance(0.5)) return local.name;
    }
    if (traits_.shape.coordination && subtrees_ > 0 && output_sorts.find(sort) != std::string_view::npos &&
        dice_.chance(0.6))
        return {dice_.one_of({'l', 'r'}), sort};
    return variable("v", sort);
}

}  // namespace formic::property
