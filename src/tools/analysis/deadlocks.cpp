#include "tools/analysis/deadlocks.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "loader/file_links.hpp"

namespace formic::analysis {
namespace {

// For each unit of effort.
constexpr std::uint64_t pairs_of_claims = 20;
constexpr std::uint64_t links_tried = 200;

/// In the order of `Doubt`.
constexpr std::array<std::string_view, 6> doubt_texts{"which agents the owners are",
                                                      "the capacities",
                                                      "conditions",
                                                      "whether the holder's child ends",
                                                      "whether a claim that has given up is tried again",
                                                      "a claim around them all"};

std::string_view resource_name(const ClaimSite& site) {
    return site.resource().variable;
}

std::set<std::string> behaviors_named_by(const ProgramData& program) {
    std::set<std::string> names{program.members};
    for (const runtime::Variable& variable : program.variables) names.insert(variable.behavior);
    for (const runtime::Remote& remote : program.remotes) names.insert(remote.behavior);
    for (const runtime::AskedKind& kind : program.kinds_asked) names.insert(kind.behavior);
    for (const runtime::Effect& effect : program.effects) names.insert(effect.behavior);
    std::erase_if(names, [&](const std::string& name) { return name.empty() || program.is_a(name); });
    return names;
}

bool has_claims(const ProgramData* program) {
    return std::ranges::count(program->tree_nodes, TreeKind::Claim, &runtime::TreeNode::kind) > 0;
}

Finding too_many_claims(const ClaimSite& site) {
    return {.kind = FindingKind::Deadlock,
            .where = site.node->where,
            .text =
                "there are too many claims to try; it is unknown whether agents can wait for ever at this "
                "one or a later one",
            .states = {site.state},
            .unknown = true};
}

}  // namespace

DeadlockSearch::DeadlockSearch(std::span<const ProgramData* const> all, SolverBudget budget)
    : checked_(all),
      budget_(budget),
      known_(all.begin(), all.end()),
      any_claims_(std::ranges::any_of(all, has_claims)) {}

void DeadlockSearch::add(Subject& subject) {
    add_pairs(subject);
    if (any_claims_) add_named(subject.program, subject);
}

void DeadlockSearch::add_pairs(Subject& subject) {
    const auto [entry, is_new] = waits_.try_emplace(&subject.program);
    if (!is_new) return;
    entry->second = held_waits(subject, budget_.effort * pairs_of_claims);
    for (const HeldWait& pair : entry->second.pairs) {
        by_held_[resource_name(*pair.held)].push_back(&pair);
        wanted_with_[resource_name(*pair.held)].insert(resource_name(*pair.wanted));
    }
}

void DeadlockSearch::add_named(const ProgramData& namer, Subject& subject) {
    for (const std::string& name : behaviors_named_by(namer)) {
        const auto is_it = [&](const ProgramData* other) { return other->name == name; };
        const Program* const found = std::ranges::any_of(known_, is_it) ? nullptr : subject.neighbour(name);
        if (found == nullptr) continue;
        const ProgramData& program = ProgramData::of(named_.emplace_back(*found));
        known_.push_back(&program);
        Subject neighbour(program, checked_, budget_);
        add_pairs(neighbour);
        add_named(program, subject);
    }
}

bool DeadlockSearch::is_same_resource(const ClaimSite& a, const ClaimSite& b) const {
    const auto is_both = [&](const ProgramData* owner) {
        return owner->is_a(a.resource().behavior) && owner->is_a(b.resource().behavior) &&
               (!a.is_own || owner == a.program) && (!b.is_own || owner == b.program);
    };
    return resource_name(a) == resource_name(b) &&
           (a.resource().behavior == b.resource().behavior || std::ranges::any_of(known_, is_both));
}

// By the names of resources alone, which rules out most pairs at once.
bool DeadlockSearch::leads_to(std::string_view from, std::string_view to) const {
    std::set seen{from};
    for (std::vector waiting{from}; !waiting.empty() && !seen.contains(to);) {
        const auto onward = wanted_with_.find(waiting.back());
        waiting.pop_back();
        if (onward == wanted_with_.end()) continue;
        for (const std::string_view next : onward->second) {
            if (seen.insert(next).second) waiting.push_back(next);
        }
    }
    return seen.contains(to);
}

std::vector<std::int32_t> DeadlockSearch::capacities_of(const ClaimSite& site) const {
    std::vector capacities{site.resource().initial.as<std::int32_t>().value_or(1)};
    for (const ProgramData* owner : known_) {
        if (site.is_own || !owner->is_a(site.resource().behavior)) continue;
        const auto variable =
            std::ranges::find(owner->variables, resource_name(site), &runtime::Variable::name);
        if (variable != owner->variables.end())
            capacities.push_back(variable->initial.as<std::int32_t>().value_or(1));
    }
    return capacities;
}

bool DeadlockSearch::is_blocked_by(const HeldWait& waiter, const HeldWait& holder) const {
    const ClaimSite& wanted = *waiter.wanted;
    const ClaimSite& held = *holder.held;
    // Another version of a behaviour is never in the same world.
    if (wanted.program != held.program && wanted.program->name == held.program->name) return false;
    if (!is_same_resource(wanted, held)) return false;
    if (!wanted.is_own || !held.is_own) return true;
    // Then both are one agent, whose claims must take up all the places.
    const auto takes_a_place = [&](const std::unique_ptr<ClaimSite>& site) {
        return site->is_own && is_same_resource(*site, wanted) && site->can_be_held_during(wanted);
    };
    return held.can_be_held_during(wanted) &&
           std::ranges::count_if(waits_.at(wanted.program).sites, takes_a_place) >= capacities_of(wanted)[0];
}

std::set<Doubt> DeadlockSearch::doubts_of(const HeldWait& pair) const {
    std::set<Doubt> doubts = pair.doubts;
    if (!pair.same_owner && is_same_resource(*pair.held, *pair.wanted)) doubts.insert(Doubt::Owners);
    if (std::ranges::any_of(capacities_of(*pair.wanted), [](std::int32_t capacity) { return capacity != 1; }))
        doubts.insert(Doubt::Capacities);
    return doubts;
}

DeadlockSearch::Cycle DeadlockSearch::cycle_from(const HeldWait& start, bool with_doubts) {
    if (!with_doubts && !doubts_of(start).empty()) return {};
    std::map<const HeldWait*, const HeldWait*> came_from{{&start, nullptr}};
    Cycle queue{&start};
    for (std::size_t next = 0; next < queue.size(); ++next) {
        const HeldWait* const waiter = queue[next];
        if (is_blocked_by(*waiter, start)) {
            Cycle cycle;
            for (const HeldWait* pair = waiter; pair != nullptr; pair = came_from[pair])
                cycle.push_back(pair);
            std::ranges::reverse(cycle);
            return cycle;
        }
        for (const HeldWait* holder : by_held_[resource_name(*waiter->wanted)]) {
            if (links_left_ == 0) return {};
            --links_left_;
            if (came_from.contains(holder) || !is_blocked_by(*waiter, *holder)) continue;
            if (!with_doubts && !doubts_of(*holder).empty()) continue;
            came_from[holder] = waiter;
            queue.push_back(holder);
        }
    }
    return {};
}

Finding DeadlockSearch::describe(const Cycle& cycle) const {
    const HeldWait& first = *cycle[0];
    std::set<Doubt> doubts;
    std::vector<std::string> waits;
    for (const HeldWait* pair : cycle) {
        doubts.merge(doubts_of(*pair));
        const std::string who = pair == &first
                                    ? "this claim"
                                    : fmt::format("'{}' at {}", pair->wanted->program->name,
                                                  loader::place_of({{}, pair->wanted->node->where}));
        waits.push_back(fmt::format("{} waits for '{}' while '{}' is held", who, pair->wanted->node->label,
                                    pair->held->node->label));
    }
    // Agents that all pass through one claim may never be in there together.
    const auto lies_around_all = [&](const ClaimSite* gate) {
        return std::ranges::all_of(cycle, [&](const HeldWait* pair) {
            return std::ranges::any_of(pair->held->around, [&](const ClaimSite* outer) {
                return !outer->is_own && is_same_resource(*outer, *gate);
            });
        });
    };
    const bool is_alone = cycle.size() == 1 && first.same_owner;
    if (!is_alone && std::ranges::any_of(first.held->around, lies_around_all))
        doubts.insert(Doubt::OuterClaim);

    std::vector<std::string> reasons;
    reasons.reserve(doubts.size());
    for (const Doubt doubt : doubts) reasons.emplace_back(doubt_texts[static_cast<std::size_t>(doubt)]);
    const char* const what =
        is_alone ? "an agent can wait for ever for what it holds" : "agents can wait on each other for ever";
    return {.kind = FindingKind::Deadlock,
            .where = first.wanted->node->where,
            .text = doubts.empty() ? fmt::format("{}: {}", what, in_words(waits))
                                   : fmt::format("cannot tell whether {}: {}; it depends on {}", what,
                                                 in_words(waits), in_words(reasons)),
            .states = {first.wanted->state},
            .unknown = !doubts.empty()};
}

std::vector<Finding> DeadlockSearch::find_in(const ProgramData& program) {
    const HeldWaits& waits = waits_[&program];
    links_left_ = budget_.effort * links_tried;
    std::vector<Finding> findings;
    for (const bool with_doubts : {false, true}) {
        for (const HeldWait& pair : waits.pairs) {
            if (reported_.contains(&pair) ||
                !leads_to(resource_name(*pair.wanted), resource_name(*pair.held)))
                continue;
            const Cycle cycle = cycle_from(pair, with_doubts);
            if (cycle.empty() && links_left_ == 0) {
                findings.push_back(too_many_claims(*pair.wanted));
                return findings;
            }
            if (!cycle.empty()) findings.push_back(describe(cycle));
            reported_.insert(cycle.begin(), cycle.end());
        }
    }
    if (waits.left_off != nullptr) findings.push_back(too_many_claims(*waits.left_off));
    return findings;
}

}  // namespace formic::analysis
