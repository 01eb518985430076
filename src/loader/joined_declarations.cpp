#include "loader/joined_declarations.hpp"

#include <algorithm>
#include <unordered_set>

#include <fmt/core.h>

#include "formats/yaml/declarations.hpp"

namespace formic::loader {
namespace {

std::string place_of(const Text& name) {
    const Diagnostic place = name.where.diagnose("");
    return fmt::format("{}:{}", place.file, place.line);
}

std::string signature_of(const model::HostFunction& function) {
    std::string arguments;
    for (const model::TypeName& type : function.arguments)
        arguments += (arguments.empty() ? "" : ", ") + formats::spell(type);
    return function.result
               ? fmt::format("{{query: [{}], returns: {}}}", arguments, formats::spell(*function.result))
               : fmt::format("{{{}: [{}]}}", formats::key_of(function.kind), arguments);
}

// True if they agree.
bool check_same(const Text& name, std::string_view what, const Text& other_name, std::string_view other,
                Diagnostics& diagnostics) {
    if (what != other && !diagnostics.full()) {
        diagnostics.error(
            name.where,
            fmt::format("'{}' is {} here, but {} in {}; a used file shares its names with its user",
                        name.value, what, other, place_of(other_name)));
    }
    return what == other;
}

void join_earlier_names(std::vector<Text>& names, const std::vector<Text>& more) {
    if (more.empty()) return;
    std::unordered_set<std::string> known;
    for (const Text& name : names) known.insert(name.value);
    for (const Text& name : more) {
        if (known.insert(name.value).second) names.push_back(name);
    }
}

}  // namespace

JoinedDeclarations::JoinedDeclarations(model::Behavior& user, Diagnostics& diagnostics)
    : user_(user),
      diagnostics_(diagnostics),
      variables_(user.variables),
      host_(user.host),
      fuzzy_(user.fuzzy),
      networks_(user.networks),
      events_(user.events),
      has_own_stack_limit_(user.stack_limit.has_value()),
      has_own_members_(user.members.has_value()),
      has_own_leader_(user.leader.has_value()),
      has_own_position_(user.position.has_value()) {
    for (const model::Event& event : user.events) fields_.emplace_back(event.fields);
}

template <class Calculation>
void JoinedDeclarations::join(std::vector<Calculation>& all, Index& index, Calculation calculation,
                              const Location& use) {
    const auto [place, is_new] = index.places.emplace(calculation.name.value, all.size());
    if (is_new) return all.push_back(std::move(calculation));
    const Text& first = all[place->second].name;
    if (place->second < index.own || first.where.file == calculation.name.where.file) return;
    diagnostics_.error(use, fmt::format("{} and {} both declare '{}'; declare it in this file to choose",
                                        place_of(first), place_of(calculation.name), first.value));
}

void JoinedDeclarations::join(model::Behavior used, const Location& use) {
    for (model::Variable& variable : used.variables)
        join(user_.variables, variables_, std::move(variable), use);
    for (model::HostFunction& function : used.host) join(std::move(function));
    for (model::Fuzzy& system : used.fuzzy) join(user_.fuzzy, fuzzy_, std::move(system), use);
    for (model::Network& network : used.networks) join(user_.networks, networks_, std::move(network), use);
    for (model::Event& event : used.events) join(std::move(event), use);
    user_.scripted = user_.scripted || used.scripted;
    user_.exact_mail = user_.exact_mail || used.exact_mail;
    if (!has_own_stack_limit_) user_.stack_limit = std::max(user_.stack_limit, used.stack_limit);
    if (!has_own_members_) join("members", user_.members, used.members, use);
    if (!has_own_leader_) join("leader", user_.leader, used.leader, use);
    if (!has_own_position_) join("position", user_.position, used.position, use);
}

void JoinedDeclarations::join(std::string_view key, std::optional<Text>& first,
                              const std::optional<Text>& other, const Location& use) {
    if (!first) {
        first = other;
    } else if (other && other->value != first->value) {
        diagnostics_.error(use, fmt::format("{} and {} differ in '{}'; write it in this file to choose",
                                            place_of(*first), place_of(*other), key));
    }
}

void JoinedDeclarations::join(std::vector<model::Variable>& all, Index& index, model::Variable variable,
                              const Location& use) {
    const auto [place, is_new] = index.places.emplace(variable.name.value, all.size());
    if (is_new) return all.push_back(std::move(variable));
    model::Variable& first = all[place->second];
    join_earlier_names(first.renamed_from, variable.renamed_from);
    const auto same = [&](std::string_view prefix, std::string_view one, std::string_view other) {
        return check_same(first.name, fmt::format("{} {}", prefix, one), variable.name,
                          fmt::format("{} {}", prefix, other), diagnostics_);
    };
    if (!same("under", formats::section_of(first.role), formats::section_of(variable.role)) ||
        !same("of type", formats::spell(first.type), formats::spell(variable.type)))
        return;
    const bool same_values =
        first.initial == variable.initial && first.min == variable.min && first.max == variable.max;
    if (place->second < index.own || same_values || diagnostics_.full()) return;
    diagnostics_.error(
        use,
        fmt::format("{} and {} give '{}' different defaults or ranges; declare it in this file to choose",
                    place_of(first.name), place_of(variable.name), first.name.value));
}

void JoinedDeclarations::join(model::HostFunction function) {
    const auto [place, is_new] = host_.places.emplace(function.name.value, user_.host.size());
    if (is_new) return user_.host.push_back(std::move(function));
    const model::HostFunction& first = user_.host[place->second];
    check_same(first.name, signature_of(first), function.name, signature_of(function), diagnostics_);
}

void JoinedDeclarations::join(model::Event event, const Location& use) {
    const auto [place, is_new] = events_.places.emplace(event.name.value, user_.events.size());
    if (is_new) fields_.emplace_back(user_.events.emplace_back(model::Event{event.name}).fields);
    join_earlier_names(user_.events[place->second].renamed_from, event.renamed_from);
    for (model::Variable& field : event.fields)
        join(user_.events[place->second].fields, fields_[place->second], std::move(field), use);
}

}  // namespace formic::loader
