// Invents state machines, and writes each as a behaviour and all as `switch` statements in machines.cpp.
#include <charconv>
#include <cstdio>
#include <fstream>
#include <span>
#include <string_view>

#include <fmt/core.h>

#include "invented/generator/machine.hpp"

namespace formic::bench::generator {
namespace {

std::optional<std::uint64_t> read_number(std::string_view text) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || end != text.end()) return std::nullopt;
    return number;
}

bool write_file(const std::string& path, const std::string& text) {
    std::ofstream file(path);
    if (file << text << std::flush) return true;
    fmt::print(stderr, "formic_bench_invent: cannot write {}\n", path);
    return false;
}

int refuse() {
    fmt::print(stderr,
               "Usage: formic_bench_invent FOLDER SEED LEAVES...\nA machine has from {} to {} leaves.\n",
               fewest_leaves, most_leaves);
    return 2;
}

int run(std::span<char*> arguments) {
    if (arguments.size() < 4) return refuse();
    const std::string folder = arguments[1];
    const auto seed = read_number(arguments[2]);
    if (!seed) return refuse();

    std::string structs;
    std::string list;
    for (const char* argument : arguments.subspan(3)) {
        const std::size_t leaves = read_number(argument).value_or(0);
        if (leaves < fewest_leaves || leaves > most_leaves) return refuse();
        const Machine machine = invent(leaves, *seed);
        if (!write_file(fmt::format("{}/machine{}.yaml", folder, leaves), as_yaml(machine))) return 1;
        structs += as_cpp(machine, fmt::format("Machine{}", leaves));
        list += fmt::format("        {{{0}, SwitchCrowd<Machine{0}>::make}},\n", leaves);
    }
    const std::string source = fmt::format(
        "// Written by formic_bench_invent, with the seed {}.\n"
        "#include \"invented/switch_crowd.hpp\"\n\n"
        "namespace formic::bench::invented {{\n"
        "namespace {{\n\n{}}}  // namespace\n\n"
        "std::vector<Machine> machines() {{\n    return {{\n{}    }};\n}}\n\n"
        "}}  // namespace formic::bench::invented\n",
        *seed, structs, list);
    return write_file(folder + "/machines.cpp", source) ? 0 : 1;
}

}  // namespace
}  // namespace formic::bench::generator

int main(int count, char** arguments) {
    return formic::bench::generator::run({arguments, static_cast<std::size_t>(count)});
}
