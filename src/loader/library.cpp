#include "loader/library.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/core.h>

#include "base/unicode.hpp"
#include "compiler/compile.hpp"
#include "formats/document.hpp"
#include "formats/files.hpp"
#include "formats/scxml/reader.hpp"
#include "formats/table/table_reader.hpp"
#include "formats/text_forms.hpp"
#include "formats/yaml/behavior_reader.hpp"
#include "loader/attachments.hpp"
#include "loader/lua_reader.hpp"
#include "loader/model_size.hpp"

namespace formic::formats {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_code = std::size_t{8} << 20U;

void read_yaml(const std::shared_ptr<const SourceFile>& file, Draft& draft) {
    if (const auto document = parse_document(file, draft.diagnostics)) read_behavior(*document, draft);
}

void read_lua(const std::shared_ptr<const SourceFile>& file, Draft& draft) {
    if (formic_read_lua != nullptr) return formic_read_lua(file, draft);
    draft.diagnostics.error({file}, "this program cannot read Lua; link it with formic::lua");
}

struct Format {
    std::string_view ending;
    void (*read)(const std::shared_ptr<const SourceFile>& file, Draft& draft);
};

/// Every format that a behaviour can be in. A file with any other ending is taken to be in the first.
constexpr auto file_formats = std::to_array<Format>({{".yaml", read_yaml},
                                                     {".yml", read_yaml},
                                                     {".json", read_yaml},
                                                     {".csv", read_table},
                                                     {".tsv", read_table},
                                                     {".scxml", read_scxml},
                                                     {".xml", read_scxml},
                                                     {".lua", read_lua}});

// An unreadable file is known only by its own name.
bool is_called(const Draft& draft, std::string_view name) {
    return draft.model ? draft.model->name.value == name : fs::path(draft.file).stem() == name;
}

bool is_in_name(char32_t c) {
    return c >= 0x80 || c == '_' || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') ||
           (c >= 'a' && c <= 'z');
}

// Whether the caret is on one of the names, or on a dotted path through one.
bool points_at(const Diagnostic& diagnostic, const Names& names) {
    if (diagnostic.column == 0) return false;
    const std::u32string line = decode_utf8(diagnostic.source_line) + U' ';
    std::size_t i = diagnostic.column - 1;
    if (i < line.size() && (line[i] == '"' || line[i] == '\'')) ++i;
    for (std::string name; i < line.size(); ++i) {
        if (is_in_name(line[i])) {
            append_utf8(name, line[i]);
            continue;
        }
        if (!name.empty() && names.contains(name)) return true;
        if (line[i] != '.' && line[i] != '-') break;
        name += '-';  // The name of a state may have a hyphen.
        if (line[i] == '.') name.clear();
    }
    return false;
}

// What the compiler did not get to see, because of errors that have been reported.
struct Gaps {
    Names dropped;
    std::vector<std::string> unreadable;  ///< Behaviours, in quotes as a message has them.

    [[nodiscard]] bool explain(const Diagnostic& diagnostic) const {
        if (dropped.empty() && unreadable.empty()) return false;
        const auto is_named = [&](const std::string& name) {
            return diagnostic.text.find(name) != std::string::npos;
        };
        const bool counts_errors = diagnostic.line == 0;
        return counts_errors || points_at(diagnostic, dropped) ||
               std::any_of(unreadable.begin(), unreadable.end(), is_named);
    }
};

bool check_amount_of_code(const model::Behavior& behavior, Diagnostics& diagnostics) {
    if (size_of(behavior.root).text <= most_code) return true;
    diagnostics.error(behavior.name.where,
                      fmt::format("the states of this behaviour have more than {} MiB of names and code, "
                                  "counting each use of an alias, a file or a subtree",
                                  most_code >> 20U));
    return false;
}

void add_own_errors(const Error& error, const Gaps& gaps, Diagnostics& diagnostics) {
    std::vector<Diagnostic> own;
    for (const Diagnostic& diagnostic : error.diagnostics()) {
        if (!gaps.explain(diagnostic)) own.push_back(diagnostic);
    }
    diagnostics.add(Error(std::move(own)));
}

}  // namespace

std::vector<std::string_view> behavior_endings() {
    std::vector<std::string_view> endings(file_formats.size());
    std::ranges::transform(file_formats, endings.begin(), &Format::ending);
    return endings;
}

Draft read_draft(const std::string& path) {
    return read_draft(path, read_file(path));
}

Draft read_draft(SourceText source) {
    return read_draft(std::string(source.name), decode_file(std::string(source.name), source.text));
}

Draft read_draft(const std::string& path, const Result<std::shared_ptr<const SourceFile>>& file) {
    if (!file) {
        Draft unreadable{.file = path};
        unreadable.diagnostics.add(file.error());
        return unreadable;
    }
    Draft draft{.file = (*file)->name(), .source = *file};
    if (const AttachmentKind kind = attachment_kind(draft.file); kind != AttachmentKind::None) {
        draft.diagnostics.error({*file},
                                kind == AttachmentKind::Fuzzy
                                    ? "this file is a fuzzy system; a behaviour names it under 'fuzzy'"
                                    : "this file is a network; a behaviour names it under 'networks'");
        return draft;
    }
    const std::string ending = fold_case(fs::path(draft.file).extension().string());
    const auto* format = std::find_if(file_formats.begin(), file_formats.end(),
                                      [&](const Format& f) { return f.ending == ending; });
    (format != file_formats.end() ? *format : file_formats.front()).read(*file, draft);
    return draft;
}

Library::Library(std::vector<Draft> drafts, Search search)
    : Library(std::move(drafts), search == Search::DraftsOnly ? nullptr : std::make_unique<RealDisk>()) {}

std::optional<Program> Library::compile(std::size_t index, Diagnostics& diagnostics) {
    const Draft& draft = completed(drafts_[index]);
    std::vector<const Draft*> used{&draft};
    Gaps gaps;
    const auto find_model = [&](std::string_view name) -> const model::Behavior* {
        const Draft* found = find(name, drafts_[index]);
        if (found == nullptr) return nullptr;
        found = &completed(*found);
        if (std::find(used.begin(), used.end(), found) == used.end()) used.push_back(found);
        if (found->model) return &*found->model;
        gaps.unreadable.push_back(fmt::format("'{}'", name));
        return nullptr;
    };
    Diagnostics compiler_errors;
    std::optional<runtime::ProgramData> program;
    if (draft.model && check_amount_of_code(*draft.model, compiler_errors))
        program = compiler::compile(*draft.model, find_model, compiler_errors);
    for (const Draft* source : used) {
        if (!source->diagnostics.failed()) continue;
        diagnostics.add(source->diagnostics.to_error());
        gaps.dropped.insert(source->dropped.begin(), source->dropped.end());
        program.reset();
    }
    if (compiler_errors.failed()) add_own_errors(compiler_errors.to_error(), gaps, diagnostics);
    if (!program) return std::nullopt;
    program->origin = origin_of(index);
    return runtime::ProgramData::wrap(std::move(*program));
}

Result<Program> Library::compile(std::size_t index) {
    Diagnostics diagnostics;
    if (std::optional<Program> program = compile(index, diagnostics)) return std::move(*program);
    return diagnostics.to_error();
}

Result<std::vector<Program>> Library::compile_all() {
    Diagnostics diagnostics;
    std::vector<Program> programs;
    for (std::size_t i = 0; i < drafts_.size(); ++i) {
        if (auto program = compile(i, diagnostics)) programs.push_back(std::move(*program));
    }
    if (diagnostics.failed()) return diagnostics.to_error();
    return programs;
}

std::vector<runtime::Origin::File> Library::files() const {
    std::vector<runtime::Origin::File> files;
    for (const Draft& draft : drafts_)
        files.push_back({draft.source ? draft.source->name() : draft.file, draft.source});
    if (!disk_) return files;
    for (const auto& [path, draft] : tried_)
        files.push_back({path, draft != nullptr ? draft->source : nullptr});
    return files;
}

std::vector<std::string> Library::parts_of(std::size_t index) const {
    std::vector<std::string> files;
    for (auto [part, end] = parts_.equal_range(&drafts_[index]); part != end; ++part)
        files.push_back(part->second->file);
    return files;
}

runtime::Origin Library::origin_of(std::size_t index) const {
    runtime::Origin origin{.given = static_cast<std::uint32_t>(drafts_.size()),
                           .own = static_cast<std::uint32_t>(index),
                           .on_disk = disk_ != nullptr};
    for (runtime::Origin::File& file : files()) {
        // A given file that is not text keeps its place. An empty one adds as little to the program.
        if (!file.source && origin.files.size() < origin.given)
            file.source = std::make_shared<const SourceFile>(file.path, "");
        if (file.source) origin.files.push_back(std::move(file));
    }
    return origin;
}

std::vector<Draft> Library::take_drafts() && {
    for (Draft& draft : drafts_) {
        if (const auto found = expansions_.find(&draft); found != expansions_.end())
            draft = std::move(found->second.draft);
    }
    return std::move(drafts_);
}

const Draft& Library::completed(const Draft& draft) {
    const Draft& whole = expanded(draft);
    const Text* leader =
        whole.model && !whole.model->leader ? only_leader_of(whole.model->name.value) : nullptr;
    if (leader == nullptr) return whole;
    // `draft` stays as it is written, because another file may use it.
    Draft& led = expansions_.try_emplace(&draft, Expansion{draft}).first->second.draft;
    if (led.model) led.model->leader = *leader;
    return led;
}

const Text* Library::only_leader_of(std::string_view name) {
    const Text* leader = nullptr;
    for (const Draft& draft : drafts_) {
        const std::optional<model::Behavior>& other = expanded(draft).model;
        if (!other || !other->members || other->members->value != name) continue;
        if (leader != nullptr && leader->value != other->name.value) return nullptr;
        leader = &other->name;
    }
    return leader;
}

const Draft& Library::expanded(const Draft& draft) {
    if (const auto known = expansions_.find(&draft); known != expansions_.end()) return known->second.draft;
    if (!draft.model || !needs_expansion(*draft.model)) return draft;
    const auto find_one = [&](const Text& use, const Draft& user) {
        Result<const Draft*> part = find_used(use, user);
        if (part) parts_.emplace(&draft, *part);
        return part;
    };
    return expansions_.emplace(&draft, expand_uses(draft, find_one)).first->second.draft;
}

Result<const Draft*> Library::find_used(const Text& use, const Draft& user) {
    if (use.value.empty() || use.value.find('\0') != std::string::npos)
        return error_at(use.where, "expected the name of a file");
    const std::string path = (fs::path(user.file).parent_path() / use.value).generic_string();
    if (const Draft* exact = find_file(path)) return exact;
    for (const Format& format : file_formats) {
        if (const Draft* found = find_file(path + std::string(format.ending))) return found;
    }
    NearestName nearest(use.value);
    const auto consider = [&](fs::path name) {
        if (!fs::path(path).has_extension()) name.replace_extension();
        nearest.consider(fs::path(use.value).replace_filename(name.filename()).string());
    };
    if (disk_) {
        for (const fs::path& file : disk_->files_beside(path)) consider(file);
    } else {
        for (const Draft& draft : drafts_) {
            if (fs::path(identify(draft.file)).parent_path() == fs::path(identify(path)).parent_path())
                consider(draft.file);
        }
    }
    return error_at(use.where, fmt::format("there is no file '{}'{}{}", path,
                                           disk_ ? "" : " among the texts that were given", nearest.hint()));
}

const Draft* Library::find_file(const std::string& path) {
    const auto [known, is_new] = tried_.try_emplace(path);
    if (is_new) known->second = open_file(path);
    return known->second;
}

const Draft* Library::open_file(const std::string& path) {
    const std::string identity = identify(path);
    for (const Draft& draft : drafts_) {
        if (fs::path(draft.file).filename() == fs::path(path).filename() && identify(draft.file) == identity)
            return &draft;
    }
    if (!disk_ || !disk_->has(path)) return nullptr;
    const auto [known, is_new] = opened_.try_emplace(identity);
    if (is_new) known->second = read_draft(path, disk_->read(path));
    return &known->second;
}

std::string Library::identify(const std::string& path) const {
    return disk_ ? disk_->identify(path) : fs::path(path).lexically_normal().string();
}

const Draft* Library::find(std::string_view name, const Draft& from) {
    if (is_called(from, name)) return &from;
    const auto found =
        std::find_if(drafts_.begin(), drafts_.end(), [&](const Draft& d) { return is_called(d, name); });
    if (found != drafts_.end()) return &*found;
    if (!disk_) return nullptr;
    if (const Draft* neighbour = find_beside(name, from)) return neighbour;
    const auto expansion = expansions_.find(&from);
    if (expansion == expansions_.end()) return nullptr;
    for (const Draft* used : expansion->second.used) {
        if (const Draft* neighbour = is_called(*used, name) ? used : find_beside(name, *used))
            return neighbour;
    }
    return nullptr;
}

const Draft* Library::find_beside(std::string_view name, const Draft& from) {
    using namespace std::string_view_literals;
    if (name.find_first_of("/\\:\0"sv) != std::string_view::npos) return nullptr;  // It would be a path.
    for (const Format& format : file_formats) {
        const std::string path =
            fs::path(from.file).replace_filename(fmt::format("{}{}", name, format.ending)).generic_string();
        const Draft* found = find_file(path);
        if (found == nullptr) continue;
        if (!found->model || found->model->name.value == name) return found;
        const auto [known, is_new] = misnamed_.try_emplace(
            found, Draft{found->file, std::nullopt, found->diagnostics, found->dropped});
        const Text& own = found->model->name;
        if (is_new) {
            known->second.diagnostics.error(
                own.where, fmt::format("the name '{}' leads to this file, but its behaviour is called '{}'",
                                       name, own.value));
        }
        return &known->second;
    }
    return nullptr;
}

}  // namespace formic::formats
