#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/diagnostics.hpp"
#include "compiler/operand.hpp"

namespace formic::compiler {

/// The `let` names in scope, with the values that they have at this point of the code.
class Locals {
public:
    struct Scope {
        std::size_t locals;
        std::size_t assignments;
    };
    /// New values, by the local's index.
    using Changes = std::map<std::size_t, Operand>;

    /// The element of a loop is `fixed`: it cannot be assigned to.
    void declare(const std::string& name, const Checked& value, bool fixed = false) {
        by_name_[name].push_back(locals_.size());
        locals_.push_back({name, value, fixed});
    }

    [[nodiscard]] std::optional<std::size_t> find(const std::string& name) const {
        const auto found = by_name_.find(name);
        if (found == by_name_.end() || found->second.empty()) return std::nullopt;
        return found->second.back();
    }

    /// The results of a fuzzy system or a network are the locals `name.output`, after one called `name.`.
    [[nodiscard]] bool holds_results(const std::string& name) const { return find(name + ".") > find(name); }
    /// Empty if the declaration had an error.
    [[nodiscard]] const Checked& value(std::size_t local) const { return locals_[local].value; }

    [[nodiscard]] bool is_fixed(std::size_t local) const { return locals_[local].fixed; }

    void assign(std::size_t local, const Operand& value) {
        overwritten_.emplace_back(local, std::exchange(locals_[local].value, value));
    }

    void suggest(NearestName& nearest) const {
        for (const Local& local : locals_) nearest.consider(local.name);
    }

    [[nodiscard]] Scope open() const { return {locals_.size(), overwritten_.size()}; }

    /// Goes back to how things were at `open`, and tells what the outer locals had become.
    Changes close(Scope scope) {
        for (; locals_.size() > scope.locals; locals_.pop_back()) by_name_[locals_.back().name].pop_back();
        Changes changes;
        for (; overwritten_.size() > scope.assignments; overwritten_.pop_back()) {
            const auto& [local, before] = overwritten_.back();
            if (local >= scope.locals) continue;
            if (const Checked after = std::exchange(locals_[local].value, before))
                changes.try_emplace(local, *after);
        }
        return changes;
    }

private:
    struct Local {
        std::string name;
        Checked value;
        bool fixed;
    };

    std::vector<Local> locals_;
    std::unordered_map<std::string, std::vector<std::size_t>> by_name_;  // The last hides the others.
    std::vector<std::pair<std::size_t, Checked>> overwritten_;
};

}  // namespace formic::compiler
