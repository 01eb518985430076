#include "property/editor.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <functional>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "compiler/compile.hpp"
#include "property/vocabulary.hpp"

namespace formic::property {
namespace {

using model::State;
using model::TreeNode;

/// Replaces each word in the names and the code of a behaviour.
class Rewriter {
public:
    using Rule = std::function<std::string(std::string word)>;
    explicit Rewriter(Rule rule) : rule_(std::move(rule)) {}

    void operator()(model::Behavior& behavior) const {
        all(behavior.variables, behavior.events, behavior.functions, behavior.position, behavior.root);
    }

private:
    // A path becomes its last name, which is unique, so that states can move.
    void one(Text& text) const {
        const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
        std::string result;
        for (auto next = text.value.begin(); next != text.value.end();) {
            const auto end = std::find_if_not(next, text.value.end(), is_letter);
            const std::string word(next, end);
            const bool is_state = word.size() > 1 && word[0] == 's' && std::isdigit(word[1]) != 0;
            next = end == text.value.end() ? end : end + 1;
            if (is_state && end != next && *end == '.') continue;
            result += rule_(word) + std::string(end, next);
        }
        text.value = result;
    }
    void one(model::Variable& variable) const {
        if (!variable.is_of_subtree) one(variable.name);
        one(variable.initial_code);
    }
    void one(model::Function& function) const { all(function.value, function.actions); }
    void one(model::Event& event) const { all(event.name, event.fields); }
    void one(model::Option& option) const { all(option.target, option.value); }
    void one(model::Argument& argument) const {
        if (argument.parameter->role != Role::Var) one(argument.value);
    }
    void one(TreeNode& node) const {
        all(node.children, node.value, node.actions, node.weight, node.arguments, node.finally, node.when,
            node.priority, node.patience);
    }
    void one(model::Transition& t) const {
        all(t.on, t.when, t.after, t.every, t.actions, t.cooldown, t.to, t.push, t.random, t.best, t.inertia);
    }
    void one(State& s) const {
        all(s.name, s.enter, s.update, s.exit, s.suspend, s.resume, s.transitions, s.initial,
            s.initial_actions, s.children, s.tree, s.arguments, s.defer);
    }
    template <class T>
    void one(std::optional<T>& part) const {
        if (part) one(*part);
    }
    template <class T>
    void one(std::vector<T>& parts) const {
        for (T& part : parts) one(part);
    }
    template <class... T>
    void all(T&... parts) const {
        (one(parts), ...);
    }

    Rule rule_;
};

template <class T>
void gather(T& outer, std::vector<T*>& all) {
    all.push_back(&outer);
    for (T& child : outer.children) gather(child, all);
}

template <class T>
std::vector<T*> all_within(T& outer) {
    std::vector<T*> all;
    gather(outer, all);
    return all;
}

std::vector<model::TypeName*> types_of(model::Behavior& behavior) {
    std::vector<model::TypeName*> types;
    const auto add = [&](model::TypeName& type) {
        types.push_back(&type);
        for (model::TypeName& part : type.parts) types.push_back(&part);
    };
    for (model::Variable& variable : behavior.variables) add(variable.type);
    for (model::Event& event : behavior.events) {
        for (model::Variable& field : event.fields) add(field.type);
    }
    for (model::Function& function : behavior.functions) {
        for (model::Function::Parameter& param : function.params) add(param.type);
        if (function.result) add(*function.result);
    }
    for (model::HostFunction& function : behavior.host) {
        std::ranges::for_each(function.arguments, add);
        if (function.result) add(*function.result);
    }
    return types;
}

/// One attempt at an edit, around one state of one behaviour.
struct Edit {
    Edit(Dice& rolled, std::span<model::Behavior> pair_and_bases, std::string unused)
        : dice(rolled), kinds(pair_and_bases), behavior(kinds[dice.below(2)]), fresh(std::move(unused)) {
        for (model::Behavior& each : kinds) Rewriter(std::identity{})(each);
        std::vector<State*> parents = all_within(behavior.root);
        std::erase_if(parents, [](const State* state) { return state->children.empty(); });
        parent = dice.pick(parents);
        place = parent->children.begin() + static_cast<std::ptrdiff_t>(dice.below(parent->children.size()));
        name = place->name.value;
    }

    [[nodiscard]] State& state() const { return *place; }
    [[nodiscard]] State& any_state() const { return *dice.pick(all_within(behavior.root)); }
    [[nodiscard]] State new_state() const {
        return {.name = {fresh},
                .enter = {{"vi0 += 1"}},
                .transitions = {{.after = Text{"0.1s"}, .to = {{name}}}}};
    }

    State take_out() {
        State taken = std::move(*place);
        parent->children.erase(place);
        for (State* each : all_within(behavior.root)) {
            if (dice.chance(0.7)) each->initial.clear();
        }
        return taken;
    }
    void put_into(State& outer, State child) const {
        const auto index = static_cast<std::ptrdiff_t>(dice.below(outer.children.size() + 1));
        outer.children.insert(outer.children.begin() + index, std::move(child));
    }
    // Variables and events have the same names in both behaviours.
    void swap_names(std::string_view a, std::string_view b) {
        name = fmt::format("{} and {}", a, b);
        const Rewriter swap([&](const std::string& word) {
            return std::string(word == a ? b : word == b ? a : word);
        });
        for (model::Behavior& each : kinds) swap(each);
    }

    void remove() {
        if (parent == &behavior.root && parent->children.size() == 1) return;
        State gone = take_out();
        const std::vector<State*> inside = all_within(gone);
        const std::vector<State*> rest = all_within(behavior.root);
        const std::string heir = rest[dice.between(1, rest.size() - 1)]->name.value;
        Rewriter([&](const std::string& word) {
            return std::ranges::any_of(inside, [&](State* one) { return one->name.value == word; }) ? heir
                                                                                                    : word;
        })(behavior);
    }
    void rename() {
        Rewriter([&](const std::string& word) { return word == name ? fresh : word; })(behavior);
        if (dice.chance(0.6)) state().renamed_from = {{name}};
    }
    void swap_states() {
        const std::string other = any_state().name.value;
        if (other.empty()) return;
        Rewriter([&](const std::string& word) {
            return word == name ? other : word == other ? name : word;
        })(behavior);
    }
    void move() {
        if (parent == &behavior.root && parent->children.size() == 1) return;
        State moved = take_out();
        put_into(any_state(), std::move(moved));
    }
    void reorder() { put_into(*parent, take_out()); }
    void wrap() {
        State outer = new_state();
        outer.transitions.clear();
        outer.parallel = dice.chance(0.4);
        outer.children.push_back(std::move(state()));
        if (dice.chance(0.6)) put_into(outer, {.name = {fresh + "0"}});
        state() = std::move(outer);
    }
    void unwrap() {
        if (state().children.empty()) return;
        State outer = take_out();
        Rewriter([&](const std::string& word) { return word == name ? outer.children[0].name.value : word; })(
            behavior);
        for (State& child : outer.children) put_into(*parent, std::move(child));
    }
    void add() { put_into(any_state(), new_state()); }

    void toggle_parallel() { parent->parallel = !parent->parallel; }
    void change_history() { parent->history = dice.one_of({History::None, History::Shallow, History::Deep}); }
    void toggle_final() {
        state() = {.name = state().name,
                   .ending = state().ending == Ending::None ? Ending::Success : Ending::None};
    }
    void toggle_interruptible() { state().interruptible = !state().interruptible; }
    void change_stack_limit() { behavior.stack_limit = dice.between(1, 3); }

    void change_timer() {
        const Text duration{dice.one_of({"0s", "0.05s", "2s", "random()", "vf0"})};
        for (model::Transition& transition : state().transitions) {
            if (transition.every || transition.after)
                (transition.every ? transition.every : transition.after) = duration;
            if (dice.chance(0.2)) std::swap(transition.every, transition.after);
            if (dice.chance(0.3))
                transition.cooldown = transition.cooldown ? std::nullopt : std::optional(duration);
        }
    }
    void add_timer() {
        std::vector<model::Transition>& list = any_state().transitions;
        list.insert(list.begin(), {.every = Text{"0.1s"}, .actions = {{"vi1 += 1"}}});
    }
    void remove_transitions() {
        std::erase_if(any_state().transitions, [&](const auto& /*transition*/) { return dice.chance(0.6); });
    }

    void change_tree() {
        std::vector<State*> owners = all_within(behavior.root);
        std::erase_if(owners, [](const State* one) { return !one->tree; });
        if (owners.empty()) return;
        TreeNode& node = *dice.pick(all_within(*dice.pick(owners)->tree));
        const TreeNode wait{.kind = TreeKind::Wait, .value = Text{"0.2s"}};
        if (node.children.size() > 1 && dice.chance(0.7)) {
            dice.chance(0.5) ? std::ranges::reverse(node.children), void() : node.children.pop_back();
        } else {
            const std::optional<Text> weight = std::exchange(node.weight, std::nullopt);
            node = {.kind = dice.one_of({TreeKind::Sequence, TreeKind::Parallel}),
                    .children = {node, wait},
                    .weight = weight};
        }
    }
    void toggle_tree() {
        State& owner = dice.chance(0.5) ? state() : *parent;
        if (std::exchange(owner.tree, std::nullopt)) return;
        owner.tree = {.kind = TreeKind::Parallel,
                      .children = {{.kind = TreeKind::Wait, .value = Text{"0.5s"}}}};
        for (const State& machine : owner.children)
            owner.tree->children.push_back({.kind = TreeKind::Machine, .value = machine.name});
    }

    void retype_variables() { swap_names(any_slot(), any_slot()); }
    void rename_variable() {
        const std::string old(any_slot());
        swap_names(old, old + "x");
        for (model::Behavior& each : kinds) {
            for (model::Variable& variable : each.variables) {
                if (variable.name.value == old + "x" && dice.chance(0.6)) variable.renamed_from = {{old}};
            }
        }
    }
    void change_events() {
        dice.chance(0.5) ? swap_names("ef", dice.one_of({"ei", "eu", "efx"}))
                         : swap_names("hush", dice.one_of({"call", "shush"}));
    }

    void resize_stores() {
        applies = has_archetypes();
        const std::size_t capacity = dice.between(1, 4);
        const auto sort = dice.one_of({Type::List, Type::Map});
        for (model::Behavior& each : kinds) {
            for (model::Variable& variable : each.variables) {
                if (variable.type.type != sort) continue;
                variable.type.capacity = static_cast<std::uint32_t>(capacity);
                variable.default_keys.resize(std::min(capacity, variable.default_keys.size()));
                variable.default_items.resize(std::min(capacity, variable.default_items.size()));
            }
        }
    }
    void shorten_enum() {
        applies = has_archetypes() && behavior.enums.front().values.size() == hues.size();
        if (!applies) return;
        const auto shorter = std::make_shared<Enumeration>(Enumeration{"hue"});
        for (const Text& value : std::span(behavior.enums.front().values).first(hues.size() - 1))
            shorter->values.push_back(value.value);
        for (model::Behavior& each : kinds) {
            for (model::Enum& declared : each.enums) declared.values.pop_back();
            for (model::TypeName* type : types_of(each)) {
                if (type->enumeration) type->enumeration = shorter;
            }
        }
    }
    void add_initial() {
        applies = has_archetypes();
        behavior.variables.push_back({.name = {std::string(Editor::added) + fresh},
                                      .type = {Type::Int},
                                      .initial = 0,
                                      .initial_code = Text{"rank + 10"}});
    }

    [[nodiscard]] bool has_archetypes() const { return kinds.size() > behavior_names.size(); }
    [[nodiscard]] std::string_view any_slot() const { return dice.pick(slots_of(has_archetypes())).name; }

    Dice& dice;
    std::span<model::Behavior> kinds;
    model::Behavior& behavior;
    std::string fresh;
    State* parent = nullptr;
    std::vector<State>::iterator place;
    std::string name;
    bool applies = true;
};

struct EditKind {
    std::string_view name;
    void (Edit::*apply)();
};

constexpr auto edit_kinds = std::to_array<EditKind>({
    {"remove", &Edit::remove},
    {"rename", &Edit::rename},
    {"swap states", &Edit::swap_states},
    {"move", &Edit::move},
    {"reorder", &Edit::reorder},
    {"wrap", &Edit::wrap},
    {"unwrap", &Edit::unwrap},
    {"add", &Edit::add},
    {"toggle parallel", &Edit::toggle_parallel},
    {"change history", &Edit::change_history},
    {"toggle final", &Edit::toggle_final},
    {"toggle interruptible", &Edit::toggle_interruptible},
    {"change the stack limit", &Edit::change_stack_limit},
    {"change timers", &Edit::change_timer},
    {"add a timer", &Edit::add_timer},
    {"remove transitions", &Edit::remove_transitions},
    {"change a tree", &Edit::change_tree},
    {"toggle a tree", &Edit::toggle_tree},
    {"retype variables", &Edit::retype_variables},
    {"rename a variable", &Edit::rename_variable},
    {"change events", &Edit::change_events},
    {"resize lists or maps", &Edit::resize_stores},
    {"take a value from an enum", &Edit::shorten_enum},
    // Twice, since it applies once to a game, and must meet a list that has the value.
    {"take a value from an enum", &Edit::shorten_enum},
    {"add a variable with an initial", &Edit::add_initial},
});

std::vector<LoadedBehavior> compile_pair(std::span<const model::Behavior> kinds) {
    const auto find = [&](std::string_view name) {
        const auto found = std::ranges::find(kinds, name, [](const auto& kind) { return kind.name.value; });
        return found != kinds.end() ? &*found : nullptr;
    };
    const std::vector bases(kinds.begin() + 2, kinds.end());
    std::vector<LoadedBehavior> compiled;
    for (const model::Behavior& behavior : kinds.first(2)) {
        Diagnostics diagnostics;
        std::optional<runtime::ProgramData> program = compiler::compile(behavior, find, diagnostics);
        if (!program) return {};
        compiled.push_back({behavior, runtime::ProgramData::wrap(std::move(*program)), bases});
    }
    return compiled;
}

}  // namespace

Editor::Tally Editor::no_edits() {
    Tally none;
    for (const EditKind& kind : edit_kinds) none[kind.name] = 0;
    return none;
}

std::vector<LoadedBehavior> Editor::edit(std::vector<LoadedBehavior> behaviors) {
    for (std::size_t attempts = dice_.between(2, 6); attempts > 0; --attempts) {
        std::vector kinds{behaviors[0].model, behaviors[1].model};
        kinds.insert(kinds.end(), behaviors[0].bases.begin(), behaviors[0].bases.end());
        Edit attempt(dice_, kinds, fmt::format("s9{:02}", ++names_));
        const EditKind& kind = dice_.pick(edit_kinds);
        (attempt.*kind.apply)();
        if (!attempt.applies) continue;
        std::vector<LoadedBehavior> compiled = compile_pair(kinds);
        if (compiled.empty()) continue;
        behaviors = std::move(compiled);
        ++tally[kind.name];
        story_ += fmt::format("{}: {}, at {}\n", attempt.behavior.name.value, kind.name, attempt.name);
    }
    story_ += "\n";
    return behaviors;
}

}  // namespace formic::property
