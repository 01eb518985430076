#include "loader/model_size.hpp"

namespace formic::loader {
namespace {

struct Counter {
    ModelSize size;

    template <class... Members>
    void add_part(const Members&... members) {
        ++size.parts;
        (add(members), ...);
    }

    template <class Item>
    void add(const std::vector<Item>& items) {
        for (const Item& item : items) add(item);
    }
    template <class Item>
    void add(const std::optional<Item>& item) {
        if (item) add(*item);
    }

    void add(const std::string& text) {
        size.bytes += text.size();
        size.text += text.size();
    }
    void add(const Text& text) {
        size.bytes += sizeof text;
        add(text.value);
    }
    void add(const model::TypeName& type) { add(type.behavior.value_or(Text{})); }
    void add(const model::Variable& v) { add_part(v.name, v.type, v.symbol, v.renamed_from); }
    void add(const model::HostFunction& f) { add_part(f.name, f.arguments, f.result); }
    void add(const model::Event& event) { add_part(event.name, event.fields); }
    void add(const model::Option& option) { add_part(option.target, option.value); }
    void add(const model::Argument& argument) { add_part(argument.name, argument.value); }
    void add(const model::Transition& t) {
        add_part(t.on, t.when, t.after, t.every, t.actions, t.cooldown, t.to, t.push, t.random, t.best,
                 t.inertia);
    }
    void add_without_children(const model::TreeNode& node) {
        add(node.value);
        add(node.actions);
        add(node.weight);
        add(node.file);
        add(node.arguments);
    }
    void add(const model::TreeNode& node) {
        size.bytes += sizeof node;
        add_without_children(node);
        add(node.children);
    }
    void add(const model::Subtree& subtree) { add_part(subtree.name, subtree.params, subtree.tree); }
    void add(const model::State& s) {
        add_part(s.name, s.enter, s.update, s.exit, s.suspend, s.resume, s.transitions, s.initial,
                 s.initial_actions, s.children, s.tree, s.use, s.arguments, s.renamed_from);
    }
};

}  // namespace

ModelSize size_of(const model::State& state) {
    Counter counter;
    counter.add(state);
    return counter.size;
}

ModelSize size_of(const std::vector<model::Variable>& variables) {
    Counter counter;
    counter.add(variables);
    return counter.size;
}

ModelSize size_without_children(const model::TreeNode& node) {
    Counter counter;
    counter.add_without_children(node);
    return counter.size;
}

ModelSize size_of_declarations(const model::Behavior& behavior) {
    Counter counter;
    counter.add(behavior.name);
    counter.add(behavior.variables);
    counter.add(behavior.host);
    counter.size.parts += behavior.fuzzy.size() + behavior.networks.size();
    counter.add(behavior.events);
    counter.add(behavior.trees);
    return counter.size;
}

}  // namespace formic::loader
