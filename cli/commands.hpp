// What the command can be asked to do.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <formic/result.hpp>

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
    std::optional<std::string> curve;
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

struct CheckCommand {
    std::vector<std::string> paths;
    std::optional<std::uint64_t> effort;
    bool json = false;
};

struct InspectCommand {
    std::string file;
    std::optional<std::uint64_t> port;
    // For a behaviour or a scenario.
    std::optional<std::uint64_t> agents;
    std::optional<std::uint64_t> seed;
    std::optional<std::uint64_t> threads;
    std::optional<std::uint64_t> history;
    std::optional<std::string> host;
    bool paused = false;
    // For a recording.
    std::optional<std::string> export_to;
    std::vector<std::string> exported_agents;
};

struct AutomatonCommand {
    enum class Verb : std::uint8_t {
        Minimize,
        Equivalent,
        Isomorphic,
        Determinize,
        Run,
        Partitions,
        Transfer,
        Degradation,
        Morph
    };

    Verb verb = Verb::Minimize;
    std::string first;
    std::optional<std::string> second;
    std::optional<std::string> output;  ///< A file, or `-` for standard output.
    std::vector<std::string> word;
    std::vector<std::array<std::string, 3>> moves;  ///< A state, an input and the new target.
    std::optional<std::uint64_t> length;
    std::optional<std::uint64_t> top;
    std::optional<std::uint64_t> max_states;
    std::optional<std::uint64_t> max_steps;
    std::optional<std::uint64_t> max_combinations;
    std::optional<std::uint64_t> effort;
    bool ignore_initial = false;
    bool json = false;
};

// An error is bad input, and the caller prints it.
Result<Exit> execute(const RunCommand& command);
Result<Exit> execute(const ReplayCommand& command);
Result<Exit> execute(const TestCommand& command);
Result<Exit> execute(const CheckCommand& command);
Result<Exit> execute(const TuneCommand& command);
Result<Exit> execute(const AutomatonCommand& command);
Status execute(const GraphCommand& command);
Status execute(const DisassembleCommand& command);
Status execute(const ConvertCommand& command);
Status execute(const EvalCommand& command);
Status execute(const InspectCommand& command);

/// Executes the command that the arguments ask for, or prints help or a usage error.
Result<Exit> dispatch(int argc, const char* const* argv);

}  // namespace formic::cli
