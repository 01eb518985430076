#include "compiler/locals.hpp"

namespace formic::compiler {

void Locals::declare(const std::string& name, const Checked& value) {
    by_name_[name].push_back(locals_.size());
    locals_.push_back({name, value});
}

std::optional<std::size_t> Locals::find(const std::string& name) const {
    const auto found = by_name_.find(name);
    if (found == by_name_.end() || found->second.empty()) return std::nullopt;
    return found->second.back();
}

void Locals::assign(std::size_t local, const Operand& value) {
    overwritten_.emplace_back(local, std::exchange(locals_[local].value, value));
}

void Locals::suggest(NearestName& nearest) const {
    for (const Local& local : locals_) nearest.consider(local.name);
}

Locals::Changes Locals::close(Scope scope) {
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

}  // namespace formic::compiler
