#include "loader/model_size.hpp"

namespace formic::loader {
namespace {

struct Counter {
    ModelSize size;

    template <class... Members>
    ModelSize add_all(const Members&... members) {
        (add(members), ...);
        return size;
    }
    template <class... Members>
    void add_part(const Members&... members) {
        ++size.parts;
        add_all(members...);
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
    void add(const model::TypeName& type) {
        add_all(type.behavior.value_or(Text{}), type.enum_name, type.parts);
    }
    void add(const model::Literal& literal) { add(literal.text); }
    void add(const model::Enum& declared) { add_part(declared.name, declared.values); }
    void add(const model::Variable& v) {
        add_part(v.name, v.type, v.symbol, v.renamed_from, v.initial_code, v.default_keys, v.default_items);
    }
    void add(const model::Function::Parameter& param) { add_all(param.name, param.type); }
    void add(const model::Function& f) { add_part(f.name, f.params, f.result, f.value, f.actions); }
    void add(const model::HostFunction& f) { add_part(f.name, f.arguments, f.result); }
    void add(const model::Event& event) { add_part(event.name, event.fields); }
    void add(const model::Option& option) { add_part(option.target, option.value); }
    void add(const model::Argument& argument) { add_part(argument.name, argument.value); }
    void add(const model::Transition& t) {
        add_part(t.on, t.when, t.after, t.every, t.actions, t.cooldown, t.to, t.push, t.random, t.best,
                 t.inertia, t.id);
    }
    ModelSize add_without_children(const model::TreeNode& node) {
        return add_all(node.value, node.actions, node.weight, node.file, node.arguments, node.id,
                       node.finally, node.when, node.priority, node.patience);
    }
    void add(const model::TreeNode& node) {
        size.bytes += sizeof node;
        add_without_children(node);
        add(node.children);
    }
    void add(const model::Subtree& subtree) {
        add_part(subtree.name, subtree.params, subtree.vars, subtree.tree);
    }
    void add(const model::State& s) {
        add_part(s.name, s.enter, s.update, s.exit, s.suspend, s.resume, s.transitions, s.initial,
                 s.initial_actions, s.children, s.tree, s.use, s.arguments, s.renamed_from, s.defer);
    }
};

}  // namespace

ModelSize size_of(const model::State& state) {
    return Counter().add_all(state);
}

ModelSize size_of(const std::vector<model::Variable>& variables) {
    return Counter().add_all(variables);
}

ModelSize size_without_children(const model::TreeNode& node) {
    return Counter().add_without_children(node);
}

ModelSize size_of_declarations(const model::Behavior& behavior) {
    Counter counter{{.parts = behavior.fuzzy.size() + behavior.networks.size()}};
    return counter.add_all(behavior.name, behavior.kinds, behavior.enums, behavior.variables,
                           behavior.functions, behavior.host, behavior.events, behavior.trees,
                           behavior.extensions);
}

}  // namespace formic::loader
