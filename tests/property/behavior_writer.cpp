#include "property/behavior_writer.hpp"

#include <algorithm>
#include <type_traits>
#include <vector>

#include <fmt/format.h>

#include "property/transition_writer.hpp"
#include "property/tree_writer.hpp"
#include "property/vocabulary.hpp"

namespace formic::property {
namespace {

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

std::string host_section(const Traits& traits) {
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
    if (!traits.tasks) return text;
    for_each_task([&]<class... P>(const char* name, void (*)(P...)) {
        const std::vector<std::string_view> arguments{name_of(type_of<P>())...};
        text += fmt::format("  {}: {{task: [{}]}}\n", name, fmt::join(arguments, ", "));
    });
    return text;
}

std::string squad_keys(const Traits& traits) {
    std::string text;
    if (traits.members) text += fmt::format("members: {}\n", behavior_names[*traits.members]);
    if (traits.names_leader) text += fmt::format("leader: {}\n", behavior_names[*traits.leader]);
    if (!traits.position.empty()) text += fmt::format("position: {}\n", traits.position);
    return text;
}

std::string to_text(const Lines& lines) {
    return fmt::format("{}\n", fmt::join(lines, "\n"));
}

Lines event_section(Dice& dice, const Traits& traits) {
    Lines events;
    for (const EventKind& event : traits.events) {
        Lines fields;
        for (const char sort : event.sorts)
            fields.push_back(fmt::format("e{}: {}", sort, declaration(dice, sort, traits.which)));
        append(events, nested(fmt::format("'{}':", event.name), fields));
    }
    return events.empty() ? events : nested("events:", events);
}

class StateWriter {
public:
    StateWriter(Dice& dice, const Traits& traits, const Traits& other, Files& files)
        : dice_(dice),
          files_(files),
          traits_(traits),
          outline_(dice, traits),
          code_(dice, traits, other, outline_.paths()),
          transitions_(dice, traits, outline_, code_),
          trees_(dice, traits, code_, library()) {}

    Lines write_root() {
        Lines keys = write(0, true);
        append(keys, trees_.subtrees(false));
        if (const Lines shared = trees_.subtrees(true); !shared.empty()) files_[library()] = to_text(shared);
        return keys;
    }

private:
    [[nodiscard]] std::string library() const {
        return fmt::format("{}_trees.yaml", behavior_names[traits_.which]);
    }

    Lines write(std::size_t index, bool heads_file) {
        const Node& node = outline_[index];
        Lines keys = flags(index);
        append(keys, actions(index));
        append(keys, transitions_.write(index, heads_file));
        if (node.has_tree) {
            TreeWriter::Names machines;
            for (const std::size_t child : node.children) machines.push_back(outline_[child].name);
            append(keys, trees_.write(machines));
        }
        if (node.children.empty()) return keys;

        if (!node.has_tree) append(keys, initial(index, node.parallel ? 0 : 0.3));
        Lines children;
        for (const std::size_t child : node.children)
            append(children, nested(outline_[child].name + ":", traits_.uses_files && dice_.chance(0.2)
                                                                    ? write_elsewhere(child)
                                                                    : write(child, false)));
        if (!node.restores.empty()) {
            Lines history = initial(index, 0.5);
            history.push_back(fmt::format("restores: {}", node.restores));
            history = nested(node.history_name() + ":", history);
            children.insert(dice_.chance(0.5) ? children.begin() : children.end(), history.begin(),
                            history.end());
        }
        append(keys, nested("states:", children));
        return keys;
    }

    Lines write_elsewhere(std::size_t index) {
        Lines params;
        Lines arguments;
        for (const char sort : argument_sorts) {
            Dice defaults(1);  // Files that are used together must agree on them.
            params.push_back(fmt::format("a{}: {}", sort, declaration(defaults, sort, traits_.which)));
            if (dice_.chance(0.7))
                arguments.push_back(fmt::format("a{}: \"{}\"", sort, code_.argument(sort)));
        }
        Lines body = nested("params:", params);
        code_.enter_used_file();
        append(body, write(index, true));
        code_.leave_used_file();

        const std::string file =
            fmt::format("{}_{}.yaml", behavior_names[traits_.which], outline_[index].name);
        files_[file] = to_text(body);
        Lines keys = arguments.empty() ? arguments : nested("with:", arguments);
        keys.push_back("use: " + file);
        return keys;
    }

    Lines flags(std::size_t index) {
        const Node& node = outline_[index];
        Lines keys;
        if (node.parallel) keys.emplace_back("parallel: true");
        if (!node.ending.empty()) keys.push_back(fmt::format("final: {}", node.ending));
        if (!node.interruptible) keys.emplace_back("interruptible: false");
        if (node.pushed && dice_.chance(0.2)) keys.emplace_back("recursive: true");
        if (traits_.history && index != 0 && !node.children.empty() && !node.has_tree && dice_.chance(0.5))
            keys.emplace_back(dice_.one_of({"history: shallow", "history: deep"}));
        return keys;
    }

    Lines actions(std::size_t index) {
        Lines keys;
        for (const std::string key : {"enter", "update", "exit", "suspend", "resume"}) {
            if ((key == "suspend" || key == "resume") && (!traits_.stacks || index == 0)) continue;
            if (key != "update") code_.read_events({"*"});
            Lines statements = dice_.chance(0.65) ? code_.statements(dice_.between(1, 4)) : Lines{};
            code_.read_events({});
            if (index == 0 && key == "update" && traits_.shape.feature_share > 0)
                statements.emplace_back("fuel = 4");
            if (index == 0 && key == "enter" && traits_.breeds) {
                statements.push_back(fmt::format("if heirs > 0 {{ spawn {}(heirs = heirs - 1) }}",
                                                 dice_.pick(behavior_names)));
            }
            if (!statements.empty()) append(keys, statement_lines(dice_, key, statements));
        }
        return keys;
    }

    Lines initial(std::size_t index, double likelihood) {
        if (!dice_.chance(likelihood)) return {};
        const std::string targets = "[" + outline_.target_text(outline_.descendant(index)) + "]";
        if (!traits_.initial_actions) return {"initial: " + targets};
        Lines keys = statement_lines(dice_, "do", code_.statements(dice_.between(1, 2)));
        keys.push_back("to: " + targets);
        return nested("initial:", keys);
    }

    Dice& dice_;
    Files& files_;
    const Traits& traits_;
    Outline outline_;
    CodeWriter code_;
    TransitionWriter transitions_;
    TreeWriter trees_;
};

}  // namespace

Files write_behavior(Dice& dice, const Traits& traits, const Traits& other) {
    const std::size_t which = traits.which;
    const auto fresh_dice = [&] { return Dice(dice.below(1U << 24U)); };
    std::string text = fmt::format("behavior: {}\n", behavior_names[which]);
    text += "params:\n" + section(fresh_dice(), Role::Param, which);
    text += "inputs:\n" + section(fresh_dice(), Role::Input, which) + "  lucky: false\n  heirs: int\n";
    text += "vars:\n" + section(fresh_dice(), Role::Var, which) + "  fuel: {type: int, default: 3}\n";
    text += "globals:\n" + section(Dice(0), Role::Global, which);  // The behaviours must agree on these.
    if (traits.stacks && dice.chance(0.5)) text += fmt::format("stack_limit: {}\n", dice.between(1, 5));
    text += squad_keys(traits);

    Lines lines = event_section(dice, traits);
    Files files;
    append(lines, StateWriter(dice, traits, other, files).write_root());
    std::string& own = files[fmt::format("{}.yaml", behavior_names[which])] = text + to_text(lines);
    const auto calls_host = [](const auto& file) { return file.second.find("host_") != std::string::npos; };
    if (traits.tasks || std::any_of(files.begin(), files.end(), calls_host)) own += host_section(traits);
    const auto calculates = [](const auto& file) {
        return file.second.find("blur(") != std::string::npos ||
               file.second.find("net(") != std::string::npos;
    };
    if (std::any_of(files.begin(), files.end(), calculates)) own += calculations;
    if (traits.sends && dice.chance(0.4)) own += "exact_mail: true\n";
    return files;
}

}  // namespace formic::property
