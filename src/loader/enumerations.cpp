#include "loader/enumerations.hpp"

#include <algorithm>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "model/type_name.hpp"

namespace formic::loader {
namespace {

struct NamesEnum {
    bool operator()(const model::TypeName& type) const { return type.enum_name || (*this)(type.parts); }
    bool operator()(const model::Variable& variable) const { return (*this)(variable.type); }
    bool operator()(const model::Event& event) const { return (*this)(event.fields); }
    bool operator()(const model::HostFunction& function) const {
        return (*this)(function.arguments) || (function.result && (*this)(*function.result));
    }
    bool operator()(const model::Function::Parameter& param) const { return (*this)(param.type); }
    bool operator()(const model::Function& function) const {
        return (*this)(function.params) || (function.result && (*this)(*function.result));
    }
    template <class Item>
    bool operator()(const std::vector<Item>& items) const {
        return std::any_of(items.begin(), items.end(), *this);
    }
};

class EnumResolver {
public:
    EnumResolver(model::Behavior& behavior, formats::Draft& result) : behavior_(behavior), result_(result) {
        for (const model::Enum& declared : behavior.enums) {
            Enumeration enumeration{declared.name.value, {}};
            for (const Text& value : declared.values) enumeration.values.push_back(value.value);
            known_.emplace(declared.name.value, std::make_shared<const Enumeration>(std::move(enumeration)));
        }
    }

    void run() {
        keep_known(behavior_.variables);
        keep_known(behavior_.host);
        keep_known(behavior_.functions);
        for (model::Event& event : behavior_.events) keep_known(event.fields);
        for (model::Subtree& subtree : behavior_.trees) {
            keep_known(subtree.params);
            keep_known(subtree.vars);
        }
        resolve_inside(behavior_.root);
        result_.dropped.merge(unknown_);
    }

private:
    // These give false if a type is unknown.
    bool resolve(model::TypeName& type, bool short_form = false) {
        bool known = true;
        for (model::TypeName& part : type.parts) known = resolve(part) && known;
        if (!type.enum_name) return known;
        const Text& name = *type.enum_name;
        if (const auto found = known_.find(name.value); found != known_.end()) {
            type.enumeration = found->second;
            return true;
        }
        if (!result_.dropped.contains(name.value) && !result_.diagnostics.full())
            result_.diagnostics.error(name.where, model::unknown_type(name, behavior_.enums, short_form));
        return false;
    }

    bool resolve(model::Variable& variable) {
        if (known_.contains(variable.symbol)) model::settle_short_form(variable, behavior_.enums);
        if (!resolve(variable.type, variable.short_form)) return false;
        if (variable.type.enumeration && variable.symbol.empty()) {
            variable.symbol = variable.type.enumeration->values.front();
            variable.initial = Symbol(variable.symbol);
        }
        return true;
    }

    bool resolve(model::HostFunction& function) {
        bool known = !function.result || resolve(*function.result);
        for (model::TypeName& type : function.arguments) known = resolve(type) && known;
        return known;
    }

    bool resolve(model::Function& function) {
        bool known = !function.result || resolve(*function.result);
        for (model::Function::Parameter& param : function.params) known = resolve(param.type) && known;
        return known;
    }

    bool resolve(model::Argument& argument) { return !argument.parameter || resolve(*argument.parameter); }

    template <class Declaration>
    void keep_known(std::vector<Declaration>& declarations) {
        std::vector<Declaration> kept;
        for (Declaration& declaration : declarations) {
            if (resolve(declaration)) {
                kept.push_back(std::move(declaration));
            } else {
                unknown_.insert(declaration.name.value);
            }
        }
        declarations = std::move(kept);
    }

    void resolve_inside(model::TreeNode& node) {
        keep_known(node.arguments);
        for (model::TreeNode& child : node.children) resolve_inside(child);
    }

    void resolve_inside(model::State& state) {
        keep_known(state.arguments);
        if (state.tree) resolve_inside(*state.tree);
        for (model::State& child : state.children) resolve_inside(child);
    }

    model::Behavior& behavior_;
    formats::Draft& result_;
    std::unordered_map<std::string, SharedEnumeration> known_;
    formats::Names unknown_;  ///< What has an unknown type. It may be called as such a type is.
};

}  // namespace

bool has_enumerations(const model::Behavior& behavior) {
    const NamesEnum names_one;
    return !behavior.enums.empty() || names_one(behavior.variables) || names_one(behavior.host) ||
           names_one(behavior.functions) || names_one(behavior.events);
}

void resolve_enumerations(model::Behavior& behavior, formats::Draft& result) {
    EnumResolver(behavior, result).run();
}

}  // namespace formic::loader
