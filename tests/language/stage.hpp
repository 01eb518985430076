// A world of behaviours that are given as texts, and that report by `log`.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <formic/formic.hpp>

namespace formic::testing {

class Stage {
public:
    struct File {
        std::string name;  ///< Without `.yaml`.
        std::string text;
    };

    Stage(std::initializer_list<File> files) : files_(files) {
        for (File& file : files_) file.name += ".yaml";
    }

    [[nodiscard]] Result<Program> load(std::string_view name) const {
        std::vector<SourceText> others;
        SourceText main;
        for (const File& file : files_) {
            (file.name == std::string(name) + ".yaml" ? main : others.emplace_back()) = {file.name,
                                                                                         file.text};
        }
        return load_text(main, others);
    }
    /// Adds the population when it is first named.
    Population& operator[](std::string_view name) {
        if (Population* const known = world.find(name)) return *known;
        return *world.add(*load(name));
    }
    Agent spawn(std::string_view name, std::initializer_list<NamedValue> values = {}) {
        return *(*this)[name].spawn(values);
    }
    /// What one more tick logs and then its faults, with `; ` between them.
    std::string tick(double dt = 0.25) {
        static_cast<void>(world.tick(dt));
        std::string lines;
        const auto add = [&](std::string_view line) { lines.append(lines.empty() ? "" : "; ").append(line); };
        for (const LogLine& line : world.logged()) add(line.text);
        for (const Fault& fault : world.faults()) add(fault.diagnostic.text);
        return lines;
    }

    World world;

private:
    std::vector<File> files_;
};

inline std::string as_update(std::string_view code) {
    std::string text = "\nupdate: |\n  ";
    for (const char c : code) text += c == '\n' ? "\n  " : std::string(1, c);
    return text + "\n";
}

/// What the code reports in the first tick of one agent with these declarations.
inline std::string first_tick(std::string_view declarations, std::string_view code) {
    Stage stage{{"solo", std::string(declarations) + as_update(code)}};
    if (const auto loaded = stage.load("solo"); !loaded) return loaded.error().message();
    stage.spawn("solo");
    return stage.tick();
}

struct Report {
    std::string code;
    std::string lines;
};

}  // namespace formic::testing
