#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "property/dice.hpp"
#include "property/grammar.hpp"
#include "property/traits.hpp"

namespace formic::property {

/// Writes random, well-typed code for one behaviour.
class CodeWriter {
public:
    CodeWriter(Dice& dice, const Traits& traits, const Traits& other, std::vector<std::string> state_paths);

    /// From now on, code may read the events that these patterns match.
    void read_events(const std::vector<std::string>& patterns);

    /// Between these two calls, code belongs to a used file and may read its params.
    void enter_used_file() { ++used_files_; }
    void leave_used_file() { --used_files_; }
    [[nodiscard]] bool is_in_used_file() const { return used_files_ > 0; }
    /// Between these, it reads the params of a subtree instead.
    void enter_subtree() { ++subtrees_; }
    void leave_subtree() { --subtrees_; }

    std::string value_to_store(char sort);
    /// For a param of a used file or a subtree.
    std::string argument(char sort);
    std::string task();
    std::string condition();
    std::string duration();
    std::string period();
    /// A weight or a score.
    std::string score();
    /// A line each. Later ones use the locals of earlier ones.
    std::vector<std::string> statements(std::size_t count);

private:
    struct Local {
        std::string name;
        char sort;
    };

    std::string statement();
    std::string declaration();
    std::string swap();
    std::string branch();
    std::string braces();

    /// Empty if the behaviour lacks the feature that came up.
    std::optional<std::string> post();
    std::string message();
    std::string log();
    std::string spawn();
    std::string despawn();
    std::string event_with_fields(const Traits& declarer);

    /// These two are empty if nothing fits what came up.
    std::optional<std::string> survey(char sort, std::size_t depth);
    std::optional<std::string> squad_statement();
    [[nodiscard]] char sort_of(std::size_t kind) const;
    [[nodiscard]] const Traits& traits_of(std::size_t kind) const;

    std::string expand(grammar::Patterns patterns, std::size_t depth, char vector_sort = 'u');
    std::string fill(char marker, char sort, std::size_t depth);
    std::string expression(char sort, std::size_t depth);
    std::string literal(char sort);
    /// `roles` holds first letters of roles.
    std::string variable(std::string_view roles, char sort);
    std::string assignable(char sort);

    Dice& dice_;
    const Traits& traits_;
    const Traits& other_;
    std::vector<std::string> state_paths_;
    std::size_t depth_;
    /// The runtime leaves out what a behaviour does not use, so each behaviour avoids some features.
    std::vector<std::string_view> avoided_;
    std::vector<Local> locals_;
    std::vector<Local> event_reads_;
    std::vector<std::string> labels_;  ///< Of the delayed messages that have been written.
    std::size_t used_files_ = 0;
    std::size_t subtrees_ = 0;
    std::size_t nesting_ = 0;
    bool asks_members_ = false;
    bool in_argument_ = false;  ///< It may be read while the members are asked, so it cannot ask them.
};

}  // namespace formic::property
