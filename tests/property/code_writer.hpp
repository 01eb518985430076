#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "property/dice.hpp"
#include "property/grammar.hpp"
#include "property/traits.hpp"
#include "property/yaml_lines.hpp"

namespace formic::property {

/// The signature of one of a behaviour's own functions.
struct Callable {
    Callable(Dice& dice, std::size_t number, std::span<const Store> stores);

    /// Its entry in a base whose users must replace it.
    [[nodiscard]] Lines without_code(bool is_abstract) const;

    std::string name;
    char result;  ///< A sort, or 0 if it has statements.
    bool declares_result = false;
    std::string params;          ///< Their sorts.
    std::optional<Store> store;  ///< A last param.
    bool must_be_replaced = false;
};

/// Writes random, well-typed code for one behaviour.
class CodeWriter {
public:
    struct Id {
        std::string name;
        bool has_cooldown;  ///< Otherwise its node has `memory`.
    };

    CodeWriter(Dice& dice, const Traits& traits, const Traits& other, std::vector<std::string> state_paths);

    /// For `on` or `defer`. The behaviour must have events.
    std::vector<std::string> event_patterns();
    /// From now on, code may read the events that these patterns match.
    void read_events(const std::vector<std::string>& patterns);

    /// Between these two calls, code belongs to a used file and may read its params.
    void enter_used_file() { ++used_files_; }
    void leave_used_file() { --used_files_; }
    [[nodiscard]] bool is_in_used_file() const { return used_files_ > 0; }
    /// Between these, it reads the params of a subtree instead.
    void enter_subtree() { ++subtrees_; }
    void leave_subtree() { --subtrees_; }

    /// Its entry under `functions`.
    Lines define(const Callable& function);
    /// From now on, code may call it.
    void allow(const Callable& function) { functions_.push_back(function); }

    std::string initial(char sort) { return expand(grammar::initials(sort), 0); }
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

    std::string new_id();
    /// One that later code may reset, and ask about if it has a cooldown.
    std::string declare_id(bool has_cooldown);
    /// For `of`.
    std::string resource();
    /// A duration or a period that reads the event.
    std::string timer_of_event();
    /// A var that a subtree may assign to.
    std::string output(char sort) { return assignable(sort); }

    std::string state_name;  ///< Of the state that is being written.
    /// Those in the subtrees that the present tree or subtree has used. Other states may have them too.
    std::vector<Id> subtree_ids;

private:
    struct Local {
        std::string name;
        char sort;
    };

    struct Set {
        std::string text;
        char sort;  ///< Of its elements.
    };
    struct Guarded {
        std::string guard;
        std::string code;
    };
    using StoreTest = std::function<bool(const Store&)>;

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
    std::string event_with_fields(const std::vector<EventKind>& events);

    /// These two are empty if nothing fits what came up.
    std::optional<std::string> survey(char sort, std::size_t depth);
    std::optional<std::string> squad_statement();
    [[nodiscard]] char sort_of(std::size_t kind) const;
    [[nodiscard]] const std::vector<EventKind>& events_of(std::size_t kind) const;
    std::size_t any_kind();
    std::string radius(std::size_t depth);

    // What only coordination has. An empty result means the same as above.
    std::optional<std::string> coordination_statement();
    std::optional<std::string> coordination_expression(char sort, std::size_t depth);
    std::optional<std::string> any_id(bool needs_cooldown);

    // What only archetypes have. An empty result means the same as above.
    std::optional<std::string> archetype_statement();
    std::optional<std::string> archetype_expression(char sort, std::size_t depth);
    /// Whether to write something that makes lucky agents fault.
    bool dares();
    std::optional<std::string> call(char result);

    std::optional<Set> set_of_agents();
    Set any_set();
    /// Gives what `write` makes of `x in SET`, while code can read `x`.
    template <class Write>
    std::string inside(const Set& set, Write write);
    std::optional<std::string> element_read(char sort);
    std::optional<std::string> question(char sort, std::size_t depth);
    std::optional<std::string> loop();

    std::optional<Store> any_store(const StoreTest& test);
    /// It may be another agent's. Code that is used once may have effects, and may be a query.
    std::optional<Store> readable_store(const StoreTest& test, bool is_used_once);
    std::optional<Store> store_like(const Store& model, bool is_used_once);
    std::string key_of(const Store& map);
    Guarded index_into(const Store& list);
    /// `added` is the size that the statement leads to.
    std::string if_it_fits(const Store& store, const std::string& added, const std::string& statement);
    std::optional<std::string> store_read(char sort);
    std::string store_statement();
    std::string store_declaration();
    /// For a `spawn`.
    std::string given_store();

    [[nodiscard]] bool avoids(std::string_view pattern) const;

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
    std::vector<Local> elements_;  ///< Of the loops and questions that the code is in.
    std::vector<Store> stores_;    ///< The declared ones, then the locals.
    std::string looped_store_;
    std::vector<Callable> functions_;
    std::vector<Local> event_reads_;
    std::vector<std::string> labels_;  ///< Of the delayed messages that have been written.
    std::vector<Id> ids_;              ///< Those outside subtrees.
    std::size_t id_count_ = 0;
    std::size_t used_files_ = 0;
    std::size_t subtrees_ = 0;
    std::size_t nesting_ = 0;
    std::size_t loops_ = 0;
    bool asks_members_ = false;
    bool in_argument_ = false;  ///< It may be read while the members are asked, so it cannot ask them.
};

}  // namespace formic::property
