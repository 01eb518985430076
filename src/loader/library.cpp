#include "loader/library.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/core.h>

#include "base/unicode.hpp"
#include "compiler/compile.hpp"
#include "formats/files.hpp"
#include "loader/mentions.hpp"
#include "loader/model_size.hpp"

namespace formic::loader {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_code = std::size_t{8} << 20U;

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
    std::vector<std::string> unreadable{};  ///< Behaviours, in quotes as a message has them.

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
    std::vector<const Draft*> named{&written};
    std::set<std::string> missing;
    Gaps gaps{draft.dropped};
    const auto find_model = [&](std::string_view name) -> const model::Behavior* {
        const Draft* found = find(name, named);
        if (found == nullptr) {
            missing.emplace(name);
            return nullptr;
        }
        if (std::ranges::find(named, found) == named.end()) named.push_back(found);
        if (const Draft& whole = completed(*found); whole.model) return &*whole.model;
        gaps.unreadable.push_back(fmt::format("'{}'", name));
        return nullptr;
    };
    // A kind may be named before the behaviour whose `use` leads to it.
    const auto has_turned_up = [&](const std::string& name) { return find(name, named) != nullptr; };
    Diagnostics compiler_errors;
    std::optional<runtime::ProgramData> program;
    for (bool again = true; again && draft.model; again = std::ranges::any_of(missing, has_turned_up)) {
        missing.clear();
        compiler_errors = {};
        if (check_amount_of_code(*draft.model, compiler_errors))
            program = compiler::compile(*draft.model, find_model, compiler_errors);
    }
    for (const AbstractPart& part : abstract_parts_of(written)) {
        // A base that has other errors is still being written.
        if (written.model && !(part.is_own && draft.diagnostics.failed()))
            report_abstract(part, *written.model, diagnostics);
        gaps.dropped.insert(part.name.value);
        program.reset();
    }
    for (const runtime::Effect& effect : program ? program->effects : std::span<runtime::Effect>()) {
        const Draft* const spawned =
            effect.kind == EffectKind::Spawn ? find(effect.behavior, named) : nullptr;
        if (spawned != nullptr && !abstract_parts_of(*spawned).empty())
            compiler_errors.error(
                effect.event.where,
                fmt::format("'{}' is abstract; spawn a behaviour that uses it", effect.behavior));
    }
    if (compiler_errors.failed()) program.reset();
    for (const Draft* file : named) {
        const Draft& source = completed(*file);
        if (!source.diagnostics.failed()) continue;
        diagnostics.add(source.diagnostics.to_error());
        gaps.dropped.insert(source.dropped.begin(), source.dropped.end());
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
    std::vector<std::size_t> wanted;
    for (std::size_t i = 0; i < given_.size(); ++i) {
        if (!is_only_a_base(i)) wanted.push_back(i);
    }
    if (wanted.empty() && !given_.empty()) wanted.push_back(0);
    for (const std::size_t index : wanted) {
        if (auto program = compile(index, diagnostics)) programs.push_back(std::move(*program));
    }
    if (diagnostics.failed()) return diagnostics.to_error();
    return programs;
}

bool Library::is_only_a_base(std::size_t index) {
    const Draft& written = parsed(given_[index]);
    const std::vector<AbstractPart> parts = abstract_parts_of(written);
    if (parts.empty() || expanded(written).diagnostics.failed()) return false;
    return std::ranges::any_of(parts, &AbstractPart::is_own) ||
           std::ranges::any_of(given_, [&](Given& other) {
               const Expansion* const expansion = expansion_of(parsed(other));
               return expansion != nullptr && expansion->links.uses(other.draft.get(), &written);
           });
}

std::vector<AbstractPart> Library::abstract_parts_of(const Draft& draft) {
    const Expansion* const expansion = expansion_of(draft);
    const Draft& whole = expanded(draft);
    if (!draft.model || !whole.model) return {};
    return abstract_parts(
        *draft.model, *whole.model,
        expansion != nullptr ? std::span(expansion->abstract_subtrees) : std::span<const Text>());
}

bool Library::uses(std::size_t index, const Location& user, const Location& used) {
    const Expansion* const expansion = expansion_of(parsed(given_[index]));
    return expansion != nullptr &&
           expansion->links.uses(expansion->links.file_of(user), expansion->links.file_of(used));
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

const Draft& Library::expanded(const Draft& draft) {
    const Expansion* const expansion = expansion_of(draft);
    return expansion != nullptr ? expansion->draft : draft;
}

const Expansion* Library::expansion_of(const Draft& draft) {
    if (const auto known = expansions_.find(&draft); known != expansions_.end()) return &known->second;
    if (!draft.model || !needs_expansion(*draft.model)) return nullptr;
    const auto find_one = [&](const Text& use, const Draft& user) {
        Result<const Draft*> part = find_used(use, user);
        if (part) parts_.emplace(&draft, *part);
        return part;
    };
    return &expansions_.emplace(&draft, expand_uses(draft, find_one)).first->second;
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

}  // namespace formic::loader
