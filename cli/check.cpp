// `formic check`.
#include <algorithm>
#include <bit>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <formic/program.hpp>
#include <formic/reflection.hpp>
#include <formic/result.hpp>

#include "base/number_text.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "formats/files.hpp"
#include "formats/text_forms.hpp"
#include "json.hpp"
#include "loader/library.hpp"
#include "tools/analysis/check.hpp"
#include "tools/scenario/find.hpp"
#include "tools/scenario/read.hpp"

namespace formic::cli {
namespace {

namespace fs = std::filesystem;
using analysis::Example;
using analysis::Finding;

std::string identity_of(const std::string& path) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(path, error);
    return error ? path : real.string();
}

bool ends_in(const std::string& path, std::initializer_list<std::string_view> endings) {
    const std::string folded = formats::fold_case(path);
    return std::ranges::any_of(endings, [&](std::string_view ending) { return folded.ends_with(ending); });
}

class Gathering {
public:
    void add(const std::string& path) {
        if (std::error_code ignored; fs::is_directory(path, ignored)) return add_folder(path);
        add_file(path, named_, true);
    }

    Result<std::vector<Program>> finish() && {
        load(named_);
        for (const auto& [path, error] : failures_) {
            if (used_.contains(identity_of(path))) continue;  // It need not load alone.
            if (const auto excuse = excuses_.find(path); excuse != excuses_.end()) {
                write_note(fmt::format("{}: skipped, as {}\n", path, excuse->second));
            } else {
                errors_.add(error);
            }
        }
        if (errors_.failed()) return errors_.to_error();
        return std::move(programs_);
    }

private:
    // Each folder is loaded by itself, since two of them may use one name for different behaviours.
    void add_folder(const std::string& path) {
        std::vector<std::string> files;
        if (const Status listed = scenario::list_files(path, files); !listed) errors_.add(listed.error());
        std::map<fs::path, std::set<std::string>> by_folder;
        for (const std::string& file : files) {
            if (ends_in(file, {".yaml", ".yml"}) || scenario::names_another_format(file))
                by_folder[fs::path(file).parent_path()].insert(file);
        }
        for (const auto& entry : by_folder) {
            std::vector<formats::Draft> drafts;
            for (const std::string& file : entry.second) add_file(file, drafts, false);
            load(drafts);
        }
    }

    void add_file(const std::string& path, std::vector<formats::Draft>& drafts, bool is_named) {
        if (!seen_.insert(identity_of(path)).second) return;
        if (ends_in(path, {".tuned.yaml"})) {
            if (is_named) write_note(fmt::format("{}: skipped, as it holds tuned values\n", path));
            return;
        }
        const auto file = formats::read_file(path);
        if (file && scenario::holds_scenario(*file)) {
            if (is_named) add_cast(scenario::read_scenario(*file));
            return;
        }
        // A game keeps other things in such files too.
        const std::string text = file ? formats::fold_case((*file)->text()) : "";
        const bool is_game_code = ends_in(path, {".lua"}) && contains(text, "require");
        const bool seems_one = (contains(text, "state") || contains(text, "behavior")) && !is_game_code;
        if (!is_named && !ends_in(path, {".yaml", ".yml", ".scxml"}) && !seems_one)
            excuses_[path] = "it is no behaviour";
        drafts.push_back(loader::read_draft(path, file));
    }

    void add_cast(const Result<scenario::Scenario>& plan) {
        if (!plan) return errors_.add(plan.error());
        programs_.insert(programs_.end(), plan->behaviors.begin(), plan->behaviors.end());
        for (const scenario::Step& step : plan->steps) {
            if (const auto* refusal = std::get_if<scenario::RefusedStep>(&step)) errors_.add(refusal->error);
            const auto* const reload = std::get_if<scenario::Reload>(&step);
            if (reload == nullptr) continue;
            programs_.insert(programs_.end(), reload->versions.begin(), reload->versions.end());
            programs_.insert(programs_.end(), reload->added.begin(), reload->added.end());
        }
    }

    void load(const std::vector<formats::Draft>& drafts) {
        loader::Library library(drafts);
        for (std::size_t i = 0; i < drafts.size(); ++i) {
            const Result<Program> program = library.compile(i);
            if (!program) {
                if (library.is_only_a_base(i))
                    excuses_[drafts[i].file] =
                        "it is abstract; it is checked with the behaviours that use it";
                failures_.emplace_back(drafts[i].file, program.error());
                continue;
            }
            programs_.push_back(*program);
            for (const std::string& part : library.parts_of(i)) used_.insert(identity_of(part));
        }
    }

    std::set<std::string> used_;
    std::set<std::string> seen_;
    std::map<std::string, std::string_view> excuses_;  // Why a file need not load.
    std::vector<formats::Draft> named_;
    std::vector<Program> programs_;
    std::vector<std::pair<std::string, Error>> failures_;
    Diagnostics errors_;
};

/// Without repeats, as when several scenarios have one behaviour.
std::vector<Program> distinct(const std::vector<Program>& programs) {
    std::vector<Program> kept;
    std::set<std::string> files;
    for (const Program& program : programs) {
        if (files.insert(identity_of(std::string(program.reflection().file))).second) kept.push_back(program);
    }
    return kept;
}

/// The behaviours that files, scenarios and folders stand for. It notes each file that it passes over.
Result<std::vector<Program>> behaviors_at(std::span<const std::string> paths) {
    Gathering gathering;
    for (const std::string& path : paths) gathering.add(path);
    Result<std::vector<Program>> programs = std::move(gathering).finish();
    if (!programs) return programs;
    if (programs->empty()) return Error(fmt::format("found no behaviour in '{}'", fmt::join(paths, "', '")));
    return distinct(*programs);
}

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
    analysis::SolverBudget budget;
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
