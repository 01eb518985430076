#include "loader/abstract_parts.hpp"

#include <string>
#include <string_view>
#include <unordered_set>

#include <fmt/core.h>

#include "loader/file_links.hpp"

namespace formic::loader {
namespace {

template <class Declaration>
std::unordered_set<std::string_view> abstract_names(const std::vector<Declaration>& declarations) {
    std::unordered_set<std::string_view> names;
    for (const Declaration& declaration : declarations) {
        if (declaration.abstract) names.insert(declaration.name.value);
    }
    return names;
}

/// The one whose name looks like a slip for `wanted`.
template <class Declaration>
const Text* misspelt(const std::vector<Declaration>& declarations, const std::string& wanted) {
    for (const Declaration& declaration : declarations) {
        NearestName nearest(declaration.name.value);
        nearest.consider(wanted);
        if (!nearest.hint().empty()) return &declaration.name;
    }
    return nullptr;
}

}  // namespace

std::vector<AbstractPart> abstract_parts(const model::Behavior& written, const model::Behavior& joined,
                                         std::span<const Text> subtrees) {
    std::vector<AbstractPart> parts;
    const auto own_functions = abstract_names(written.functions);
    for (const model::Function& function : joined.functions) {
        if (function.abstract)
            parts.push_back({function.name, false, own_functions.contains(function.name.value)});
    }
    const auto own_subtrees = abstract_names(written.trees);
    for (const Text& name : subtrees) parts.push_back({name, true, own_subtrees.contains(name.value)});
    return parts;
}

void report_abstract(const AbstractPart& part, const model::Behavior& written, Diagnostics& diagnostics) {
    if (diagnostics.full()) return;
    const std::string& name = part.name.value;
    const std::string_view what = part.is_subtree ? "subtree" : "function";
    if (part.is_own) {
        return diagnostics.error(part.name.where,
                                 fmt::format("the {} '{}' is abstract, so '{}' cannot run by itself; name a "
                                             "behaviour that uses it and replaces that",
                                             what, name, written.name.value));
    }
    const Text* const slip =
        part.is_subtree ? misspelt(written.trees, name) : misspelt(written.functions, name);
    const std::string hint = slip != nullptr
                                 ? fmt::format("did you mean '{}'?", name)
                                 : fmt::format("add it under '{}'", part.is_subtree ? "trees" : "functions");
    diagnostics.error(slip != nullptr ? slip->where : place_of_user(written),
                      fmt::format("'{}' must replace the abstract {} '{}' of {}; {}", written.name.value,
                                  what, name, place_of(part.name), hint));
}

}  // namespace formic::loader
