#include "property/tree_writer.hpp"

#include <utility>

#include <fmt/format.h>

#include "property/vocabulary.hpp"

namespace formic::property {
namespace {

Lines list(const std::string& kind, const std::vector<Lines>& nodes) {
    Lines items;
    for (const Lines& node : nodes) append(items, nested("-", node));
    return nested(kind + ":", items);
}

}  // namespace

Lines TreeWriter::write(const Names& machines) {
    // Deep in a tree, a machine would seldom run for long enough to lose its resource and get it back.
    const bool is_claimed = traits_.claims && !machines.empty() && dice_.chance(0.6);
    Lines lines =
        nested("tree:", is_claimed ? claim(dice_.below(2), machines) : node(dice_.between(1, 4), machines));
    code_.subtree_ids.clear();
    return lines;
}

Lines TreeWriter::subtrees(bool of_library) const {
    Lines lines;
    for (const auto& [name, in_library, definition, stand_in, ids] : subtrees_) {
        if (in_library == of_library)
            append(lines, nested(name + ":", stand_in.empty() ? definition : stand_in));
    }
    return lines.empty() ? lines : nested("trees:", lines);
}

Lines TreeWriter::replacements() const {
    Lines lines;
    for (const auto& [name, in_library, definition, stand_in, ids] : subtrees_) {
        if (!stand_in.empty()) append(lines, nested(name + ":", definition));
    }
    return lines.empty() ? lines : nested("trees:", lines);
}

Lines TreeWriter::node(std::size_t depth, const Names& machines) {
    Lines keys = bare_node(depth, machines);
    if (traits_.shape.coordination && dice_.chance(0.2))
        append(keys, statement_lines(dice_, "finally", code_.statements(dice_.between(1, 2))));
    return keys;
}

Lines TreeWriter::bare_node(std::size_t depth, const Names& machines) {
    if (machines.size() <= 1 && (depth == 0 || dice_.chance(0.15)))
        return machines.empty() ? leaf() : Lines{"machine: " + machines[0]};
    const std::size_t below = depth == 0 ? 0 : depth - 1;
    if (machines.empty() && dice_.chance(traits_.shape.coordination ? 0.2 : 0.12)) return subtree(below);
    if (traits_.claims && dice_.chance(0.3)) return claim(below, machines);
    if (traits_.shape.coordination && dice_.chance(0.35)) {
        return resilient(dice_.one_of({"best", "best", "random", "sequence", "sequence", "selector",
                                       "parallel", "cooldown"}),
                         below, machines);
    }
    return dice_.chance(0.6) ? composite(below, machines) : decorator(below, machines);
}

Lines TreeWriter::wait_for() {
    const std::string pattern = code_.event_patterns().front();
    Lines keys{"wait_for: " + in_quotes(pattern)};
    code_.read_events({pattern});
    if (dice_.chance(0.3)) keys.push_back("when: " + in_quotes(code_.condition()));
    if (dice_.chance(0.6)) append(keys, statement_lines(dice_, "do", code_.statements(dice_.between(1, 2))));
    code_.read_events({});
    return keys;
}

Lines TreeWriter::claim(std::size_t depth, const Names& machines) {
    const Lines child = dice_.chance(0.25) ? claim(depth, machines) : node(depth, machines);
    Lines keys = dice_.chance(0.4) ? list("claim", {child, {"wait: 0.5s"}}) : nested("claim:", child);
    keys.push_back("of: " + in_quotes(code_.resource()));
    if (dice_.chance(0.4)) keys.push_back("priority: " + in_quotes(code_.score()));
    if (dice_.chance(0.3)) keys.push_back("patience: " + in_quotes(code_.duration()));
    return keys;
}

Lines TreeWriter::resilient(const std::string& kind, std::size_t depth, const Names& machines) {
    const bool remembers = kind == "sequence" || kind == "selector";
    const bool chooses = kind == "best" || kind == "random";
    const bool is_lasting = remembers || kind == "cooldown";
    const std::string id = is_lasting ? code_.declare_id(!remembers) : code_.new_id();
    std::vector<Lines> nodes = children(depth, machines);
    if (chooses) nodes.push_back(list("sequence", {{"check: if2 > 0"}, leaf(), leaf()}));
    if (remembers) nodes.push_back({"wait: 0.3s"});
    for (Lines& child : nodes) {
        if (chooses) child.push_back((kind == "best" ? "score: " : "weight: ") + in_quotes(code_.score()));
    }
    Lines keys = list(kind, nodes);
    keys.push_back("id: " + id);
    if (kind == "best" && dice_.chance(0.3)) keys.push_back("inertia: " + in_quotes(code_.score()));
    keys.push_back(chooses              ? "fall_through: true"
                   : remembers          ? "memory: true"
                   : kind == "parallel" ? "needs: first"
                                        : "for: " + in_quotes(dice_.chance(0.5) ? "1s" : code_.duration()));
    if (!is_lasting || dice_.chance(0.6)) return keys;
    return list("parallel", {{fmt::format("do: if if0 > 1 {{ reset {} }}", id)}, keys});
}

Lines TreeWriter::leaf() {
    if (traits_.shape.coordination && dice_.chance(0.15)) return wait_for();
    if (traits_.tasks && dice_.chance(0.4)) return {"task: " + in_quotes(code_.task())};
    if (dice_.chance(0.35)) return {"wait: " + in_quotes(code_.duration())};
    if (dice_.chance(0.5)) return statement_lines(dice_, "do", code_.statements(dice_.between(1, 2)));
    if (dice_.chance(0.15)) return {dice_.one_of({"succeed:", "fail:"})};
    return {"check: " + in_quotes(dice_.chance(0.5) ? code_.condition() : "if1 > -2")};
}

std::vector<Lines> TreeWriter::children(std::size_t depth, const Names& machines) {
    std::vector<Names> shares(dice_.between(1, depth > 1 ? 3 : 4));
    for (const std::string& machine : machines) shares[dice_.below(shares.size())].push_back(machine);
    std::vector<Lines> nodes;
    nodes.reserve(shares.size());
    for (const Names& share : shares) nodes.push_back(node(depth, share));
    return nodes;
}

Lines TreeWriter::composite(std::size_t depth, const Names& machines) {
    const std::string kind = dice_.one_of({"sequence", "sequence", "selector", "reactive_sequence",
                                           "reactive_selector", "parallel", "random", "best", "round_robin"});
    std::vector<Lines> nodes = children(depth, machines);
    for (Lines& child : nodes) {
        if (kind == "best") child.push_back("score: " + in_quotes(code_.score()));
        if (kind == "random" && dice_.chance(0.7)) child.push_back("weight: " + in_quotes(code_.score()));
    }
    Lines keys = list(kind, nodes);
    if (kind == "best" && dice_.chance(0.5)) keys.push_back("inertia: " + in_quotes(code_.score()));
    if (kind == "parallel" && dice_.chance(0.7)) {
        keys.push_back("needs: " + (dice_.chance(0.5) ? std::to_string(dice_.between(1, nodes.size()))
                                                      : dice_.one_of({"any", "all"})));
    }
    return keys;
}

Lines TreeWriter::decorator(std::size_t depth, const Names& machines) {
    const std::string kind =
        dice_.one_of({"invert", "succeed", "fail", "repeat", "retry", "timeout", "cooldown"});
    Lines keys =
        dice_.chance(0.2) ? list(kind, children(depth, machines)) : nested(kind + ":", node(depth, machines));
    if (kind == "timeout") keys.push_back("after: " + in_quotes(code_.duration()));
    if (kind == "cooldown") keys.push_back("for: " + in_quotes(code_.duration()));
    if ((kind == "repeat" || kind == "retry") && dice_.chance(0.8))
        keys.push_back("times: " + in_quotes(dice_.chance(0.5) ? "2" : code_.value_to_store('i')));
    return keys;
}

// Only the behaviour's own file sees its own subtrees.
Lines TreeWriter::subtree(std::size_t depth) {
    const bool needs_library = in_library_ || code_.is_in_used_file();
    std::size_t index = dice_.below(subtrees_.size() + 1);
    if (index == subtrees_.size() || (needs_library && !subtrees_[index].in_library)) {
        subtrees_.push_back(define_subtree(depth, needs_library || dice_.chance(0.3)));
        index = subtrees_.size() - 1;
    }
    if (subtrees_[index].ids.empty() || dice_.chance(0.6)) return use_of(index);
    const std::vector<Lines> twice{use_of(index), use_of(index),
                                   statement_lines(dice_, "do", code_.statements(3))};
    return list("parallel", twice);
}

Lines TreeWriter::use_of(std::size_t index) {
    Lines keys{"subtree: " + subtrees_[index].name};
    if (subtrees_[index].in_library && !in_library_) keys.push_back("from: " + library_);
    Lines arguments;
    for (const char sort : argument_sorts) {
        if (dice_.chance(0.6)) arguments.push_back(fmt::format("t{}: \"{}\"", sort, code_.argument(sort)));
    }
    if (traits_.shape.coordination) {
        for (const char sort : output_sorts)
            arguments.push_back(fmt::format("r{}: {}", sort, code_.output(sort)));
        if (dice_.chance(0.3)) keys.push_back("id: " + code_.new_id());
    }
    if (!arguments.empty()) append(keys, nested("with:", arguments));
    const std::vector<CodeWriter::Id>& ids = subtrees_[index].ids;
    code_.subtree_ids.insert(code_.subtree_ids.end(), ids.begin(), ids.end());
    return keys;
}

TreeWriter::Subtree TreeWriter::define_subtree(std::size_t depth, bool in_library) {
    const bool was_in_library = std::exchange(in_library_, in_library);
    std::vector<CodeWriter::Id> ids = std::exchange(code_.subtree_ids, {});
    code_.enter_subtree();
    const bool is_ability = traits_.shape.coordination && dice_.chance(0.25);
    Lines definition = nested("tree:", is_ability ? resilient("cooldown", depth, {}) : node(depth, {}));
    code_.leave_subtree();
    std::swap(ids, code_.subtree_ids);
    in_library_ = was_in_library;
    if (traits_.shape.coordination) {
        definition.push_back(fmt::format("vars: {{lf: {}, li: int, lu: vec2}}",
                                         dice_.one_of({"1.5", "{type: float, initial: pf0}"})));
    }
    definition.push_back(
        fmt::format("params: {{tf: {}.5, ti: {{type: int, default: 2}}, tb: true, tu: {{type: vec2, default: "
                    "[1, -2]}}{}}}",
                    dice_.below(3), traits_.shape.coordination ? ", rf: float, ri: int, ru: vec2" : ""));
    Lines stand_in;
    if (traits_.extends && !in_library && dice_.chance(0.6)) {
        stand_in = {dice_.chance(0.5) ? "abstract: true" : fmt::format("tree: {{check: {}}}", replaced),
                    definition.back()};
    }
    return {fmt::format("t{}", subtrees_.size()), in_library, definition, stand_in, ids};
}

}  // namespace formic::property
