#include "property/transition_writer.hpp"

#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

namespace formic::property {

Lines TransitionWriter::write(std::size_t source, bool heads_file) {
    heads_file_ = heads_file;
    Lines list;
    std::map<std::string, Lines> table;
    for (Draft& draft : drafts(source)) {
        if (draft.on.size() == 1 && !draft.keys.empty() && dice_.chance(0.3)) {
            append(table[draft.on.front()], nested("-", draft.keys));
            continue;
        }
        if (!draft.on.empty()) draft.keys.push_back(fmt::format("on: ['{}']", fmt::join(draft.on, "', '")));
        append(list, nested("-", draft.keys));
    }
    Lines rows;
    for (const auto& [event, transitions] : table) append(rows, nested("'" + event + "':", transitions));
    if (!traits_.events.empty() && table.empty() && !traits_.raises && outline_.can_reach_any(source) &&
        dice_.chance(0.3))
        rows.push_back("hush: " + outline_.name_or_path(destination(source)));

    Lines first = list.empty() ? list : nested("transitions:", list);
    Lines second = rows.empty() ? rows : nested("on:", rows);
    if (dice_.chance(0.5)) std::swap(first, second);
    append(first, second);
    return first;
}

std::vector<TransitionWriter::Draft> TransitionWriter::drafts(std::size_t source) {
    std::vector<Draft> all;
    const auto add = [&](Draft draft) {
        all.insert(all.begin() + static_cast<std::ptrdiff_t>(dice_.below(all.size() + 1)), std::move(draft));
    };
    const Node& node = outline_[source];
    const std::size_t extra = traits_.events.empty() ? 0 : 1;
    const bool is_busy = node.has_tree || !node.children.empty();
    for (std::size_t left = is_busy ? dice_.below(3 + extra) : dice_.between(1, 4); left > 0; --left)
        add(finish(trigger(), source));

    for (const std::size_t child : node.children) {
        if (outline_[child].pushed) add(finish(trigger(), source, push(child)));
    }
    if (node.pushed && dice_.chance(0.8)) add(finish(trigger(), source, {"pop: true"}));
    if (!node.interruptible) {
        add({.keys = {"after: " + in_quotes(code_.duration()),
                      "to: " + outline_.name_or_path(outline_.child(node.parent))}});
    }
    if ((node.has_tree || outline_.can_end(source)) && dice_.chance(0.8)) add(finish(ending(), source));
    if ((traits_.members || traits_.leader) && dice_.chance(0.4)) add(finish(squad_news(), source));
    if (traits_.defers && dice_.chance(0.3)) add(passer());
    if (traits_.runaway && dice_.chance(0.3)) add(runaway(source));
    return all;
}

TransitionWriter::Draft TransitionWriter::trigger() {
    if (!traits_.events.empty() && dice_.chance(0.45)) {
        Draft draft{.on = code_.event_patterns()};
        code_.read_events(draft.on);
        return draft;
    }
    if (traits_.immediates && dice_.chance(0.2)) {
        code_.read_events({"*"});
        return {.keys = {"immediate: true"}, .needs_condition = dice_.chance(0.9), .may_loop = true};
    }
    if (traits_.shape.coordination && dice_.chance(0.12)) {
        const std::string key = dice_.one_of({"after: ", "every: "});
        return {.keys = {key + in_quotes(code_.timer_of_event())}};
    }
    if (traits_.every && dice_.chance(0.25)) return {.keys = {"every: " + in_quotes(code_.period())}};
    if (dice_.chance(0.35)) return {.keys = {"after: " + in_quotes(code_.duration())}};
    return {.needs_condition = true};
}

TransitionWriter::Draft TransitionWriter::ending() {
    Draft draft{.on = {dice_.one_of({"done", "done", "failed"})}, .may_loop = true};
    if (dice_.chance(0.4)) draft.on = {"done", "failed"};
    code_.read_events(draft.on);
    return draft;
}

TransitionWriter::Draft TransitionWriter::squad_news() {
    Draft draft;
    if (traits_.members) draft.on = {"member_joined", "member_left", "member_died"};
    if (traits_.leader) draft.on.emplace_back("leader_died");
    if (dice_.chance(0.5)) draft.on = {std::string(dice_.pick(draft.on))};
    code_.read_events(draft.on);
    return draft;
}

TransitionWriter::Draft TransitionWriter::finish(Draft draft, std::size_t source, Lines target) {
    if (target.empty() && dice_.chance(0.8)) target = any_target(source);
    Lines& keys = draft.keys;
    Lines conditions;
    if (draft.needs_condition || dice_.chance(0.3)) conditions.push_back("(" + code_.condition() + ")");
    // Claims take some ticks to come to anything.
    if (traits_.claims && !target.empty() && dice_.chance(0.5)) conditions.emplace_back("if1 > 2");
    // An outer state that often moves would keep the inner ones from ever being tested.
    if (draft.needs_condition && !target.empty() && !outline_[source].children.empty())
        conditions.emplace_back("if2 < -2");
    if (draft.may_loop) conditions.emplace_back("fuel > 0");
    if (!conditions.empty()) keys.push_back(fmt::format("when: \"{}\"", fmt::join(conditions, " and ")));

    Lines actions = target.empty() || dice_.chance(0.4) ? code_.statements(dice_.between(1, 4)) : Lines{};
    if (draft.may_loop) actions.emplace_back("fuel -= 1");
    if (!actions.empty()) append(keys, statement_lines(dice_, "do", actions));

    if (traits_.cooldowns && dice_.chance(0.25)) {
        keys.push_back(dice_.chance(0.3) ? "once: true" : "cooldown: " + in_quotes(code_.duration()));
        if (traits_.shape.coordination) keys.push_back("id: " + code_.declare_id(true));
    }
    if ((traits_.uninterruptible || traits_.parallel) && dice_.chance(0.15)) keys.emplace_back("force: true");
    const bool may_continue = traits_.shape.archetypes || traits_.shape.coordination;
    if (may_continue && !draft.on.empty() && target.empty() && dice_.chance(0.6))
        keys.emplace_back("continue: true");
    append(keys, target);
    code_.read_events({});
    return draft;
}

TransitionWriter::Draft TransitionWriter::passer() {
    Draft draft{.on = code_.event_patterns(), .keys = {"do: tally = tally * 3 + 1", "continue: true"}};
    if (dice_.chance(0.3)) draft.keys.emplace_back("when: if0 > 0");
    if (dice_.chance(0.3)) draft.keys.emplace_back("force: true");
    return draft;
}

TransitionWriter::Draft TransitionWriter::runaway(std::size_t source) {
    if (traits_.events.empty() || dice_.chance(0.15)) {
        const bool moves =
            outline_.can_reach(source, source) && outline_[source].children.empty() && dice_.chance(0.5);
        return {.keys = {"immediate: true", "when: lucky and ib0",
                         moves ? "to: " + outline_[source].name : "do: vi0 += 1"}};
    }
    return {.on = {"hush"}, .keys = {"when: lucky", "do: raise hush; vi1 += 1; raise hush"}};
}

Lines TransitionWriter::any_target(std::size_t source) {
    if (!outline_.can_reach_any(source)) return {};
    if (traits_.stacks && dice_.chance(0.2)) {
        if (is_in_pushed_state(source) && dice_.chance(0.5)) return {"pop: true"};
        const std::size_t pushed =
            outline_[source].pushed && dice_.chance(0.5) ? source : outline_.any_pushed_state();
        if (pushed != 0 && ((source == 0 && !traits_.shape.trees) || source == outline_[pushed].parent) &&
            dice_.chance(0.2))
            return {"pop: true"};
        if (outline_.can_reach(source, pushed) && outline_.can_coexist(source, outline_[pushed].parent))
            return push(pushed);
    }
    if (can_go_back(source) && dice_.chance(0.2)) return {"back: true"};

    const bool chooses = traits_.choices && dice_.chance(0.3);
    Lines keys = chooses ? options(source) : Lines{"to: [" + outline_.target_text(destination(source)) + "]"};
    if (traits_.shape.feature_share > 0 && !outline_[source].children.empty() && dice_.chance(0.5))
        keys.emplace_back("internal: true");
    return keys;
}

Lines TransitionWriter::push(std::size_t state) {
    Lines keys{"push: " + outline_.name_or_path(state)};
    if (dice_.chance(0.15)) keys.emplace_back("recursive: true");
    return keys;
}

Lines TransitionWriter::options(std::size_t source) {
    std::set<std::size_t> states;
    for (std::size_t left = dice_.between(1, 4); left > 0; --left) states.insert(destination(source));
    Lines entries;
    for (const std::size_t state : states) {
        const Node& node = outline_[state];
        const std::string name =
            !node.restores.empty() && dice_.chance(0.3) ? node.history_name() : node.name;
        entries.push_back(name + ": " + in_quotes(code_.score()));
    }
    if (can_go_back(source) && dice_.chance(0.3)) entries.push_back("back: " + in_quotes(code_.score()));
    std::swap(entries.front(), entries[dice_.below(entries.size())]);

    if (dice_.chance(0.5)) return nested("random:", entries);
    Lines keys = nested("best:", entries);
    if (dice_.chance(0.5)) keys.push_back("inertia: " + in_quotes(code_.score()));
    return keys;
}

std::size_t TransitionWriter::destination(std::size_t source) {
    const std::size_t target = candidate(source);
    return outline_.can_reach(source, target) ? target : destination(source);
}

std::size_t TransitionWriter::candidate(std::size_t source) {
    const Node& node = outline_[source];
    // Regions and stacks get to do little if most transitions leave them.
    const bool stays_near =
        (traits_.parallel || traits_.stacks || traits_.finals || traits_.shape.trees) && dice_.chance(0.65);
    if (stays_near && outline_.is_region(source) && !node.children.empty()) return outline_.child(source);
    if (stays_near) return outline_.child(node.parent);
    if (source != 0 && dice_.chance(0.08)) return source;
    if (node.parent != 0 && dice_.chance(0.1)) return node.parent;
    if (!node.children.empty() && dice_.chance(0.3)) return outline_.descendant(source);
    return outline_.any_state();
}

bool TransitionWriter::can_go_back(std::size_t source) const {
    const Node& parent =
        outline_[heads_file_ || outline_.is_machine(source) ? source : outline_[source].parent];
    return traits_.back && !parent.parallel && !parent.has_tree && !parent.children.empty();
}

bool TransitionWriter::is_in_pushed_state(std::size_t source) const {
    return source != 0 && (outline_[source].pushed || is_in_pushed_state(outline_[source].parent));
}

}  // namespace formic::property
