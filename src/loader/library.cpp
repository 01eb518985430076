#include "loader/library.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "base/unicode.hpp"
#include "compiler/compile.hpp"
#include "formats/files.hpp"
#include "formats/text_forms.hpp"
#include "loader/model_size.hpp"

namespace formic::loader {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

// What the text of a file rules out, without parsing it. False is certain; true is not.

// Whether the file could give `word` without having its letters in a row: by code, an escape or a fold.
bool may_disguise(SourceText file, std::string_view word) {
    const std::string_view text = file.text;
    if (word.find_first_of(" \t\n\"'&<>\\") != nowhere || text.find("&#") != nowhere) return true;
    for (std::size_t at = text.find('\\'); at != nowhere; at = text.find('\\', at + 1)) {
        if (text.substr(at + 1, 1).find_first_of("nt\"") == nowhere) return true;
    }
    return formats::fold_case(std::string(file.name)).ends_with(".lua");
}

bool is_in_word(char c) {
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
}

/// Whether `word` may be a part of any string in the file.
bool may_mention(SourceText file, std::string_view word) {
    return file.text.find(word) != nowhere || may_disguise(file, word);
}

/// Whether the file may have `key: value`, or the attribute `key="value"`.
bool may_set(SourceText file, std::string_view key, std::string_view value) {
    for (std::size_t at = file.text.find(key); at != nowhere; at = file.text.find(key, at + 1)) {
        std::string_view rest = file.text.substr(at + key.size());
        rest.remove_prefix(std::min(rest.find_first_not_of(" \t\"':="), rest.size()));
        const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, is_in_word));
        // Anything but another plain word, such as an alias or a comment, may lead to the value.
        if (value.starts_with(word) && file.text.find(value) != nowhere &&
            (word.empty() || word.size() == value.size() || !is_in_word(value[word.size()])))
            return true;
    }
    return may_disguise(file, value);
}

namespace fs = std::filesystem;

constexpr std::size_t most_code = std::size_t{8} << 20U;

// An unreadable file is known only by its own name.
bool is_called(const Draft& draft, std::string_view name) {
    return draft.model ? draft.model->name.value == name : fs::path(draft.file).stem() == name;
}

bool may_be_called(SourceText file, std::string_view name) {
    return (file.name.find(name) != std::string_view::npos && fs::path(file.name).stem() == name) ||
           may_set(file, "behavior", name) || may_set(file, "name", name);
}

// Whether the caret is on one of the names, or on a dotted path through one.
bool points_at(const Diagnostic& diagnostic, const formats::Names& names) {
    if (diagnostic.column == 0) return false;
    const std::u32string line = decode_utf8(diagnostic.source_line) + U' ';
    std::size_t i = diagnostic.column - 1;
    if (i < line.size() && (line[i] == '"' || line[i] == '\'')) ++i;
    for (std::string name; i < line.size(); ++i) {
        if (line[i] >= 0x80 || is_in_word(static_cast<char>(line[i]))) {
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
    formats::Names dropped;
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

Library::Library(std::vector<Draft> drafts, Formats added)
    : Library(std::make_shared<Parser>(std::move(added)), real_disk()) {
    for (Draft& draft : drafts) add(std::move(draft));
}

void Library::add(Draft draft) {
    add(std::make_shared<const Draft>(std::move(draft)));
}

void Library::add(const std::string& path, const FileText& file) {
    add(parser_->parse(path, file));
}

void Library::add(std::shared_ptr<const Draft> draft) {
    given_.push_back({{draft->file}, std::move(draft)});
}

void Library::add_texts(std::span<const SourceText> texts) {
    for (const SourceText& text : texts) given_.push_back({text});
}

const Draft& Library::parsed(Given& given) {
    if (!given.draft) {
        const std::string name(given.file.name);
        given.draft = parser_->parse(name, formats::decode_file(name, given.file.text));
    }
    return *given.draft;
}

std::optional<Program> Library::compile(std::size_t index, Diagnostics& diagnostics) {
    const Draft& written = parsed(given_[index]);
    const Draft& draft = completed(written);
    std::vector<const Draft*> used{&draft};
    Gaps gaps;
    const auto find_model = [&](std::string_view name) -> const model::Behavior* {
        const Draft* found = find(name, written);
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
    for (std::size_t i = 0; i < given_.size(); ++i) {
        if (auto program = compile(i, diagnostics)) programs.push_back(std::move(*program));
    }
    if (diagnostics.failed()) return diagnostics.to_error();
    return programs;
}

std::vector<runtime::Origin::File> Library::files() const {
    std::vector<runtime::Origin::File> files;
    for (const Given& given : given_) {
        const Draft* const draft = given.draft.get();
        if (draft != nullptr)
            files.push_back({draft->source ? draft->source->name() : draft->file, draft->source});
    }
    if (!disk_) return files;
    for (const auto& [path, draft] : tried_)
        files.push_back({path, draft != nullptr ? draft->source : nullptr});
    return files;
}

std::vector<std::string> Library::parts_of(std::size_t index) const {
    std::vector<std::string> files;
    for (auto [part, end] = parts_.equal_range(given_[index].draft.get()); part != end; ++part)
        files.push_back(part->second->file);
    return files;
}

runtime::Origin Library::origin_of(std::size_t index) const {
    const auto parsed_before = [&](std::size_t end) {
        const auto is_parsed = [](const Given& given) { return given.draft != nullptr; };
        return static_cast<std::uint32_t>(std::ranges::count_if(std::span(given_).first(end), is_parsed));
    };
    runtime::Origin origin{.given = parsed_before(given_.size()),
                           .own = parsed_before(index),
                           .on_disk = disk_ != nullptr,
                           .formats = parser_->added_formats()};
    for (runtime::Origin::File& file : files()) {
        // A given file that is not text keeps its place. An empty one adds as little to the program.
        if (!file.source && origin.files.size() < origin.given)
            file.source = std::make_shared<const SourceFile>(file.path, "");
        if (file.source) origin.files.push_back(std::move(file));
    }
    return origin;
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
    std::vector<Given*> candidates;
    std::vector<Given*> others;
    for (Given& given : given_) {
        std::vector<Given*>& list = given.draft || may_set(given.file, "members", name) ? candidates : others;
        list.push_back(&given);
    }
    const Text* leader = nullptr;
    while (!candidates.empty()) {
        Given& given = *candidates.back();
        candidates.pop_back();
        if (given.expanded == nullptr) given.expanded = &expanded(parsed(given));
        if (const std::optional<model::Behavior>& other = given.expanded->model) {
            if (!other->members || other->members->value != name) continue;
            if (leader != nullptr && leader->value != other->name.value) return nullptr;
            leader = &other->name;
        }
        // A file that uses this one may get its `members` from it.
        const std::string stem = fs::path(given.file.name).stem().string();
        const auto users = std::partition(others.begin(), others.end(),
                                          [&](const Given* user) { return !may_mention(user->file, stem); });
        candidates.insert(candidates.end(), users, others.end());
        others.erase(users, others.end());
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
    for (const std::string_view ending : behavior_endings()) {
        if (const Draft* found = find_file(path + std::string(ending))) return found;
    }
    NearestName nearest(use.value);
    const auto consider = [&](fs::path name) {
        if (!fs::path(path).has_extension()) name.replace_extension();
        nearest.consider(fs::path(use.value).replace_filename(name.filename()).string());
    };
    if (disk_) {
        for (const fs::path& file : disk_->files_beside(path)) consider(file);
    } else {
        const fs::path folder = fs::path(identify(path)).parent_path();
        for (const Given& given : given_) {
            if (fs::path(identify(std::string(given.file.name))).parent_path() == folder)
                consider(given.file.name);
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
    const std::string filename = fs::path(path).filename().string();
    for (Given& given : given_) {
        if (given.file.name.ends_with(filename) && identify(std::string(given.file.name)) == identity)
            return &parsed(given);
    }
    if (const auto known = opened_.find(identity); known != opened_.end()) return known->second.get();
    const std::optional<FileText> file = disk_ ? disk_->find(path) : std::nullopt;
    if (!file) return nullptr;
    return opened_.emplace(identity, parser_->parse(path, *file)).first->second.get();
}

std::string Library::identify(const std::string& path) const {
    return disk_ ? disk_->identify(path) : fs::path(path).lexically_normal().string();
}

const Draft* Library::find(std::string_view name, const Draft& from) {
    if (is_called(from, name)) return &from;
    for (Given& given : given_) {
        if ((given.draft || may_be_called(given.file, name)) && is_called(parsed(given), name))
            return given.draft.get();
    }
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
    for (const std::string_view ending : behavior_endings()) {
        const std::string path =
            fs::path(from.file).replace_filename(fmt::format("{}{}", name, ending)).generic_string();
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

}  // namespace formic::loader
