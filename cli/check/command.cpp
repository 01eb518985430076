#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "base/number_text.hpp"
#include "base/wording.hpp"
#include "check/behaviors.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "json.hpp"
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

Json value_of(const Example& example) {
    const Type type = example.value.type();
    if (type == Type::Int) return std::bit_cast<std::int32_t>(example.value.bits()[0]);
    if (type == Type::Bool) return example.value.bits()[0] != 0;
    if (type == Type::Symbol) return example.text.substr(1, example.text.size() - 2);
    if (!holds_floats(type)) return example.text;
    Json parts;
    for (std::uint32_t word = 0; word < words_in(type); ++word) {
        const auto part = std::bit_cast<float>(example.value.bits()[word]);
        parts.push_back(std::isfinite(part) ? Json(shortest_decimal(part)) : Json(fmt::to_string(part)));
    }
    return type == Type::Float ? parts[0] : parts;
}

std::string json_of(const Finding& finding) {
    const Diagnostic place = finding.where.diagnose({});
    Json::object_t values;
    for (const Example& example : finding.examples) values.emplace_back(example.name, value_of(example));
    return json_line({{"finding", name_of(finding.kind)},
                      {"unknown", finding.unknown},
                      {"behavior", finding.behavior},
                      {"file", place.file},
                      {"line", place.line},
                      {"column", place.column},
                      {"states", finding.paths},
                      {"text", finding.text},
                      {"example", values}});
}

std::string counted_or_no(std::size_t count, std::string_view noun) {
    return count == 0 ? fmt::format("no {}s", noun) : counted(count, noun);
}

void write_tally(const std::vector<Finding>& findings, std::size_t behaviors, bool json) {
    const auto unknown = static_cast<std::size_t>(std::ranges::count(findings, true, &Finding::unknown));
    const std::size_t sure = findings.size() - unknown;
    if (json)
        return write_output(json_line({{"behaviors", behaviors}, {"findings", sure}, {"unknown", unknown}}));
    write_output(fmt::format("checked {}: {}{}\n", counted_or_no(behaviors, "behaviour"),
                             counted_or_no(sure, "finding"),
                             unknown > 0 ? fmt::format(", and {} unknown", unknown) : ""));
    if (findings.empty()) return;
    write_note(
        fmt::format("If one is meant, put a comment such as 'formic: allow {}' on its line or above it.\n",
                    name_of(findings[0].kind)));
}

}  // namespace

Result<Exit> execute(const CheckCommand& command) {
    analysis::Budget budget;
    budget.effort = static_cast<std::uint32_t>(command.effort.value_or(budget.effort));
    const Result<std::vector<Program>> programs = behaviors_at(command.paths);
    if (!programs) return programs.error();
    const Result<std::vector<Finding>> findings = analysis::check(*programs, budget);
    if (!findings) return findings.error();
    for (const Finding& finding : *findings)
        write_output(command.json ? json_of(finding) : warning_of(finding));
    write_tally(*findings, programs->size(), command.json);
    return findings->empty() ? Exit::Fine : Exit::Failed;
}

}  // namespace formic::cli
