#include "tools/analysis/held_waits.hpp"

#include <algorithm>
#include <map>
#include <variant>

#include "tools/analysis/code_walk.hpp"

namespace formic::analysis {
namespace {

/// The node of one word of the owner of a claim, unless steps compute that.
std::optional<runtime::NodeId> owner_word_of(const runtime::TreeNode& claim) {
    const auto* const assign =
        claim.code.size() == 1 ? std::get_if<runtime::Assign>(&claim.code[0].action) : nullptr;
    if (assign == nullptr) return std::nullopt;
    return std::ranges::min(assign->stores, {}, &runtime::Store::value).value;
}

/// Whether a child that fails is sure to make the node fail.
bool passes_failure_on(const runtime::TreeNode& node) {
    using enum TreeKind;
    constexpr std::array kinds{Sequence, ReactiveSequence, RoundRobin, Random, Best,
                               Repeat,   Timeout,          Cooldown,   Claim,  Fail};
    return !node.falls_through && std::ranges::count(kinds, node.kind) > 0;
}

class HeldWaitSearch {
public:
    HeldWaitSearch(Subject& subject, std::uint64_t most)
        : subject_(subject),
          program_(subject.program),
          outline_(subject),
          parts_(outline_.parts()),
          most_(most) {}

    HeldWaits run() && {
        for (PartIndex index = 0; index < parts_.size(); ++index) {
            const Part& part = parts_[index];
            if (part.node == nullptr || !part.node->claim || !subject_.reachable[part.state]) continue;
            add_site(index);
            if (!part.is_limited && outline_.may_last(*part.node)) lasting_.push_back(index);
        }
        for (const auto& [index, site] : sites_) {
            add_holds_during(index);
            if (tried_ <= most_) continue;
            found_.left_off = site;
            break;
        }
        return std::move(found_);
    }

private:
    /// What comes of a wait that is given up.
    enum class Sequel : std::uint8_t { Nothing, MayWaitAgain, WaitsAgain };

    void add_site(PartIndex index) {
        const Part& part = parts_[index];
        const auto word = owner_word_of(*part.node);
        ClaimSite site{&program_, part.node, part.state, word && is_self(*word)};
        for (PartIndex outer = index; outer != 0; outer = parts_[outer].parent) {
            site.path.emplace_back(outer, parts_[outer].is_concurrent);
            if (const auto found = sites_.find(outer); found != sites_.end())
                site.around.push_back(found->second);
        }
        site.path.emplace_back(0, parts_[0].is_concurrent);
        std::ranges::reverse(site.path);
        sites_[index] = found_.sites.emplace_back(std::make_unique<ClaimSite>(std::move(site))).get();
    }

    [[nodiscard]] bool is_self(runtime::NodeId word) const {
        return program_.nodes[word].op == Op::SelfRow || program_.nodes[word].op == Op::SelfGeneration;
    }

    // A claim beside the waiting one is given back when its own child ends.
    void add_holds_during(PartIndex wanted) {
        for (PartIndex branch = wanted; branch != 0; branch = parts_[branch].parent) {
            const PartIndex join = parts_[branch].parent;
            if (sites_.contains(join) && !parts_[join].is_limited) add_pair(join, wanted, join);
            if (!parts_[join].is_concurrent) continue;
            for (auto held = std::ranges::lower_bound(lasting_, join);
                 held != lasting_.end() && *held < parts_[join].end && tried_ <= most_; ++held) {
                if (!outline_.contains(branch, *held)) add_pair(*held, wanted, join);
            }
        }
    }

    void add_pair(PartIndex held, PartIndex wanted, PartIndex join) {
        ++tried_;
        HeldWait pair{sites_[held], sites_[wanted]};
        bool may_give_up = false;
        bool has_timed_way_out = false;
        for (const Part::TimeLimit& limit : limits_of(wanted)) {
            const Sequel sequel =
                outline_.contains(limit.reach, held) ? Sequel::Nothing : sequel_of(limit, wanted, join);
            if (sequel == Sequel::Nothing &&
                (limit.transition == nullptr || outline_.contains(limit.reach, held)))
                return;
            has_timed_way_out = has_timed_way_out || sequel == Sequel::Nothing;
            may_give_up = may_give_up || sequel == Sequel::MayWaitAgain;
        }
        // Another try may enter the state again, and so start its timers anew.
        if (has_timed_way_out && !may_give_up) return;
        if (may_give_up) pair.doubts.insert(Doubt::Retries);
        if (held != join) pair.doubts.insert(Doubt::Holder);
        if (held == join && parts_[wanted].is_conditional) pair.doubts.insert(Doubt::Conditions);
        pair.same_owner = has_same_owner(held, wanted);
        found_.pairs.push_back(std::move(pair));
    }

    std::vector<Part::TimeLimit> limits_of(PartIndex wanted) {
        std::vector<Part::TimeLimit> limits;
        if (const auto& patience = parts_[wanted].node->timer; patience && outline_.is_finite(*patience))
            limits.push_back({wanted, true});
        for (PartIndex outer = wanted; parts_[outer].is_limited; outer = parts_[outer].parent)
            limits.insert(limits.end(), parts_[outer].limits.begin(), parts_[outer].limits.end());
        return limits;
    }

    /// As long as the agent stays below `join`.
    [[nodiscard]] Sequel sequel_of(const Part::TimeLimit& limit, PartIndex wanted, PartIndex join) const {
        if (limit.transition != nullptr && may_return({limit.transition}, wanted, join))
            return Sequel::MayWaitAgain;
        bool fails = limit.fails;
        for (PartIndex below = limit.reach; parts_[below].parent != join; below = parts_[below].parent) {
            const Part& part = parts_[parts_[below].parent];
            if (part.node == nullptr) {
                if (parts_[below].node != nullptr && may_restart(part.state, fails, wanted, join))
                    return Sequel::MayWaitAgain;
                fails = false;
                continue;
            }
            const bool is_endless = !part.node->value;
            if (part.node->kind == TreeKind::Retry && is_endless)
                return fails ? Sequel::WaitsAgain : Sequel::MayWaitAgain;
            if (part.node->kind == TreeKind::Repeat && is_endless && !fails) return Sequel::MayWaitAgain;
            const bool goes_on = part.node->kind == TreeKind::ReactiveSelector ||
                                 (part.node->kind == TreeKind::ReactiveSequence && !fails);
            if (goes_on && parts_[below].end != part.end) return Sequel::MayWaitAgain;
            fails = fails && passes_failure_on(*part.node);
        }
        return Sequel::Nothing;
    }

    /// A tree that has ended starts again, unless a transition leaves its state.
    [[nodiscard]] bool may_restart(StateIndex state, bool fails, PartIndex wanted, PartIndex join) const {
        std::vector<const Transition*> onward;
        bool takes_failure = false;
        bool takes_success = fails;
        for (const TransitionIndex index : program_.states[state].transitions) {
            const Transition& transition = program_.transitions[index];
            if (!transition.on_failed && (fails || !transition.on_done)) continue;
            onward.push_back(&transition);
            if (transition.guard || transition.cooldown || transition.routes[0].domain == no_state) continue;
            takes_failure = takes_failure || transition.on_failed;
            takes_success = takes_success || transition.on_done;
        }
        return !takes_failure || !takes_success || may_return(std::move(onward), wanted, join);
    }

    /// Whether these transitions, and those that can follow, may lead back to the claim below `join`.
    [[nodiscard]] bool may_return(std::vector<const Transition*> onward, PartIndex wanted,
                                  PartIndex join) const {
        const StateIndex home = parts_[wanted].state;
        const StateIndex outer = parts_[join].state;
        const auto overlap = [&](StateIndex a, StateIndex b) {
            return program_.contains(a, b) || program_.contains(b, a);
        };
        for (std::set<StateIndex> seen; !onward.empty();) {
            const Transition* const transition = onward.back();
            onward.pop_back();
            for (const Route& route : transition->routes) {
                if (route.domain <= outer) continue;  // It stays, or it gives the held resource back.
                if (route.kind != Route::Kind::To) return true;
                for (const StateIndex target : route.targets) {
                    if (overlap(target, home)) return true;
                    if (seen.insert(target).second) add_transitions_at(target, outer, onward);
                }
            }
        }
        return false;
    }

    /// Of the states inside `outer` that can be active with the target.
    void add_transitions_at(StateIndex target, StateIndex outer,
                            std::vector<const Transition*>& onward) const {
        const auto add = [&](StateIndex state) {
            for (const TransitionIndex index : program_.states[state].transitions)
                onward.push_back(&program_.transitions[index]);
        };
        for (StateIndex state = target; state < program_.states[target].end; ++state) add(state);
        if (program_.states[target].ending != Ending::None &&
            program_.states[program_.states[target].parent].parent == outer)
            return;  // The machine has ended.
        for (StateIndex state = program_.states[target].parent; state > outer;
             state = program_.states[state].parent)
            add(state);
    }

    bool has_same_owner(PartIndex held, PartIndex wanted) {
        const auto word = owner_word_of(*parts_[held].node);
        if (!word || word != owner_word_of(*parts_[wanted].node)) return false;
        Footprint code;
        for (PartIndex index = held; index < parts_[held].end; ++index) {
            const Part& part = parts_[index];
            if (part.node != nullptr) {
                code.add(program_, part.node->code);
                code.add(program_, part.node->assignment);
                code.add(program_, part.node->finally);
            } else {
                code.assigned.merge(footprint(program_, part.state).assigned);
            }
        }
        const Node& owner = program_.nodes[*word];
        return operand_count(owner.op) == 0 &&
               (owner.op != Op::Variable || !code.assigned.contains(owner.index));
    }

    Subject& subject_;
    const ProgramData& program_;
    Outline outline_;
    const std::vector<Part>& parts_;
    std::uint64_t most_;
    std::uint64_t tried_ = 0;
    std::map<PartIndex, const ClaimSite*> sites_;
    std::vector<PartIndex> lasting_;  ///< The claims that may be held for ever, in ascending order.
    HeldWaits found_;
};

}  // namespace

bool ClaimSite::can_be_held_during(const ClaimSite& other) const {
    if (program != other.program || this == &other) return false;
    const auto [own, others] = std::ranges::mismatch(path, other.path);
    return own == path.end() || (others != other.path.end() && std::prev(own)->second);
}

HeldWaits held_waits(Subject& subject, std::uint64_t most) {
    const auto claims = [](const runtime::TreeNode& node) { return node.claim.has_value(); };
    if (std::ranges::count_if(subject.program.tree_nodes, claims) < 2) return {};
    return HeldWaitSearch(subject, most).run();
}

}  // namespace formic::analysis
