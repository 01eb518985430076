#include "property/behavior_writer.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "property/declarations.hpp"
#include "property/transition_writer.hpp"
#include "property/tree_writer.hpp"
#include "property/vocabulary.hpp"

namespace formic::property {
namespace {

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

    Lines write_root(std::span<const Callable> inherited) {
        Lines keys = traits_.shape.archetypes ? functions(inherited) : Lines{};
        Lines body = write(0, true);
        append(body, trees_.subtrees(false));
        if (const Lines shared = trees_.subtrees(true); !shared.empty()) files_[library()] = to_text(shared);
        if (!traits_.shape.archetypes) return body;

        std::string base = "bug";
        if (traits_.extends) {
            base = fmt::format("{}_states", behavior_names[traits_.which]);
            files_[base + ".yaml"] = "use: bug\n" + to_text(body);
            body = trees_.replacements();
            if (!extensions_.empty()) append(body, nested("extend:", extensions_));
        }
        keys.push_back("use: " + (traits_.winged ? fmt::format("[{}, winged]", base) : base));
        append(keys, body);
        return keys;
    }

private:
    [[nodiscard]] std::string library() const {
        return fmt::format("{}_trees.yaml", behavior_names[traits_.which]);
    }

    Lines functions(std::span<const Callable> inherited) {
        Lines definitions;
        for (const Callable& function : inherited) {
            if (function.must_be_replaced || dice_.chance(0.3)) append(definitions, code_.define(function));
            code_.allow(function);
        }
        for (std::size_t own = dice_.below(4); own > 0; --own) {
            const Callable function(dice_, inherited.size() + own, traits_.stores);
            append(definitions, code_.define(function));
            code_.allow(function);
        }
        return definitions.empty() ? definitions : nested("functions:", definitions);
    }

    /// Gives the state more code and transitions under `extend`. True if its last child stands there too.
    bool extend(std::size_t index) {
        if (!traits_.extends || index == 0 || in_extension_ || code_.is_in_used_file() || dice_.chance(0.6))
            return false;
        const Node& node = outline_[index];
        Lines keys = actions(index);
        append(keys, transitions_.write(index, false));
        const bool takes_child = node.children.size() > 1 && dice_.chance(0.6);
        if (takes_child) {
            in_extension_ = true;
            append(keys, nested("states:", child_lines(node.children.back())));
            in_extension_ = false;
        }
        if (!keys.empty()) append(extensions_, nested(node.path + ":", keys));
        return takes_child;
    }

    Lines child_lines(std::size_t child) {
        return nested(outline_[child].name + ":",
                      traits_.uses_files && dice_.chance(0.2) ? write_elsewhere(child) : write(child, false));
    }

    Lines write(std::size_t index, bool heads_file) {
        const Node& node = outline_[index];
        code_.state_name = node.name;
        Lines keys = flags(index);
        append(keys, actions(index));
        append(keys, transitions_.write(index, heads_file));
        if (node.has_tree) {
            TreeWriter::Names machines;
            for (const std::size_t child : node.children) machines.push_back(outline_[child].name);
            append(keys, trees_.write(machines));
        }
        const std::size_t elsewhere = extend(index) ? 1 : 0;
        if (node.children.empty()) return keys;

        if (!node.has_tree) append(keys, initial(index, node.parallel ? 0 : 0.3));
        Lines children;
        for (const std::size_t child : std::span(node.children).first(node.children.size() - elsewhere))
            append(children, child_lines(child));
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
                arguments.push_back(fmt::format("a{}: \"({})\"", sort, code_.argument(sort)));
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
        if (traits_.defers && dice_.chance(index == 0 ? 0.05 : 0.35))
            keys.push_back(fmt::format("defer: ['{}']", fmt::join(code_.event_patterns(), "', '")));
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
    Lines extensions_;
    bool in_extension_ = false;
};

}  // namespace

Files write_behavior(Dice& dice, const Traits& traits, const Traits& other,
                     std::span<const Callable> inherited) {
    const std::size_t which = traits.which;
    std::string text = fmt::format("behavior: {}\n", behavior_names[which]) + data_sections(dice, traits);
    if (traits.stacks && dice.chance(0.5)) text += fmt::format("stack_limit: {}\n", dice.between(1, 5));
    text += squad_keys(traits);
    if (traits.shape.coordination) text += curve_section(dice);

    Lines lines = event_section(dice, traits);
    Files files;
    append(lines, StateWriter(dice, traits, other, files).write_root(inherited));
    std::string& own = files[fmt::format("{}.yaml", behavior_names[which])] = text + to_text(lines);
    const auto calls_host = [](const auto& file) { return file.second.find("host_") != std::string::npos; };
    if (traits.tasks || traits.shape.archetypes || std::any_of(files.begin(), files.end(), calls_host))
        own += host_section(traits);
    const auto calculates = [](const auto& file) {
        return file.second.find("blur(") != std::string::npos ||
               file.second.find("net(") != std::string::npos;
    };
    if (std::any_of(files.begin(), files.end(), calculates)) own += calculations;
    if (traits.sends && dice.chance(0.4)) own += "exact_mail: true\n";
    return files;
}

}  // namespace formic::property
