#include "variants.hpp"

#include <fstream>
#include <string_view>
#include <vector>

#include <fmt/core.h>

namespace formic::bench {
namespace {

std::vector<std::string> sentry_lines() {
    std::ifstream file(FORMIC_BENCH_DIR "/sentry.yaml");
    std::vector<std::string> lines;
    for (std::string line; std::getline(file, line);) lines.push_back(line + "\n");
    return lines;
}

/// The key of a line such as `  idle:`.
std::string_view key_of(std::string_view line) {
    line.remove_prefix(line.find_first_not_of(' '));
    return line.substr(0, line.find(':'));
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
}

std::string scaled_by(const std::string& param, std::string machine) {
    for (const std::string lead : {" < ", " <= ", " > ", "after: "})
        replace_all(machine, lead, fmt::format("{}{} * ", lead, param));
    replace_all(machine, "* dt", fmt::format("* ({} * dt)", param));
    return machine;
}

}  // namespace

std::string sentry_yaml() {
    std::string text;
    for (const std::string& line : sentry_lines()) text += line;
    return text;
}

std::string copy_name(std::uint32_t copy) {
    return fmt::format("copy{}", copy);
}

std::string distinct_yaml() {
    std::string text;
    std::string machine;
    for (const std::string& line : sentry_lines()) {
        if (machine.empty() && line != "states:\n") {
            text += line;
        } else {
            machine += "    " + line;
        }
    }
    text += "states:\n  lobby:\n    transitions:\n";
    for (std::uint32_t copy = 0; copy < distinct_copies; ++copy) {
        text += fmt::format("      - {{when: dist == {}, to: {}}}\n", copy, copy_name(copy));
    }
    std::string params = "params:\n";
    for (std::uint32_t copy = 0; copy < distinct_copies; ++copy) {
        const std::string scale = fmt::format("scale{}", copy);
        params += fmt::format("  {}: 1\n", scale);
        text += fmt::format("  {}:\n{}", copy_name(copy), scaled_by(scale, machine));
    }
    return text + params;
}

std::string host_yaml() {
    std::string text;
    std::string actions = "host:\n";
    std::string previous_key;
    for (const std::string& line : sentry_lines()) {
        if (key_of(line) == "update") {
            text += fmt::format("{}: update_{}()\n", line.substr(0, line.find(':')), previous_key);
            actions += fmt::format("  update_{}: {{action: []}}\n", previous_key);
        } else {
            text += line;
        }
        previous_key = key_of(line);
    }
    return text + actions;
}

}  // namespace formic::bench
