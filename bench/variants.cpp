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

/// `respell(machine, copy)` gives the text of each copy.
template <class Respell>
std::string side_by_side(const Respell& respell) {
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
    for (std::uint32_t copy = 0; copy < wide_copies; ++copy) {
        text += fmt::format("      - {{when: dist == {}, to: {}}}\n", copy, copy_name(copy));
    }
    for (std::uint32_t copy = 0; copy < wide_copies; ++copy) {
        text += fmt::format("  {}:\n{}", copy_name(copy), respell(machine, copy));
    }
    return text;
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

std::string wide_yaml() {
    return side_by_side([](const std::string& machine, std::uint32_t) { return machine; });
}

std::string distinct_yaml() {
    std::string params = "params:\n";
    const std::string text = side_by_side([&](std::string machine, std::uint32_t copy) {
        const std::string scale = fmt::format("scale{}", copy);
        params += fmt::format("  {}: 1\n", scale);
        for (const std::string lead : {" < ", " <= ", " > ", "after: "})
            replace_all(machine, lead, fmt::format("{}{} * ", lead, scale));
        replace_all(machine, "* dt", fmt::format("* ({} * dt)", scale));
        return machine;
    });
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
