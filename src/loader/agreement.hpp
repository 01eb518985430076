// What two files that declare one name must have in common.
#pragma once

#include <span>
#include <vector>

#include "base/diagnostics.hpp"
#include "model/behavior.hpp"

namespace formic::loader {

/// Reports what keeps two declarations from being one thing, and gives each what it takes from the other.
class Reconciler {
public:
    Reconciler(std::span<const model::Enum> enums, Diagnostics& diagnostics)
        : enums_(enums), diagnostics_(diagnostics) {}

    // Each gives whether there remains a choice between the two.
    bool reconcile(model::Variable& first, model::Variable& other) const;
    bool reconcile(model::Function& first, model::Function& other) const;
    [[nodiscard]] bool reconcile(const model::HostFunction& first, const model::HostFunction& other) const;
    [[nodiscard]] bool reconcile(const model::Enum& first, const model::Enum& other) const;
    static bool reconcile(const model::Fuzzy& /*first*/, const model::Fuzzy& /*other*/) { return true; }
    static bool reconcile(const model::Network& /*first*/, const model::Network& /*other*/) { return true; }

    // Whether it makes no difference which of two reconciled ones is chosen.
    [[nodiscard]] bool are_alike(const model::Variable& a, const model::Variable& b) const;
    static bool are_alike(const model::Function& a, const model::Function& b);
    static bool are_alike(const Text& a, const Text& b) {
        return a.value == b.value && a.function == b.function;
    }
    template <class Declaration>
    static bool are_alike(const Declaration& a, const Declaration& b) {
        return a.name.where.file == b.name.where.file;
    }

private:
    [[nodiscard]] Value default_of(const model::Variable& variable) const;

    std::span<const model::Enum> enums_;
    Diagnostics& diagnostics_;
};

/// Adds those that are not there yet.
void join_names(std::vector<Text>& names, const std::vector<Text>& more);

}  // namespace formic::loader
