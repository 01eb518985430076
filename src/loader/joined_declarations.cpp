#include "loader/joined_declarations.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>

#include <fmt/core.h>

#include "loader/agreement.hpp"

namespace formic::loader {
namespace {

const Location& where_of(const Text& text) {
    return text.where;
}

template <class Declaration>
const Location& where_of(const Declaration& declaration) {
    return declaration.name.where;
}

}  // namespace

JoinedDeclarations::JoinedDeclarations(model::Behavior& user, const FileLinks& links,
                                       Diagnostics& diagnostics)
    : user_(user),
      links_(links),
      diagnostics_(diagnostics),
      enums_(user.enums),
      variables_(user.variables),
      functions_(user.functions),
      host_(user.host),
      fuzzy_(user.fuzzy),
      networks_(user.networks),
      events_(user.events),
      has_own_stack_limit_(user.stack_limit.has_value()) {
    for (const model::Event& event : user.events) fields_.emplace_back(event.fields);
}

template <class Declaration>
void JoinedDeclarations::offer(Rivals<Declaration>& rivals, Declaration declaration, const Location& use) {
    const Reconciler reconciler(user_.enums, diagnostics_);
    const Draft* const file = links_.file_of(where_of(declaration));
    const auto is_it = [&](const Rival<Declaration>& other) {
        return other.file == file && reconciler.are_alike(other.declaration, declaration);
    };
    const auto would_replace = [&](const Rival<Declaration>& other) { return links_.uses(file, other.file); };
    if (is_joining_lender_ && std::ranges::any_of(rivals, would_replace)) return;
    if (std::ranges::none_of(rivals, is_it)) links_.add_rival(rivals, {std::move(declaration), file, use});
}

template <class Declaration>
void JoinedDeclarations::join(std::vector<Declaration>& all, Index<Declaration>& index,
                              std::vector<Declaration>& more, const Location& use) {
    for (Declaration& declaration : more) {
        const auto [entry, is_new] = index.places.emplace(declaration.name.value, all.size());
        const std::size_t place = entry->second;
        if (is_new) {
            all.push_back(std::move(declaration));
        } else if (Reconciler(user_.enums, diagnostics_).reconcile(all[place], declaration) &&
                   place >= index.own) {
            Rivals<Declaration>& rivals = index.rivals[place];
            if (rivals.empty()) offer(rivals, all[place], use);
            offer(rivals, std::move(declaration), use);
        }
    }
}

void JoinedDeclarations::join(model::Behavior used, const Location& use) {
    join(user_.enums, enums_, used.enums, use);
    join(user_.variables, variables_, used.variables, use);
    join(user_.functions, functions_, used.functions, use);
    join(user_.host, host_, used.host, use);
    join(user_.fuzzy, fuzzy_, used.fuzzy, use);
    join(user_.networks, networks_, used.networks, use);
    for (model::Event& event : used.events) join(event, use);
    user_.scripted = user_.scripted || used.scripted;
    user_.exact_mail = user_.exact_mail || used.exact_mail;
    if (!has_own_stack_limit_) user_.stack_limit = std::max(user_.stack_limit, used.stack_limit);
    if (!user_.members && used.members) offer(members_, *used.members, use);
    if (!user_.leader && used.leader) offer(leaders_, *used.leader, use);
    if (!user_.position && used.position) offer(positions_, *used.position, use);
}

void JoinedDeclarations::join_lender(model::Behavior lender, const Location& from) {
    is_joining_lender_ = true;
    join(std::move(lender), from);
    is_joining_lender_ = false;
}

void JoinedDeclarations::join(model::Event& event, const Location& use) {
    const auto [place, is_new] = events_.places.emplace(event.name.value, user_.events.size());
    if (is_new) fields_.emplace_back(user_.events.emplace_back(model::Event{event.name}).fields);
    join_names(user_.events[place->second].renamed_from, event.renamed_from);
    join(user_.events[place->second].fields, fields_[place->second], event.fields, use);
}

void JoinedDeclarations::join_kinds(const model::Behavior& used) {
    join_names(user_.kinds, {used.name});
    join_names(user_.kinds, used.kinds);
    std::erase_if(user_.kinds, [&](const Text& kind) { return kind.value == user_.name.value; });
}

// What is in `all` has gathered what the rivals share.
template <class Declaration>
void JoinedDeclarations::choose(std::vector<Declaration>& all, Index<Declaration>& index) {
    constexpr bool is_variable = std::is_same_v<Declaration, model::Variable>;
    const Reconciler reconciler(user_.enums, diagnostics_);
    for (auto& [place, rivals] : index.rivals) {
        if constexpr (std::is_same_v<Declaration, model::Function>) {
            const auto is_abstract = [](const Rival<Declaration>& rival) {
                return rival.declaration.abstract;
            };
            if (!std::ranges::all_of(rivals, is_abstract)) std::erase_if(rivals, is_abstract);
            rivals.front().declaration.result = all[place].result;
        }
        Declaration& chosen = rivals.front().declaration;
        if constexpr (is_variable) chosen.renamed_from = all[place].renamed_from;
        for (const Rival<Declaration>& rival : rivals) {
            if (&rival == &rivals.front() || reconciler.are_alike(chosen, rival.declaration) ||
                diagnostics_.full())
                continue;
            const std::string& name = chosen.name.value;
            diagnostics_.error(
                rival.use,
                fmt::format("{} and {} {}; declare it in this file to choose", place_of(chosen.name),
                            place_of(rival.declaration.name),
                            is_variable ? fmt::format("give '{}' different defaults or ranges", name)
                                        : fmt::format("both declare '{}'", name)));
        }
        all[place] = std::move(chosen);
    }
}

void JoinedDeclarations::choose(std::string_view key, std::optional<Text>& chosen,
                                const Rivals<Text>& rivals) {
    for (const Rival<Text>& rival : rivals) {
        if (!chosen) chosen = rival.declaration;
        if (chosen->value == rival.declaration.value) continue;
        diagnostics_.error(rival.use, fmt::format("{} and {} differ in '{}'; write it in this file to choose",
                                                  place_of(*chosen), place_of(rival.declaration), key));
    }
}

void JoinedDeclarations::finish() {
    choose(user_.variables, variables_);
    choose(user_.functions, functions_);
    choose(user_.fuzzy, fuzzy_);
    choose(user_.networks, networks_);
    for (std::size_t i = 0; i < fields_.size(); ++i) choose(user_.events[i].fields, fields_[i]);
    choose("members", user_.members, members_);
    choose("leader", user_.leader, leaders_);
    choose("position", user_.position, positions_);
}

}  // namespace formic::loader
