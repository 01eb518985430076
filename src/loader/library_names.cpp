// How a `Library` finds a behaviour by its name, and the leader that the others imply.
#include <algorithm>
#include <filesystem>
#include <iterator>

#include <fmt/core.h>

#include "loader/library.hpp"
#include "loader/mentions.hpp"

namespace formic::loader {
namespace {

namespace fs = std::filesystem;

// An unreadable file is known only by its own name.
bool is_called(const Draft& draft, std::string_view name) {
    return draft.model ? draft.model->name.value == name : fs::path(draft.file).stem() == name;
}

bool may_be_called(SourceText file, std::string_view name) {
    return (file.name.find(name) != std::string_view::npos && fs::path(file.name).stem() == name) ||
           may_set(file, "behavior", name) || may_set(file, "name", name);
}

}  // namespace

const Draft& Library::completed(const Draft& draft) {
    const Draft& whole = expanded(draft);
    if (!whole.model || whole.model->leader) return whole;
    // Those that name the behaviour itself come before those that take any of its kinds.
    std::vector<const Draft*> leaders = leaders_of(whole.model->name.value);
    for (const Text& kind : leaders.empty() ? std::span(whole.model->kinds) : std::span<const Text>())
        std::ranges::copy(leaders_of(kind.value), std::back_inserter(leaders));
    const Text* const leader = common_kind(leaders, *whole.model);
    if (leader == nullptr) return whole;
    // `draft` stays as it is written, because another file may use it.
    Draft& led = expansions_.try_emplace(&draft, Expansion{draft}).first->second.draft;
    if (led.model) led.model->leader = *leader;
    return led;
}

const Text* Library::common_kind(std::span<const Draft* const> leaders, const model::Behavior& member) {
    if (leaders.empty()) return nullptr;
    const auto is_common = [&](const Text& kind) {
        return std::ranges::all_of(leaders, [&](const Draft* leader) {
            const std::optional<model::Behavior>& model = expanded(*leader).model;
            return model && model->is_a(kind.value);
        });
    };
    const std::optional<model::Behavior>& first = expanded(*leaders.front()).model;
    if (!first) return nullptr;
    if (is_common(first->name)) return &first->name;
    const model::Behavior* nearest = nullptr;
    for (const Text& kind : first->kinds) {
        const Draft* const base = is_common(kind) ? find_among_used(kind.value, *leaders.front()) : nullptr;
        if (base == nullptr) continue;
        const std::optional<model::Behavior>& model = expanded(*base).model;
        if (model && model->members && member.is_a(model->members->value) &&
            (nearest == nullptr || model->is_a(nearest->name.value)))
            nearest = &*model;
    }
    return nearest != nullptr ? &nearest->name : nullptr;
}

std::vector<const Draft*> Library::leaders_of(std::string_view kind) {
    std::vector<Given*> candidates;
    std::vector<Given*> others;
    for (Given& given : given_) {
        std::vector<Given*>& list = given.draft || may_set(given.file, "members", kind) ? candidates : others;
        list.push_back(&given);
    }
    std::vector<const Draft*> leaders;
    while (!candidates.empty()) {
        Given& given = *candidates.back();
        candidates.pop_back();
        if (given.expanded == nullptr) given.expanded = &expanded(parsed(given));
        if (const std::optional<model::Behavior>& other = given.expanded->model) {
            if (!other->members || other->members->value != kind) continue;
            leaders.push_back(given.draft.get());
        }
        // A file that uses this one may get its `members` from it.
        const std::string stem = fs::path(given.file.name).stem().string();
        const auto users = std::partition(others.begin(), others.end(),
                                          [&](const Given* user) { return !may_mention(user->file, stem); });
        candidates.insert(candidates.end(), users, others.end());
        others.erase(users, others.end());
    }
    return leaders;
}

const model::Behavior* Library::model_called(std::string_view name) {
    for (Given& given : given_) {
        const Draft* const asker = &parsed(given);
        const Draft* const found = find(name, {&asker, 1});
        if (found == nullptr) continue;
        const std::optional<model::Behavior>& model = completed(*found).model;
        return model ? &*model : nullptr;
    }
    return nullptr;
}

const Draft* Library::find(std::string_view name, std::span<const Draft* const> named) {
    const Draft& from = *named.front();
    if (is_called(from, name)) return &from;
    if (const std::optional<model::Behavior>& own = expanded(from).model; own && own->is_a(name)) {
        if (const Draft* base = find_among_used(name, from)) return base;
    }
    for (Given& given : given_) {
        if ((given.draft || may_be_called(given.file, name)) && is_called(parsed(given), name))
            return given.draft.get();
    }
    if (!disk_) return nullptr;
    if (const Draft* neighbour = find_beside(name, from)) return neighbour;
    if (const Expansion* const expansion = expansion_of(from)) {
        for (const Draft* used : expansion->used) {
            if (const Draft* neighbour = is_called(*used, name) ? used : find_beside(name, *used))
                return neighbour;
        }
    }
    for (Given& given : given_) {
        if (const Draft* base = find_among_used(name, parsed(given))) return base;
    }
    for (const Draft* other : named) {
        if (const Draft* base = find_among_used(name, *other)) return base;
    }
    return nullptr;
}

const Draft* Library::find_among_used(std::string_view name, const Draft& user) {
    const Expansion* const expansion = expansion_of(user);
    if (expansion == nullptr) return nullptr;
    const auto found = std::ranges::find_if(
        expansion->used, [&](const Draft* used) { return used->model && used->model->name.value == name; });
    return found != expansion->used.end() ? *found : nullptr;
}

const Draft* Library::find_beside(std::string_view name, const Draft& from) {
    using namespace std::string_view_literals;
    if (name.find_first_of("/\\:\0"sv) != std::string_view::npos) return nullptr;  // It would be a path.
    for (const std::string_view ending : behavior_endings()) {
        const std::string path =
            fs::path(from.file).replace_filename(fmt::format("{}{}", name, ending)).generic_string();
        const Draft* found = find_file(path);
        if (found == nullptr) continue;
        if (!found->model || found->model->name.value == name) return found;
        const auto [known, is_new] = misnamed_.try_emplace(
            found, Draft{found->file, std::nullopt, found->diagnostics, found->dropped});
        const Text& own = found->model->name;
        if (is_new) {
            known->second.diagnostics.error(
                own.where, fmt::format("the name '{}' leads to this file, but its behaviour is called '{}'",
                                       name, own.value));
        }
        return &known->second;
    }
    return nullptr;
}

}  // namespace formic::loader
