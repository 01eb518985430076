#include "lua/constructors.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "lua/tokens.hpp"

namespace formic::lua {
namespace {

bool is_name(std::string_view token) {
    return is_word(token) && !is_any_of(token, {"nil", "and", "or", "not"});
}

class Marker {
public:
    explicit Marker(std::string_view source) : source_(source) {}

    MarkedSource run() && {
        result_.text = "local formic_mark = ... ";
        for (std::string_view rest = source_; !rest.empty();) {
            const std::string_view token = rest.substr(0, token_length(rest));
            rest.remove_prefix(token.size());
            if (token == "{")
                result_.text += "(formic_mark(" + std::to_string(result_.constructors.size()) + ",";
            result_.text += token;
            if (token == "}") result_.text += "))";
            if (!is_blank(token)) take(token);
        }
        for (Constructor& table : result_.constructors) {
            for (auto* const part : {&table.fields, &table.items}) {
                for (Constructor::Field& field : *part) {
                    const auto found =
                        other_mentions_.find(source_.substr(field.value.offset, field.value.length));
                    field.must_exist =
                        field.must_exist || (found != other_mentions_.end() && found->second == 0);
                }
            }
        }
        return std::move(result_);
    }

private:
    struct Open {
        std::size_t constructor;
        int depth = 0;                           // Of the brackets and blocks inside it.
        std::vector<std::string_view> tokens{};  // Of the present field.
    };

    [[nodiscard]] Span span(std::string_view first, std::string_view last) const {
        return {static_cast<std::uint32_t>(first.data() - source_.data()),
                static_cast<std::uint32_t>(last.data() + last.size() - first.data())};
    }

    [[nodiscard]] bool is_in_function() const { return !blocks_.empty() && blocks_.back(); }

    void take(std::string_view token) {
        if (is_name(token)) ++other_mentions_[token];
        if (is_any_of(token, {"function", "if", "do", "repeat"}))
            blocks_.push_back(token == "function" || is_in_function());
        if (is_any_of(token, {"end", "until"}) && !blocks_.empty()) blocks_.pop_back();
        if (token == "}" && !open_.empty()) {
            end_field();
            Span& whole = result_.constructors[open_.back().constructor].whole;
            whole.length = span(source_.substr(whole.offset), token).length;
            open_.pop_back();
        }
        if (!open_.empty()) {
            Open& table = open_.back();
            if (is_any_of(token, {"(", "[", "function", "if", "do", "repeat"})) ++table.depth;
            if (is_any_of(token, {")", "]", "end", "until"})) --table.depth;
            if (table.depth == 0 && is_any_of(token, {",", ";"})) return end_field();
            table.tokens.push_back(token);
        }
        if (token != "{") return;
        open_.push_back({result_.constructors.size()});
        result_.constructors.push_back({span(token, token)});
    }

    void end_field() {
        std::vector<std::string_view>& tokens = open_.back().tokens;
        Constructor& table = result_.constructors[open_.back().constructor];
        const std::size_t count = tokens.size();
        const auto add = [&](std::string_view name, std::string_view key, std::size_t value) {
            const std::span parts = std::span(tokens).subspan(value);
            const bool is_path = is_name(parts[0]) && std::ranges::all_of(parts, [](std::string_view part) {
                                     return part == "." || is_name(part);
                                 });
            if (is_path && parts.size() == 1) --other_mentions_[parts[0]];
            (value > 0 ? table.fields : table.items)
                .push_back(
                    {name, span(key, key), span(parts[0], parts.back()), is_path && !is_in_function()});
        };
        if (count > 2 && tokens[1] == "=") {
            add(tokens[0], tokens[0], 2);
        } else if (count > 4 && tokens[0] == "[" && tokens[3] == "=" && tokens[1].size() > 1 &&
                   is_any_of(tokens[1].substr(0, 1), {"\"", "'"})) {
            add(tokens[1].substr(1, tokens[1].size() - 2), tokens[1], 4);
        } else if (count > 0 && tokens[0] != "[") {
            add({}, tokens[0], 0);
        }
        tokens.clear();
    }

    std::string_view source_;
    MarkedSource result_;
    std::vector<Open> open_;
    std::vector<bool> blocks_;  // For each that is open, whether it is in a function.
    std::unordered_map<std::string_view, int> other_mentions_;  // Than as the whole value of a field.
};

}  // namespace

MarkedSource mark_constructors(std::string_view source) {
    return Marker(source).run();
}

}  // namespace formic::lua
