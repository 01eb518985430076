#include "property/behavior_writer.hpp"

#include <type_traits>
#include <vector>

#include <fmt/format.h>

#include "property/code_writer.hpp"
#include "property/vocabulary.hpp"

namespace formic::property {
namespace {

constexpr std::size_t deepest_state = 4;

std::string declaration(Dice& dice, char sort, std::size_t which) {
    const auto small = [&] { return static_cast<int>(dice.below(9)) - 4; };
    const auto with_default = [&](const auto& initial) {
        return fmt::format("{{type: {}, default: {}}}", name_of(type_of_sort(sort)), initial);
    };
    switch (sort) {
    case 'f': return fmt::format("{}", small() / 2.0);
    case 'i': return with_default(small());
    case 'b': return fmt::format("{}", dice.chance(0.5));
    case 'u': return with_default(fmt::format("[{}]", fmt::join(std::array{small(), small()}, ", ")));
    case 'w':
        return with_default(fmt::format("[{}]", fmt::join(std::array{small(), small(), small()}, ", ")));
    case 's': return with_default(dice.one_of({"red", "green"}));
    case 'k': return fmt::format("agent<{}>", behavior_names[which]);
    case 'o': return fmt::format("agent<{}>", behavior_names[1 - which]);
    default: return "agent";
    }
}

// The order is random, so that the two behaviours lay out their columns differently.
std::string section(Dice dice, Role role, std::size_t which) {
    std::vector<std::string> lines;
    for (const Slot& slot : slots) {
        if (slot.role() != role) continue;
        const auto place = static_cast<std::ptrdiff_t>(dice.below(lines.size() + 1));
        lines.insert(lines.begin() + place,
                     fmt::format("  {}: {}\n", slot.name, declaration(dice, slot.sort(), which)));
    }
    return fmt::format("{}", fmt::join(lines, ""));
}

std::string host_section() {
    std::string text = "host:\n";
    for_each_host_function([&]<class R, class... P>(const char* name, R (*)(P...)) {
        const std::vector<std::string_view> arguments{name_of(type_of<P>())...};
        if constexpr (std::is_void_v<R>) {
            text += fmt::format("  {}: {{action: [{}]}}\n", name, fmt::join(arguments, ", "));
        } else {
            text += fmt::format("  {}: {{query: [{}], returns: {}}}\n", name, fmt::join(arguments, ", "),
                                name_of(type_of<R>()));
        }
    });
    return text;
}

struct Node {
    std::string name;
    std::string path;
    std::size_t parent = 0;
    std::size_t depth = 0;
    std::vector<std::size_t> children;
};

std::vector<Node> random_tree(Dice& dice, std::size_t states) {
    std::vector<Node> nodes(1);
    const double flatness = dice.one_of({0.1, 0.4, 0.7, 1.0});
    while (nodes.size() <= states) {
        const std::size_t parent = dice.chance(flatness) ? 0 : dice.below(nodes.size());
        if (nodes[parent].depth == deepest_state) continue;
        const std::string name = fmt::format("s{}", nodes.size());
        nodes[parent].children.push_back(nodes.size());
        nodes.push_back(
            {name, parent == 0 ? name : nodes[parent].path + "." + name, parent, nodes[parent].depth + 1});
    }
    return nodes;
}

std::vector<std::string> paths_of(const std::vector<Node>& nodes) {
    std::vector<std::string> paths;
    for (std::size_t i = 1; i < nodes.size(); ++i) paths.push_back(nodes[i].path);
    return paths;
}

class StateWriter {
public:
    StateWriter(Dice& dice, const BehaviorShape& shape)
        : dice_(dice),
          nodes_(random_tree(dice, shape.states)),
          code_(dice, paths_of(nodes_), shape.common_share) {}

    std::string write() {
        write_state(0, "");
        return text_;
    }

private:
    void write_state(std::size_t index, const std::string& indent) {
        const Node& node = nodes_[index];
        for (const char* key : {"enter", "update", "exit"}) {
            if (dice_.chance(0.65)) write_statements(key, indent);
        }
        const std::size_t transitions = node.children.empty() ? dice_.between(1, 4) : dice_.below(3);
        if (transitions > 0) text_ += indent + "transitions:\n";
        for (std::size_t i = 0; i < transitions; ++i) write_transition(index, indent + "  ");

        if (node.children.empty()) return;
        if (dice_.chance(0.3))
            text_ += fmt::format("{}initial: {}\n", indent, nodes_[descendant(index)].name);
        text_ += indent + "states:\n";
        for (const std::size_t child : node.children) {
            text_ += fmt::format("{}  {}:\n", indent, nodes_[child].name);
            write_state(child, indent + "    ");
        }
    }

    void write_statements(std::string_view key, const std::string& indent) {
        const bool as_list = dice_.chance(0.5);
        text_ += fmt::format("{}{}:{}\n", indent, key, as_list ? "" : " |");
        for (const std::string& line : code_.statements(dice_.between(1, 4))) {
            text_ += indent + (as_list ? "  - \"" + line + "\"\n" : "  " + line + "\n");
        }
    }

    void write_transition(std::size_t source, const std::string& indent) {
        const bool timed = dice_.chance(0.35);
        const bool moves = dice_.chance(0.8);
        text_ += indent + "-\n";
        if (timed) text_ += fmt::format("{}  after: \"{}\"\n", indent, code_.duration());
        if (!timed || dice_.chance(0.4)) {
            // An outer state that often moves would keep the inner ones from ever being tested.
            const bool rare = moves && !timed && !nodes_[source].children.empty();
            text_ +=
                fmt::format("{}  when: \"({}){}\"\n", indent, code_.condition(), rare ? " and if2 < -2" : "");
        }
        if (!moves || dice_.chance(0.4)) write_statements("do", indent + "  ");
        if (!moves) return;
        const Node& to = nodes_[target(source)];
        text_ += fmt::format("{}  to: {}\n", indent, dice_.chance(0.5) ? to.name : to.path);
    }

    std::size_t target(std::size_t source) {
        const Node& node = nodes_[source];
        if (source != 0 && dice_.chance(0.08)) return source;
        if (node.parent != 0 && dice_.chance(0.1)) return node.parent;
        if (!node.children.empty() && dice_.chance(0.3)) return descendant(source);
        return dice_.between(1, nodes_.size() - 1);
    }

    std::size_t descendant(std::size_t index) {
        const std::size_t child = dice_.pick(nodes_[index].children);
        return nodes_[child].children.empty() || dice_.chance(0.6) ? child : descendant(child);
    }

    Dice& dice_;
    std::vector<Node> nodes_;
    CodeWriter code_;
    std::string text_;
};

}  // namespace

std::string write_behavior(Dice& dice, std::size_t which, const BehaviorShape& shape) {
    const auto fresh_dice = [&] { return Dice(dice.below(1U << 24U)); };
    std::string text = fmt::format("behavior: {}\n", behavior_names[which]);
    text += "params:\n" + section(fresh_dice(), Role::Param, which);
    text += "inputs:\n" + section(fresh_dice(), Role::Input, which);
    text += "vars:\n" + section(fresh_dice(), Role::Var, which);
    text += "globals:\n" + section(Dice(0), Role::Global, which);  // The behaviours must agree on these.
    const std::string states = StateWriter(dice, shape).write();
    if (states.find("host_") != std::string::npos) text += host_section();
    return text + states;
}

}  // namespace formic::property
