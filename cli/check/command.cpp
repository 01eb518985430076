#include "check/command.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "base/wording.hpp"
#include "check/behaviors.hpp"
#include "console.hpp"
#include "json_line.hpp"
#include "tools/analysis/check.hpp"

namespace formic::cli {
namespace {

using analysis::Example;
using analysis::Finding;

std::string warning_of(const Finding& finding) {
    const std::string text = fmt::format("{} [{}]", finding.text, name_of(finding.kind));
    std::string message = Error({finding.where.diagnose(text)}).message();
    constexpr std::string_view usual = "error";
    message.replace(message.find(fmt::format("{}: {}", usual, text)), usual.size(),
                    finding.unknown ? "unknown" : "warning");
    std::vector<std::string> values;
    for (const Example& example : finding.examples) values.push_back(example.name + " = " + example.text);
    return fmt::format("{}\n{}{}{}", message,
                       values.empty() ? "" : "    for example: ", fmt::join(values, ", "),
                       values.empty() ? "" : "\n");
}

void add_example(const Example& example, JsonLine& values) {
    const Type type = example.value.type();
    if (type == Type::Int || type == Type::Bool) {
        values.raw(example.name, example.text);
    } else if (holds_floats(type)) {
        std::vector<std::string> parts;
        for (std::uint32_t word = 0; word < words_in(type); ++word) {
            const auto part = std::bit_cast<float>(example.value.bits()[word]);
            parts.push_back(std::isfinite(part) ? fmt::to_string(part) : fmt::format("\"{}\"", part));
        }
        values.raw(example.name,
                   type == Type::Float ? parts[0] : fmt::format("[{}]", fmt::join(parts, ", ")));
    } else {
        const std::string_view text = example.text;
        values.text(example.name, type == Type::Symbol ? text.substr(1, text.size() - 2) : text);
    }
}

std::string json_of(const Finding& finding) {
    const Diagnostic place = finding.where.diagnose({});
    JsonLine values;
    for (const Example& example : finding.examples) add_example(example, values);
    return JsonLine()
        .text("finding", name_of(finding.kind))
        .flag("unknown", finding.unknown)
        .text("behavior", finding.behavior)
        .text("file", place.file)
        .count("line", place.line)
        .count("column", place.column)
        .texts("states", finding.states)
        .text("text", finding.text)
        .raw("example", values.object())
        .line();
}

std::string counted_or_no(std::size_t count, std::string_view noun) {
    return count == 0 ? fmt::format("no {}s", noun) : counted(count, noun);
}

void write_tally(const std::vector<Finding>& findings, std::size_t behaviors, bool json) {
    const auto unknown = static_cast<std::size_t>(std::ranges::count(findings, true, &Finding::unknown));
    const std::size_t sure = findings.size() - unknown;
    if (json)
        return write_output(JsonLine()
                                .count("behaviors", behaviors)
                                .count("findings", sure)
                                .count("unknown", unknown)
                                .line());
    write_output(fmt::format("checked {}: {}{}\n", counted_or_no(behaviors, "behaviour"),
                             counted_or_no(sure, "finding"),
                             unknown > 0 ? fmt::format(", and {} unknown", unknown) : ""));
    if (findings.empty()) return;
    write_note(
        fmt::format("If one is meant, put a comment such as 'formic: allow {}' on its line or above it.\n",
                    name_of(findings[0].kind)));
}

}  // namespace

Exit execute(const CheckCommand& command) {
    analysis::Budget budget;
    budget.effort = static_cast<std::uint32_t>(command.effort.value_or(budget.effort));
    const Result<std::vector<Program>> programs = behaviors_at(command.paths);
    const Result<std::vector<Finding>> findings =
        programs ? analysis::check(*programs, budget) : programs.error();
    if (!findings) {
        write_error(findings.error());
        return Exit::BadInput;
    }
    for (const Finding& finding : *findings)
        write_output(command.json ? json_of(finding) : warning_of(finding));
    write_tally(*findings, programs->size(), command.json);
    return findings->empty() ? Exit::Fine : Exit::Failed;
}

}  // namespace formic::cli
