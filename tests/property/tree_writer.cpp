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
    return nested("tree:", node(dice_.between(1, 4), machines));
}

Lines TreeWriter::subtrees(bool of_library) const {
    Lines lines;
    for (const auto& [name, in_library, definition, stand_in] : subtrees_) {
        if (in_library == of_library)
            append(lines, nested(name + ":", stand_in.empty() ? definition : stand_in));
    }
    return lines.empty() ? lines : nested("trees:", lines);
}

Lines TreeWriter::replacements() const {
    Lines lines;
    for (const auto& [name, in_library, definition, stand_in] : subtrees_) {
        if (!stand_in.empty()) append(lines, nested(name + ":", definition));
    }
    return lines.empty() ? lines : nested("trees:", lines);
}

Lines TreeWriter::node(std::size_t depth, const Names& machines) {
    if (machines.size() <= 1 && (depth == 0 || dice_.chance(0.15)))
        return machines.empty() ? leaf() : Lines{"machine: " + machines[0]};
    const std::size_t below = depth == 0 ? 0 : depth - 1;
    if (machines.empty() && dice_.chance(0.12)) return subtree(below);
    return dice_.chance(0.6) ? composite(below, machines) : decorator(below, machines);
}

Lines TreeWriter::leaf() {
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
    Lines keys{"subtree: " + subtrees_[index].name};
    if (subtrees_[index].in_library && !in_library_) keys.push_back("from: " + library_);
    Lines arguments;
    for (const char sort : argument_sorts) {
        if (dice_.chance(0.6)) arguments.push_back(fmt::format("t{}: \"{}\"", sort, code_.argument(sort)));
    }
    if (!arguments.empty()) append(keys, nested("with:", arguments));
    return keys;
}

TreeWriter::Subtree TreeWriter::define_subtree(std::size_t depth, bool in_library) {
    const bool was_in_library = std::exchange(in_library_, in_library);
    code_.enter_subtree();
    Lines definition = nested("tree:", node(depth, {}));
    code_.leave_subtree();
    in_library_ = was_in_library;
    definition.push_back(fmt::format(
        "params: {{tf: {}.5, ti: {{type: int, default: 2}}, tb: true, tu: {{type: vec2, default: [1, -2]}}}}",
        dice_.below(3)));
    Lines stand_in;
    if (traits_.extends && !in_library && dice_.chance(0.6)) {
        stand_in = {dice_.chance(0.5) ? "abstract: true" : fmt::format("tree: {{check: {}}}", replaced),
                    definition.back()};
    }
    return {fmt::format("t{}", subtrees_.size()), in_library, definition, stand_in};
}

}  // namespace formic::property
