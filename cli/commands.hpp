// What the command can be asked to do.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace formic::cli {

/// In rising order of gravity.
enum class Exit : std::uint8_t { Fine = 0, Failed = 1, BadInput = 2 };

/// The flags that `run` and `test` share.
struct RunFlags {
    std::optional<std::uint64_t> seed;
    std::optional<std::uint64_t> threads;
    bool json = false;
    bool trace = false;
};

struct RunCommand {
    std::string file;
    std::optional<std::uint64_t> agents;
    std::optional<std::uint64_t> ticks;
    std::optional<std::string> host;
    std::optional<std::string> record;
    bool watch = false;
    RunFlags flags;
};

struct ReplayCommand {
    std::string file;
    std::optional<std::uint64_t> tick;
    std::optional<std::string> why;
    std::vector<std::string> replacements;
    bool json = false;
    bool trace = false;
};

struct TestCommand {
    std::vector<std::string> paths;
    RunFlags flags;
};

struct GraphCommand {
    std::string file;
    std::optional<std::string> format;
    std::optional<std::string> fuzzy;
};

struct DisassembleCommand {
    std::string file;
};

struct ConvertCommand {
    std::string file;
    std::string output = "-";  ///< A file, or `-` for standard output.
    std::optional<std::string> tensor;
};

struct EvalCommand {
    std::string model;
    std::string rows;
    std::optional<std::string> tensor;
    bool json = false;
};

struct TuneCommand {
    std::string file;
    std::map<std::string, std::string> settings;  ///< By flag.
    std::optional<std::uint64_t> seed;
    std::optional<std::uint64_t> threads;
    std::string output;
    bool resume = false;
    bool json = false;
};

Exit execute(const TuneCommand& command);
Exit execute(const RunCommand& command);
Exit execute(const ReplayCommand& command);
Exit execute(const TestCommand& command);
Exit execute(const GraphCommand& command);
Exit execute(const DisassembleCommand& command);
Exit execute(const ConvertCommand& command);
Exit execute(const EvalCommand& command);

}  // namespace formic::cli
