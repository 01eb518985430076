// The disassembly of a behaviour, or parts of it. Each text starts with a line break, as a raw string does.
#pragma once

#include <sstream>
#include <string>
#include <string_view>

#include <formic/load.hpp>

#include "tools/disassembler/disassemble.hpp"

namespace formic::testing {

inline std::string disassembly(std::string_view yaml) {
    return "\n" + disassembler::disassemble(*load_text({"test.yaml", "behavior: b\n" + std::string(yaml)}));
}

/// The lines below the first that starts with `title` after its indent, as far as they are indented more.
inline std::string below(const std::string& text, std::string_view title) {
    std::istringstream lines(text);
    std::string line;
    std::size_t indent = std::string::npos;
    while (indent == std::string::npos && std::getline(lines, line)) {
        const std::size_t start = line.find_first_not_of(' ');
        if (start != std::string::npos && line.compare(start, title.size(), title) == 0) indent = start;
    }
    std::string found = "\n";
    while (std::getline(lines, line) && line.find_first_not_of(' ') > indent)
        found += line.substr(indent + 2) + '\n';
    return found;
}

/// All from the first state up to the groups.
inline std::string states_in(const std::string& text) {
    const std::size_t start = text.find("\nstate ");
    return text.substr(start, text.find("\ngroups\n") + 1 - start);
}

}  // namespace formic::testing
