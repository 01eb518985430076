// Times Formic against hand-written state machines, and checks that all reach the same totals.
#include <getopt.h>
#include <strings.h>

#include <array>
#include <charconv>
#include <cstdio>
#include <optional>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "cases.hpp"
#include "runtime/world/tool_access.hpp"

namespace formic::bench {
namespace {

struct Request {
    Settings settings;
    std::string_view filter;
    bool help = false;
};

std::vector<Case> all_cases() {
    std::vector<Case> cases;
    for (const auto group :
         {speed_cases, invented_cases, sensing_cases, shape_cases, mail_cases, skirmish_cases, mixed_cases,
          interval_cases, thread_cases, fuzzy_cases, network_cases, cost_cases, saving_cases, loading_cases,
          automata_cases, inspector_cases, growth_cases}) {
        for (Case& each : group()) cases.push_back(std::move(each));
    }
    return cases;
}

void print_usage(std::FILE* stream) {
    fmt::print(stream,
               "Usage: formic_bench [--runs N] [--target NAME] [FILTER]\n\n"
               "  --runs N       take medians over N runs (default {})\n"
               "  --target NAME  the instruction set for Formic's kernels:",
               Settings{}.runs);
    for (const auto target : runtime::vector_targets()) {
        fmt::print(stream, " {}", runtime::vector_target_name(target));
    }
    fmt::print(stream, "\n  FILTER         run only the cases that have this in their name\n\nCases:\n");
    for (const Case& each : all_cases()) fmt::print(stream, "  {:<24}{}\n", each.name, each.summary);
}

VectorTarget target_named(const char* name) {
    for (const auto target : runtime::vector_targets()) {
        if (strcasecmp(name, runtime::vector_target_name(target)) == 0) return target;
    }
    return std::nullopt;
}

bool read_count(std::string_view text, std::size_t& count) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
    return error == std::errc() && end == text.end() && count > 0;
}

std::optional<Request> refuse(std::string_view problem, std::string_view argument) {
    fmt::print(stderr, "formic_bench: {}: '{}'\n", problem, argument);
    return std::nullopt;
}

std::optional<Request> parse_arguments(int count, char** arguments) {
    constexpr std::array<option, 4> options{{{"runs", required_argument, nullptr, 'r'},
                                             {"target", required_argument, nullptr, 't'},
                                             {"help", no_argument, nullptr, 'h'}}};
    Request request;
    for (int flag = 0; (flag = getopt_long(count, arguments, "h", options.data(), nullptr)) != -1;) {
        switch (flag) {
        case 'r':
            if (!read_count(optarg, request.settings.runs)) return refuse("not a number of runs", optarg);
            break;
        case 't':
            request.settings.target = target_named(optarg);
            if (!request.settings.target) return refuse("not a target of this machine", optarg);
            break;
        case 'h': request.help = true; break;
        default: return std::nullopt;
        }
    }
    if (optind < count) request.filter = arguments[optind++];
    if (optind < count) return refuse("more than one filter", arguments[optind]);
    return request;
}

int run(const Request& request) {
    std::vector<Case> cases = all_cases();
    std::erase_if(cases,
                  [&](const Case& each) { return each.name.find(request.filter) == std::string::npos; });
    if (cases.empty()) {
        fmt::print(stderr, "formic_bench: no case has '{}' in its name; --help lists them\n", request.filter);
        return 2;
    }
    const auto target = request.settings.target.value_or(runtime::vector_targets().front());
    fmt::print("Formic's kernels: {}. Runs for each median: {}.\n", runtime::vector_target_name(target),
               request.settings.runs);
    Report report;
    for (const Case& each : cases) {
        report.begin(each.name, each.summary);
        each.run(request.settings, report);
    }
    report.print_goals();
    return report.totals_right() ? 0 : 1;
}

}  // namespace
}  // namespace formic::bench

int main(int count, char** arguments) {
    const auto request = formic::bench::parse_arguments(count, arguments);
    if (request && !request->help) return formic::bench::run(*request);
    formic::bench::print_usage(request ? stdout : stderr);
    return request ? 0 : 2;
}
