#include "loader/subtree_catalog.hpp"

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "compiler/declarations.hpp"
#include "expr/parser.hpp"
#include "formats/yaml/declarations.hpp"

namespace formic::loader {
namespace {

bool has_no_tree(const SubtreeDefinition& definition) {
    return definition.subtree->abstract;
}

std::string params_of(const model::Subtree& subtree) {
    std::set<std::string> params;
    for (const model::Variable& param : subtree.params)
        params.insert(param.name.value + ": " + formats::spell(param.type));
    return params.empty() ? "no params" : fmt::format("the params {{{}}}", fmt::join(params, ", "));
}

// An `initial` is the behaviour's code, in which one of the subtree's `own` names would mean something else.
void check_initial(const Text& code, const expr::Expression& part, const std::set<std::string_view>& own,
                   Draft& result) {
    if (part.kind == expr::Expression::Kind::Name && own.contains(part.name)) {
        result.dropped.insert(part.name);
        expr::report(
            code, part.offset,
            fmt::format("'initial' is worked out when the agent starts, so it cannot use the subtree's "
                        "'{}'; assign the value in the subtree's first step",
                        part.name),
            result.diagnostics);
    }
    for (const expr::Expression& operand : part.operands) check_initial(code, operand, own, result);
}

void check_vars(const model::Subtree& subtree, Draft& result) {
    if (subtree.vars.empty()) return;
    Diagnostics& diagnostics = result.diagnostics;
    std::set<std::string_view> names;
    for (const auto* declared : {&subtree.params, &subtree.vars}) {
        for (const model::Variable& variable : *declared) {
            if (names.insert(variable.name.value).second) continue;
            diagnostics.error(variable.name.where,
                              fmt::format("the subtree '{}' has a param or a var '{}' already",
                                          subtree.name.value, variable.name.value));
        }
    }
    for (const model::Variable& var : subtree.vars) {
        if (auto objection = compiler::objection_to_word(var.name.value))
            diagnostics.error(var.name.where, std::move(*objection));
        if (!var.initial_code) continue;
        if (const auto initial = expr::parse_expression(*var.initial_code, diagnostics))
            check_initial(*var.initial_code, *initial, names, result);
    }
}

}  // namespace

std::optional<SubtreeDefinition> SubtreeCatalog::find(const Text& name, const Draft& file,
                                                      const SubtreeScope& scope) {
    const Rivals* const written = look_up(name, file, "under 'trees'");
    if (written == nullptr) return std::nullopt;
    Rivals rivals = *written;
    const auto consider = [&](const Draft& other, const std::vector<const Draft*>& beside) {
        const Names& names = names_of(other);
        const auto found = names.find(name.value);
        if (found == names.end()) return;
        for (const SubtreeDefinition& candidate : found->second) {
            const auto concerns = [&](const SubtreeDefinition& known) {
                return has_no_tree(known) || links_.uses(candidate.file, known.file) ||
                       std::ranges::find(beside, known.file) != beside.end();
            };
            // What a joined file only gets from the files of its other states has no say here.
            const bool has_say = candidate.file == &other || &other == scope.source;
            if (has_say && std::ranges::any_of(*written, concerns)) offer(rivals, candidate);
        }
    };
    for (const std::vector<const Draft*>& files : scope.joined) {
        for (const Draft* other : files) consider(*other, files);
    }
    if (scope.source != nullptr) consider(*scope.source, {});
    const std::optional<SubtreeDefinition> chosen = choose(name, std::move(rivals), written->size() == 1);
    if (!chosen) return std::nullopt;
    for (const SubtreeDefinition& known : *written) check_params(*chosen->subtree, *known.subtree);
    return chosen;
}

std::optional<SubtreeDefinition> SubtreeCatalog::find_in(const Text& name, const Draft& source) {
    const Rivals* const written = look_up(name, source, "in " + source.file);
    const std::optional<SubtreeDefinition> chosen =
        written != nullptr ? choose(name, *written, false) : std::nullopt;
    if (!chosen || !has_no_tree(*chosen)) return chosen;
    result_.diagnostics.error(
        name.where,
        fmt::format("the subtree '{}' is abstract in {}, so there is none to take", name.value, source.file));
    return std::nullopt;
}

std::vector<const model::Subtree*> SubtreeCatalog::abstract_in(const Draft& file) {
    std::vector<const model::Subtree*> subtrees;
    for (const auto& entry : names_of(file)) {
        if (std::ranges::all_of(entry.second, has_no_tree)) subtrees.push_back(entry.second.front().subtree);
    }
    return subtrees;
}

const SubtreeCatalog::Names& SubtreeCatalog::names_of(const Draft& file) {
    const auto [known, is_new] = names_.try_emplace(&file);
    Names& names = known->second;
    if (!is_new || !file.model) return names;
    for (const model::Subtree& subtree : file.model->trees) {
        check_vars(subtree, result_);
        if (!names.emplace(subtree.name.value, Rivals{{&subtree, &file}}).second)
            result_.diagnostics.error(subtree.name.where,
                                      fmt::format("there is a subtree '{}' already", subtree.name.value));
    }
    for (const Draft* used : links_.of(file).used) {
        for (const auto& [name, definitions] : names_of(*used)) {
            Rivals& rivals = names[name];
            for (const SubtreeDefinition& definition : definitions) {
                offer(rivals, definition);
                if (rivals.front().file == &file) check_params(*rivals.front().subtree, *definition.subtree);
            }
        }
    }
    return names;
}

const SubtreeCatalog::Rivals* SubtreeCatalog::look_up(const Text& name, const Draft& file,
                                                      std::string_view place) {
    const Names& names = names_of(file);
    if (const auto found = names.find(name.value); found != names.end()) return &found->second;
    if (result_.dropped.contains(name.value) || result_.diagnostics.full()) return nullptr;
    NearestName nearest(name.value);
    for (const auto& known : names) nearest.consider(known.first);
    result_.diagnostics.error(
        name.where, fmt::format("there is no subtree '{}' {}{}", name.value, place, nearest.hint()));
    return nullptr;
}

void SubtreeCatalog::offer(Rivals& rivals, const SubtreeDefinition& definition) const {
    if (std::ranges::find(rivals, definition.file, &SubtreeDefinition::file) == rivals.end())
        links_.add_rival(rivals, definition);
}

std::optional<SubtreeDefinition> SubtreeCatalog::choose(const Text& name, Rivals rivals,
                                                        bool is_choice_of_user) {
    if (std::ranges::all_of(rivals, has_no_tree)) return rivals.front();
    std::erase_if(rivals, has_no_tree);
    if (rivals.size() == 1) return rivals.front();
    result_.diagnostics.error(
        is_choice_of_user ? user_ : name.where,
        fmt::format("{} and {} both have a subtree '{}'; {}", rivals[0].file->file, rivals[1].file->file,
                    name.value,
                    is_choice_of_user ? "give this file its own, which can choose one with 'from'"
                                      : "choose one with 'from'"));
    return std::nullopt;
}

void SubtreeCatalog::check_params(const model::Subtree& replacement, const model::Subtree& replaced) {
    if (&replacement == &replaced || !compared_.emplace(&replacement, &replaced).second) return;
    const std::string own = params_of(replacement);
    const std::string wanted = params_of(replaced);
    if (own == wanted) return;
    result_.diagnostics.error(
        replacement.name.where,
        fmt::format("the subtree '{}' has {} here, but the one that it replaces in {} has {}",
                    replacement.name.value, own, place_of(replaced.name), wanted));
    for (const model::Variable& param : replaced.params) result_.dropped.insert(param.name.value);
}

}  // namespace formic::loader
